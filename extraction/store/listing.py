"""Reading many rows: which ones, in what order, their values, and their exported form."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from extraction.core.errors import UsageError
from extraction.core.records import Cell, Json, Status
from extraction.store import files, rows, views
from extraction.store.database import AMONG, Store, to_json
from extraction.store.rows import Head, cell_verdict, name_sql, span_of
from extraction.store.views import Edition

_CHUNK = 500
_PARTS_NAMED = 8
_USAGE_FIELDS = ("calls", "prompt_tokens", "completion_tokens")
# A duplicate has no cells of its own: it shows its original's, so that it follows every correction.
_SHOWN = """json_each(?) wanted CROSS JOIN rows r ON r.id = wanted.value JOIN files f ON f.id = r.file_id
            JOIN rows shown ON shown.id = coalesce(r.duplicate_of, r.id)"""


@dataclass(frozen=True, slots=True)
class Selection:
    """Some rows of a view. Each field that is given narrows it."""

    ids: Sequence[int] | None = None
    statuses: Sequence[str] | None = None
    batch: str | None = None

    def where(self, view_id: int) -> tuple[str, list[object]]:
        """A condition on `rows r`, and its parameters."""
        clauses: dict[str, object] = {"r.view_id = ?": view_id}
        if self.ids is not None:
            clauses[f"r.id IN {AMONG}"] = to_json(list(self.ids))
        if self.statuses is not None:
            clauses[f"r.status IN {AMONG}"] = to_json(list(self.statuses))
        if self.batch is not None:
            clauses["r.batch = ?"] = self.batch
        return " AND ".join(clauses), list(clauses.values())


EVERY_ROW = Selection()


def counts(store: Store, view_id: int, selection: Selection = EVERY_ROW) -> dict[Status, int]:
    where, parameters = selection.where(view_id)
    found = dict(store.query(f"SELECT r.status, count(*) FROM rows r WHERE {where} GROUP BY 1", *parameters))
    return {status: found[status] for status in Status if status in found}


def batches(store: Store, view_id: int) -> dict[str, int]:
    """How many rows have each label, in the labels' order."""
    sql = "SELECT batch, count(*) FROM rows WHERE view_id = ? AND batch NOT NULL GROUP BY 1 ORDER BY 1"
    return dict(store.query(sql, view_id))


def select(
    store: Store,
    view_id: int,
    selection: Selection = EVERY_ROW,
    *,
    sort: str | None = None,
    descending: bool = False,
    limit: int = -1,
    offset: int = 0,
) -> list[int]:
    """Row ids in the order of their files, or of the column `sort` with empty cells last."""
    where, parameters = selection.where(view_id)
    way = "DESC" if descending else "ASC"
    if sort is None:
        join, order = "JOIN files f ON f.id = r.file_id", f"f.path {way}, r.part {way}"
    else:
        join = "LEFT JOIN cells c ON c.row_id = r.id AND c.name = ?"
        order, parameters = f"c.sort {way} NULLS LAST", [sort, *parameters]
    sql = f"SELECT r.id FROM rows r {join} WHERE {where} ORDER BY {order}, r.id LIMIT ? OFFSET ?"
    return [row_id for (row_id,) in store.query(sql, *parameters, limit, offset)]


def received(store: Store, ids: Sequence[int]) -> list[tuple[str, str, str | None]]:
    """Each row's file, status and batch."""
    return store.query(f"SELECT {name_sql()}, r.status, r.batch FROM {_SHOWN}", to_json(list(ids)))


def finished(store: Store, view: str) -> set[tuple[int, str | None]]:
    """The id and the hash of each file that the view has finished with."""
    sql = """SELECT file_id, hash FROM rows r JOIN views v ON v.id = view_id WHERE name = ?
             GROUP BY file_id, hash HAVING NOT max(status = 'pending')"""
    return set(store.query(sql, view))


def all_values(store: Store, view_id: int) -> Iterator[tuple[int, dict[str, Json]]]:
    """Each row's id and its own values, under whichever edition they were read, oldest row first."""
    for row_id, data in store.query("SELECT id, data FROM rows WHERE view_id = ? ORDER BY id", view_id):
        yield row_id, json.loads(data)


