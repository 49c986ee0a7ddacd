"""Lookups: a row's values must stand together in one line of a user's CSV file."""

from __future__ import annotations

import hashlib
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from extraction.core.errors import DocumentError, UsageError
from extraction.core.records import Critique, Json, Row, Status
from extraction.operations.holds.marking import held_whole, told
from extraction.operations.holds.tables import Record, Table, parse_table, read_table
from extraction.page.kinds import identity
from extraction.schema.spec import STORED
from extraction.schema.view import Column, ColumnType, Lookup, View
from extraction.store import content, files
from extraction.store.database import Store
from extraction.store.holds import stamps
from extraction.store.rows import Head
from extraction.store.views import Edition
from extraction.verify.entered import enter


@dataclass(frozen=True, slots=True)
class _Index:
    digest: str
    lines: frozenset[tuple[Hashable, ...]]
    by_first: dict[Hashable, Record]


_KEPT = 16
_READ: dict[Hashable, _Index] = {}


def stamp(store: Store, view: View) -> str:
    """Changes when the content of a lookup file does. Raises UsageError where one cannot be used."""
    return " ".join(_index(store, view, lookup).digest for lookup in view.lookups)


def hold(store: Store, edition: Edition, head: Head, row: Row) -> Row:
    view = edition.view
    for lookup in view.lookups if row.status != Status.REJECTED else ():
        names = [name for name, _ in lookup.columns]
        values = [row.cells[name].value if name in row.cells else None for name in names]
        if None not in values and (reason := _objection(store, view, lookup, values)):
            row = held_whole(view, row, names, reason)
    return row


def note(store: Store, edition: Edition, head: Head, row: Row) -> Row:
    """Once a row is judged by other files than the rest were, no one stamp holds for all."""
    if edition.view.lookups:
        now = None
        with suppress(UsageError):
            now = stamp(store, edition.view)
        stamps.drop_unless(store, edition.view_id, now)
    return row


def _objection(store: Store, view: View, lookup: Lookup, values: Sequence[Json]) -> Critique | None:
    try:
        index = _index(store, view, lookup)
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


def _index(store: Store, view: View, lookup: Lookup) -> _Index:
    """Read once for each state of the file, as every row that is committed asks."""
    columns = tuple((view.column(name), header) for name, header in lookup.columns)
    headers, state = [header for _, header in columns], _state(store, lookup)
    if (index := _READ.get(key := (lookup.file.absolute(), state, columns, view.locale))) is None:
        if lookup.stored:
            table = parse_table(_stored(store, str(state)), lookup.file, headers)
        else:
            table = read_table(lookup.file, headers)
        if len(_READ) >= _KEPT:
            _READ.clear()
        index = _READ[key] = _indexed(view, lookup.file, table, columns)
    return index


def _state(store: Store, lookup: Lookup) -> Hashable:
    if lookup.stored:
        if file := files.at(store, STORED + lookup.file.as_posix()):
            return file.hash
        raise UsageError(f"{STORED}{lookup.file.as_posix()}: the workspace has no such table. Write it there first.")
    try:
        found = lookup.file.stat()
    except OSError:  # reading it will say why
        return None
    return found.st_size, found.st_mtime_ns, found.st_ctime_ns, found.st_ino


def _stored(store: Store, digest: str) -> bytes:
    try:
        return content.get(store, digest)
    except DocumentError as error:
        raise UsageError(f"A lookup table cannot be read. {error}") from None


def _indexed(view: View, file: Path, table: Table, columns: Sequence[tuple[Column, str]]) -> _Index:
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
