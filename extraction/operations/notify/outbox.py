"""Sending the outbox, signed as Standard Webhooks specifies. A message leaves it only once it has been accepted."""

from __future__ import annotations

import base64
import hmac
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from extraction.core.errors import WorkspaceError
from extraction.operations.notify import webhooks
from extraction.store import feed
from extraction.store.database import Store, to_json

if TYPE_CHECKING:
    from urllib.request import OpenerDirector

PAUSES = (1, 5, 60, 300, 1800, 7200, 18_000, 36_000, 50_400, 72_000, 86_400)
"""Seconds before each retry: about three days in all."""
_TIMEOUT = 10
_LEASE = 60
"""While one process sends a message no other does; if that process dies, the message is due again after this."""
_FAILURES_A_ROUND = 3
_POLL = 1.0


class _Unreachable(str):
    """An error that the webhook's other messages would meet too."""


@contextmanager
def sending(store: Store, notice: Callable[[str], None]) -> Iterator[None]:
    """Send events as they happen inside the block, and what is left at its end."""
    if not store.one("SELECT 1 FROM webhooks"):
        yield
        return
    interrupted = False
    try:
        with in_background(store.root):
            yield
    except KeyboardInterrupt:
        interrupted = True
        raise
    finally:
        with suppress(WorkspaceError):
            for line in () if interrupted else flush(store):
                notice(line)


@contextmanager
def in_background(root: Path) -> Iterator[None]:
    stop = threading.Event()

    def keep_sending() -> None:
        while not stop.wait(_POLL):
            with suppress(WorkspaceError), Store(root) as store:
                send_due(store, stop.is_set)

    thread = threading.Thread(target=keep_sending, name="webhooks", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(_TIMEOUT + 1)


def flush(store: Store, everything: bool = False) -> list[str]:
    """Send what is due, or `everything`, with one quick retry. Returns a line for each webhook that is behind."""
    if everything:
        store.query("UPDATE outbox SET due = 0")
    send_due(store)
    if store.one("SELECT 1 FROM outbox WHERE due <= ?", time.time() + PAUSES[0]):
        time.sleep(PAUSES[0])
        send_due(store)
    return [
        f"Webhook {hook.id} has not accepted {hook.waiting + hook.given_up} of its messages ({hook.last_error}). "
        "They are kept; `metaviews webhooks send` tries them now."
        for hook in webhooks.listed(store)
        if hook.last_error
    ]


def send_due(store: Store, stopped: Callable[[], bool] = lambda: False) -> None:
    for webhook_id, url, secret, tag in store.query("SELECT id, url, secret, tag FROM webhooks"):
        failures = 0
        while failures < _FAILURES_A_ROUND and not stopped() and (leased := _lease(store, webhook_id)):
            event_id, attempts = leased
            error = _post(url, secret, f"msg_{tag}_{event_id}", _body(store, event_id))
            _record(store, webhook_id, event_id, attempts, error)
            if isinstance(error, _Unreachable):
                break
            failures = failures + 1 if error else 0


def _lease(store: Store, webhook_id: int) -> tuple[int, int] | None:
    due = "SELECT event_id FROM outbox WHERE webhook_id = ?1 AND due <= ?2 ORDER BY event_id LIMIT 1"
    if store.one(due, webhook_id, time.time()) is None:  # looking takes no write lock
        return None
    found = store.query(
        f"UPDATE outbox SET due = ?2 + ?3 WHERE webhook_id = ?1 AND event_id = ({due}) RETURNING event_id, attempts",
        *(webhook_id, time.time(), _LEASE),
    )
    return found[0] if found else None


def _record(store: Store, webhook_id: int, event_id: int, attempts: int, error: str | None) -> None:
    this = "webhook_id = ? AND event_id = ?"
    if error is None:
        store.query(f"DELETE FROM outbox WHERE {this}", webhook_id, event_id)
        return
    due = time.time() + PAUSES[attempts] if attempts < len(PAUSES) else None
    store.query(
        f"UPDATE outbox SET attempts = attempts + 1, due = ?, error = ? WHERE {this}",
        *(due, str(error), webhook_id, event_id),
    )


def _body(store: Store, event_id: int) -> bytes:
    (event,) = feed.events(store, event_id - 1, limit=1)
    return to_json(event).encode()


def _post(url: str, secret: str, message_id: str, body: bytes) -> str | None:
    """None where the message was accepted, or else why it was not."""
    import http.client
    import urllib.request

    stamp = str(int(time.time()))
    key = base64.b64decode(secret.removeprefix(webhooks.SECRET_PREFIX))
    signature = hmac.digest(key, f"{message_id}.{stamp}.".encode() + body, "sha256")
    headers = {
        "content-type": "application/json",
        "user-agent": "metaviews",
        "webhook-id": message_id,
        "webhook-timestamp": stamp,
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }
    try:
        with _opener().open(urllib.request.Request(url, body, headers), timeout=_TIMEOUT) as response:
            return None if 200 <= response.status < 300 else f"HTTP {response.status}"
    except (OSError, ValueError, http.client.HTTPException) as error:
        return _Unreachable(getattr(error, "reason", None) or error)


@cache
def _opener() -> OpenerDirector:
    """One that follows no redirect, as the specification asks."""
    import ssl
    from urllib import request

    import truststore

    opener = request.OpenerDirector()
    secure = request.HTTPSHandler(context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
    for handler in (request.ProxyHandler(), request.HTTPHandler(), secure):
        opener.add_handler(handler)
    return opener
