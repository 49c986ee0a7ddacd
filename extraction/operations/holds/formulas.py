"""Formula cells, and the lookups and rules around them. They are worked out afresh at every commit.

A formula's cell is never a person's. People decide on the cells that it reads, and it follows them.
"""

from __future__ import annotations

from dataclasses import replace

from extraction.core.records import Cell, Critique, Json, Row, Status
from extraction.core.status import PASSING, has_error
from extraction.operations.holds import lookups
from extraction.operations.holds.lookups import Found
from extraction.operations.holds.marking import held_whole, with_status
from extraction.schema.computed.working import worked_out
from extraction.schema.view import Column, Lookup, View
from extraction.store.database import Store
from extraction.store.rows import Head
from extraction.store.views import Edition
from extraction.verify.computed import failures_of

READER = "formula"
FAILS, NO_VALUE, WAITS = CODES = ("computed_check_failed", "formula_failed", "operand_in_doubt")


def without_formulas(view: View, row: Row) -> Row:
    return replace(row, cells={name: cell for name, cell in row.cells.items() if name not in view.computed})


def work_out(store: Store, edition: Edition, head: Head, row: Row) -> Row:
    """The row with its formula cells, held by whichever of its lookups, and of the rules that read either, fail."""
    view = edition.view
    if not (view.computed or view.lookups):
        return row
    scope = (*view.columns, *(lookup.line for lookup in view.lookups if lookup.line))
    values: dict[str, Json] = {name: cell.value for name, cell in row.cells.items()}
    cells, found = dict(row.cells), {}
    for name, step in view.computed.items():
        if isinstance(step, Lookup):
            found[step] = lookups.look_up(store, edition, step, values)
            values[name] = found[step].fields
        else:
            cells[name] = _cell(view, step, scope, values, found)
            values[name] = cells[name].value
    row = with_status(view, replace(row, cells={c.name: cells[c.name] for c in view.columns if c.name in cells}))
    if row.status == Status.REJECTED:
        return row

    for lookup in view.lookups:
        if objection := (found.get(lookup) or lookups.look_up(store, edition, lookup, values)).objection:
            row = held_whole(view, row, lookup.operands, objection)
    for failure in failures_of(view, scope, values):
        reason = Critique(FAILS, failure.message, level=failure.level)
        own = [name for name in failure.columns if name in row.cells]
        row = held_whole(view, row, own or view.behind(failure.columns), reason)
    return row


def _cell(
    view: View, column: Column, scope: tuple[Column, ...], values: dict[str, Json], found: dict[Lookup, Found]
) -> Cell:
    assert column.formula
    ((value, fault),) = worked_out(column, scope, [values])
    faults = [f"{column.name} {fault}"] if fault else []
    for step in map(view.computed.get, column.formula.operands):
        # With no line, its fields are truly empty. With two lines or no table they are unknown, even at level warn.
        objection = found[step].objection if isinstance(step, Lookup) else None
        if objection and objection.code != lookups.NOT_FOUND:
            faults.append(objection.message)
    problems = tuple(Critique(NO_VALUE, message, column.name) for message in faults)
    status = Status.REVIEW if problems else Status.VERIFIED
    return Cell(value, status, reader=READER, problems=problems, first=value)


def follow_operands(store: Store, edition: Edition, head: Head, row: Row) -> Row:
    """A formula's cell is as sure as the least sure cell that it rests on, once every hold has had its say."""
    view, cells = edition.view, dict(row.cells)
    for name, step in view.computed.items():
        if isinstance(step, Column):
            operands = {operand: cells.get(operand, Cell(None, Status.PENDING)) for operand in _cells_read(view, step)}
            cells[name] = _following(name, cells[name], operands)
    return with_status(view, replace(row, cells=cells)) if view.computed else row


def _cells_read(view: View, column: Column) -> list[str]:
    """Through a lookup, it reads the cells that are looked up."""
    names: list[str] = []
    for name in column.formula.operands if column.formula else ():
        step = view.computed.get(name)
        names += step.operands if isinstance(step, Lookup) else [name]
    return names


def _following(name: str, cell: Cell, operands: dict[str, Cell]) -> Cell:
    statuses = {operand.status for operand in operands.values()}
    if Status.PENDING in statuses:
        return replace(cell, value=None, status=Status.PENDING, problems=())
    if doubted := [other for other, operand in operands.items() if operand.status not in PASSING]:
        reason = Critique(WAITS, f"it is worked out from {' and '.join(doubted)}, which must be settled first", name)
        return replace(cell, status=Status.REVIEW, problems=(*cell.problems, reason))
    if has_error(cell.problems):
        return cell
    if Status.UNCHECKED in statuses:
        return replace(cell, status=Status.UNCHECKED)
    rates = [operand.confidence for operand in operands.values() if operand.confidence is not None]
    return replace(cell, confidence=min(rates, default=None))
