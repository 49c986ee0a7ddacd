"""A row's versions, without their cells: who made each, when, and on which bytes."""

from __future__ import annotations

from typing import NamedTuple

from extraction.store import rows
from extraction.store.database import Store
from extraction.store.rows import Head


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
    pages: str | None


_MADE = ", ".join(f"v.{name}" for name in Made._fields)


def of_row(store: Store, row_id: int) -> list[Made]:
    """Oldest first."""
    sql = f"SELECT {_MADE} FROM row_versions v WHERE row_id = ? AND version > 0 ORDER BY version"
    return [Made(*fields) for fields in store.query(sql, row_id)]


def of_content(store: Store, view_id: int, digest: str | None) -> list[Made]:
    """All that was made of these bytes in a view, oldest first, whichever rows had them then.

    The empty version with which a row receives bytes says nothing of them, and is left out.
    """
    found = store.query(
        f"""SELECT {_MADE} FROM row_versions v CROSS JOIN rows r ON r.id = v.row_id
            WHERE v.hash = ? AND r.view_id = ? AND v.action != 'received' ORDER BY v.rowid""",
        *(digest, view_id),
    )
    return [Made(*fields) for fields in found]


def of_document(store: Store, head: Head) -> list[Made]:
    """As `of_content`, for the row's own pages. A file that has never been opened has only its row's versions."""
    if head.hash is None:
        return [made for made in of_row(store, head.id) if made.hash is None]
    return [made for made in of_content(store, head.view_id, head.hash) if made.pages == head.pages]


def notes(store: Store, row_id: int) -> list[Made]:
    """The versions that carry a remark on the row or its document. Those with a remark of our own are left out."""
    head = rows.head(store, row_id)
    made = sorted(
        {*of_row(store, row_id), *(of_document(store, head) if head else ())}, key=lambda m: (m.at, m.version)
    )
    return [one for one in made if one.note and one.action not in ("undone", "restored", "carried")]


def last_decided(store: Store, row_id: int) -> Made | None:
    """The row's last version that held a person's decision."""
    found = store.query(
        f"SELECT {_MADE} FROM row_versions v WHERE row_id = ? AND decided ORDER BY version DESC LIMIT 1", row_id
    )
    return Made(*found[0]) if found else None
