"""Views, and their rows a page at a time."""

from collections import Counter, defaultdict
from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from extraction.core.records import Json, Status
from extraction.operations.access.roles import Action
from extraction.operations.addressing import path_of
from extraction.operations.files import folders
from extraction.operations.files.sources import from_stored
from extraction.operations.review.layouts import layouts_of
from extraction.operations.run.unfinished import unfinished
from extraction.server.api import shapes
from extraction.server.api.given import LARGEST, Caller, NamedView, Shared, Workspace, edition_named, needs
from extraction.server.api.selecting import Selected
from extraction.store import listing, paging, views
from extraction.store.database import Store
from extraction.store.rows import head
from extraction.store.runs import usage

router = APIRouter(prefix="/views", tags=["Views"])


class DescribedView(BaseModel):
    name: str
    columns: list[shapes.Column]
    rules: list[str]
    watch: list[str]
    layouts: list[str] = Field(description="The saved layouts that `/export` takes.")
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
            columns=[shapes.Column.of(column) for column in edition.view.columns],
            rules=[rule.text for rule in edition.view.rules],
            layouts=[layout.name for layout in edition.view.layouts],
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
    query: Selected,
    by_layout: Annotated[bool, Query(description="Keep rows that look alike together.")] = False,
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
    offset: Annotated[int, Query(ge=0, le=LARGEST)] = 0,
) -> Json:
    """One page of rows. The review queue is `status=review`."""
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
    """Queue the view's unfinished files, and say how many `files` they are.

    A key that may read the rows also queues those that a command left pending, from the workspace's copies.
    """
    name = edition.view.name
    if caller.may(Action.READ):
        found = unfinished(store, name)
    else:
        found = [file for file in folders.waiting(store, name) if caller.may_read(folders.path_of(file))]
    context.background.submit(name, [from_stored(store, file) for file in found], caller.name)
    return {"files": len(found)}


@router.post("/{view:path}/retry", dependencies=[needs(Action.REVIEW)], status_code=202)
def retry_pending(store: Workspace, edition: NamedView, context: Shared, caller: Caller) -> dict[str, int]:
    """As `/runs`, for a reviewer. It starts no run unless some `files` are unfinished."""
    if not unfinished(store, edition.view.name):
        return {"files": 0}
    return extract_pending(store, edition, context, caller)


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
