"""Rows and cells as polars frames."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import polars as pl

from extraction.core.records import Json
from extraction.grid.decoding import decode
from extraction.grid.names import own_name, plain
from extraction.store import listing
from extraction.store.database import Store
from extraction.store.views import Edition

_PROBLEM = pl.Struct({"code": pl.String, "message": pl.String})
_CELLS = pl.Schema(
    {
        "file": pl.String(),
        "column": pl.String(),
        "value": pl.String(),
        "status": pl.String(),
        "confidence": pl.Float64(),
        "attempts": pl.Int64(),
        "first": pl.String(),
        "reader": pl.String(),
        "page": pl.Int64(),
        "quote": pl.String(),
        "box": pl.List(pl.Float64),
        "problems": pl.List(_PROBLEM),
    }
)


def rows_frame(store: Store, edition: Edition, ids: Sequence[int]) -> pl.DataFrame:
    view, found = edition.view, listing.values(store, edition, ids)
    ours = [
        pl.Series(own_name(view, name), [row[i] for row in found], pl.String)
        for i, name in enumerate(("file", "status"))
    ]
    return pl.DataFrame(ours + decode(view, [data for _, _, data in found]))


def cells_frame(records: Iterable[dict[str, Json]]) -> pl.DataFrame:
    """Values of every type share a column here, so they are text."""
    cells = (
        cell | {"file": row["file"], "column": name, "value": plain(row["values"][name]), "first": plain(cell["first"])}
        for row in records
        for name, cell in row["cells"].items()
    )
    return pl.DataFrame(cells, schema=_CELLS)
