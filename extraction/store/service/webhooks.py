"""Webhooks and their outbox. A trigger puts each event in it, in the transaction that makes the event."""

from __future__ import annotations

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass

from extraction.store.database import Store, to_json


@dataclass(frozen=True, slots=True)
class Webhook:
    id: int
    url: str
    events: list[str]
    waiting: int
    given_up: int
    last_error: str | None


def add(store: Store, url: str, secret: str, kinds: Sequence[str], tag: str) -> int:
    sql = "INSERT INTO webhooks VALUES (NULL, ?, ?, ?, ?) RETURNING id"
    return int(store.one(sql, url, secret, to_json(kinds), tag))


def remove(store: Store, webhook_id: int) -> bool:
    """Returns whether there was one. The id is compared as text, since a typed one may be too large for SQLite."""
    return bool(store.query("DELETE FROM webhooks WHERE CAST(id AS TEXT) = ? RETURNING id", str(webhook_id)))


def listed(store: Store) -> list[Webhook]:
    found = store.query(
        """SELECT w.id, url, kinds, count(o.due), count(o.event_id) - count(o.due),
                  (SELECT error FROM outbox WHERE webhook_id = w.id AND error NOT NULL ORDER BY event_id DESC)
           FROM webhooks w LEFT JOIN outbox o ON o.webhook_id = w.id GROUP BY w.id"""
    )
    return [Webhook(webhook_id, url, json.loads(kinds), *rest) for webhook_id, url, kinds, *rest in found]


def addresses(store: Store) -> list[tuple[int, str, str, str]]:
    """Each webhook's id, URL, signing secret and tag."""
    return store.query("SELECT id, url, secret, tag FROM webhooks")


def make_all_due(store: Store) -> None:
    store.query("UPDATE outbox SET due = 0")


def any_due_within(store: Store, seconds: float) -> bool:
    return bool(store.one("SELECT 1 FROM outbox WHERE due <= ?", time.time() + seconds))


def lease(store: Store, webhook_id: int, seconds: float) -> tuple[int, int] | None:
    """Take the oldest message that is due, for so long. Returns its event, and how often it has been tried."""
    due = "SELECT event_id FROM outbox WHERE webhook_id = ?1 AND due <= ?2 ORDER BY event_id LIMIT 1"
    if store.one(due, webhook_id, time.time()) is None:  # looking takes no write lock
        return None
    found = store.query(
        f"UPDATE outbox SET due = ?2 + ?3 WHERE webhook_id = ?1 AND event_id = ({due}) RETURNING event_id, attempts",
        *(webhook_id, time.time(), seconds),
    )
    return found[0] if found else None


def accepted(store: Store, webhook_id: int, event_id: int) -> None:
    store.query("DELETE FROM outbox WHERE webhook_id = ? AND event_id = ?", webhook_id, event_id)


def refused(store: Store, webhook_id: int, event_id: int, error: str, pause: float | None) -> None:
    """The message is due again after the pause. With none, it is given up."""
    store.query(
        "UPDATE outbox SET attempts = attempts + 1, due = ?, error = ? WHERE webhook_id = ? AND event_id = ?",
        *(None if pause is None else time.time() + pause, error, webhook_id, event_id),
    )
