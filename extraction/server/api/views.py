"""Views, and their rows a page at a time."""

import re
from collections import Counter, defaultdict
from typing import Annotated, Any, cast

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from extraction.core.errors import UsageError
from extraction.core.records import Json, Status
from extraction.operations.access.roles import Action
from extraction.operations.addressing import column_named, path_of
from extraction.operations.files import folders
from extraction.operations.files.sources import from_stored
from extraction.operations.review.layouts import layouts_of
from extraction.schema.view import Column, ColumnType, Shape, View
from extraction.server.api import shapes
from extraction.server.api.given import LARGEST, Caller, NamedView, Shared, Workspace, edition_named, needs
from extraction.store import listing, paging, views
from extraction.store.database import Store
from extraction.store.rows import head, sort_key
from extraction.store.runs import usage
from extraction.verify.entered import enter

router = APIRouter(prefix="/views", tags=["Views"])
_FILTER = re.compile(r"(.+?):(has|eq|min|max|empty):(.*)", re.DOTALL)
_WORDED = (ColumnType.TEXT, ColumnType.URL, ColumnType.DATETIME)


class DescribedColumn(BaseModel):
    name: str
    type: ColumnType
    description: str
    choices: list[str]
    shape: Shape | None
    fields: list[str]


class DescribedView(BaseModel):
    name: str
    columns: list[DescribedColumn]
    rules: list[str]
    watch: list[str]
    rows: dict[Status, int] | None = Field(description="How many have each status; null if the key may not read them.")
    batches: list[str] | None = Field(description="The labels that its rows have; null likewise.")


class RowPage(BaseModel):
    total: int
    rows: list[shapes.ListedRow]


class Sql(shapes.Asked):
    query: str = Field(max_length=100_000)


class SqlResult(BaseModel):
    rows: list[dict[str, Any]]
    truncated: bool


@router.get("", dependencies=[needs(Action.LOOK)])
def list_views(store: Workspace, caller: Caller) -> list[DescribedView]:
    return [
        DescribedView(
            name=edition.view.name,
            columns=[_described(column) for column in edition.view.columns],
            rules=[rule.text for rule in edition.view.rules],
            watch=list(edition.view.watch),
            rows=listing.counts(store, edition.view_id) if caller.may(Action.READ) else None,
            batches=list(listing.batches(store, edition.view_id)) if caller.may(Action.READ) else None,
        )
        for edition in (edition_named(store, name) for name in views.names(store))
    ]


@router.get("/{view:path}/rows", dependencies=[needs(Action.READ)], response_model=RowPage)
def list_rows(
    store: Workspace,
    edition: NamedView,
    status: Annotated[list[Status] | None, Query()] = None,
    file: Annotated[str, Query(max_length=1000, description="Part of the file's path.")] = "",
    batch: Annotated[str, Query(description="A label given by `run --batch`.")] = "",
    where: Annotated[
        list[str] | None, Query(max_length=20, description="COLUMN:CONDITION:VALUE, with has, eq, min, max or empty.")
    ] = None,
    sort: Annotated[str | None, Query(description="A column; by default, the file's path.")] = None,
    descending: bool = False,
    by_layout: Annotated[bool, Query(description="Keep rows that look alike together.")] = False,
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
    offset: Annotated[int, Query(ge=0, le=LARGEST)] = 0,
) -> Json:
    """One page of rows. The review queue is `status=review`."""
    view = edition.view
    filters = [_filter(view, text) for text in where or ()]
    sort = sort and column_named(view, sort).name
    query = paging.Query(edition.view_id, status, file, filters, sort, descending, batch or None)
    grouped = _by_layout(store, query) if by_layout else {}
    with store.snapshot():
        if by_layout:
            ids, total = [id_ for id_ in list(grouped)[offset : offset + limit] if head(store, id_)], len(grouped)
        else:
            ids, total = paging.page(store, query, limit, offset)
        records = zip(ids, listing.records(store, edition, ids), strict=True)
        return {"total": total, "rows": [record | {"id": id_, "layout": grouped.get(id_)} for id_, record in records]}


@router.post("/{view:path}/sql", dependencies=[needs(Action.READ)])
def run_sql(store: Workspace, edition: NamedView, asked: Sql) -> SqlResult:
    """Query the tables that `metaviews query` has. It reads no file, and returns 1,000 rows at most."""
    from extraction.grid.sql import run_capped

    with store.snapshot():
        result = run_capped(store, edition, asked.query)
    return SqlResult(rows=result.records, truncated=result.truncated)


@router.get("/{view:path}/usage", dependencies=[needs(Action.READ)])
def token_usage(store: Workspace, edition: NamedView) -> dict[str, Any]:
    """Calls and tokens: in `total`, by model and reader (`readers`), and for the latest `days` and `runs`."""
    return usage.report(store, edition.view_id)


@router.post("/{view:path}/runs", dependencies=[needs(Action.RUN)], status_code=202)
def extract_pending(store: Workspace, edition: NamedView, context: Shared, caller: Caller) -> dict[str, int]:
    """Queue the view's unfinished files from the workspace's own folders, and say how many `files` they are."""
    found = folders.waiting(store, edition.view.name)
    found = [file for file in found if caller.may_read(folders.path_of(file))]
    context.background.submit(edition.view.name, [from_stored(store, file) for file in found], caller.name)
    return {"files": len(found)}


def _described(column: Column) -> DescribedColumn:
    return DescribedColumn(
        name=column.name,
        type=column.type,
        description=column.description,
        choices=list(column.choices),
        shape=column.shape,
        fields=[part.name for part in column.parts],
    )


def _filter(view: View, text: str) -> paging.Filter:
    if not (match := _FILTER.fullmatch(text)):
        raise UsageError(f'"{text}" is not a filter. Write it like total:min:100, with has, eq, min, max or empty.')
    column, condition, typed = column_named(view, match[1]), cast(paging.Condition, match[2]), match[3].strip()
    if column.type is ColumnType.JSON:
        raise UsageError(f"{column.name} holds JSON, which only SQL can filter.")
    if condition == "empty":
        return paging.Filter(column.name, condition, None)
    if not typed:
        raise UsageError(f"The filter on {column.name} needs a value.")
    if condition == "has" and column.type in _WORDED:
        return paging.Filter(column.name, condition, typed.casefold())
    key = sort_key(column, enter(view, column.name, typed)[0])
    return paging.Filter(column.name, "eq" if condition == "has" else condition, key)


def _by_layout(store: Store, query: paging.Query) -> dict[int, shapes.Layout]:
    """Every matching row with its layout. Layouts stand in the order of their first rows."""
    with store.snapshot():
        ids, _ = paging.page(store, query)
    layouts, groups = layouts_of(store, query.view_id, ids), defaultdict[int | str, list[int]](list)
    sizes = Counter(layouts.values())
    for row_id in ids:
        layout = layouts.get(row_id)
        groups["Not grouped yet" if layout is None else layout if sizes[layout] > 1 else "One of a kind"].append(row_id)
    grouped: dict[int, shapes.Layout] = {}
    for key, members in groups.items():
        name = key if isinstance(key, str) else f"Like {path_of(store, members[0])}"
        grouped |= dict.fromkeys(members, shapes.Layout(name=name, rows=len(members)))
    return grouped
