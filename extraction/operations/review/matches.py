"""A name that a table spells otherwise: the lines to offer a person, and their choice among them."""

from __future__ import annotations

from dataclasses import dataclass

from extraction.core.errors import UsageError
from extraction.core.records import Json
from extraction.operations.addressing import edition_of, original_of, path_of
from extraction.operations.commit import recheck
from extraction.operations.holds import lookups
from extraction.operations.holds.matching import Index, name_column
from extraction.operations.holds.tables import Record
from extraction.operations.revise import latest
from extraction.schema.view import Lookup
from extraction.store import log, rows
from extraction.store.database import Store
from extraction.store.holds import choices, stamps
from extraction.store.holds.choices import Choice
from extraction.store.rows import Head
from extraction.store.views import Edition


@dataclass(frozen=True, slots=True)
class Offer:
    line: int
    """Its number in the table's file."""
    name: str
    cells: dict[str, str]
    """What the view reads of the line, by header."""


@dataclass(frozen=True, slots=True)
class Match:
    """How one of a row's names stands against one table, where a person may choose or has chosen."""

    table: str
    """The lookup's name, or else its file's."""
    column: str
    value: str
    offers: list[Offer]
    """Best first. There are none once a choice holds."""
    chosen: str | None
    chosen_by: str | None


def matches(store: Store, head: Head) -> list[Match]:
    """Raises UsageError where a table cannot be read."""
    edition, values = edition_of(store, head), _values(store, original_of(store, head))
    found = []
    for lookup, column in _by_name(edition, values):
        index = lookups.index_of(store, edition.view, lookup)
        offers = [_offer(index, record) for record in lookups.look_up(store, edition, lookup, values).offers]
        choice = choices.find(store, edition.view_id, lookups.printed(lookup, column, values[column]))
        if offers or choice:
            name, actor = (choice.name, choice.actor) if choice else (None, None)
            found.append(Match(_called(lookup), column, values[column], offers, name, actor))
    return found


def choose(
    store: Store, head: Head, table: str | None, line: int, actor: str, seen: int | None = None, name: str | None = None
) -> int:
    """Take the row's name for that on any line of the table, in every row that prints it so, now and later.

    `name` is the name that the person saw on that line, in case the table has changed since. Returns how many rows
    changed. No cell is altered: the seller stays as it is printed.
    """
    with store.transaction():
        edition, lookup, column, values = _meant(store, latest(store, head, seen), table)
        index = lookups.index_of(store, edition.view, lookup)
        record = next((record for record in index.table.records if record.line == line), None)
        if name is None and not (record and index.name_in(record)):
            raise UsageError(f"{lookup.file.name} has no name on line {line}. Count its lines from 1, header included.")
        if record is None or not index.name_in(record) or name not in (None, index.name_in(record)):
            raise UsageError(f"{lookup.file.name} has no such name on line {line}. Look at the offers again.")
        if index.agree(own := index.find(values)):
            raise UsageError(
                f'{lookup.file.name} has "{values[column]}" on line {own[0].line}, so there is nothing to choose. '
                f"If {column} is misread, correct it."
            )
        choice = Choice(index.name_in(record), record.cells, actor)
        choices.keep(store, edition.view_id, lookups.printed(lookup, column, values[column]), choice)
        log.audit(store, actor, "match.chosen", view_id=head.view_id, row_id=head.id, table=lookup.file.name, line=line)
        return _judge_again(store, edition, actor)


def unchoose(store: Store, head: Head, table: str | None, actor: str, seen: int | None = None) -> int:
    """Take back the choice for this row's name, in every row. Returns how many rows changed."""
    with store.transaction():
        edition, lookup, column, values = _meant(store, latest(store, head, seen), table)
        printed = lookups.printed(lookup, column, values[column])
        if choices.find(store, edition.view_id, printed) is None:
            raise UsageError(f'Nobody has chosen a line of {lookup.file.name} for "{values[column]}".')
        choices.drop(store, edition.view_id, printed)
        log.audit(store, actor, "match.undone", view_id=head.view_id, row_id=head.id, table=lookup.file.name)
        return _judge_again(store, edition, actor)


def _judge_again(store: Store, edition: Edition, actor: str) -> int:
    stamps.drop_unless(store, edition.view_id, None)
    return recheck(store, edition, actor)


def _meant(store: Store, head: Head, table: str | None) -> tuple[Edition, Lookup, str, dict[str, Json]]:
    edition, values = edition_of(store, head), _values(store, head)
    options = _by_name(edition, values)
    if not options:
        raise UsageError(f'{path_of(store, head.id)} has no name that a lookup with "match: name" looks up.')
    meant = [(lookup, column) for lookup, column in options if table in (None, _called(lookup))]
    if len({lookups.printed(lookup, column, values[column]) for lookup, column in meant}) != 1:
        names = ", ".join(dict.fromkeys(_called(lookup) for lookup, _ in options))
        raise UsageError(f"Name one of the view's tables: {names}.")
    return edition, *meant[0], values


def _by_name(edition: Edition, values: dict[str, Json]) -> list[tuple[Lookup, str]]:
    """The lookups that match a name and have all their values, each with the name's column."""
    filled = (lookup for lookup in edition.view.lookups if None not in map(values.get, lookup.operands))
    return [(lookup, column) for lookup in filled if (column := name_column(edition.view, lookup))]


def _values(store: Store, head: Head) -> dict[str, Json]:
    return {name: cell.value for name, cell in rows.load(store, head).cells.items()}


def _called(lookup: Lookup) -> str:
    return lookup.line.name if lookup.line else lookup.file.name


def _offer(index: Index, record: Record) -> Offer:
    return Offer(record.line, index.name_in(record), {header: record.cells[header] for header in index.headers})
