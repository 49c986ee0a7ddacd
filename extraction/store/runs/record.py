"""When each run began and ended, and how."""

from __future__ import annotations

from extraction.core.records import Json, Usage
from extraction.store.database import Store, now


def begin(store: Store, view_id: int, actor: str, model: str | None, batch: str | None) -> int:
    """Returns the run's id. Runs of a view take turns, so an earlier one that has no outcome was killed."""
    store.query("UPDATE runs SET outcome = 'killed' WHERE view_id = ? AND outcome IS NULL", view_id)
    sql = "INSERT INTO runs (view_id, actor, model, batch, started) VALUES (?, ?, ?, ?, ?) RETURNING id"
    return int(store.one(sql, view_id, actor, model, batch, now()))


def end(store: Store, run_id: int | None, outcome: str, usage: Usage) -> None:
    store.query(
        "UPDATE runs SET ended = ?, outcome = ?, calls = ?, prompt_tokens = ?, completion_tokens = ? WHERE id = ?",
        *(now(), outcome, usage.calls, usage.prompt_tokens, usage.completion_tokens, run_id),
    )


def last(store: Store, view_id: int) -> dict[str, Json] | None:
    fields = ("started", "ended", "outcome", "actor", "model")
    found = store.query(f"SELECT {', '.join(fields)} FROM runs WHERE view_id = ? ORDER BY id DESC LIMIT 1", view_id)
    return dict(zip(fields, found[0], strict=True)) if found else None
