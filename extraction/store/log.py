"""The audit log and the feed of events.

Both refer to content, by ids, hashes, statuses and column names, and never hold it: they outlive an erased document.
Write to them inside the transaction that makes the change.
"""

from __future__ import annotations

import json
from dataclasses import dataclass
from enum import StrEnum

from extraction.core.records import Json
from extraction.store.database import Store, now, to_json


class EventKind(StrEnum):
    ROW_CHANGED = "row.changed"
    ROW_NEEDS_REVIEW = "row.needs_review"
    CAP_REACHED = "row.cap_reached"
    BUDGET_SPENT = "run.budget_spent"
    RUN_FINISHED = "run.finished"
    RUN_FAILED = "run.failed"
    FILE_WRITTEN = "file.written"


@dataclass(frozen=True, slots=True)
class Event:
    id: int
    """The cursor: it only grows, in the order of commits."""
    at: str
    kind: str
    view: str | None
    row_id: int | None
    detail: dict[str, Json]


def audit(
    store: Store,
    actor: str,
    action: str,
    *,
    view_id: int | None = None,
    file_id: int | None = None,
    row_id: int | None = None,
    **detail: Json,
) -> None:
    store.query(
        "INSERT INTO audit VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
        *(now(), actor, action, view_id, file_id, row_id, to_json(detail)),
    )


def emit(store: Store, kind: EventKind, view_id: int | None, row_id: int | None = None, **detail: Json) -> None:
    store.query("INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?)", now(), kind, view_id, row_id, to_json(detail))


def events(store: Store, after: int = 0, limit: int = 1000) -> list[Event]:
    found = store.query(
        """SELECT e.id, e.at, e.kind, v.name, e.row_id, e.detail FROM events e LEFT JOIN views v ON v.id = e.view_id
           WHERE e.id > ? ORDER BY e.id LIMIT ?""",
        after,
        limit,
    )
    return [Event(id_, at, kind, view, row, json.loads(detail)) for id_, at, kind, view, row, detail in found]
