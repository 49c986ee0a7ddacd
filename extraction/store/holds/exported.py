"""Which documents `export --new` has written under each layout. Of their values it keeps only hashes."""

from __future__ import annotations

import json
from typing import NamedTuple

from extraction.store.database import Store, now, to_json


class Exported(NamedTuple):
    hash: str
    pages: str | None
    row_id: int
    """The row that the document had then."""
    values: dict[str, str]
    """A hash of each column that was written."""
    claims: list[str]
    """A hash of each of its `unique` groups, by which a repeat of it is known when it has gone."""
    at: str = ""


def under(store: Store, view_id: int, layout: str) -> list[Exported]:
    sql = "SELECT hash, pages, row_id, data, at FROM exported WHERE view_id = ? AND layout = ? ORDER BY row_id"
    found = store.query(sql, view_id, layout)
    return [Exported(digest, pages or None, row, **json.loads(data), at=at) for digest, pages, row, data, at in found]


def keep(store: Store, view_id: int, layout: str, entry: Exported) -> None:
    data = to_json({"values": entry.values, "claims": entry.claims})
    store.query(
        "INSERT OR REPLACE INTO exported VALUES (?, ?, ?, ?, ?, ?, ?)",
        *(view_id, layout, entry.hash, entry.pages or "", entry.row_id, data, entry.at or now()),
    )


def drop(store: Store, view_id: int, layout: str, entry: Exported) -> None:
    sql = "DELETE FROM exported WHERE view_id = ? AND layout = ? AND hash = ? AND pages = ?"
    store.query(sql, view_id, layout, entry.hash, entry.pages or "")
