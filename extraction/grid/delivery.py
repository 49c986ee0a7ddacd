"""One export from start to end, as the command and `Grid.export` ask for it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from extraction.core.errors import UsageError
from extraction.grid.export import chosen_rows, write, write_table
from extraction.grid.extract import Extract
from extraction.grid.trust import trusted
from extraction.grid.writing.journal import Journal
from extraction.operations.addressing import original_of, row_of
from extraction.operations.commit import catch_up
from extraction.operations.session import local_user
from extraction.store import listing, log
from extraction.store.database import Store
from extraction.store.listing import Selection
from extraction.store.views import Edition


@dataclass(frozen=True, slots=True)
class Order:
    target: Path
    verified_only: bool = False
    decimal_comma: bool = False
    sql: str | None = None
    layout: str | None = None
    new: bool = False
    again: Sequence[str] = ()
    """Files that `new` is to take for never exported."""


@dataclass(frozen=True, slots=True)
class Delivered:
    rows: Extract
    lines: int | None = None
    """How many a query gave. They need not be rows."""


def deliver(store: Store, edition: Edition, selection: Selection, order: Order) -> Delivered:
    _check(order)
    notice = catch_up(store, edition, local_user())
    with store.transaction() if order.new else store.snapshot():
        ids = listing.select(store, edition.view_id, selection)
        extract = Extract(store, edition, ids, decimal_comma=order.decimal_comma, remarks=(notice,) if notice else ())
        extract = chosen_rows(extract, order.verified_only or order.new, order.layout)
        if order.sql:
            from extraction.grid.sql import run_query

            result = run_query(store, edition, order.sql, trusted(selection) if order.verified_only else selection)
            write_table(result, order.target, order.decimal_comma)
            return Delivered(extract, result.height)
        if order.new:
            return Delivered(_write_new(extract, order))
        write(extract, order.target)
        return Delivered(extract)


def _check(order: Order) -> None:
    if order.sql and (order.layout or order.new):
        raise UsageError("A query's lines are not rows, so --sql goes with neither --layout nor --new. Drop one.")
    if order.again and not order.new:
        raise UsageError("--again is for an export that remembers its rows. Add --new.")


def _write_new(extract: Extract, order: Order) -> Extract:
    """The rows count as exported only if the file is written, and a file that may not be imported yet is kept."""
    store, layout = extract.store, extract.layout
    again = {original_of(store, row_of(store, file, extract.view.name)[1]).id for file in order.again}
    columns = [column.name for column in (layout.scope if layout else extract.view.columns)]
    extract = Journal(extract, layout.name if layout else "", columns).take_new(again)
    if not extract.ids:
        return extract
    if order.target.exists():
        raise UsageError(
            f"{order.target} exists, and may hold rows that will not be exported again. Name a new file, or remove it."
        )
    name = layout.name if layout else None
    log.audit(store, local_user(), "rows.exported", view_id=extract.edition.view_id, layout=name, rows=len(extract.ids))
    write(extract, order.target)
    return extract
