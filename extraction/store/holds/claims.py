"""Rows' claims to the values of a `unique` group. Of two claims to the same values, the lower id came first."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from extraction.store.database import AMONG, Store, to_json
from extraction.store.rows import Head

_LAST = 2**62
_EARLIER = """SELECT first.row_id FROM claims first JOIN rows holder ON holder.id = first.row_id
              WHERE first.view_id = {view} AND first.columns = {columns} AND first.key = {key} AND first.id < {place}
              AND holder.status NOT IN ('rejected', 'failed', 'duplicate') ORDER BY first.id LIMIT 1"""


def earlier(store: Store, head: Head, names: Sequence[str], key: str | None) -> int | None:
    """The first row that claimed these values before this one, and still stands."""
    columns = to_json(names)
    place = store.one("SELECT id FROM claims WHERE row_id = ? AND columns = ? AND key = ?", head.id, columns, key)
    query = _EARLIER.format(view="?", columns="?", key="?", place="?")
    row_id: int | None = store.one(query, head.view_id, columns, key, place or _LAST)
    return row_id


def keep(store: Store, head: Head, names: Sequence[str], key: str | None) -> None:
    """Record the row's claim, and the row that had the values first. It keeps its place while its key is the same."""
    columns = to_json(names)
    store.query("DELETE FROM claims WHERE row_id = ? AND columns = ? AND key IS NOT ?", head.id, columns, key)
    store.query(
        "INSERT INTO claims VALUES (NULL, ?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE SET repeats = ?5",
        *(head.id, head.view_id, columns, key, earlier(store, head, names, key)),
    )


def repeated(store: Store, row_id: int) -> list[int]:
    """The earlier rows whose values this one had when it was last judged."""
    sql = "SELECT DISTINCT repeats FROM claims WHERE row_id = ? AND repeats IS NOT NULL ORDER BY repeats"
    return [earlier_id for (earlier_id,) in store.query(sql, row_id)]


def add(store: Store, view_id: int, row_id: int, names: Sequence[str], key: str) -> None:
    """A claim for a row that has not been judged by it yet."""
    store.query("INSERT INTO claims VALUES (NULL, ?, ?, ?, ?, NULL)", row_id, view_id, to_json(names), key)


def hand_over(store: Store, old_row_id: int, new_row_id: int) -> None:
    """A document that goes to another row keeps its place among those with the same values."""
    store.query("UPDATE OR REPLACE claims SET row_id = ? WHERE row_id = ?", new_row_id, old_row_id)


def take_outdated(store: Store, view_id: int) -> bool:
    """Whether the view's keys were made in an earlier way. The caller must renew them in the same transaction."""
    return bool(store.query("DELETE FROM outdated_claims WHERE view_id = ? RETURNING 1", view_id))


def rekey(store: Store, row_id: int, names: Sequence[str], key: str) -> None:
    store.query("UPDATE claims SET key = ? WHERE row_id = ? AND columns = ?", key, row_id, to_json(names))


def any_for(store: Store, view_id: int, names: Sequence[str]) -> bool:
    return bool(store.one("SELECT 1 FROM claims WHERE view_id = ? AND columns = ? LIMIT 1", view_id, to_json(names)))


def drop_other_groups(store: Store, view_id: int, groups: Iterable[Sequence[str]]) -> None:
    kept = to_json([to_json(names) for names in groups])
    store.query(f"DELETE FROM claims WHERE view_id = ? AND columns NOT IN {AMONG}", view_id, kept)


def misjudged(store: Store, view_id: int) -> list[int]:
    """Rows that name an earlier row which no longer has their values, or do not name one which does."""
    first = _EARLIER.format(view="c.view_id", columns="c.columns", key="c.key", place="c.id")
    found = store.query(f"SELECT row_id FROM claims c WHERE view_id = ? AND repeats IS NOT ({first})", view_id)
    return [row_id for (row_id,) in found]
