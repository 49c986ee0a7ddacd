"""Who changed a row, when, why, and how."""

from __future__ import annotations

import json
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest

from extraction.core.records import Cell, Json, Row, Status
from extraction.operations.addressing import column_named, edition_of, original_of
from extraction.store import rows
from extraction.store.database import Store
from extraction.store.rows import Head

_MOST_LINES = 5
"""Of a list, that a summary tells one by one."""
_UNREAD = Cell(None, Status.PENDING)


@dataclass(frozen=True, slots=True)
class CellChange:
    column: str
    before: Json
    value: Json
    status: Status


@dataclass(frozen=True, slots=True)
class Entry:
    version: int
    at: str
    """ISO 8601, in UTC."""
    actor: str
    action: str
    note: str | None
    status: Status
    """The row's; in one column's history, the cell's."""
    changes: tuple[CellChange, ...]
    summary: str


def history(store: Store, head: Head, column: str | None = None) -> list[Entry]:
    """The row's versions, oldest first; for a column, those in which its value or status changed."""
    head = original_of(store, head)
    only = column_named(edition_of(store, head).view, column).name if column else None
    entries, before = [], Row(Status.PENDING)
    for version in rows.versions(store, head.id):
        row, cause = version.row, version.cause
        changes = tuple(change for change in _changes(before, row) if only in (None, change.column))
        if changes or only is None:
            status = changes[0].status if only else row.status
            summary = _summary(before, row, changes, only)
            entries.append(
                Entry(version.number, version.at, cause.actor, cause.action, cause.note, status, changes, summary)
            )
        before = row
    return entries


def _changes(before: Row, row: Row) -> list[CellChange]:
    pairs = ((name, before.cells.get(name, _UNREAD), cell) for name, cell in row.cells.items())
    return [
        CellChange(name, old.value, new.value, new.status)
        for name, old, new in pairs
        if (old.value, old.status) != (new.value, new.status)
    ]


def _summary(before: Row, row: Row, changes: tuple[CellChange, ...], only: str | None) -> str:
    parts: list[str] = []
    by_status: dict[str, list[str]] = {}
    for change in changes:
        if change.column not in before.cells:
            by_status.setdefault("read", []).append(f"{only} = {_shown(change.value)}" if only else change.column)
        elif change.before != change.value:
            parts.append(f"{change.column}: {_difference(change.before, change.value)}")
        else:
            by_status.setdefault(change.status, []).append(change.column)
    parts += [f"{word}: {', '.join(n) if len(n) <= 3 else f'{len(n)} cells'}" for word, n in by_status.items()]
    if only is None:
        parts += [problem.message for problem in row.problems if problem not in before.problems]
        codes = {problem.code for problem in row.problems}
        parts += [f"cleared: {problem.code}" for problem in before.problems if problem.code not in codes]
    return "; ".join(parts) or ("no change" if row.status == before.status else f"{before.status} -> {row.status}")


def _difference(before: Json, after: Json) -> str:
    if not (isinstance(before, list) and isinstance(after, list)):
        return f"{_shown(before)} -> {_shown(after)}"
    lines = _changed_lines(before, after)
    more = [f"and {len(lines) - _MOST_LINES} more"] if len(lines) > _MOST_LINES else []
    return ", ".join(lines[:_MOST_LINES] + more)


def _changed_lines(before: list[Json], after: list[Json]) -> list[str]:
    older, newer = ([json.dumps(entry, sort_keys=True) for entry in entries] for entries in (before, after))
    told = []
    for tag, *ends in SequenceMatcher(None, older, newer, autojunk=False).get_opcodes():
        for old, new in zip_longest(range(*ends[:2]), range(*ends[2:])) if tag != "equal" else ():
            if new is None:
                told.append(f"line {old + 1} removed")
            elif old is None:
                told.append(f"line {new + 1} added")
            else:
                told.append(f"line {new + 1} {_changed_fields(before[old], after[new])}")
    return told


def _changed_fields(before: Json, after: Json) -> str:
    if not (isinstance(before, dict) and isinstance(after, dict)):
        return f"{_shown(before)} -> {_shown(after)}"
    changed = [name for name in before | after if before.get(name) != after.get(name)]
    return " and ".join(f"{name} {_shown(before.get(name))} -> {_shown(after.get(name))}" for name in changed)


def _shown(value: Json) -> str:
    if isinstance(value, list):
        return f"a list of {len(value)}"
    return "empty" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
