"""A view's rows as a file."""

import json
import tempfile
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Query, Response

from extraction.grid.export import export
from extraction.operations.access.roles import Action
from extraction.operations.commit import catch_up
from extraction.server.api.given import NamedView, Workspace, needs
from extraction.server.api.selecting import Selected
from extraction.store import paging

router = APIRouter(tags=["Views"], dependencies=[needs(Action.READ)])
_MOST_REMARKS = 8
"""Proxies refuse long headers."""
_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "jsonl": "application/jsonl",
    "parquet": "application/vnd.apache.parquet",
}


@router.get(
    "/views/{view:path}/export",
    response_class=Response,
    responses={200: {"content": {media_type: {} for media_type in _TYPES.values()}}},
)
def export_rows(
    store: Workspace,
    edition: NamedView,
    query: Selected,
    extension: Annotated[Literal["csv", "xlsx", "jsonl", "parquet"], Query(alias="format")] = "csv",
    verified_only: Annotated[bool, Query(description="Only the rows that are verified or approved.")] = False,
    decimal_comma: Annotated[bool, Query(description="For CSV: 1234,50 with semicolons between fields.")] = False,
    layout: Annotated[str | None, Query(description="A saved layout. It takes no row in doubt.")] = None,
) -> Response:
    """The rows that `/rows` lists for the same filters, in the same order, as `metaviews export` writes them.

    The header `x-remarks` is a JSON list of what to know of the file, such as the rows that a layout left out.
    """
    notice = catch_up(store, edition, "export")
    with tempfile.TemporaryDirectory() as folder, store.snapshot():
        target = Path(folder) / f"rows.{extension}"
        ids, _ = paging.page(store, query)
        written = export(
            store, edition, ids, target, verified_only=verified_only, decimal_comma=decimal_comma, layout=layout
        )
        left_out = ", ".join(f"{n:,} {status}" for status, n in written.counts(written.left_out).items())
        data = target.read_bytes()
    name = quote(f"{edition.view.name}.{extension}", safe="")
    remarks = list(filter(None, [notice, left_out and f"Left out: {left_out}.", *written.remarks]))
    if more := remarks[_MOST_REMARKS:]:
        remarks[_MOST_REMARKS:] = [f"There are {len(more):,} more remarks, which metaviews export prints."]
    headers = {"content-disposition": f"attachment; filename*=UTF-8''{name}", "x-remarks": json.dumps(remarks)}
    return Response(data, media_type=_TYPES[extension], headers=headers)
