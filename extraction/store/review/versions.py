"""A row's versions, without their cells: who made each, when, and on which bytes."""

from __future__ import annotations

from typing import NamedTuple

from extraction.store.database import Store


class Made(NamedTuple):
    """How one version of a row came to be."""

    row_id: int
    version: int
    at: str
    actor: str
    action: str
    note: str | None
    edition_id: int
    hash: str | None


_MADE = ", ".join(f"v.{name}" for name in Made._fields)


def of_row(store: Store, row_id: int) -> list[Made]:
    """Oldest first."""
    found = store.query(f"SELECT {_MADE} FROM row_versions v WHERE row_id = ? ORDER BY version", row_id)
    return [Made(*fields) for fields in found]


def notes(store: Store, row_id: int) -> list[Made]:
    """The versions that carry a remark. Those that take a decision back carry one of our own, and are left out."""
    return [made for made in of_row(store, row_id) if made.note and made.action not in ("undone", "restored")]


def last_decided_on(store: Store, row_id: int) -> str | None:
    """The hash of the bytes that the row had when it last held a person's decision."""
    sql = "SELECT hash FROM row_versions WHERE row_id = ? AND decided ORDER BY version DESC LIMIT 1"
    digest: str | None = store.one(sql, row_id)
    return digest
