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
from extraction.values.words import fold

_SMALLER = 0.95
"""Type under this share of a record's own is a remark on that record."""
_WRAPPED_BY_WIDTH = ("pdf", "image", "text")
"""In other kinds of file a cell's text stays on one line, however long it is."""
_NEXT_ROW = 1.5
"""The most space between two padded rows of a table, in line heights. A text may go on in a row of its own."""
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
        self._taken = {line for record in table.records for line in record.lines}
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
        record = self._table.records[at]
        for upper, lower in pairwise(record.texts.get(self._name, [])):
            hangs, is_forced = upper.line >= record.index, self._is_forced(upper, lower)
            space = round(space_between(self._sheet, upper.line, lower.line), 2)
            yield _Break(at, hangs, is_forced, space, self._is_shown(at, upper, lower))

    def _is_shown(self, at: int, upper: Span, lower: Span) -> bool:
        sheet, record = self._sheet, self._table.records[at]
        space = space_between(sheet, upper.line, lower.line)
        if space < OVERLAPPING or sheet.text(lower).endswith(":"):  # another cell, or the lead-in to what follows
            return False
        if upper.line < record.index < lower.line or goes_on(sheet.text(upper), sheet.text(lower)):
            return True
        if upper.line < record.index:  # a heading also stands nearer to what follows it, but does not fill its line
            return self._is_full(upper, lower) and space < self._space_before(at) - NEARER_BY
        if record is self._table.records[-1] and self._is_forced(upper, lower):
            return True
        return space < self._space_after(at) - NEARER_BY or self._is_a_remark(record.texts[self._name][0], lower)

    def _space_after(self, at: int) -> float:
        """To the next row; for the last record, from the row before."""
        if at == len(self._table.records) - 1:
            return self._space_before(at)
        return self._space_under(max(self._table.records[at].lines))

    def _space_before(self, at: int) -> float:
        return self._space_under(min(self._table.records[at].lines) - 1)

    def _space_under(self, line: int) -> float:
        """The end of a page says nothing of how far apart the rows are, so nothing counts as nearer than that."""
        space = space_between(self._sheet, line, line + 1) if line >= 0 else inf
        return space if space < _FURTHEST_ROW else -inf

    def _is_forced(self, upper: Span, lower: Span) -> bool:
        if self._sheet.document.kind not in _WRAPPED_BY_WIDTH:
            return False
        line, word = self._sheet.box(upper), self._sheet.lines[lower.line].words_in(lower.start, lower.end)[0].box
        return (line.right - line.left) + line.height + (word.right - word.left) > self._width

    def _is_full(self, upper: Span, lower: Span) -> bool:
        """One word alone may only seem to fill its line, by being the longest of its column."""
        return " " in self._sheet.text(upper) and self._is_forced(upper, lower)

    def _is_a_remark(self, first: Span, later: Span) -> bool:
        """Whether a line is set in smaller type than a record's first, or further in without being centred."""
        own, other = self._sheet.box(first), self._sheet.box(later)
        is_centred = abs(own.left + own.right - other.left - other.right) < own.height
        return other.height < _SMALLER * own.height or (other.left > own.left + own.height / 2 and not is_centred)

    def _may_have_lost_its_start(self, record: TableLine) -> bool:
        """Whether a line over a record was left out that could start its text. A heading does not fill its line."""
        first = min(record.lines)
        above, spans = self._left_out(first - 1), record.texts.get(self._name)
        if not above or not spans or space_between(self._sheet, above.line, first) > _NEXT_ROW:
            return False
        return self._is_full(above, spans[0]) or above.line not in self._table.sections

    def _may_have_lost_its_end(self, record: TableLine) -> bool:
        """Whether a line under a record was left out, as a heading or a note, that could be the rest of its text."""
        following = max(record.lines) + 1
        left_out, spans = self._left_out(following), record.texts.get(self._name)
        if not left_out or not spans:
            return False
        above = space_between(self._sheet, spans[-1].line, following)
        if following not in self._table.sections:
            return above < _NEXT_ROW
        below = space_between(self._sheet, following, following + 1)
        return above < below - NEARER_BY or (above < below + NEARER_BY and self._is_forced(spans[-1], left_out))

    def _left_out(self, line: int) -> Span | None:
        """A line of no record's that is one phrase, and starts within this field's column."""
        phrases = self._sheet.phrases_in(line) if 0 <= line < len(self._sheet.lines) and line not in self._taken else []
        header = self._table.header
        if len(phrases) != 1 or not fold(phrases[0].text) or header is None or header.last_line == line:
            return None
        box = phrases[0].box
        return phrases[0].span if self._left - box.height <= box.left < self._left + self._width else None
