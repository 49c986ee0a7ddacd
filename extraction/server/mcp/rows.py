"""Tools that read rows. Each sees only the rows whose folder the key may read."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

from pydantic import Field

from extraction.core.records import Json, Status
from extraction.operations.access.roles import Action
from extraction.operations.files import results
from extraction.operations.files.results import Place
from extraction.schema.view import Column, ColumnType, Shape
from extraction.server.mcp.call import Call, Limit, Offset, Result, SomeView, ViewName, fitting, page, tool
from extraction.store import listing, views
from extraction.store.listing import Selection
from extraction.store.views import Edition

RowStatus = Literal["verified", "review", "approved", "rejected", "duplicate", "failed", "pending"]


@tool(Action.LOOK)
def get_metadata_view(
    call: Call,
    viewName: ViewName,
    status: Annotated[RowStatus | list[RowStatus] | None, Field(description="Only rows with such a status.")] = None,
    offset: Offset = 0,
    limit: Limit = 100,
) -> Result:
    """Read a view's rows: each has `fileId`, `file`, `status`, its columns by name, and its `problems`.

    Rely only on rows that are verified or approved; the others show the best values found. Decimals are JSON numbers,
    and `exact` has them as strings. If a column has one of these names, ours gets a leading underscore.
    """
    wanted = [status] if isinstance(status, str) else status
    with call.store.snapshot():
        edition = views.current(call.store, call.view_named(viewName))
        seen = _visible(call, edition)
        chosen = [place for place in seen if not wanted or place.status in wanted]
        rows = page("rows", _rows(call, edition, chosen[offset : offset + limit]), offset, len(chosen))
    return {"view": edition.view.name, "counts": dict(Counter(place.status for place in seen))} | rows


@tool(Action.LOOK)
def query_sql(call: Call, query: str, viewName: SomeView = None) -> Result:
    """Query a view with SQL, which cannot change anything or read a file. Decimals come as exact strings.

    The tables are `verified` (the rows to rely on), `rows`, `cells`, `files`, and one for each list column.
    """
    from extraction.grid.sql import run_capped

    with call.store.snapshot():
        edition = views.current(call.store, call.view_named(viewName))
        ids = [place.row_id for place in _visible(call, edition) if not place.stale]
        found = run_capped(call.store, edition, query, Selection(ids))
    rows = fitting(found.records)
    return {
        "columns": found.frame.columns,
        "rows": rows,
        "truncated": found.truncated or len(rows) < found.frame.height,
    }


def as_numbers(column: Column, value: Json) -> Json:
    """A value with its decimals, at any depth, as JSON numbers."""
    if value is None:
        return None
    if column.shape == Shape.RECORD:
        return _record(column, value)
    if column.shape == Shape.RECORDS:
        return [_record(column, entry) for entry in value]
    if column.shape == Shape.LIST:
        return [as_numbers(column.parts[0], entry) for entry in value]
    return float(value) if column.type == ColumnType.DECIMAL else value


def _record(column: Column, record: Json) -> Json:
    return record and {part.name: as_numbers(part, record.get(part.name)) for part in column.parts}


def _has_decimals(column: Column) -> bool:
    return column.type == ColumnType.DECIMAL or any(map(_has_decimals, column.parts))


def _visible(call: Call, edition: Edition) -> list[Place]:
    found = results.places(call.store, view=edition.view.name)
    if call.principal.may(Action.READ):
        return found
    return [place for place in found if place.shows_values_to(call.principal.may_read)]


def _rows(call: Call, edition: Edition, places: Sequence[Place]) -> Iterator[Result]:
    columns = edition.view.columns
    records = listing.records(call.store, edition, [place.row_id for place in places])
    for place, record in zip(places, records, strict=True):
        # A pending row's values may be those of the file's last version.
        values = {} if place.status == Status.PENDING else record["values"]
        cells = {name: cell for name, cell in record["cells"].items() if values}
        problems = [{"column": name} | problem for name, cell in cells.items() for problem in cell["problems"]]
        shown = {column.name: as_numbers(column, values.get(column.name)) for column in columns}
        before: Result = {"fileId": place.file_id, "file": place.file, "status": place.status}
        before |= {"part": place.part, "pages": record.get("pages")} if place.part else {}
        after = {
            "exact": {column.name: values.get(column.name) for column in columns if _has_decimals(column)},
            "problems": record["problems"] + problems if values else [],
        }
        yield _giving_way(before, shown) | shown | _giving_way(after, shown)


def _giving_way(ours: Result, columns: Result) -> Result:
    def free(name: str) -> str:
        return free(f"_{name}") if name in columns else name

    return {free(name): value for name, value in ours.items()}
