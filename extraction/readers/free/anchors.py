"""An anchor is the marks of a place where an earlier row had its value. This finds that place in another document."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set

from extraction.page.kinds import identity, kind_of
from extraction.page.locate import typed
from extraction.page.sheet import Span
from extraction.readers.base import Marks, Teaching
from extraction.readers.free.marks import Place, lefts
from extraction.schema.view import Column
from extraction.values.mention import Kind
from extraction.values.scanner import SCANNED

_CAPTIONS = ("beside:", "above:")
_LONGER_FIGURE = 45
"""In points: how far the start of a figure may move for having more digits."""


def match(column: Column, anchor: Marks, places: Sequence[Place], labelled: Set[Span]) -> Place | None:
    """The one value that bears an anchor's marks. `labelled` are the values under one of the column's labels."""
    for needed in _searches(column, anchor):
        found = [place for place in places if needed <= place.marks]
        if len({identity(column, typed(column, place.spot.value)) for place in found}) == 1:
            return found[0] if _is_like(column, anchor, found[0], labelled) else None
    return None


def has_shifted(column: Column, anchor: Marks, place: Place) -> bool:
    """Whether a figure beside its caption stands in another column of the page, as a credit does beside a debit."""
    if kind_of(column) is not Kind.NUMBER or not _of_kind(anchor, "beside:"):
        return False
    both = lefts(anchor | place.marks)
    return max(both) - min(both) > _LONGER_FIGURE


def share_a_place(anchor: Marks, marks: Marks) -> bool:
    """Whether they have a caption or a position in common, whatever stands there."""
    return bool(_of_kind(anchor, (*_CAPTIONS, "at:")) & marks)


def point_alike(one: Teaching, other: Teaching) -> bool:
    """Whether two rows both had the cell empty, or had it in one place."""
    if not (one.places and other.places):
        return one.places == other.places
    return share_a_place(one.places[0], other.places[0])


def _searches(column: Column, anchor: Marks) -> Iterator[Marks]:
    """Captions find the value wherever a longer table has pushed it; rank and position only break ties."""
    captions, rank, position = (_of_kind(anchor, kinds) for kinds in (_CAPTIONS, "rank:", "at:"))
    # One of two captions may be a neighbouring text that varies. So may the only one of a name, but not of a figure.
    singly = [frozenset({caption}) for caption in sorted(captions, reverse=True)] if len(captions) > 1 else []
    for needed in filter(None, [captions, *singly]):
        yield from (needed, needed | position, needed | rank)
    if not captions or kind_of(column) not in SCANNED:
        yield position


def _is_like(column: Column, anchor: Marks, place: Place, labelled: Set[Span]) -> bool:
    """Whether what stands in an anchor's place is the sort of thing that stood there."""
    spot, marks = place
    as_many = _of_kind(marks, "twins:") in (_of_kind(anchor, "twins:"), frozenset())
    # Under a label a name needs no legal form. Anywhere else, that is all that shows it to be one.
    has_form = _of_kind(anchor, "form:") <= marks or (kind_of(column) is Kind.NAME and spot.span in labelled)
    has_rate = "%" not in column.description or _of_kind(anchor, "rate:") <= marks  # "the VAT at 19%"
    return as_many and has_form and has_rate


def _of_kind(marks: Marks, kinds: str | tuple[str, ...]) -> Marks:
    return frozenset(mark for mark in marks if mark.startswith(kinds))
