"""Geometry for documents that have none: paragraphs and tables, set in a typewriter face."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from extraction.documents import limits
from extraction.documents.document import Page
from extraction.documents.layout import Piece, arrange
from extraction.documents.text import clean

BODY_SIZE = 10.0
ADVANCE = 0.6
"""Of every character, in ems: one space parts words and two part phrases."""
_LEADING = 1.4
_MARGIN = 36.0
_GUTTER = 18.0
_PAGE_LENGTH = 1_680.0
_WRAP = 110
_LONGEST_FIXED_LINE = 400
_UNBROKEN = re.compile(r"(?<!\S)\S{2001,}")
_WORD = re.compile(r"\S+")


@dataclass
class Paragraph:
    text: str
    """Line ends, tabs and runs of spaces all count."""
    size: float = BODY_SIZE
    align: float = 0.0
    """The share of the spare width that goes on the left: 0.5 centres, 1 aligns right."""
    fixed: bool = False
    """The author broke the lines, so they stay whole."""
    wraps: bool = True
    """False where even the longest line must stay whole."""

    @cached_property
    def rows(self) -> list[str]:
        rows = []
        for row in self.text.split("\n"):
            # The added space makes even a tab that advances one column wider than a word space.
            row = clean(row).replace("\t", " \t").expandtabs().rstrip()
            row = broken(row)
            whole = not self.wraps or len(row) <= (_LONGEST_FIXED_LINE if self.fixed else _WRAP)
            rows += [row] if whole else textwrap.wrap(row, _WRAP, break_long_words=False, break_on_hyphens=False)
        return rows

    @cached_property
    def width(self) -> float:
        return max(map(len, self.rows), default=0) * ADVANCE * self.size

    def place(self, x: float, y: float, width: float, pieces: list[Piece]) -> float:
        step = ADVANCE * self.size
        for row in self.rows:
            left = x + self.align * (width - len(row) * step)
            for word in _WORD.finditer(row):
                pieces.append(Piece(word[0], left + word.start() * step, y, left + word.end() * step, y + self.size))
            y += _LEADING * self.size
        return y


@dataclass
class Cell:
    blocks: list[Block]
    columns: int = 1
    rows: int = 1


@dataclass
class Table:
    rows: list[list[Cell]] = field(default_factory=list)

    @cached_property
    def _grid(self) -> list[list[tuple[int, Cell]]]:
        """Each cell with its first column, which cells that reach down from above push to the right."""
        grid = []
        taken_until: dict[int, int] = {}
        for index, row in enumerate(self.rows):
            column, placed = 0, []
            for cell in row:
                while taken_until.get(column, 0) > index:
                    column += 1
                placed.append((column, cell))
                taken_until.update(dict.fromkeys(range(column, column + cell.columns), index + cell.rows))
                column += cell.columns
            grid.append(placed)
        return grid

    @cached_property
    def _widths(self) -> list[float]:
        cells = sorted((entry for row in self._grid for entry in row), key=lambda entry: entry[1].columns)
        widths = [0.0] * max((column + cell.columns for column, cell in cells), default=0)
        for column, cell in cells:
            if needed := _width(cell.blocks):
                widths[column] += max(needed + _GUTTER - sum(widths[column : column + cell.columns]), 0)
        return widths

    @cached_property
    def width(self) -> float:
        return max(sum(self._widths) - _GUTTER, 0)

    def place(self, x: float, y: float, width: float, pieces: list[Piece]) -> float:
        edges = list(accumulate(self._widths, initial=x))
        ends: dict[int, float] = {}
        for index, row in enumerate(self._grid):
            for column, cell in row:
                room = edges[column + cell.columns] - edges[column] - _GUTTER
                last = min(index + cell.rows, len(self._grid)) - 1
                ends[last] = max(ends.get(last, y), _place(cell.blocks, edges[column], y, room, pieces))
            y = max(y, ends.pop(index, y))
        return y


Block = Paragraph | Table
SPACE = Paragraph("")
"""An empty line between blocks."""


def broken(text: str) -> str:
    """With spaces put into any run that is longer than a word or an address, as a file in base64 is.

    Looking for values in a line of that length would take minutes.
    """
    return _UNBROKEN.sub(lambda run: " ".join(re.findall(f".{{1,{_WRAP}}}", run[0])), text)


def typeset(sections: Sequence[Sequence[Block]]) -> tuple[Page, ...]:
    """Each section starts a page, and runs over as many as it needs."""
    pages: list[Page] = []
    for blocks in sections:
        pieces: list[Piece] = []
        width = _width(blocks)
        _place(blocks, _MARGIN, _MARGIN, width, pieces)
        for sheet in _sheets(pieces):
            limits.check(len(pages) + 1, limits.MAX_PAGES, "or more pages")
            limits.on_page.get()()
            height = max(piece.bottom for piece in sheet) + _MARGIN
            pages.append(Page(len(pages) + 1, width + 2 * _MARGIN, height, arrange(sheet, len(pages) + 1)))
    return tuple(pages)


def plain(text: str) -> list[list[Block]]:
    """Plain text as sections, parted by form feeds."""
    return [[Paragraph("\n".join(sheet.splitlines()), fixed=True)] for sheet in text.split("\f")]


def _sheets(pieces: list[Piece]) -> Iterator[list[Piece]]:
    sheets: dict[int, list[Piece]] = {}
    for piece in pieces:
        index = int((piece.top - _MARGIN + 0.5) // _PAGE_LENGTH)
        if shift := index * _PAGE_LENGTH:
            piece = piece._replace(top=piece.top - shift, bottom=piece.bottom - shift)
        sheets.setdefault(index, []).append(piece)
    return (sheets[index] for index in sorted(sheets))


def _width(blocks: Sequence[Block]) -> float:
    return max((block.width for block in blocks), default=0.0)


def _place(blocks: Sequence[Block], x: float, y: float, width: float, pieces: list[Piece]) -> float:
    for block in blocks:
        y = block.place(x, y, width, pieces)
    return y
