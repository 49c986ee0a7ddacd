"""A printed value that could fill a column."""

from __future__ import annotations

from extraction.core.light import light
from extraction.page.sheet import Spot

HINTED = 0.3
"""The score from which a caption says anything at all about the column."""
LABELLED = 0.4
"""The score from which a candidate counts as labelled for its column."""
LIKELY = 0.7
"""The score from which no other column or table should claim its print."""
FIRM = 0.78
"""The score from which its label leaves little doubt."""

TIED_WITHIN = 0.025
"""Two values whose scores are closer than this are tied."""

# What a candidate scores that has no label, and is picked for its place on the page.
CLEAR_PLACE = 0.8
"""Just firm, so that any exact label outranks it."""
GOOD_GUESS, GUESS = 0.6, 0.5
"""Enough to fill the cell for a person to look at, and never firm."""


@light
class Candidate:
    spot: Spot
    score: float
    """0 where nothing beside it speaks of the column; negative where something rules it out."""
    caption: str = ""
    exact: bool = False
    reason: str = ""
    """Set where it was picked for its place on the page and not for a label."""
    taken_by: str | None = None
    """Another column with a better claim to the same print."""
    in_row: bool = False
    """It is one row's figure in a table, captioned by the heading of its column."""

    @property
    def short_caption(self) -> str:
        """The caption as a message quotes it."""
        return self.caption.strip(" .:")[-60:]