def values(store: Store, edition: Edition, ids: Sequence[int]) -> list[tuple[str, str, str]]:
    """Each row's file, status, and values as JSON text."""
    found = store.query(
        f"SELECT {name_sql()}, r.status, shown.data, shown.edition_id FROM {_SHOWN}", to_json(list(ids))
    )
    holds = cache(partial(_columns_that_hold, store, edition))

    def narrowed(data: str, edition_id: int | None) -> str:
        return to_json({name: value for name, value in json.loads(data).items() if name in holds(edition_id)})

    return [(path, status, data if old == edition.id else narrowed(data, old)) for path, status, data, old in found]


def records(store: Store, edition: Edition, ids: Sequence[int]) -> Iterator[dict[str, Json]]:
    """Each row whole, a few at a time. `file` is the row's name; `as_line` gives the form for a `.jsonl` file."""
    holds = cache(partial(_columns_that_hold, store, edition))
    names = [column.name for column in edition.view.columns]
    for start in range(0, len(ids), _CHUNK):
        for edition_id, *fields in store.query(
            f"""SELECT shown.edition_id, {name_sql()}, r.status, shown.data, v.verdict,
                       {name_sql("shown", "original")}, r.part, r.pages FROM {_SHOWN}
                LEFT JOIN verdicts v ON v.row_id = shown.id
                LEFT JOIN files original ON original.id = shown.file_id AND shown.id != r.id""",
            to_json(list(ids[start : start + _CHUNK])),
        ):
            yield _record(names, holds(edition_id), fields)


def as_line(record: dict[str, Json]) -> dict[str, Json]:
    """In a `.jsonl` file, `file` is a path that can be opened, and `part` stands beside it."""
    return record | {"file": record["file"].removesuffix(f"#{record['part']}")} if "part" in record else record


def _record(names: list[str], holding: set[str], fields: list[Any]) -> dict[str, Json]:
    path, status, data, verdict, original, part, pages = fields
    data, verdict = json.loads(data), json.loads(verdict or '{"problems":[],"cells":{}}')
    cells = {name: cell for name, cell in verdict["cells"].items() if name in holding}
    problems = verdict["problems"]
    if status == Status.DUPLICATE:
        problems = [{"code": "duplicate", "message": f"The same bytes as {original}."}]
    if status != Status.FAILED:
        cells = {name: cells.get(name) or cell_verdict(Cell(None, Status.PENDING)) for name in names}
    spent = (None if original else verdict.get("usage")) or {}
    return {
        "file": path,
        **({"part": part, "pages": list(span_of(pages))} if pages else {}),
        "status": status,
        "problems": problems,
        "values": {name: data.get(name) if name in holding else None for name in names},
        "cells": cells,
        "usage": {name: spent.get(name, 0) for name in _USAGE_FIELDS},
    }


def _columns_that_hold(store: Store, edition: Edition, written_under: int | None) -> set[str]:
    """The columns that still mean what they meant when a row was written."""
    if written_under == edition.id:  # formulas hold under no other, as their operands may have changed
        return {column.name for column in edition.view.columns}
    then = views.keys_of(store, written_under).readings if written_under else {}
    return {name for name, key in edition.keys.readings.items() if then.get(name) == key}


def find(store: Store, view_id: int, file: str | os.PathLike[str]) -> int | None:
    """A row by its file's path as shown, any other path to it, or the end of its path; with `#2` for a part."""
    found, part = files.named_with_part(store, file, view_id)
    heads = rows.parts_of(store, view_id, found.id) if found else []
    if part is None and heads and heads[0].pages is None:
        return heads[0].id
    for head in heads:
        if head.part == part:
            return head.id
    if found:
        raise no_such_part(found.path, heads)
    return None


def no_such_part(path: str, heads: Sequence[Head]) -> UsageError:
    if heads[0].pages is None:
        return UsageError(f"{path} is one document. Name it without a part.")
    named = [f"{path}#{head.part} ({pages_told(head)})" for head in heads]
    listed = named if len(named) <= _PARTS_NAMED else [*named[: _PARTS_NAMED - 1], "...", named[-1]]
    return UsageError(f"{path} holds several documents. Name one of {', '.join(listed)}.")


def pages_told(head: Head) -> str:
    return f"page {head.span.start}" if len(head.span) == 1 else f"pages {head.pages}"
