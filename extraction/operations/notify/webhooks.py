"""Where events are sent."""

from __future__ import annotations

import base64
import secrets
from collections.abc import Sequence
from urllib.parse import urlsplit

from extraction.core.errors import UsageError
from extraction.store import log
from extraction.store.database import Store
from extraction.store.log import EventKind
from extraction.store.service import webhooks

USUAL = (
    EventKind.ROW_NEEDS_REVIEW,
    EventKind.CAP_REACHED,
    EventKind.BUDGET_SPENT,
    EventKind.RUN_FINISHED,
    EventKind.RUN_FAILED,
)
SECRET_PREFIX = "whsec_"


def add(store: Store, url: str, actor: str, kinds: Sequence[EventKind] = ()) -> tuple[int, str]:
    """The new webhook's id and signing secret. Never call it for a key: it makes this machine call a URL."""
    _check(url)
    secret = SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()
    with store.transaction():
        webhook_id = webhooks.add(store, url, secret, list(dict.fromkeys(kinds or USUAL)), secrets.token_hex(8))
        log.audit(store, actor, "webhook.added", webhook=webhook_id, host=urlsplit(url).hostname)
    return webhook_id, secret


def listed(store: Store) -> list[webhooks.Webhook]:
    return webhooks.listed(store)


def remove(store: Store, webhook_id: int, actor: str) -> None:
    """Messages that still wait for it are dropped."""
    with store.transaction():
        if not webhooks.remove(store, webhook_id):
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
