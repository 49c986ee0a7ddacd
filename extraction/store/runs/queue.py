"""The rows that wait for a run, each with its step, and the work that has been done on the others."""

from __future__ import annotations

from collections.abc import Sequence

from extraction.store.database import Store, to_json
from extraction.store.views import Edition


def outdated(store: Store, edition: Edition, engine: str) -> list[int]:
    """Rows that were finished under another edition of the view or by another engine, or set back when it changed."""
    found = store.query(
        """SELECT r.id FROM rows r JOIN files f ON f.id = r.file_id
           WHERE view_id = ? AND effort IS NOT NULL AND status != 'failed'
           AND (edition_id != ? OR status = 'pending' OR engine != ?) ORDER BY f.path, r.part""",
        edition.view_id,
        edition.id,
        engine,
    )
    return [row_id for (row_id,) in found]


def resume(store: Store, view_id: int, pace: str) -> set[int]:
    """The rows that are queued at this pace. Those at another lose their places."""
    store.query("DELETE FROM queue WHERE view_id = ? AND pace != ?", view_id, pace)
    return {row_id for (row_id,) in store.query("SELECT row_id FROM queue WHERE view_id = ?", view_id)}


def last_step(store: Store, view_id: int) -> int:
    steps = (store.one(f"SELECT max(step) FROM {table} WHERE view_id = ?", view_id) for table in ("queue", "lessons"))
    return max(step or 0 for step in steps)


def add(store: Store, row_id: int, view_id: int, pace: str, step: int, horizon: int) -> None:
    store.query("INSERT INTO queue VALUES (?, ?, ?, ?, ?)", row_id, view_id, pace, step, horizon)


def places(store: Store, row_ids: Sequence[int]) -> list[tuple[int, int, int]]:
    """The step, the horizon and the id of each of these rows, in the order of their steps."""
    return store.query(
        "SELECT step, horizon, row_id FROM json_each(?) w JOIN queue ON row_id = w.value ORDER BY step, w.key",
        to_json(list(row_ids)),
    )


def mark(store: Store, row_id: int, engine: str, effort: str | None) -> None:
    """Record that a row was worked on. With no `effort` it is not finished, and keeps its step."""
    store.query("UPDATE rows SET engine = ?, effort = ? WHERE id = ?", engine, effort, row_id)
    if effort is not None:
        store.query("DELETE FROM queue WHERE row_id = ?", row_id)


def reopen(store: Store, row_id: int) -> None:
    """Have the next run take up the row's open cells, whichever models it has."""
    store.query("UPDATE rows SET effort = '' WHERE id = ?", row_id)
