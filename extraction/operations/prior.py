"""What still stands of a row when it is taken up again: the loop's `Job.prior`."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

from extraction.core.errors import UsageError
from extraction.core.records import Cell, Reading, Row, Status
from extraction.core.status import DECIDED
from extraction.operations.review import decisions
from extraction.operations.review.decisions import Decided
from extraction.store import rows, views
from extraction.store.database import Store
from extraction.store.review import versions
from extraction.store.review.versions import Made
from extraction.store.rows import Head
from extraction.store.views import Edition, Keys

_CURABLE = ("the model's reply was cut off", "the model's reply was too long")
"""How a workspace may hold, as a reading, a fault that other settings can cure."""


def prior(store: Store, edition: Edition, head: Head, models: Collection[str] = ()) -> Row:
    """The row less what a reworded column, or other `models` than its own, should read afresh.

    What is verified is not paid for again because the model changed, and a person's cell always stays.
    """
    row = rows.load(store, head)
    if head.edition_id is None:
        return row
    if head.edition_id == edition.id:
        return _what_stands(edition, edition.keys, row, models)
    history = versions.of_document(store, head)
    return _across_editions(store, edition, views.keys_of(store, head.edition_id), row, history, models)


def as_of(store: Store, edition: Edition, history: Sequence[Made]) -> Row:
    """What stands today of a document as it was at the end of this much of its history."""
    if not history:
        return Row(Status.PENDING)
    last = history[-1]
    row = rows.load_version(store, last.row_id, last.version)
    if last.edition_id == edition.id:
        return _what_stands(edition, edition.keys, row, ())
    return _across_editions(store, edition, views.keys_of(store, last.edition_id), row, history, ())


def _across_editions(
    store: Store, edition: Edition, then: Keys, row: Row, history: Sequence[Made], models: Collection[str]
) -> Row:
    """People's cells come from the history: the row has lost those whose column was away, or of another type."""
    theirs = {name: Decided(cell, then.types[name]) for name, cell in row.cells.items() if cell.status in DECIDED}
    for name, decided in decisions.by_column(store, history).items():
        if name not in theirs or theirs[name].type != decided.type:
            theirs[name] = decided
    cells = {name: cell for name, cell in row.cells.items() if name not in theirs}
    for name, decided in theirs.items():
        if name in edition.keys.types and (cell := _in_todays_type(edition, name, decided)):
            cells[name] = cell
    status = Status.APPROVED if decisions.approval(store, history) else row.status
    return _what_stands(edition, then, replace(row, status=status, cells=cells), models)


def _what_stands(edition: Edition, then: Keys, row: Row, models: Collection[str]) -> Row:
    cells = {name: cell for name, cell in row.cells.items() if _stands(edition, then, name, cell, models)}
    if models:
        cells = {name: _without_curable_faults(cell) for name, cell in cells.items()}
    doubted = bool(row.problems) and _by_others(row.readings, models)
    readings = row.readings if then.about == edition.keys.about and not doubted else ()
    status = Status.PENDING if row.status == Status.FAILED else row.status
    vouched = {name for name, cell in cells.items() if cell.status in DECIDED}
    if status == Status.APPROVED and vouched != edition.keys.readings.keys():
        status = Status.PENDING  # so that its new column is read; `approvals.still_approved` gives the approval back
    return replace(row, status=status, cells=cells, readings=readings)


def _stands(edition: Edition, then: Keys, name: str, cell: Cell, models: Collection[str]) -> bool:
    if name not in edition.keys.readings:
        return False
    if cell.status in DECIDED:
        return True
    if then.readings[name] != edition.keys.readings[name]:
        return False
    return not (cell.status in (Status.REVIEW, Status.PENDING) and _by_others(cell.readings, models))


def _without_curable_faults(cell: Cell) -> Cell:
    """The model never answered those questions, so they are still to be asked."""
    if cell.status not in (Status.REVIEW, Status.PENDING):
        return cell
    return replace(
        cell, readings=tuple(r for r in cell.readings if not (r.flaw and r.flaw.message.startswith(_CURABLE)))
    )


def _by_others(readings: Collection[Reading], models: Collection[str]) -> bool:
    return bool(models) and any(reading.model and reading.model not in models for reading in readings)


def _in_todays_type(edition: Edition, name: str, decided: Decided) -> Cell | None:
    """None where the person's value has no meaning in it. `approvals.decision_unfit` then holds the cell."""
    from extraction.verify.entered import enter

    if decided.type == edition.keys.types[name]:
        return decided.cell
    try:
        return replace(decided.cell, value=enter(edition.view, name, decided.cell.value)[0], readings=())
    except UsageError:
        return None
