"""How far a person's approval reaches: not to other bytes, to a new column, or to a rule that they did not see fail."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from extraction.core.records import Critique, Row, Status
from extraction.core.status import DECIDED, row_status
from extraction.operations.holds.marking import cells_held, held
from extraction.operations.review import decisions
from extraction.schema.frames import shown
from extraction.schema.view import Rule
from extraction.store import rows
from extraction.store.database import Store
from extraction.store.review import versions
from extraction.store.rows import Head, is_decided
from extraction.store.views import Edition

PERSON = "person"
"""The reader of a corrected cell. A reading of that name is a waiver: `prompted_by` holds what it overrules."""


def unwaived(row: Row, names: Iterable[str]) -> list[Critique]:
    """The failures of these approved cells that nobody has overruled."""
    readings = (reading for cell in row.cells.values() for reading in cell.readings if reading.reader == PERSON)
    waived = {(problem.code, problem.message) for reading in readings for problem in reading.prompted_by}
    problems = (problem for name in names for problem in row.cells[name].problems)
    return [
        problem for problem in problems if problem.level == "error" and (problem.code, problem.message) not in waived
    ]


def file_changed(store: Store, edition: Edition, head: Head, row: Row) -> Row:
    """A decision cannot vouch for other bytes, and must not be dropped unnoticed."""
    last = versions.last_decided(store, head.id)
    if last is None or last.hash in (None, head.hash) or is_decided(row):
        return row
    if rows.original(store, head.view_id, last.hash, last.pages):  # the decision has gone with its document
        return row
    message = "The file has changed since a person decided on this row. The decision is in its history; decide again."
    return held(edition.view, row, Critique("file_changed", message))


def decision_unfit(store: Store, edition: Edition, head: Head, row: Row) -> Row:
    """A person's value that has no meaning in its column's new type must not give way to the one that it overruled."""
    for name, decided in decisions.by_column(store, versions.of_document(store, head)).items():
        if name in row.cells and row.cells[name].status not in DECIDED and decided.type != edition.keys.types[name]:
            message = (
                f"a person {decided.cell.status} {shown(decided.cell.value)}, "
                "which is not of the column's new type. Decide again"
            )
            row = cells_held(edition.view, row, [name], Critique("decision_unfit", message))
    return row


def approved_cell_fails(store: Store, edition: Edition, head: Head, row: Row) -> Row:
    """A rule that fails among people's cells alone has no other cell to hold."""
    if row.status != Status.VERIFIED:
        return row
    cells = ((column.name, row.cells.get(column.name)) for column in edition.view.columns if column.blocking)
    failures = unwaived(row, [name for name, cell in cells if cell and cell.status == Status.APPROVED])
    for message in dict.fromkeys(failure.message.rstrip(".") for failure in failures):
        row = held(
            edition.view,
            row,
            Critique("approved_cell_fails", f"{message}. Correct it, or approve the row with a note."),
        )
    return row


def still_approved(store: Store, edition: Edition, head: Head, row: Row) -> Row:
    """An approved row that has gained a column is approved again as soon as the new cell passes."""
    if row.status in DECIDED or not (approval := decisions.approval(store, versions.of_document(store, head))):
        return row
    vouched = {name: cell.value for name, cell in approval.cells.items() if cell.status == Status.APPROVED}
    gained = [column for column in edition.view.as_read.columns if column.name not in vouched]
    kept = all((c.value, c.status) == (vouched[n], Status.APPROVED) for n, c in row.cells.items() if n in vouched)
    if not (gained and kept) or unwaived(row, [c.name for c in gained if row.cells[c.name].status in DECIDED]):
        return row
    sign_off = edition.view.sign_off
    if isinstance(sign_off, Rule) and not vouched.keys() >= set(edition.view.behind(sign_off.operands)):
        return row
    blocking = [column.name for column in gained if column.blocking]
    passes = row_status(row.status, row.cells, blocking, problems=()) == Status.VERIFIED
    return replace(row, status=Status.APPROVED) if passes else row
