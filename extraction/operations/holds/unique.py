"""`unique`: the first row to claim some values has them, and a later one is held and told whose they are.

A claim keeps its place while its values stay the same, so no re-run or change of the view swaps the two rows.
"""

from __future__ import annotations

import json
from collections.abc import Hashable, Mapping, Sequence
from decimal import Decimal

from extraction.core.records import Critique, Json, Row, Status
from extraction.operations.addressing import path_of
from extraction.operations.holds.marking import held_whole, told
from extraction.page.kinds import identity
from extraction.schema.keys import fingerprint
from extraction.schema.view import View
from extraction.store.database import Store, to_json
from extraction.store.rows import Head
from extraction.store.views import Edition

_LAST = 2**62
_EARLIER = """SELECT first.row_id FROM claims first JOIN rows holder ON holder.id = first.row_id
              WHERE first.view_id = {view} AND first.columns = {columns} AND first.key = {key} AND first.id < {place}
              AND holder.status NOT IN ('rejected', 'failed', 'duplicate') ORDER BY first.id LIMIT 1"""


def hold(store: Store, edition: Edition, head: Head, row: Row) -> Row:
    values = _values(row)
    for names in edition.view.unique if row.status != Status.REJECTED else ():
        if earlier := _earlier(store, head, names, _key(edition.view, names, values)):
            message = f"{path_of(store, earlier)} already has {told(names, map(values.get, names))}"
            row = held_whole(edition.view, row, names, Critique("not_unique", message))
    return row


def claim(store: Store, edition: Edition, head: Head, row: Row) -> Row:
    """Record the row's values, as a hash, and the row that had them first."""
    for names in edition.view.unique:
        columns, key = to_json(names), _key(edition.view, names, _values(row))
        store.query("DELETE FROM claims WHERE row_id = ? AND columns = ? AND key IS NOT ?", head.id, columns, key)
        store.query(
            "INSERT INTO claims VALUES (NULL, ?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE SET repeats = ?5",
            *(head.id, head.view_id, columns, key, _earlier(store, head, names, key)),
        )
    return row


def enrol(store: Store, edition: Edition) -> None:
    """When a view gains a group, the rows that it already has claim first, however late they are judged again."""
    groups = [to_json(names) for names in edition.view.unique]
    with store.transaction():
        store.query(
            "DELETE FROM claims WHERE view_id = ? AND columns NOT IN (SELECT value FROM json_each(?))",
            *(edition.view_id, to_json(groups)),
        )
        for names, columns in zip(edition.view.unique, groups, strict=True):
            if store.one("SELECT 1 FROM claims WHERE view_id = ? AND columns = ? LIMIT 1", edition.view_id, columns):
                continue
            for row_id, data in store.query("SELECT id, data FROM rows WHERE view_id = ? ORDER BY id", edition.view_id):
                if key := _key(edition.view, names, json.loads(data)):
                    store.query(
                        "INSERT INTO claims VALUES (NULL, ?, ?, ?, ?, NULL)", row_id, edition.view_id, columns, key
                    )


def misjudged(store: Store, edition: Edition) -> list[int]:
    """Rows that name an earlier row which no longer has their values, or do not name one which does."""
    if not edition.view.unique:
        return []
    earlier = _EARLIER.format(view="c.view_id", columns="c.columns", key="c.key", place="c.id")
    found = store.query(
        f"SELECT row_id FROM claims c WHERE view_id = ? AND repeats IS NOT ({earlier})", edition.view_id
    )
    return [row_id for (row_id,) in found]


def _earlier(store: Store, head: Head, names: Sequence[str], key: str | None) -> int | None:
    columns = to_json(names)
    place = store.one("SELECT id FROM claims WHERE row_id = ? AND columns = ? AND key = ?", head.id, columns, key)
    query = _EARLIER.format(view="?", columns="?", key="?", place="?")
    earlier: int | None = store.one(query, head.view_id, columns, key, place or _LAST)
    return earlier


def _values(row: Row) -> dict[str, Json]:
    return {name: cell.value for name, cell in row.cells.items()}


def _key(view: View, names: Sequence[str], values: Mapping[str, Json]) -> str | None:
    """The same for "INV-17" and "inv 17". A group with an empty cell claims nothing."""
    if any(values.get(name) is None for name in names):
        return None
    try:
        return fingerprint([_plain(identity(view.column(name), values[name])) for name in names])
    except (TypeError, AttributeError):  # a value from before its column changed type
        return None


def _plain(value: Hashable) -> Json:
    if isinstance(value, frozenset):
        return sorted(map(str, map(_plain, value)))
    if isinstance(value, tuple):
        return list(map(_plain, value))
    return value.as_integer_ratio() if isinstance(value, Decimal) and value.is_finite() else value
