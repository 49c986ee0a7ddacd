"""Lookups: a row's values must stand together in one line of a user's table, which formulas and rules may then read."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from extraction.core.errors import DocumentError, UsageError
from extraction.core.records import Critique, Json, Row
from extraction.operations.holds.marking import told
from extraction.operations.holds.matching import Index, headers_of
from extraction.operations.holds.tables import Record, parse_table, read_table
from extraction.schema.frames import shown
from extraction.schema.keys import fingerprint
from extraction.schema.spec import STORED
from extraction.schema.view import Lookup, View
from extraction.store import content, files
from extraction.store.database import Store
from extraction.store.holds import choices, stamps
from extraction.store.holds.choices import Choice, Printed
from extraction.store.rows import Head
from extraction.store.views import Edition
from extraction.values.companies import company

NOT_FOUND, AMBIGUOUS, UNREADABLE = CODES = ("not_in_lookup", "lookup_ambiguous", "lookup_unreadable")
_KEPT = 16
_READ: dict[Hashable, Index] = {}
_LINES_NAMED = 3


@dataclass(frozen=True, slots=True)
class Found:
    """What a lookup says of one row. With an empty cell to look up, it says nothing."""

    fields: dict[str, Json] | None = None
    """What formulas and rules read of the line that was found."""
    objection: Critique | None = None
    offers: tuple[Record, ...] = ()
    """Lines that a person might choose."""


def stamp(store: Store, view: View) -> str:
    """Changes when the content of a lookup file does. Raises UsageError where one cannot be used."""
    return " ".join(index_of(store, view, lookup).digest for lookup in view.lookups)


def note(store: Store, edition: Edition, head: Head, row: Row) -> Row:
    """Once a row is judged by other files than the rest were, no one stamp holds for all."""
    if edition.view.lookups:
        now = None
        with suppress(UsageError):
            now = stamp(store, edition.view)
        stamps.drop_unless(store, edition.view_id, now)
    return row


def look_up(store: Store, edition: Edition, lookup: Lookup, values: Mapping[str, Json]) -> Found:
    if any(values.get(name) is None for name in lookup.operands):
        return Found()
    try:
        index = index_of(store, edition.view, lookup)
        lines = index.find(values)
        if index.name and not index.agree(lines):
            choice = choices.find(store, edition.view_id, printed(lookup, index.name, values[index.name]))
            if choice and index.namesakes(as_chosen := {**values, index.name: choice.name}):
                values, lines = as_chosen, _chosen(index, as_chosen, choice)
        if index.agree(lines):
            return Found(index.fields_of(lines[0]))
    except UsageError as error:
        return Found(objection=Critique(UNREADABLE, str(error), level=lookup.level))
    return _several(lookup, index, values, lines) if lines else _none(lookup, index, values)


def printed(lookup: Lookup, column: str, text: str) -> Printed:
    """What a person's choice is kept under. Lookups that search the same header of a table share it."""
    name = company(text)
    return Printed(f"{lookup.file.name}:{dict(lookup.columns)[column]}", fingerprint([name.name, sorted(name.forms)]))


def _chosen(index: Index, values: Mapping[str, Json], choice: Choice) -> list[Record]:
    """Where the table has the chosen name twice, the line that is still as the person saw it."""
    lines = index.find(values)
    same = [line for line in lines if all(line.cells[h] == choice.cells.get(h) for h in index.headers)]
    return same or lines


def _several(lookup: Lookup, index: Index, values: Mapping[str, Json], lines: list[Record]) -> Found:
    numbers = ", ".join(str(line.line) for line in lines[:_LINES_NAMED]) + (", ..." if lines[_LINES_NAMED:] else "")
    message = f"{lookup.file.name} has {_told(lookup, values)} on lines that differ ({numbers})"
    return Found(objection=Critique(AMBIGUOUS, message, level=lookup.level), offers=tuple(lines) if index.name else ())


def _none(lookup: Lookup, index: Index, values: Mapping[str, Json]) -> Found:
    message, offers = f"{lookup.file.name} has no line with {_told(lookup, values)}", []
    if namesakes := index.namesakes(values):
        rest = [(name, header) for name, header in lookup.columns if name != (index.name or lookup.operands[0])]
        listed = (namesakes[0].cells[header] or None for _, header in rest)
        message += f"; its line {namesakes[0].line} has {told(dict(rest), listed)}"
    elif index.name and (offers := index.near(values[index.name])):
        message += f"; the nearest is {shown(index.name_in(offers[0]))} on line {offers[0].line}"
    own = f"{lookup.message.rstrip('.')}: " if lookup.message else ""
    return Found(objection=Critique(NOT_FOUND, own + message, level=lookup.level), offers=tuple(offers))


def _told(lookup: Lookup, values: Mapping[str, Json]) -> str:
    return told(lookup.operands, map(values.get, lookup.operands))


def index_of(store: Store, view: View, lookup: Lookup) -> Index:
    """Read once for each state of the file, as every row that is committed asks. Raises UsageError."""
    state = _state(store, lookup)
    key = (lookup.file.absolute(), state, lookup, tuple(map(view.column, lookup.operands)), view.locale)
    if (index := _READ.get(key)) is None:
        if lookup.stored:
            table = parse_table(_stored(store, str(state)), lookup.file, headers_of(lookup))
        else:
            table = read_table(lookup.file, headers_of(lookup))
        if len(_READ) >= _KEPT:
            _READ.clear()
        index = _READ[key] = Index(view, lookup, table)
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
