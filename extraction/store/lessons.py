"""What each row teaches. A lesson carries the step of the run that learned it; a person's carries step 0."""

from __future__ import annotations

import json
from collections.abc import Sequence

from extraction.core.records import Json
from extraction.store.database import Store, to_json

NEWEST = 5000


def replace(store: Store, row_id: int, lesson: Json, step: int = 0) -> None:
    store.query("DELETE FROM lessons WHERE row_id = ?", row_id)
    if lesson is not None:
        store.query(
            "INSERT INTO lessons SELECT NULL, id, view_id, hash, ?, ? FROM rows WHERE id = ? AND hash IS NOT NULL",
            *(step, to_json(lesson), row_id),
        )


def of_row(store: Store, row_id: int) -> tuple[Json, int]:
    """The row's lesson and its step, for a change that leaves them as they are."""
    found = store.query("SELECT lesson, step FROM lessons WHERE row_id = ?", row_id)
    return (json.loads(found[0][0]), found[0][1]) if found else (None, 0)


def teachers_among(store: Store, row_ids: Sequence[int]) -> list[int]:
    sql = "SELECT row_id FROM lessons WHERE row_id IN (SELECT value FROM json_each(?))"
    return [row_id for (row_id,) in store.query(sql, to_json(list(row_ids)))]


def between(store: Store, view_id: int, after: int = -1, until: int = 2**62, without: int | None = None) -> list[Json]:
    """The newest lessons of these steps, oldest first. A row that waits to be judged must not be its own witness."""
    found = store.query(
        """SELECT lesson FROM lessons WHERE view_id = ? AND step > ? AND step <= ?
           AND row_id IS NOT ? AND row_id NOT IN (SELECT row_id FROM queue) ORDER BY id DESC LIMIT ?""",
        *(view_id, after, until, without, NEWEST),
    )
    return [json.loads(lesson) for (lesson,) in reversed(found)]
