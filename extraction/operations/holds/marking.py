"""Putting a hold on a row, and lifting it."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import replace

from extraction.core.records import Cell, Critique, Json, Row, Status
from extraction.core.status import has_error, row_status
from extraction.schema.frames import shown
from extraction.schema.view import View


def held(view: View, row: Row, reason: Critique) -> Row:
    """The row with one more problem of its own. A person's decision on the whole row stands."""
    return with_status(view, replace(row, problems=_plus(row.problems, reason)))


def cells_held(view: View, row: Row, names: Collection[str], reason: Critique) -> Row:
    """As a failing rule does: its cells go to review, and the row with them if one of them is blocking."""
    cells = row.cells | {name: _cell_held(row.cells[name], replace(reason, column=name)) for name in names}
    return with_status(view, replace(row, cells=cells))


def held_whole(view: View, row: Row, names: Collection[str], reason: Critique) -> Row:
    """For a fault of the row that shows in these cells. They may be read right, so approving them does not lift it."""
    blocks = any(view.column(name).blocking for name in names)
    if blocks and view.computed.keys() >= set(names):  # nobody decides on a formula's cell
        names = [*names, *view.behind(names)]
    row = cells_held(view, row, [name for name in names if name in row.cells], reason)
    return held(view, row, reason) if blocks else row


def released(view: View, row: Row, codes: Collection[str]) -> Row:
    """The row as it was before holds of these codes were put on it."""
    cells = {name: _cell_released(cell, codes) for name, cell in row.cells.items()}
    problems = tuple(problem for problem in row.problems if problem.code not in codes)
    if (cells, problems) == (row.cells, row.problems):
        return row
    return with_status(view, replace(row, cells=cells, problems=problems))


def with_status(view: View, row: Row) -> Row:
    """A row that is waiting, or could not be read, has no verdict for a hold to change."""
    if row.status not in (Status.VERIFIED, Status.REVIEW):
        return row
    blocking = [column.name for column in view.columns if column.blocking]
    return replace(row, status=row_status(row.status, row.cells, blocking, row.problems))


def _cell_held(cell: Cell, reason: Critique) -> Cell:
    holds = reason.level == "error" and cell.status == Status.VERIFIED
    return replace(cell, status=Status.REVIEW if holds else cell.status, problems=_plus(cell.problems, reason))


def _cell_released(cell: Cell, codes: Collection[str]) -> Cell:
    problems = tuple(problem for problem in cell.problems if problem.code not in codes)
    if problems == cell.problems:
        return cell
    passes = cell.status == Status.REVIEW and not has_error(problems)
    return replace(cell, status=Status.VERIFIED if passes else cell.status, problems=problems)


def _plus(problems: Iterable[Critique], reason: Critique) -> tuple[Critique, ...]:
    return tuple(dict.fromkeys((*problems, reason)))


def told(names: Iterable[str], values: Iterable[Json]) -> str:
    """Cells for a message: `seller "Acme" and number "17"`."""
    pairs = zip(names, values, strict=True)
    return " and ".join(f"no {name}" if value is None else f"{name} {shown(value)}" for name, value in pairs)
