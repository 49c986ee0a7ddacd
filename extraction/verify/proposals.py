"""The values that readers proposed for one cell: who speaks for each, and which is the most believable."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from extraction.core.records import Answer, Json, Part, Reading, Witness
from extraction.page.boundary import is_whole
from extraction.page.kinds import identity, kind_of
from extraction.page.locate import FREE_TEXT
from extraction.page.sheet import Sheet
from extraction.readers.model.grounding import is_unusable
from extraction.readers.model.look import DENIED, PARTIAL
from extraction.readers.registry import CORRECTION, LOOK, named
from extraction.schema.view import Column, Shape
from extraction.values.mention import Kind
from extraction.values.words import fold
from extraction.verify.checks import has_check_digits
from extraction.verify.parts import is_answered

OPENS = {"ambiguous": Part.MEANING, "illegible": Part.CHARACTERS}
"""Flaws that leave a reading on the page with one part in doubt. Any other refuses it."""

_WEIGHTS = {
    Witness.XML: 1.9,  # where it differs from a page that adds up, the page is shown
    Witness.LAYOUT: 0.3,  # beside its place's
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


def speaks_as(reading: Reading, witness: Witness) -> bool:
    return not reading.weak and witness in named(reading.reader).witnesses


def is_capable(reading: Reading) -> bool:
    return speaks_as(reading, Witness.SECOND_READER)


def is_refused(reading: Reading) -> bool:
    """Whether an answer was given that cannot stand."""
    is_answer = reading.reader != LOOK.name and not is_unusable(reading)
    return is_answer and reading.flaw is not None and reading.flaw.code not in OPENS


@dataclass(frozen=True)
class Proposal:
    """One value, or absence."""

    readings: tuple[Reading, ...]
    """Those that give it."""
    backers: tuple[Reading, ...] = ()
    """Those that point at the same print and make out more, less or other characters of it."""
    look: Reading | None = None
    witnesses: frozenset[Witness] = frozenset()

    @cached_property
    def lead(self) -> Reading:
        """The reading to show: one that is no guess, and a caption's, which knows the place, before a model's."""
        return min(self.readings, key=lambda reading: (reading.weak, not reading.flaw, bool(reading.model)))

    @property
    def value(self) -> Json:
        return self.lead.value

    @property
    def is_empty(self) -> bool:
        """Nothing is printed for it. A "false" may rest on that too."""
        return self.value is None or (self.value is False and not any(reading.spans for reading in self.readings))

    @property
    def is_guess(self) -> bool:
        return all(reading.weak for reading in self.readings)

    @property
    def has_capable_model(self) -> bool:
        return any(map(is_capable, self.readings))

    @property
    def is_correction(self) -> bool:
        return any(reading.reader == CORRECTION.name for reading in self.readings)

    @property
    def fault(self) -> str:
        """What a second look found wrong with it, if one did."""
        flaw = self.look.flaw if self.look and not self.look.weak else None
        return flaw.code if flaw and flaw.code in (DENIED, PARTIAL) else ""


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
        found.append(replace(backed, witnesses=frozenset(_witnesses(column, backed, sheet))))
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


def _witnesses(column: Column, proposal: Proposal, sheet: Sheet) -> set[Witness]:
    if proposal.is_empty:
        return _witnesses_of_nothing(proposal)
    firm = [reading for reading in proposal.readings if not reading.weak]
    found = {witness for reading in firm or proposal.readings for witness in reading.witnesses}
    for reading in (*firm, *(backer for backer in proposal.backers if not backer.weak)):
        # Whether a picture bears out the characters, and who has seen the ends, is for the page to show.
        found.update(set(named(reading.reader).witnesses) - {Witness.PICTURE, Witness.SECOND_READER})
    if any(reading.proof for reading in proposal.readings):  # also where its caption is unknown
        found |= {Witness.EQUATION, Witness.BOUNDARY}
    elif column.shape and any(reading.proof for reading in proposal.backers):
        found.add(Witness.EQUATION)
    if len({reading.model for reading in firm if speaks_as(reading, Witness.MODEL)}) > 1:
        found.add(Witness.SECOND_MODEL)
    if proposal.look and speaks_as(proposal.look, Witness.SECOND_LOOK) and not is_unusable(proposal.look):
        found |= set() if proposal.fault == DENIED else {Witness.SECOND_LOOK}
    if not is_answered(Part.CHARACTERS, found) and has_check_digits(column, proposal.value):
        found.add(Witness.CHECK_DIGIT)
    return (found - {Witness.BOUNDARY}) | _witnesses_of_extent(column, proposal, sheet, found)


def _witnesses_of_extent(column: Column, proposal: Proposal, sheet: Sheet, found: set[Witness]) -> set[Witness]:
    if proposal.fault == PARTIAL:
        return set()
    kind, extent = kind_of(column), set()
    places = {reading.spans for reading in proposal.readings if reading.spans}
    is_bounded = Witness.BOUNDARY in found or kind is Kind.NUMBER
    is_bounded = is_bounded or (kind in FREE_TEXT and any(is_whole(sheet, kind, spans) for spans in places))
    # Another reader may end it elsewhere. A list's texts are often cut to their first line, and still its entries.
    longer_by = [_size(r.value) - _size(proposal.value) for r in proposal.backers if not r.weak]
    ends_elsewhere = any(more > 1 if column.shape else kind in FREE_TEXT and abs(more) > 1 for more in longer_by)
    if is_bounded and not ends_elsewhere:
        extent.add(Witness.BOUNDARY)
    # A list may go on in a part of the document that the model was not shown.
    capable = [r for r in proposal.readings if is_capable(r) and (r.saw_all or not isinstance(r.value, list))]
    has_second = any(reading.model is None and reading.said is None for reading in proposal.readings)
    was_checked = Witness.SECOND_LOOK in found and proposal.look is not None and not proposal.look.flaw
    if capable and (has_second or was_checked or Witness.SECOND_MODEL in found):
        extent.add(Witness.SECOND_READER)
    return extent


def _size(value: Json) -> int:
    return len(fold(str(value)))


def _witnesses_of_nothing(proposal: Proposal) -> set[Witness]:
    """A small model misses too much to say alone that there is nothing: a reader of the page must find none too."""
    page_agrees = any(reading.model is None for reading in proposal.readings)
    found: set[Witness] = set()
    for reading in proposal.readings:
        if not reading.weak and reading.saw_all and (reading.model is None or is_capable(reading) or page_agrees):
            found.update(named(reading.reader).witnesses)
    return found - {Witness.PICTURE, Witness.SECOND_READER, Witness.PLACE}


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
