"""How far a person's approval reaches: not to other bytes, to a new column, or to a rule that they did not see fail."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from extraction.core.records import Critique, Row, Status
from extraction.operations.holds.marking import PASSING, held
from extraction.schema.view import Rule
from extraction.store import rows
from extraction.store.database import Store
from extraction.store.review import versions
from extraction.store.rows import DECIDED, Head, is_decided
from extraction.store.views import Edition

PERSON = "person"
"""The reader of a corrected cell. A reading of that name is a waiver: `prompted_by` holds what it overrules."""
UNDONE = "undone"
ACTIONS = ("corrected", "approved", "rejected", "restored", UNDONE)
"""The actions of the versions that a person made."""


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
    decided_on = versions.last_decided_on(store, head.id)
    if decided_on in (None, head.hash) or is_decided(row):
        return row
    message = "The file has changed since a person decided on this row. The decision is in its history; decide again."
    return held(row, Critique("file_changed", message))


def approved_cell_fails(store: Store, edition: Edition, head: Head, row: Row) -> Row:
    """A rule that fails among people's cells alone has no other cell to hold."""
    if row.status != Status.VERIFIED:
        return row
    cells = ((column.name, row.cells.get(column.name)) for column in edition.view.columns if column.blocking)
    failures = unwaived(row, [name for name, cell in cells if cell and cell.status == Status.APPROVED])
    for message in dict.fromkeys(failure.message.rstrip(".") for failure in failures):
        row = held(row, Critique("approved_cell_fails", f"{message}. Correct it, or approve the row with a note."))
    return row


def still_approved(store: Store, edition: Edition, head: Head, row: Row) -> Row:
    """An approved row that has gained a column is approved again as soon as the new cell passes."""
    if row.status in DECIDED or not (approval := _last_approval(store, head)):
        return row
    vouched = {name: cell.value for name, cell in approval.cells.items() if cell.status == Status.APPROVED}
    gained = [column for column in edition.view.columns if column.name not in vouched]
    kept = all((c.value, c.status) == (vouched[n], Status.APPROVED) for n, c in row.cells.items() if n in vouched)
    if not (gained and kept) or unwaived(row, [c.name for c in gained if row.cells[c.name].status in DECIDED]):
        return row
    sign_off = edition.view.sign_off
    if isinstance(sign_off, Rule) and not vouched.keys() >= set(sign_off.operands):
        return row
    passing = all(row.cells[column.name].status in PASSING for column in gained if column.blocking)
    return replace(row, status=Status.APPROVED) if passing else row


def _last_approval(store: Store, head: Head) -> Row | None:
    by_people = [made for made in versions.of_row(store, head.id) if made.hash == head.hash and made.action in ACTIONS]
    decided = rows.load(store, head._replace(version=by_people[-1].version)) if by_people else None
    return decided if decided and decided.status == Status.APPROVED else None
