"""The state of the lookup tables by which all of a view's rows were last judged."""

from __future__ import annotations

from extraction.store.database import Store


def of_view(store: Store, view_id: int) -> str | None:
    stamp: str | None = store.one("SELECT stamp FROM lookup_stamps WHERE view_id = ?", view_id)
    return stamp


def keep(store: Store, view_id: int, stamp: str) -> None:
    store.query("INSERT OR REPLACE INTO lookup_stamps VALUES (?, ?)", view_id, stamp)


def drop_unless(store: Store, view_id: int, stamp: str | None) -> None:
    store.query("DELETE FROM lookup_stamps WHERE view_id = ? AND stamp IS NOT ?", view_id, stamp)
