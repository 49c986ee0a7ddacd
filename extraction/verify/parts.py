"""Which witnesses answer which of a value's four parts. A witness counts only for what it can see."""

from __future__ import annotations

from collections.abc import Set
from itertools import chain

from extraction.core.records import Part, Witness

_ANY_OF = {
    Part.CHARACTERS: (
        Witness.TEXT_LAYER,
        Witness.TWO_TRANSCRIPTIONS,
        Witness.PICTURE,
        Witness.CHECK_DIGIT,
        Witness.EXACT_SUM,
    ),
    # No equation: a sum survives a wrong sign or scale.
    Part.MEANING: (Witness.PARSER, Witness.MODEL_VALUE),
    Part.EXTENT: (Witness.BOUNDARY, Witness.SECOND_READER),
}
_OF_A_ROLE = (
    (Witness.CAPTION, Witness.PLACE),
    (Witness.MODEL, Witness.LAYOUT),
    (Witness.PRECEDENT,),  # it had two witnesses of its own, so it adds one to whichever speaks here
    (Witness.SECOND_MODEL,),
    (Witness.SECOND_LOOK,),
    (Witness.EQUATION,),
)
"""A role takes witnesses from two of these groups. Those within one could not have disagreed."""
_OF_NOTHING = (Witness.MODEL, Witness.LAYOUT, Witness.PRECEDENT, Witness.XML)
"""Who can say that a cell is truly empty: a reader of the whole document."""
_ABLE = {part: (*witnesses, Witness.XML) for part, witnesses in _ANY_OF.items()}
_ABLE[Part.ROLE] = (*chain(*_OF_A_ROLE), Witness.XML)


def speaking_to(part: Part, witnesses: Set[Witness], is_empty: bool = False) -> tuple[Witness, ...]:
    """Those of the witnesses that can see this part."""
    return tuple(filter(witnesses.__contains__, _OF_NOTHING if is_empty else _ABLE[part]))


def is_answered(part: Part, witnesses: Set[Witness], is_empty: bool = False) -> bool:
    if part is Part.ROLE and not is_empty and Witness.XML not in witnesses:
        return sum(not witnesses.isdisjoint(group) for group in _OF_A_ROLE) >= 2
    return not witnesses.isdisjoint(_OF_NOTHING if is_empty else _ABLE[part])
