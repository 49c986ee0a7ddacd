"""Writing rows, and reading one back whole. Only `operations.commit` calls `write`.

A row is kept three ways: its values (`rows.data`, indexed in `cells`), its verdict as users see it (`verdicts`),
and everything, with each reading and critique, once a version (`row_versions`). A big grid reads only the first.
"""

from __future__ import annotations

import json
import sys
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from functools import cache
from typing import NamedTuple

from pydantic import TypeAdapter
from pydantic_core import PydanticSerializationError

from extraction.core.records import Cell, Critique, Json, Row, Status
from extraction.core.status import DECIDED as DECIDED
from extraction.schema.view import Column, ColumnType
from extraction.store.database import Store, now, to_json
from extraction.store.views import Edition

_OPEN = (Status.REVIEW, Status.PENDING)


class Head(NamedTuple):
    """Where a row stands, without its cells."""

    id: int
    view_id: int
    file_id: int
    version: int
    status: str
    batch: str | None
    hash: str | None
    duplicate_of: int | None
    edition_id: int | None
    engine: str | None
    effort: str | None
    unsettled: bool
    part: int = 1
    pages: str | None = None
    """The file's pages that the row is of, such as "3-4". None where the file is one document."""

    @property
    def span(self) -> range:
        return span_of(self.pages)

    @property
    def subject(self) -> str:
        """What models' replies and lessons know the document by."""
        return f"{self.hash or ''}#{self.pages}" if self.pages else self.hash or ""


def span_of(pages: str | None) -> range:
    """The page numbers in a `Head.pages`. The whole file has them all."""
    first, last = map(int, pages.split("-")) if pages else (1, sys.maxsize - 1)
    return range(first, last + 1)


def overlap(one: str | None, other: str | None) -> bool:
    return span_of(one).start in span_of(other) or span_of(other).start in span_of(one)


def name_sql(row: str = "r", file: str = "f") -> str:
    """What a row is called, for these two tables' aliases: its file's path, and its part where there are several."""
    return f"{file}.path || iif({row}.pages IS NULL, '', '#' || {row}.part)"


@dataclass(frozen=True, slots=True)
class Cause:
    """Who changed a row, and why."""

    actor: str
    action: str
    note: str | None = None
    run_id: int | None = None


@dataclass(frozen=True, slots=True)
class Version:
    number: int
    at: str
    cause: Cause
    hash: str | None
    row: Row


_HEAD = ", ".join(Head._fields)


def head(store: Store, row_id: int) -> Head | None:
    found = store.query(f"SELECT {_HEAD} FROM rows WHERE id = ?", row_id)
    return Head(*found[0]) if found else None


def of_file(store: Store, view_id: int, file_id: int) -> Head:
    """The file's first row in this view; a pending one is made if it has none."""
    if found := parts_of(store, view_id, file_id):
        return found[0]
    sql = f"INSERT INTO rows (file_id, view_id) VALUES (?, ?) RETURNING {_HEAD}"
    return Head(*store.query(sql, file_id, view_id)[0])


def parts_of(store: Store, view_id: int, file_id: int) -> list[Head]:
    """The file's rows in this view, one for each document in it."""
    found = store.query(f"SELECT {_HEAD} FROM rows WHERE file_id = ? AND view_id = ? ORDER BY part", file_id, view_id)
    return [Head(*fields) for fields in found]


def of_files(store: Store, view_id: int, file_ids: Sequence[int]) -> list[int]:
    """The ids of these files' rows, in their order."""
    found = store.query(
        """SELECT r.id FROM json_each(?) wanted CROSS JOIN rows r ON r.file_id = wanted.value AND r.view_id = ?
           ORDER BY wanted.key, r.part""",
        *(to_json(file_ids), view_id),
    )
    return [row_id for (row_id,) in found]


def originals(store: Store, view_id: int, digest: str | None) -> list[Head]:
    """The rows that hold the cells of these bytes, one for each document in them."""
    found = store.query(
        f"SELECT {_HEAD} FROM rows WHERE hash = ? AND view_id = ? AND duplicate_of IS NULL ORDER BY part",
        *(digest, view_id),
    )
    return [Head(*fields) for fields in found]


def name_of(store: Store, row_id: int) -> str | None:
    """What people call the row."""
    sql = f"SELECT {name_sql()} FROM files f JOIN rows r ON r.file_id = f.id WHERE r.id = ?"
    name: str | None = store.one(sql, row_id)
    return name


def exists_for(store: Store, view_id: int, file_id: int) -> bool:
    return bool(store.one("SELECT 1 FROM rows WHERE file_id = ? AND view_id = ?", file_id, view_id))


def original(store: Store, view_id: int, digest: str | None, pages: str | None = None) -> Head | None:
    """The row that holds the cells of this content."""
    found = store.query(
        f"SELECT {_HEAD} FROM rows WHERE hash = ? AND view_id = ? AND duplicate_of IS NULL AND pages IS ?",
        *(digest, view_id, pages),
    )
    return Head(*found[0]) if found else None


def hash_shown(store: Store, row_id: int) -> str | None:
    """Of the bytes that the row's cells were read from, which a file's newest version may not be."""
    digest: str | None = store.one(
        """SELECT coalesce(v.hash, shown.hash) FROM rows r JOIN rows shown ON shown.id = coalesce(r.duplicate_of, r.id)
           LEFT JOIN row_versions v ON v.row_id = shown.id AND v.version = shown.version WHERE r.id = ?""",
        row_id,
    )
    return digest


def label(store: Store, row_id: int, batch: str) -> None:
    """Put the row in a batch, with the other parts of its file."""
    sql = "UPDATE rows SET batch = ? WHERE (file_id, view_id) = (SELECT file_id, view_id FROM rows WHERE id = ?)"
    store.query(sql, batch, row_id)


