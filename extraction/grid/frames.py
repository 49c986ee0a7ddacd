"""Rows and cells as polars frames."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

import polars as pl

from extraction.grid.decoding import decode
from extraction.grid.extract import Extract
from extraction.grid.names import own_name, plain
from extraction.operations.holds.lookups import index_of
from extraction.operations.review.history import Entry
from extraction.operations.review.matches import Match
from extraction.schema.view import Column, Lookup, Shape
from extraction.store import listing
from extraction.store.database import Store, to_json
from extraction.store.views import Edition

_CHUNK = 100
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
    wanted = pl.Series(ids, dtype=pl.Int64)
    # Read in the order in which they are stored, many rows come more than twice as fast.
    view, found = edition.view, listing.values(store, edition, wanted.sort().to_list())
    ours = [
        pl.Series(own_name(view, name), [row[i] for row in found], pl.String)
        for i, name in enumerate(("file", "status"))
    ]
    return pl.DataFrame(ours + decode(view, [data for _, _, data in found]))[wanted.arg_sort().arg_sort()]


def list_frame(column: Column, store: Store, edition: Edition, ids: Sequence[int]) -> pl.DataFrame:
    """One row for each entry of a list column, with its row's file and status and its number in the list."""
    narrow = replace(edition, view=replace(edition.view, columns=(column,)))
    found = rows_frame(store, narrow, ids)
    found.columns = ["file", "status", "value"]
    length = pl.col("value").list.len()
    entries = found.filter(length > 0).with_columns(record=pl.int_ranges(1, length + 1)).explode("value", "record")
    ours = [entries[name].alias(own_name(column, name)) for name in ("file", "status", "record")]
    value = entries["value"]
    return pl.DataFrame(ours + (value.struct.unnest().get_columns() if column.shape == Shape.RECORDS else [value]))


def files_frame(store: Store, edition: Edition, ids: Sequence[int]) -> pl.DataFrame:
    """Each file's status and batch."""
    found = Extract(store, edition, ids).files(ids)
    return pl.DataFrame(found, schema=dict.fromkeys(("file", "status", "batch"), pl.String), orient="row")


def lookup_frame(lookup: Lookup, store: Store, edition: Edition, ids: Sequence[int]) -> pl.DataFrame:
    """A lookup's whole table, as text, so that ids keep their leading zeros."""
    table = index_of(store, edition.view, lookup).table
    headers = dict.fromkeys(table.headers)
    return pl.DataFrame([pl.Series(h, [r.cells[h] or None for r in table.records], pl.String) for h in headers])


def cells_frame(store: Store, edition: Edition, ids: Sequence[int]) -> pl.DataFrame:
    """Values of every type share a column here, so they are text."""
    parts = []
    for start in range(0, len(ids), _CHUNK):
        cells = [
            cell | {"file": row["file"], "column": n, "value": plain(row["values"][n]), "first": plain(cell["first"])}
            for row in listing.records(store, edition, ids[start : start + _CHUNK])
            for n, cell in row["cells"].items()
        ]
        if cells:  # polars reads nested JSON several times faster than nested Python objects
            parts.append(pl.read_json(to_json(cells).encode(), schema=_CELLS))
    return pl.concat(parts, rechunk=True) if parts else pl.DataFrame(schema=_CELLS)


def offers_frame(matches: Sequence[Match]) -> pl.DataFrame:
    schema = pl.Schema({"table": pl.String(), "printed": pl.String(), "line": pl.Int64(), "listed": pl.String()})
    found = [(match.table, match.value, offer.line, offer.name) for match in matches for offer in match.offers]
    return pl.DataFrame(found, schema=schema, orient="row")


def history_frame(entries: Sequence[Entry], of_one_cell: bool) -> pl.DataFrame:
    """One cell's history has its `value`, as text; a row's has a summary of each `change`."""
    schema = pl.Schema(
        {"version": pl.Int64(), "at": pl.Datetime("ms", "UTC")}
        | dict.fromkeys(("actor", "action", "value" if of_one_cell else "change", "status", "note"), pl.String())
    )
    found = [
        (e.version, datetime.fromisoformat(e.at), e.actor, e.action, what, str(e.status), e.note)
        for e in entries
        for what in [plain(e.changes[0].value) if of_one_cell else e.summary]
    ]
    return pl.DataFrame(found, schema=schema, orient="row")
