"""A document's lines as a model is shown them: cells kept in their columns, so that an empty one can be seen."""

from __future__ import annotations

from extraction.documents.document import GAP
from extraction.page.sheet import Phrase, Sheet, shared_width
from extraction.values.words import fold

_BAR = " | "
_MOST_LINES_APART = 3
"""After this many lines of one cell, a table is taken to have ended."""


def in_columns(sheet: Sheet) -> list[str]:
    """Each line's text, with a bar between a table's cells. A line with no letter or digit is empty."""
    texts: list[str] = []
    grid: list[Phrase] = []
    apart = 0
    for index, line in enumerate(sheet.lines):
        phrases = sheet.phrases_in(index)
        apart = apart + 1 if len(phrases) < 2 else 0
        slots = _slots(phrases, grid) if apart <= _MOST_LINES_APART else None
        if slots is None:
            grid = phrases if len(phrases) > 1 or apart > _MOST_LINES_APART else grid
            slots = list(range(len(phrases)))
        cells = dict(zip(slots, (phrase.text for phrase in phrases), strict=True))
        is_table = len(grid) > 2 or len(cells) <= max(slots, default=-1)
        text = (_BAR if is_table else GAP).join(cells.get(slot, "") for slot in range(max(slots, default=-1) + 1))
        texts.append(text.replace("|  |", "| |").replace("|  |", "| |").strip() if fold(line.text) else "")
    return texts


def _slots(phrases: list[Phrase], grid: list[Phrase]) -> list[int] | None:
    """The column of an earlier line that each phrase stands under; None where the line has columns of its own."""
    if len(phrases) > len(grid):
        return None
    slots = [max(range(len(grid)), key=lambda at: shared_width(grid[at].box, phrase.box)) for phrase in phrases]
    spills = any(sum(shared_width(column.box, phrase.box) > 0 for column in grid) > 1 for phrase in phrases)
    return None if len(set(slots)) < len(slots) or (spills and len(phrases) == 1) else slots