def detach(store: Store, row_id: int) -> list[int]:
    """Take their content from a row and its duplicates. Returns the duplicates, oldest first."""
    duplicates = store.query("SELECT id FROM rows WHERE duplicate_of = ? ORDER BY id", row_id)
    store.query("UPDATE rows SET hash = NULL, duplicate_of = NULL WHERE duplicate_of = ?1 OR id = ?1", row_id)
    return [duplicate for (duplicate,) in duplicates]


def attach(store: Store, row_id: int, digest: str | None, pages: str | None, duplicate_of: int | None) -> None:
    """Give a row content on which no work has been done."""
    store.query(
        "UPDATE rows SET hash = ?, pages = ?, duplicate_of = ?, effort = NULL, engine = NULL WHERE id = ?",
        *(digest, pages, duplicate_of, row_id),
    )
    store.query("DELETE FROM layouts WHERE row_id = ?", row_id)
    store.query("DELETE FROM queue WHERE row_id = ?", row_id)


def tell_duplicates(store: Store, row_id: int, status: str) -> None:
    """A copy of an unreadable file is unreadable too."""
    shown = Status.FAILED if status == Status.FAILED else Status.DUPLICATE
    store.query("UPDATE rows SET status = ? WHERE duplicate_of = ?", shown, row_id)


def load(store: Store, row: Head) -> Row:
    return load_version(store, row.id, row.version)


def load_version(store: Store, row_id: int, version: int) -> Row:
    body = store.one("SELECT body FROM row_versions WHERE row_id = ? AND version = ?", row_id, version)
    return _decode(body) if body else Row(Status.PENDING)


def versions(store: Store, row_id: int) -> list[Version]:
    found = store.query(
        """SELECT version, at, hash, body, actor, action, note, run_id FROM row_versions
           WHERE row_id = ? AND version > 0 ORDER BY version""",
        row_id,
    )
    return [Version(number, at, Cause(*cause), digest, _decode(body)) for number, at, digest, body, *cause in found]


def is_decided(row: Row) -> bool:
    return row.status in DECIDED or any(cell.status in DECIDED for cell in row.cells.values())


def write(store: Store, edition: Edition, before: Head, row: Row, cause: Cause) -> int:
    """Make `row` the next version, and return its number."""
    version = before.version + 1
    store.query(
        "INSERT INTO row_versions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        *(before.id, version, now(), cause.actor, cause.action, cause.note, cause.run_id),
        *(edition.id, before.hash, is_decided(row), _encode(row), before.pages),
    )
    unsettled = row.status in _OPEN or any(cell.status in _OPEN for cell in row.cells.values())
    store.query(
        "UPDATE rows SET version = ?, status = ?, edition_id = ?, unsettled = ?, data = ? WHERE id = ?",
        *(version, row.status, edition.id, unsettled, to_json({n: c.value for n, c in row.cells.items()}), before.id),
    )
    store.query("INSERT OR REPLACE INTO verdicts VALUES (?, ?)", before.id, to_json(_verdict(row)))
    store.query("DELETE FROM cells WHERE row_id = ?", before.id)
    for column in edition.view.columns:
        if cell := row.cells.get(column.name):
            store.query(
                "INSERT INTO cells VALUES (?, ?, ?, ?, ?)",
                *(before.id, column.name, before.view_id, cell.status, sort_key(column, cell.value)),
            )
    return version


def sort_key(column: Column, value: Json) -> float | str | None:
    """What `cells.sort` holds for a value. Equal values have equal keys; check a match against the value itself."""
    if value is None or column.type == ColumnType.JSON:
        return None
    if column.type in (ColumnType.DECIMAL, ColumnType.INTEGER, ColumnType.BOOLEAN):
        return float(value)
    if column.type == ColumnType.DATETIME and "T" in value and (moment := datetime.fromisoformat(value)).tzinfo:
        return moment.astimezone(UTC).isoformat()
    return str(value).casefold().encode("utf-8", "replace").decode("utf-8")


def cell_verdict(cell: Cell) -> dict[str, Json]:
    """A cell as it stands under `cells` in an exported row."""
    evidence = cell.evidence
    return {
        "status": cell.status,
        "confidence": cell.confidence,
        "attempts": cell.attempts,
        "first": cell.first,
        "reader": cell.reader,
        "page": evidence.page if evidence else None,
        "quote": evidence.quote if evidence else None,
        "box": [round(edge, 2) for edge in evidence.box] if evidence else None,
        "problems": [_problem(problem) for problem in cell.problems],
    }


def _verdict(row: Row) -> dict[str, Json]:
    return {
        "problems": [_problem(problem) for problem in row.problems],
        "cells": {name: cell_verdict(cell) for name, cell in row.cells.items()},
        "usage": asdict(row.usage),
    }


def _problem(problem: Critique) -> dict[str, Json]:
    extras = {name: getattr(problem, name) for name in ("record", "field", "page", "line")}
    extras["level"] = None if problem.level == "error" else problem.level
    return {"code": problem.code, "message": problem.message} | {k: v for k, v in extras.items() if v is not None}


@cache
def _codec() -> TypeAdapter[Row]:
    return TypeAdapter(Row)


def _encode(row: Row) -> bytes:
    try:
        body = _codec().dump_json(row, exclude_defaults=True, warnings=False)
    except PydanticSerializationError:  # half a surrogate pair, which only the slower way can replace
        body = to_json(_codec().dump_python(row, exclude_defaults=True, warnings=False)).encode()
    return zlib.compress(body, 1)


def _decode(body: bytes) -> Row:
    return _codec().validate_python(json.loads(zlib.decompress(body)))
