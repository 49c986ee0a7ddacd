"""A cell's readings, grouped into the values that they propose, with the most believable first."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

from extraction.core.records import Answer, Json, Part, Reading, Witness
from extraction.page.kinds import identity, kind_of
from extraction.page.locate import FREE_TEXT
from extraction.page.sheet import Sheet
from extraction.readers.model.look import DENIED, PARTIAL
from extraction.readers.registry import LOOK
from extraction.schema.view import Column, Shape
from extraction.values.mention import Kind
from extraction.values.words import fold
from extraction.verify.parts import is_answered
from extraction.verify.proposals import Proposal, is_capable, is_refused, speaks_as
from extraction.verify.witnesses import witnesses_of

_WEIGHTS = {
    Witness.XML: 1.9,  # where it differs from a page that adds up, the page is shown
    Witness.LAYOUT: 0.3,  # beside its place's
    Witness.PRECEDENT: 0.3,
    Witness.CAPTION: 1.0,
    Witness.EQUATION: 1.0,
    Witness.SECOND_LOOK: 1.0,
    Witness.SECOND_MODEL: 1.0,
    Witness.PLACE: 0.95,
    Witness.MODEL: 0.9,
}
"""These only choose the value to show. A small model is right a little less often than a caption is."""
_CAPABLE = 0.6
"""Added to a capable model's weight, which puts it above any one reader of the page and below two."""
_DENIED, _PARTIAL = 1.2, 0.7
_NOTHING, _GUESS = 0.8, 0.1
"""A capable model's "none" comes after a clear caption's value and before a guess."""


def proposals(column: Column, readings: Sequence[Reading], sheet: Sheet) -> list[Proposal]:
    """The values that stand on the page, the most believable first."""
    votes = [r for r in readings if r.answer is not Answer.CANNOT_TELL and r.reader != LOOK.name and not is_refused(r)]
    if sheet.document.kind == "xml" and any(speaks_as(reading, Witness.XML) for reading in votes):
        votes = [r for r in votes if r.model or speaks_as(r, Witness.XML)]  # its "page" is only our rendering of it
    groups: dict[Hashable, list[Reading]] = {}
    for reading in votes:
        groups.setdefault(identity(column, reading.value), []).append(reading)
    looks = {identity(column, reading.value): reading for reading in readings if reading.reader == LOOK.name}
    bare = [Proposal(tuple(group), look=looks.get(value)) for value, group in groups.items()]
    found = []
    for proposal in bare:
        others = (other for other in bare if other is not proposal)
        backed = replace(proposal, backers=tuple(r for other in others for r in _backing(column, proposal, other)))
        found.append(replace(backed, witnesses=frozenset(witnesses_of(column, backed, sheet))))
    return sorted(found, key=_standing, reverse=True) if len(found) > 1 else found


def _backing(column: Column, proposal: Proposal, other: Proposal) -> Iterator[Reading]:
    """The other value's readings that are really about this one's print."""
    if proposal.lead.derivation and not column.shape:
        return
    spans = [span for reading in proposal.readings for span in reading.spans]
    for reading in other.readings:
        if not set(reading.spans) & set(spans) and not any(a.overlaps(b) for a in reading.spans[:8] for b in spans[:8]):
            continue
        is_misread = not reading.derivation and not is_answered(Part.CHARACTERS, set(reading.witnesses))
        # Where a capable model ends a text elsewhere, that is a dissent until a second look has faulted it.
        may_yield = not is_capable(reading) or bool(other.fault)
        if (is_misread and _alike_in_form(column, proposal.value, reading.value)) or (
            may_yield and _differs_in_extent(column, proposal.value, reading.value)
        ):
            yield reading


def _alike_in_form(column: Column, one: Json, other: Json) -> bool:
    if column.shape:
        return isinstance(one, list) and isinstance(other, list) and len(one) == len(other)
    return kind_of(column) is not Kind.JUDGEMENT and not _differs_in_extent(column, one, other)


def _differs_in_extent(column: Column, one: Json, other: Json) -> bool:
    """Whether two values are the same but for where their texts end."""
    if column.shape is Shape.RECORDS:
        if len(one) != len(other):
            return False
        cells = (
            (part, mine[part.name], theirs[part.name])
            for mine, theirs in zip(one, other, strict=True)
            for part in column.parts
        )
        return all(identity(p, a) == identity(p, b) or _differs_in_extent(p, a, b) for p, a, b in cells)
    if kind_of(column) not in FREE_TEXT or not (one and other) or fold(one) == fold(other):
        return False
    return fold(one) in fold(other) or fold(other) in fold(one)


def _standing(proposal: Proposal) -> tuple[object, ...]:
    """What a person taught is shown even while other readers object."""
    weight = sum(_WEIGHTS.get(witness, 0.0) for witness in proposal.witnesses) or _GUESS
    if any(map(is_capable, (*proposal.readings, *proposal.backers))):
        weight += _CAPABLE
    if proposal.value is None:
        is_sure = proposal.has_capable_model or not proposal.witnesses.isdisjoint((Witness.LAYOUT, Witness.CAPTION))
        weight = weight if Witness.XML in proposal.witnesses else _NOTHING if is_sure else 0.0
    weight -= {DENIED: _DENIED, PARTIAL: _PARTIAL}.get(proposal.fault, 0.0)
    from_picture = any(speaks_as(reading, Witness.PICTURE) for reading in proposal.readings)
    if (from_picture or Witness.CAPTION in proposal.witnesses) and proposal.value is not None:
        # A "none" from the text alone never empties such a cell.
        weight = max(weight, _NOTHING + _GUESS / 2)
    seen = Witness.PICTURE in proposal.witnesses
    is_bounded = is_answered(Part.EXTENT, proposal.witnesses)
    return proposal.is_correction, round(weight, 2), seen, from_picture, proposal.has_capable_model, is_bounded
