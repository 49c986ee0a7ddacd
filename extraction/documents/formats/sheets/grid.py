"""The visible cells of a workbook as pages, each in its column, with the empty ones kept in place."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from extraction.documents import limits
from extraction.documents.document import Document
from extraction.documents.formats.flow import SPACE, Block, Cell, Paragraph, Table, typeset

_NOTE = 40
"""A row's only cell that is longer than this runs on over the columns to its right, as it does on screen."""
_SPACES = re.compile(r"[^\S\n]+")


class Shown(NamedTuple):
    text: str
    last_column: int = 0
    """Of a merged cell."""


@dataclass
class Worksheet:
    name: str = ""
    rows: dict[int, dict[int, Shown]] = field(default_factory=dict)
    header: str = ""
    footer: str = ""
    """What is printed above and below the cells."""
    count: int = 0

    def put(self, row: int, column: int, text: str, last_column: int = 0) -> None:
        # A run of spaces would part the cell in two.
        if not (text := _SPACES.sub(" ", text).strip()):
            return
        self.count += 1
        limits.check(self.count, limits.MAX_CELLS, "or more filled cells in a sheet")
        cells = self.rows.setdefault(row, {})
        cells[column] = Shown(f"{cells[column].text}\n{text}" if column in cells else text, last_column)


def document(kind: str, sheets: Sequence[Worksheet], gaps: Iterable[str] = ()) -> Document:
    filled = [sheet for sheet in sheets if sheet.rows]
    sections = [_blocks(sheet, named=len(filled) > 1) for sheet in filled]
    return Document(kind, typeset(sections), gaps=tuple(dict.fromkeys(gaps)))


def _blocks(sheet: Worksheet, named: bool) -> list[Block]:
    columns = sorted({column for cells in sheet.rows.values() for column in cells})
    limits.check(len(columns), limits.MAX_COLUMNS, "filled columns in a sheet", "Hide those that are not needed.")
    table = Table()
    for number in sorted(sheet.rows):
        if table.rows and number - 1 not in sheet.rows:
            table.rows.append([Cell([SPACE])])
        table.rows.append(_row(sheet.rows[number], columns))
    above = [f"[Sheet: {sheet.name}]" if named else "", sheet.header]
    return [*(Paragraph(text) for text in above if text), table, SPACE, Paragraph(sheet.footer)]


def _row(filled: dict[int, Shown], columns: list[int]) -> list[Cell]:
    """Figures too are set to the left, so that the shortest still stands under its heading."""
    cells: list[Cell] = []
    reach = -1
    for column in columns:
        if shown := filled.get(column):
            cells.append(Cell([Paragraph(shown.text)]))
            reach = columns[-1] if len(filled) == 1 and len(shown.text) > _NOTE else shown.last_column
        elif column <= reach:
            cells[-1].columns += 1
        else:
            cells.append(Cell([]))
    return cells
