"""`unique`: the first row to claim some values has them, and a later one is held and told whose they are.

A claim keeps its place while its values stay the same, so no re-run or change of the view swaps the two rows.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from decimal import Decimal

from extraction.core.records import Critique, Json, Row, Status
from extraction.operations.addressing import path_of
from extraction.operations.holds.marking import held_whole, told
from extraction.page.kinds import identity, kind_of
from extraction.schema.keys import fingerprint
from extraction.schema.view import Column, View
from extraction.store import listing
from extraction.store.database import Store
from extraction.store.holds import claims
from extraction.store.rows import Head
from extraction.store.views import Edition
from extraction.values.companies import company
from extraction.values.mention import Kind


def hold(store: Store, edition: Edition, head: Head, row: Row) -> Row:
    values, messages, named = _values(row), dict(edition.view.unique_messages), set()
    for names in edition.view.unique if row.status != Status.REJECTED else ():
        earlier = claims.earlier(store, head, names, _key(edition.view, names, values))
        if earlier and earlier not in named:  # a second reason to name the same row tells nothing new
            if any(edition.view.column(name).blocking for name in names):
                named.add(earlier)
            own = f"{messages[names].rstrip('.')}: " if names in messages else ""
            message = f"{own}{path_of(store, earlier)} already has {told(names, map(values.get, names))}"
            row = held_whole(edition.view, row, names, Critique("not_unique", message))
    return row


def claim(store: Store, edition: Edition, head: Head, row: Row) -> Row:
    """Record the row's values, as a hash, and the row that had them first."""
    for names in edition.view.unique:
        claims.keep(store, head, names, _key(edition.view, names, _values(row)))
    return row


def enrol(store: Store, edition: Edition) -> None:
    """When a view gains a group, the rows that it already has claim first, however late they are judged again."""
    with store.transaction():
        claims.drop_other_groups(store, edition.view_id, edition.view.unique)
        for names in edition.view.unique:
            if claims.any_for(store, edition.view_id, names):
                continue
            for row_id, values in listing.all_values(store, edition.view_id):
                if key := _key(edition.view, names, values):
                    claims.add(store, edition.view_id, row_id, names, key)


def rekey(store: Store, edition: Edition) -> None:
    """Claims that were made while legal forms still counted get today's keys, and keep their places."""
    if claims.take_outdated(store, edition.view_id):
        for row_id, values in listing.all_values(store, edition.view_id):
            for names in edition.view.unique:
                if key := _key(edition.view, names, values):
                    claims.rekey(store, row_id, names, key)


def keys_of(view: View, values: Mapping[str, Json]) -> list[str]:
    """Two rows that share one of these repeat each other."""
    keys = ((names, _key(view, names, values)) for names in view.unique)
    return [fingerprint([sorted(names), key]) for names, key in keys if key]


def _values(row: Row) -> dict[str, Json]:
    return {name: cell.value for name, cell in row.cells.items()}


def _key(view: View, names: Sequence[str], values: Mapping[str, Json]) -> str | None:
    """The same for "INV-17" and "inv 17". A group with an empty cell claims nothing."""
    if any(values.get(name) is None for name in names):
        return None
    try:
        return fingerprint([_plain(_identity(view.column(name), values[name])) for name in names])
    except (TypeError, AttributeError):  # a value from before its column changed type
        return None


def _identity(column: Column, value: Json) -> Hashable:
    """Whatever its legal form: a needless hold costs a look, and a bill that is paid twice costs money."""
    return company(value).name if kind_of(column) is Kind.NAME else identity(column, value)


def _plain(value: Hashable) -> Json:
    if isinstance(value, frozenset):
        return sorted(map(str, map(_plain, value)))
    if isinstance(value, tuple):
        return list(map(_plain, value))
    return value.as_integer_ratio() if isinstance(value, Decimal) and value.is_finite() else value
