"""How often each kind of support is right. That rate is a cell's confidence; docs/accuracy.md gives the method."""

from __future__ import annotations

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from enum import StrEnum

from extraction.core.records import Witness


class Support(StrEnum):
    """Who gives a value its role."""

    XML = "xml+page"
    EQUATION = "equation"
    LAYOUT = "layout"
    PRECEDENT_AND_CAPTION = "precedent+label"
    PRECEDENT_AND_PLACE = "precedent+place"
    ABSENT_BY_PRECEDENT = "precedent+absent"
    MODEL_AND_PRECEDENT = "model+precedent"
    MODEL_AND_CAPTION = "model+label"
    MODEL_AND_PLACE = "model+place"
    MODEL_AND_EQUATION = "model+equation"
    TWO_MODELS = "two_models"
    MODEL_AND_LOOK = "model+look"
    CAPTION_AND_LOOK = "label+look"
    ABSENT = "absent"
    CAPTION = "label"
    PLACE = "place"
    MODEL = "model"
    GUESS = "hint"


_WITNESSES = {
    Support.XML: {Witness.XML},
    Support.EQUATION: {Witness.CAPTION, Witness.EQUATION},
    Support.LAYOUT: {Witness.LAYOUT},
    Support.PRECEDENT_AND_CAPTION: {Witness.PRECEDENT, Witness.CAPTION},
    Support.PRECEDENT_AND_PLACE: {Witness.PRECEDENT, Witness.PLACE},
    Support.MODEL_AND_PRECEDENT: {Witness.MODEL, Witness.PRECEDENT},
    Support.MODEL_AND_CAPTION: {Witness.MODEL, Witness.CAPTION},
    Support.MODEL_AND_PLACE: {Witness.MODEL, Witness.PLACE},
    Support.MODEL_AND_EQUATION: {Witness.MODEL, Witness.EQUATION},
    Support.TWO_MODELS: {Witness.SECOND_MODEL},
    Support.MODEL_AND_LOOK: {Witness.MODEL, Witness.SECOND_LOOK},
    Support.CAPTION_AND_LOOK: {Witness.CAPTION, Witness.SECOND_LOOK},
    Support.CAPTION: {Witness.CAPTION},
    Support.PLACE: {Witness.PLACE},
    Support.MODEL: {Witness.MODEL},
    Support.GUESS: set(),
}
_WITH_NO_MODEL = {
    Support.XML: 0.99,
    Support.EQUATION: 0.98,
    Support.LAYOUT: 0.98,
    Support.PRECEDENT_AND_CAPTION: 0.97,
    Support.PRECEDENT_AND_PLACE: 0.97,
    Support.ABSENT_BY_PRECEDENT: 0.96,
    Support.CAPTION: 0.85,
    Support.PLACE: 0.8,
    Support.GUESS: 0.6,
}
_WITH_A_CAPABLE_MODEL = {
    Support.MODEL_AND_CAPTION: 0.99,
    Support.MODEL_AND_PLACE: 0.98,
    Support.MODEL_AND_EQUATION: 0.98,
    Support.MODEL_AND_PRECEDENT: 0.97,
    Support.TWO_MODELS: 0.98,
    Support.MODEL_AND_LOOK: 0.98,
    Support.CAPTION_AND_LOOK: 0.96,
    Support.ABSENT: 0.97,
    Support.MODEL: 0.85,
}
_WITH_A_SMALL_MODEL = {
    Support.MODEL_AND_CAPTION: 0.99,
    Support.MODEL_AND_PLACE: 0.98,
    Support.MODEL_AND_EQUATION: 0.97,
    Support.MODEL_AND_PRECEDENT: 0.95,
    Support.TWO_MODELS: 0.95,
    Support.MODEL_AND_LOOK: 0.95,
    Support.CAPTION_AND_LOOK: 0.95,
    Support.ABSENT: 0.96,
    Support.MODEL: 0.5,
}
_WEIGHT = 50
"""A rate counts for this many decisions by reviewers, so that one correction moves it and does not overturn it."""

Tally = tuple[int, int]
"""How many were right, of how many."""


def supports(witnesses: Set[Witness], is_empty: bool) -> list[Support]:
    """Each kind of support that these witnesses amount to."""
    if is_empty and Witness.MODEL in witnesses:
        witnesses = witnesses & {Witness.XML, Witness.LAYOUT}
        return [Support.ABSENT, *supports(witnesses, is_empty)]
    if is_empty and Witness.PRECEDENT in witnesses:
        return [Support.ABSENT_BY_PRECEDENT]
    return [support for support, needed in _WITNESSES.items() if needed <= witnesses]


def needs_a_model(support: str) -> bool:
    return support not in _WITH_NO_MODEL


@dataclass(frozen=True, slots=True)
class Rates:
    reviews: Mapping[tuple[str, str, str], Tally] = field(default_factory=dict)
    """People's decisions, by model, column and kind of support."""

    def of(self, support: Support, column: str, model: str, small: bool) -> float:
        rate = _WITH_NO_MODEL.get(support) or (_WITH_A_SMALL_MODEL if small else _WITH_A_CAPABLE_MODEL)[support]
        right, decided = self.reviews.get((model if needs_a_model(support) else "", column, support), (0, 0))
        return round((rate * _WEIGHT + right) / (_WEIGHT + decided), 3)
