"""Whether the page shows which record each line of a table's text belongs to.

A sum shows that only for the lines with an amount. A line between two records may be the rest of the upper one, the
start of the lower one, as in a spreadsheet, or the heading of a section.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from math import inf
from typing import NamedTuple

from extraction.page.sheet import Sheet, Span
from extraction.readers.free.table.rows import TableLine
from extraction.readers.free.table.table import Table
from extraction.readers.free.table.wraps import NEARER_BY, OVERLAPPING, goes_on, space_between

_SMALLER = 0.95
"""Type under this share of a record's own is a remark on that record."""
_WRAPPED_BY_WIDTH = ("pdf", "image", "text")
"""In other kinds of file a cell's text stays on one line, however long it is."""
_NEXT_LINE = 0.6
"""The most space between two lines of one paragraph, in line heights."""
_FURTHEST_ROW = 8
"""In line heights. More space than this is the end of a page."""
_WIDEST_MARGIN = 8
"""In line heights: a column reaches at least this near to the next one's heading."""


class _Break(NamedTuple):
    """Where a record's text goes on from one line to the next."""

    record: int
    hangs: bool
    """The lower line stands under the record's figures, and the upper one does not stand over them."""
    is_forced: bool
    """The upper line had no room for another word."""
    space: float
    is_shown: bool
    """The page shows, of this very break, that both lines are the record's."""

    def is_like(self, other: _Break) -> bool:
        is_as_far = abs(self.space - other.space) < NEARER_BY
        return (self.hangs, self.is_forced) == (other.hangs, other.is_forced) and is_as_far


def is_plain(sheet: Sheet, table: Table) -> bool:
    # A lone heading, or one for each record, may be a record's first line.
    if table.has_asides or len(table.sections) == 1 or len(table.sections) >= len(table.records):
        return False
    names = {name for record in table.records for name in record.texts}
    return all(_Texts(sheet, table, name).are_plain() for name in names)


class _Texts:
    """One text field, in all of a table's records."""

    def __init__(self, sheet: Sheet, table: Table, name: str) -> None:
        self._sheet, self._table, self._name = sheet, table, name
        self._taken = {line for record in table.records for line in _lines_of(record)}
        boxes = [sheet.box(span) for record in table.records for span in record.texts.get(name, ())]
        self._left = min(box.left for box in boxes)
        headings = table.header.headings if table.header else ()
        beside = (right for own, right in pairwise(headings) if own.field and own.field.name == name)
        rooms = [heading.box.left - self._left - _WIDEST_MARGIN * heading.box.height for heading in beside]
        self._width = max([*rooms, *(box.right - box.left for box in boxes)])

    def are_plain(self) -> bool:
        """A break that shows nothing by itself passes where the table has a plain one just like it.

        So does one in the last record and its like in another: a closing note has no like, and a heading is not last.
        """
        records = self._table.records
        breaks = [found for at in range(len(records)) for found in self._breaks(at)]
        last = [found for found in breaks if found.hangs and found.record == len(records) - 1]
        repeated = [one for one in last if any(one.is_like(other) for other in breaks if other.record != one.record)]
        kinds = {found._replace(record=0) for found in (*repeated, *(found for found in breaks if found.is_shown))}
        if not all(found.is_shown or any(map(found.is_like, kinds)) for found in breaks):
            return False
        return not any(self._may_have_lost_its_start(r) or self._may_have_lost_its_end(r) for r in records)

    def _breaks(self, at: int) -> Iterator[_Break]:
        sheet, record = self._sheet, self._table.records[at]
        spans = record.texts.get(self._name, [])
        for upper, lower in pairwise(spans):
            hangs, is_forced = upper.line >= record.index, self._is_forced(upper, lower)
            space = space_between(sheet, upper.line, lower.line)
            if space < OVERLAPPING:
                is_shown = False
            elif upper.line < record.index < lower.line or goes_on(sheet.text(upper), sheet.text(lower)):
                is_shown = True
            elif hangs:
                is_shown = space < self._space_after(at) - NEARER_BY or self._is_a_remark(spans[0], lower)
                is_shown = is_shown or (is_forced and record is self._table.records[-1])
            else:  # a heading also stands nearer to what follows it, but does not fill its line
                is_full = is_forced and " " in sheet.text(upper)
                is_shown = is_full and space < self._space_before(at) - NEARER_BY
            yield _Break(at, hangs, is_forced, space, is_shown)

    def _space_after(self, at: int) -> float:
        """To the next row; for the last record, from the row before."""
        if at == len(self._table.records) - 1:
            return self._space_before(at)
        return self._space_under(max(_lines_of(self._table.records[at])))

    def _space_before(self, at: int) -> float:
        return self._space_under(min(_lines_of(self._table.records[at])) - 1)

    def _space_under(self, line: int) -> float:
        """The end of a page says nothing of how far apart the rows are, so nothing counts as nearer than that."""
        space = space_between(self._sheet, line, line + 1) if line >= 0 else inf
        return space if space < _FURTHEST_ROW else -inf

    def _is_forced(self, upper: Span, lower: Span) -> bool:
        if self._sheet.document.kind not in _WRAPPED_BY_WIDTH:
            return False
        line, word = self._sheet.box(upper), self._sheet.lines[lower.line].words_in(lower.start, lower.end)[0].box
        return (line.right - line.left) + line.height + (word.right - word.left) > self._width

    def _is_a_remark(self, first: Span, later: Span) -> bool:
        """Whether a line is set in smaller type than a record's first, or further in without being centred."""
        own, other = self._sheet.box(first), self._sheet.box(later)
        is_centred = abs(own.left + own.right - other.left - other.right) < own.height
        return other.height < _SMALLER * own.height or (other.left > own.left + own.height / 2 and not is_centred)

    def _may_have_lost_its_start(self, record: TableLine) -> bool:
        """Whether a full line right over a record was left out, as a heading or as a part of the page's head."""
        first = min(_lines_of(record))
        above, spans = self._left_out(first - 1), record.texts.get(self._name)
        if not above or not spans or space_between(self._sheet, above.line, first) > _NEXT_LINE:
            return False
        return " " in self._sheet.text(above) and self._is_forced(above, spans[0])

    def _may_have_lost_its_end(self, record: TableLine) -> bool:
        """Whether what was taken for the next section's heading could be the rest of a record's text."""
        following = max(_lines_of(record)) + 1
        heading = self._left_out(following) if following in self._table.sections else None
        if not heading or not (spans := record.texts.get(self._name)):
            return False
        above = space_between(self._sheet, spans[-1].line, following)
        below = space_between(self._sheet, following, following + 1)
        return above < below - NEARER_BY or (above < below + NEARER_BY and self._is_forced(spans[-1], heading))

    def _left_out(self, line: int) -> Span | None:
        """A line of no record's that is one phrase, and starts within this field's column."""
        phrases = self._sheet.phrases_in(line) if line >= 0 and line not in self._taken else []
        if len(phrases) != 1 or (self._table.header and self._table.header.last_line == line):
            return None
        box = phrases[0].box
        return phrases[0].span if self._left - box.height <= box.left < self._left + self._width else None


def _lines_of(record: TableLine) -> list[int]:
    return [record.index, *record.wraps]
