"""Who speaks for a proposed value: its readers, the page, and a second look."""

from __future__ import annotations

from extraction.core.records import Json, Part, Witness
from extraction.page.boundary import is_whole
from extraction.page.kinds import kind_of
from extraction.page.locate import FREE_TEXT
from extraction.page.sheet import Sheet
from extraction.readers.model.grounding import is_unusable
from extraction.readers.model.look import DENIED, PARTIAL
from extraction.readers.registry import named
from extraction.schema.view import Column
from extraction.values.mention import Kind
from extraction.values.words import fold
from extraction.verify.checks import has_check_digits
from extraction.verify.parts import is_answered
from extraction.verify.proposals import Proposal, is_capable, speaks_as


def witnesses_of(column: Column, proposal: Proposal, sheet: Sheet) -> set[Witness]:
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
    if column.shape and _is_under_its_headings(proposal):
        found.add(Witness.CAPTION)
    if len({reading.model for reading in firm if speaks_as(reading, Witness.MODEL)}) > 1:
        found.add(Witness.SECOND_MODEL)
    if proposal.look and speaks_as(proposal.look, Witness.SECOND_LOOK) and not is_unusable(proposal.look):
        found |= set() if proposal.fault == DENIED else {Witness.SECOND_LOOK}
    if not is_answered(Part.CHARACTERS, found) and has_check_digits(column, proposal.value):
        others = (reading.other for reading in proposal.readings if reading.other not in (None, proposal.value))
        if not any(has_check_digits(column, other) for other in others):  # they do not cover every character
            found.add(Witness.CHECK_DIGIT)
    return (found - {Witness.BOUNDARY}) | _witnesses_of_extent(column, proposal, sheet, found)


def _is_under_its_headings(proposal: Proposal) -> bool:
    """The table reader cites its headings where the list adds up and every line is accounted for.

    It may still have guessed at a wrapped text or a column, and a capable model sees those.
    """
    return proposal.has_capable_model and any(reading.caption and not reading.model for reading in proposal.readings)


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
