"""What still stands of a row when it is taken up again."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from extraction.core.errors import UsageError
from extraction.core.records import Cell, Reading, Row, Status
from extraction.store import rows, views
from extraction.store.database import Store
from extraction.store.rows import DECIDED, Head
from extraction.store.views import Edition, Keys


def prior(store: Store, edition: Edition, head: Head, models: Collection[str] = ()) -> Row:
    """The row less what a reworded column, or other `models` than its own, should read afresh.

    What is verified is not paid for again because the model changed, and a person's cell always stays.
    """
    row = rows.load(store, head)
    if head.edition_id is None:
        return row
    then = edition.keys if head.edition_id == edition.id else views.keys_of(store, head.edition_id)
    cells = {}
    for name, cell in row.cells.items():
        if name in edition.keys.readings and (kept := _kept(edition, then, name, cell, models)):
            cells[name] = kept
    doubted = bool(row.problems) and _by_others(row.readings, models)
    readings = row.readings if then.about == edition.keys.about and not doubted else ()
    status = Status.PENDING if row.status == Status.FAILED else row.status
    vouched = {name for name, cell in cells.items() if cell.status in DECIDED}
    if status == Status.APPROVED and vouched != edition.keys.readings.keys():
        status = Status.PENDING  # so that its new column is read; `approvals.still_approved` gives the approval back
    return replace(row, status=status, cells=cells, readings=readings)


def _kept(edition: Edition, then: Keys, name: str, cell: Cell, models: Collection[str]) -> Cell | None:
    if cell.status in DECIDED:
        return cell if then.types[name] == edition.keys.types[name] else _retyped(edition, name, cell)
    if then.readings[name] != edition.keys.readings[name]:
        return None
    unsettled = cell.status in (Status.REVIEW, Status.PENDING)
    return None if unsettled and _by_others(cell.readings, models) else cell


def _by_others(readings: Collection[Reading], models: Collection[str]) -> bool:
    return bool(models) and any(reading.model and reading.model not in models for reading in readings)


def _retyped(edition: Edition, name: str, cell: Cell) -> Cell | None:
    """A person's value in its column's new type. Where it has none, it is left to the row's history."""
    from extraction.verify.entered import enter

    try:
        return replace(cell, value=enter(edition.view, name, cell.value)[0], readings=())
    except UsageError:
        return None
