"""Lookups: a row's values must stand together in one line of a user's CSV file."""

from __future__ import annotations

import hashlib
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from extraction.core.errors import UsageError
from extraction.core.records import Critique, Json, Row, Status
from extraction.operations.holding import held_whole, told
from extraction.operations.tables import Record, read_table
from extraction.schema.view import Column, ColumnType, Lookup, View
from extraction.store.database import Store
from extraction.store.rows import Head
from extraction.store.views import Edition
from extraction.verify.entered import enter
from extraction.verify.kinds import identity


@dataclass(frozen=True, slots=True)
class _Index:
    digest: str
    lines: frozenset[tuple[Hashable, ...]]
    by_first: dict[Hashable, Record]


def stamp(view: View) -> str:
    """Changes when the content of a lookup file does. Raises UsageError where one cannot be used."""
    return " ".join(_index(view, lookup).digest for lookup in view.lookups)


def hold(store: Store, edition: Edition, head: Head, row: Row) -> Row:
    view = edition.view
    for lookup in view.lookups if row.status != Status.REJECTED else ():
        names = [name for name, _ in lookup.columns]
        values = [row.cells[name].value if name in row.cells else None for name in names]
        if None not in values and (reason := _objection(view, lookup, values)):
            row = held_whole(view, row, names, reason)
    return row


def note(store: Store, edition: Edition, head: Head, row: Row) -> Row:
    """Once a row is judged by other files than the rest were, no one stamp holds for all."""
    if edition.view.lookups:
        now = None
        with suppress(UsageError):
            now = stamp(edition.view)
        store.query("DELETE FROM lookup_stamps WHERE view_id = ? AND stamp IS NOT ?", edition.view_id, now)
    return row


def _objection(view: View, lookup: Lookup, values: Sequence[Json]) -> Critique | None:
    try:
        index = _index(view, lookup)
    except UsageError as error:
        return Critique("lookup_unreadable", str(error), level=lookup.level)
    names = [name for name, _ in lookup.columns]
    key = tuple(_comparable(view.column(name), value) for name, value in zip(names, values, strict=True))
    if key in index.lines:
        return None
    message = f"{lookup.file.name} has no line with {told(names, values)}"
    if near := index.by_first.get(key[0]):
        listed = [near.cells[header] or None for _, header in lookup.columns]
        message += f"; its line {near.line} has {told(names[1:], listed[1:])}"
    own = f"{lookup.message.rstrip('.')}: " if lookup.message else ""
    return Critique("not_in_lookup", own + message, level=lookup.level)


def _index(view: View, lookup: Lookup) -> _Index:
    columns = tuple((view.column(name), header) for name, header in lookup.columns)
    state = None
    with suppress(OSError):
        found = lookup.file.stat()
        state = (found.st_size, found.st_mtime_ns, found.st_ctime_ns, found.st_ino)
    return _read(lookup.file.absolute(), state, columns, view.locale)


@lru_cache(maxsize=16)
def _read(file: Path, state: object, columns: tuple[tuple[Column, str], ...], locale: str | None) -> _Index:
    view = View(file.name, tuple(column for column, _ in columns), locale=locale)
    table = read_table(file, [header for _, header in columns])
    keyed = []
    for record in table.records:
        try:
            keyed.append((tuple(_listed(view, column, record.cells[header]) for column, header in columns), record))
        except UsageError as error:
            raise UsageError(f"{file}:{record.line}: {error}") from None
    digest = hashlib.sha256(repr([key for key, _ in keyed]).encode()).hexdigest()[:16]
    return _Index(digest, frozenset(key for key, _ in keyed), {key[0]: record for key, record in reversed(keyed)})


def _listed(view: View, column: Column, text: str) -> Hashable:
    plain = column.type in (ColumnType.TEXT, ColumnType.URL)
    return _comparable(column, text or None if plain else enter(view, column.name, text)[0])


def _comparable(column: Column, value: Json) -> Hashable:
    """Case, spaces and punctuation count for nothing, except in an address: acme-pay.com is not acmepay.com."""
    if value and column.format == "email":
        return str(value).casefold()
    return identity(column, value)
