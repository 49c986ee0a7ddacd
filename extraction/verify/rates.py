"""How often each kind of support is right. That rate is a cell's confidence.

A kind is named for the readers that agree. `label` is a clear label, `hint` a partial one or a guess from the
place on the page, and `tie` a label that fits other values as well. docs/accuracy.md gives the method.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

_WITHOUT_A_MODEL = {"equation": 0.99, "layout": 0.98, "xml+page": 0.99}

# The embedded model picks among what geometry offers, so its agreement is credited with nothing: a value is as often
# right as that kind of geometry was found to be alone.
_GEOMETRY = {"label": 0.985, "place": 0.979, "hint": 0.818, "tie": 0.3}
_EMBEDDED = {
    f"{strategy}+{grade}": rate for strategy in ("model", "focus", "choice") for grade, rate in _GEOMETRY.items()
} | {"absent+label": 0.96, "two_models": 0.95, "same_model": 0.6}

_PRIORS = {
    "model+label": 0.99, "focus+label": 0.98, "choice+label": 0.97, "model+place": 0.98, "focus+place": 0.97,
    "choice+place": 0.96, "model+hint": 0.94, "focus+hint": 0.93, "choice+hint": 0.9, "model+tie": 0.9,
    "focus+tie": 0.9, "choice+tie": 0.9, "absent+label": 0.99, "absent": 0.97, "two_models": 0.98, "same_model": 0.97,
}  # fmt: skip

# For a value with one witness. These only rank it against its rivals, as it is never verified.
_ALONE = {"xml": 0.9, "correction": 0.9, "label": 0.85, "place": 0.8, "hint": 0.6, "tie": 0.29}
_WEIGHT = 50
"""A rate counts for this many decisions by reviewers, so that one correction moves it and does not overturn it."""

Tally = tuple[int, int]
"""How many were right, of how many."""


@dataclass(frozen=True, slots=True)
class Rates:
    reviews: Mapping[tuple[str, str, str], Tally] = field(default_factory=dict)
    """People's decisions, by model, column and kind of support."""

    def of(self, support: str, column: str, model: str, small: bool) -> float:
        table = _EMBEDDED if small else _PRIORS
        unaided = 0.5 if small else 0.85
        rate = _WITHOUT_A_MODEL.get(support) or table.get(support) or _ALONE.get(support, unaided)
        right, decided = self.reviews.get((model, column, support), (0, 0))
        return round((rate * _WEIGHT + right) / (_WEIGHT + decided), 3)
