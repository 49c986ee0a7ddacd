"""Where a table's columns of text start. A heading may be centred over its cells, so the rows have to show that."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from extraction.core.records import Box
from extraction.page.kinds import kind_of
from extraction.page.sheet import Phrase, Sheet, shared_width
from extraction.readers.candidates.captions import is_table_row
from extraction.readers.free.table.header import Header, Heading
from extraction.readers.free.table.rows import FIGURES, is_flush
from extraction.values.words import has_digit

_MOST_LINES = 40
"""So many lines under a header are enough to tell."""
_OFF_CENTRE = 0.4
"""In line heights: how much more a centred cell may jut out on one side than on the other."""


def with_margins(sheet: Sheet, header: Header) -> Header:
    """The same header, with each text's heading reaching as far left as its cells do."""
    page, lines = sheet.lines[header.last_line].page, range(header.last_line + 1, len(sheet.lines))[:_MOST_LINES]
    rows = [index for index in lines if sheet.lines[index].page == page and is_table_row(sheet, index)]
    if not rows:
        return header
    headings = (
        _with_margin(sheet, header, heading, rows)
        if heading.field and kind_of(heading.field) not in FIGURES
        else heading
        for heading in header.headings
    )
    return replace(header, headings=tuple(headings))


def _with_margin(sheet: Sheet, header: Header, heading: Heading, rows: list[int]) -> Heading:
    cells = [cell for index in range(header.last_line + 1, rows[-1] + 1) for cell in sheet.phrases_in(index)]
    if all(_is_centred(heading, cell) for cell in cells if shared_width(heading.box, cell.box) > 0):
        return heading
    cells = [cell for cell in cells if not _is_centred(heading, cell)]
    in_rows = [cell for cell in cells if cell.span.line in rows]
    # Where every cell crowds its neighbour, a word of each row still lines up. One word could do so by chance.
    words_line_up = all(any(is_flush(heading, word.box) for word in sheet.lines[index].words) for index in rows)
    if any(is_flush(heading, cell.box) for cell in in_rows) or (words_line_up and len(rows) > 1):
        return replace(heading, is_margin=True)
    # A line without figures may be a note, so its edge counts only if another line has it too.
    edges = Counter(round(cell.box.left) for cell in cells)
    own = [cell for cell in cells if _is_plainly_under(header, heading, cell)]
    lefts = [cell.box.left for cell in own if cell in in_rows]
    lefts = lefts or [cell.box.left for cell in own if edges[round(cell.box.left)] > 1]
    if not lefts or min(lefts) > heading.box.left:
        return heading
    return replace(heading, box=Box(min(lefts), *heading.box[1:]), is_margin=True)


def _is_centred(heading: Heading, cell: Phrase) -> bool:
    """Such a cell starts wherever its length has it start."""
    return abs(cell.box.left + cell.box.right - heading.box.left - heading.box.right) < _OFF_CENTRE * cell.box.height


def _is_plainly_under(header: Header, heading: Heading, cell: Phrase) -> bool:
    """Whether a cell is a text under this heading and no other. A code that opens it may be its neighbour's."""
    if shared_width(heading.box, cell.box) <= 0 or has_digit(cell.text.partition(" ")[0]):
        return False
    return all(other is heading or shared_width(other.box, cell.box) <= 0 for other in header.headings)
