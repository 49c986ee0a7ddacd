"""Where events are sent. A trigger puts each event in the outbox, in the transaction that makes it."""

from __future__ import annotations

import base64
import json
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from extraction.core.errors import UsageError
from extraction.store import log
from extraction.store.database import Store, to_json
from extraction.store.log import EventKind

USUAL = (
    EventKind.ROW_NEEDS_REVIEW,
    EventKind.CAP_REACHED,
    EventKind.BUDGET_SPENT,
    EventKind.RUN_FINISHED,
    EventKind.RUN_FAILED,
)
SECRET_PREFIX = "whsec_"


@dataclass(frozen=True, slots=True)
class Webhook:
    id: int
    url: str
    events: list[str]
    waiting: int
    given_up: int
    last_error: str | None


def add(store: Store, url: str, actor: str, kinds: Sequence[EventKind] = ()) -> tuple[int, str]:
    """The new webhook's id and signing secret. Never call it for a key: it makes this machine call a URL."""
    _check(url)
    secret = SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()
    with store.transaction():
        webhook_id = store.one(
            "INSERT INTO webhooks VALUES (NULL, ?, ?, ?, ?) RETURNING id",
            *(url, secret, to_json(list(dict.fromkeys(kinds or USUAL))), secrets.token_hex(8)),
        )
        log.audit(store, actor, "webhook.added", webhook=webhook_id, host=urlsplit(url).hostname)
    return webhook_id, secret


def listed(store: Store) -> list[Webhook]:
    found = store.query(
        """SELECT w.id, url, kinds, count(o.due), count(o.event_id) - count(o.due),
                  (SELECT error FROM outbox WHERE webhook_id = w.id AND error NOT NULL ORDER BY event_id DESC)
           FROM webhooks w LEFT JOIN outbox o ON o.webhook_id = w.id GROUP BY w.id"""
    )
    return [Webhook(webhook_id, url, json.loads(kinds), *rest) for webhook_id, url, kinds, *rest in found]


def remove(store: Store, webhook_id: int, actor: str) -> None:
    """Messages that still wait for it are dropped."""
    with store.transaction():
        if not store.query("DELETE FROM webhooks WHERE CAST(id AS TEXT) = ? RETURNING id", str(webhook_id)):
            raise UsageError(f"There is no webhook {webhook_id}. `metaviews webhooks list` shows them.")
        log.audit(store, actor, "webhook.removed", webhook=webhook_id)


def _check(url: str) -> None:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not (valid and url.isascii() and url.isprintable()) or " " in url:
        raise UsageError(f"{url!r} is not a web address. Write it like https://example.com/hook, percent-encoded.")
    if "@" in parts.netloc:
        raise UsageError("A webhook's address cannot hold a password. Have the receiver check the signature instead.")
