"""A printed value that could fill a column."""

from __future__ import annotations

from dataclasses import dataclass

from extraction.page.sheet import Spot

LABELLED = 0.4
"""The score from which a candidate counts as labelled for its column."""
FIRM = 0.78
"""The score from which its label leaves little doubt."""


@dataclass(frozen=True, slots=True)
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

    @property
    def short_caption(self) -> str:
        """The caption as a message quotes it."""
        return self.caption.strip(" .:")[-60:]
