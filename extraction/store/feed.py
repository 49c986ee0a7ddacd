"""Reading the events and the audit log as people and programs are shown them: with names in place of ids."""

from __future__ import annotations

import json
from dataclasses import dataclass

from extraction.core.records import Json
from extraction.store.database import Store
from extraction.store.rows import name_sql


@dataclass(frozen=True, slots=True)
class Entry:
    id: int
    at: str
    actor: str
    action: str
    view: str | None
    file: str | None
    """None also where the file has been forgotten."""
    row: int | None
    detail: dict[str, Json]


def newest(store: Store) -> int:
    """The cursor from which only later events follow."""
    return int(store.one("SELECT max(id) FROM events") or 0)


def events(store: Store, after: int, limit: int = 500) -> list[dict[str, Json]]:
    """Events in the form that Standard Webhooks recommends, each with its cursor."""
    found = store.query(
        f"""SELECT e.id, e.at, e.kind, v.name, e.row_id, {name_sql()}, e.detail FROM events e
           LEFT JOIN views v ON v.id = e.view_id LEFT JOIN rows r ON r.id = e.row_id
           LEFT JOIN files f ON f.id = coalesce(r.file_id, json_extract(e.detail, '$.file_id'))
           WHERE e.id > ? ORDER BY e.id LIMIT ?""",
        after,
        limit,
    )
    return [
        {
            "type": kind,
            "timestamp": at,
            "cursor": cursor,
            "data": _given(view=view, row=row, file=file) | json.loads(more),
        }
        for cursor, at, kind, view, row, file, more in found
    ]


def audit_log(
    store: Store,
    *,
    view_id: int | None = None,
    file_id: int | None = None,
    actor: str | None = None,
    since: str | None = None,
    before: int | None = None,
    limit: int = -1,
) -> list[Entry]:
    """Newest first."""
    tests = {
        "a.view_id = ?": view_id,
        "a.file_id = ?": file_id,
        "a.actor = ?": actor,
        "a.at >= ?": since,
        "a.id < ?": before,
    }
    given = _given(**tests)
    found = store.query(
        f"""SELECT a.id, a.at, a.actor, a.action, v.name, {name_sql()}, a.row_id, a.detail FROM audit a
            LEFT JOIN views v ON v.id = a.view_id LEFT JOIN files f ON f.id = a.file_id
            LEFT JOIN rows r ON r.id = a.row_id
            WHERE {" AND ".join(given) or "true"} ORDER BY a.id DESC LIMIT ?""",
        *given.values(),
        limit,
    )
    return [Entry(*(*fields, json.loads(detail))) for *fields, detail in found]


def newest_entry(store: Store) -> int:
    """The id in the audit log after which only later entries follow."""
    return int(store.one("SELECT max(id) FROM audit") or 0)


def rows_since(store: Store, entry: int, action: str) -> list[int]:
    """The rows to which this was done after that entry of the audit log."""
    found = store.query("SELECT DISTINCT row_id FROM audit WHERE id > ? AND action = ?", entry, action)
    return [row_id for (row_id,) in found]


def _given(**values: Json) -> dict[str, Json]:
    return {name: value for name, value in values.items() if value is not None}
