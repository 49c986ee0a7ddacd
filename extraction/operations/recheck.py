"""Judging holds again when their cause, which lies outside the row, has changed. No document or model is needed."""

from __future__ import annotations

from extraction.store.database import Store
from extraction.store.views import Edition


def recheck(store: Store, edition: Edition, actor: str) -> int:
    """Returns how many rows changed."""
    return 0
