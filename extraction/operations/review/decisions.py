"""What people have decided on a document, worked out from its history.

A decision belongs to the document's content, not to a file's name or to one edition of the view. So the history that
counts is that of the bytes, in whichever rows they have been, and it knows of columns that the view has since lost.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from extraction.core.records import Cell, Json, Row, Status
from extraction.core.status import DECIDED
from extraction.store import rows, views
from extraction.store.database import Store
from extraction.store.review.versions import Made

RESTORED, UNDONE = "restored", "undone"
ACTIONS = ("corrected", "approved", "rejected", RESTORED, UNDONE)
"""The actions of the versions that a person made."""


@dataclass(frozen=True, slots=True)
class Decided:
    """A cell as a person left it."""

    cell: Cell
    type: str
    """The column's at that time, as `Keys.types` has it."""


def standing(history: Iterable[Made]) -> list[Made]:
    """The decisions that have not been undone, oldest first."""
    found: list[Made] = []
    for made in history:
        if made.action == UNDONE:
            found = found[:-1]
        elif made.action in ACTIONS:
            found.append(made)
    return found


def by_pages(history: Iterable[Made]) -> dict[str | None, list[Made]]:
    """From the history of a whole file, the decisions that stand on each stretch of pages that has ever been a row."""
    apart: dict[str | None, list[Made]] = {}
    for made in history:
        apart.setdefault(made.pages, []).append(made)
    return {pages: standing(own) for pages, own in apart.items()}


def by_column(store: Store, history: Sequence[Made]) -> dict[str, Decided]:
    """The last word of a person on each column that has one."""
    found: dict[str, Decided] = {}
    for made in standing(history):
        row, types = _row(store, made), views.keys_of(store, made.edition_id).types
        position = history.index(made)
        before = _row(store, history[position - 1]) if position else Row(Status.PENDING)
        for name, cell in row.cells.items():
            if cell.status not in DECIDED:
                if made.action == RESTORED:
                    found.pop(name, None)
            # A cell that was only carried along may have been converted to another type, and lost something by it.
            elif name not in found or on_cell(row, name) != on_cell(before, name):
                found[name] = Decided(cell, types[name])
    return found


def approval(store: Store, history: Iterable[Made]) -> Row | None:
    """The row as it was approved, if that is the last decision that stands."""
    decided = standing(history)
    row = _row(store, decided[-1]) if decided else None
    return row if row and row.status == Status.APPROVED else None


def on_cell(row: Row, name: str) -> tuple[Status, Json] | None:
    """What a person has decided on one cell of a row."""
    cell = row.cells.get(name)
    return (cell.status, cell.value) if cell and cell.status in DECIDED else None


def _row(store: Store, made: Made) -> Row:
    return rows.load_version(store, made.row_id, made.version)
