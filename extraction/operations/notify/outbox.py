"""Sending the outbox, signed as Standard Webhooks specifies. A message leaves it only once it has been accepted."""

from __future__ import annotations

import base64
import hmac
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from extraction.core.errors import WorkspaceError
from extraction.operations.notify.webhooks import SECRET_PREFIX
from extraction.operations.web import client
from extraction.store import feed
from extraction.store.database import Store, to_json
from extraction.store.service import webhooks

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
    if not webhooks.addresses(store):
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
        webhooks.make_all_due(store)
    send_due(store)
    if webhooks.any_due_within(store, PAUSES[0]):
        time.sleep(PAUSES[0])
        send_due(store)
    return [
        f"Webhook {hook.id} has not accepted {hook.waiting + hook.given_up} of its messages ({hook.last_error}). "
        "They are kept; `metaviews webhooks send` tries them now."
        for hook in webhooks.listed(store)
        if hook.last_error
    ]


def send_due(store: Store, stopped: Callable[[], bool] = lambda: False) -> None:
    for webhook_id, url, secret, tag in webhooks.addresses(store):
        failures = 0
        while failures < _FAILURES_A_ROUND and not stopped() and (leased := webhooks.lease(store, webhook_id, _LEASE)):
            event_id, attempts = leased
            error = _post(url, secret, f"msg_{tag}_{event_id}", _body(store, event_id))
            if error is None:
                webhooks.accepted(store, webhook_id, event_id)
            else:
                pause = PAUSES[attempts] if attempts < len(PAUSES) else None
                webhooks.refused(store, webhook_id, event_id, str(error), pause)
            if isinstance(error, _Unreachable):
                break
            failures = failures + 1 if error else 0


def _body(store: Store, event_id: int) -> bytes:
    (event,) = feed.events(store, event_id - 1, limit=1)
    return to_json(event).encode()


def _post(url: str, secret: str, message_id: str, body: bytes) -> str | None:
    """None where the message was accepted, or else why it was not."""
    import httpx2

    stamp = str(int(time.time()))
    key = base64.b64decode(secret.removeprefix(SECRET_PREFIX))
    signature = hmac.digest(key, f"{message_id}.{stamp}.".encode() + body, "sha256")
    headers = {
        "content-type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": stamp,
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }
    try:
        # No redirect is followed, as the specification asks, and the answer's body is never read.
        with client() as web, web.stream("POST", url, content=body, headers=headers, timeout=_TIMEOUT) as response:
            return None if response.is_success else f"HTTP {response.status_code}"
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
        return _Unreachable(str(error) or type(error).__name__)
