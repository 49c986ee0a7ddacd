"""Who answered a part, or why it is open, in a clerk's words."""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import cache

from extraction.core.records import Json, Part, Reading, Witness
from extraction.readers.registry import named
from extraction.verify.proposals import Proposal

_WITNESSES = {
    Witness.TEXT_LAYER: "the file's own text",
    Witness.TWO_TRANSCRIPTIONS: "two separate readings of the scan",
    Witness.PICTURE: "OCR and the model's reading of the picture",
    Witness.CHECK_DIGIT: "its check digits",
    Witness.EXACT_SUM: "a sum that holds to the last digit",
    Witness.PARSER: "the way it is written",
    Witness.MODEL_VALUE: "the model",
    Witness.XML: "the XML",
    Witness.CAPTION: "its caption",
    Witness.PLACE: "its place on the page",
    Witness.MODEL: "the model",
    Witness.SECOND_MODEL: "a second model",
    Witness.SECOND_LOOK: "a second look",
    Witness.EQUATION: "a sum that holds",
    Witness.LAYOUT: "earlier documents of this layout",
    Witness.PRECEDENT: "an earlier document of this layout",
    Witness.BOUNDARY: "the edges on the page",
    Witness.SECOND_READER: "two separate readings",
}
_ANSWERED = {
    Part.CHARACTERS: "it is printed so",
    Part.MEANING: "it means this",
    Part.ROLE: "it belongs in this column",
    Part.EXTENT: "it is whole",
}
_LONGEST = 120


def told(value: Json) -> str:
    if isinstance(value, list):
        return f"a list of {len(value)}"
    return json.dumps(value, ensure_ascii=False)[:_LONGEST]


def _listed(witnesses: Sequence[Witness]) -> str:
    *first, last = dict.fromkeys(_WITNESSES[witness] for witness in witnesses)
    return f"{', '.join(first)} and {last}" if first else last


@cache
def answered(part: Part, witnesses: tuple[Witness, ...], is_empty: bool) -> str:
    return f"{'the document has none' if is_empty else _ANSWERED[part]}, going by {_listed(witnesses)}"


def unanswered(part: Part, witnesses: Sequence[Witness], chosen: Proposal) -> str:
    lead = chosen.lead
    if chosen.is_empty:
        return "no value was found, but nothing that can be relied on has searched the whole document for one"
    quote = told(lead.evidence.quote if lead.evidence and not isinstance(lead.value, list) else lead.value)
    if part is Part.CHARACTERS:
        return f"the scan may say {told(lead.value)} or {told(lead.other)}" if lead.other else _read_once(lead)
    if part is Part.MEANING:
        return f"{quote} is printed with something that may change its sign, scale or year"
    if part is Part.EXTENT:
        is_list = isinstance(lead.value, list)
        return f"{quote} may lack entries, or parts of them" if is_list else f"{quote} may be cut short, or too long"
    if witnesses:
        return f"only {_listed(witnesses)} says that {told(lead.value)} belongs in this column"
    return f"{told(lead.value)} is only a guess"


def _read_once(reading: Reading) -> str:
    what = "some of the list" if isinstance(reading.value, list) else told(reading.value)
    return f"{what} is hard to make out: no second reading of the scan agrees"


def disagreement(chosen: Proposal, other: Proposal) -> str:
    mine, theirs = (_who(proposal) for proposal in (chosen, other))
    if mine == theirs and not (chosen.is_empty or other.is_empty):
        return f"{mine} gives both {told(chosen.value)} and {told(other.value)}"
    if isinstance(chosen.value, list) and isinstance(other.value, list) and len(chosen.value) == len(other.value):
        pairs = enumerate(zip(chosen.value, other.value, strict=True), 1)
        number = next((number for number, (one, another) in pairs if one != another), 1)
        return f"{mine} and {theirs} differ on entry {number}"
    if chosen.value is None or other.value is None:
        (giver, found), (misser, _) = sorted(((mine, chosen), (theirs, other)), key=lambda pair: pair[1].value is None)
        finding = "it found none another time" if giver == misser else f"{misser} finds none"
        return f"{giver} gives {told(found.value)}, but {finding}"
    return f"{mine} gives {told(chosen.value)}, but {theirs} gives {told(other.value)}"


def _who(proposal: Proposal) -> str:
    return named(proposal.lead.reader).who
