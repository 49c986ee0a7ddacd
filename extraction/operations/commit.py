"""The one way in which a row changes, whether by a run, a correction or a re-extraction."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from extraction.core.records import Json, Row, Status
from extraction.operations.holds.judge import HOLDS
from extraction.operations.search.indexing import index_row
from extraction.store import lessons, log, replies, rows
from extraction.store.database import Store
from extraction.store.log import EventKind
from extraction.store.rows import Cause, Head
from extraction.store.views import Edition

_UNJUDGED = (Status.PENDING, Status.FAILED, Status.DUPLICATE)


@dataclass(frozen=True, slots=True)
class Change:
    head: Head
    """The row as it stood when it was read. If it has a newer version by now, the change is refused."""
    row: Row
    lesson: Json = None
    """Replaces the row's last lesson."""
    step: int = 0


def commit(store: Store, edition: Edition, changes: Sequence[Change], cause: Cause) -> list[Row | None]:
    """Make each change, with its version, audit entry and events, in one transaction.

    Returns each row as it now stands, holds included, or None where someone else changed it first.
    """
    with store.transaction():
        return [_commit(store, edition, change, cause) for change in changes]


def _commit(store: Store, edition: Edition, change: Change, cause: Cause) -> Row | None:
    head = rows.head(store, change.head.id)
    if head is None or head.version != change.head.version:
        return None
    before, row = rows.load(store, head), change.row
    if row.status not in _UNJUDGED:
        for hold in HOLDS:
            row = hold(store, edition, head, row)
    row = replace(row, usage=replies.spent_on(store, head.view_id, head.hash))
    lessons.replace(store, head.id, change.lesson, change.step)
    if cause.run_id and (row, row.status, edition.id) == (before, head.status, head.edition_id):
        return row
    version = rows.write(store, edition, head, row, cause)
    _tell_duplicates(store, head, row)
    index_row(store, head, before, row, cause)
    columns = [name for name, cell in row.cells.items() if cell != before.cells.get(name)]
    log.audit(
        *(store, cause.actor, f"row.{cause.action}"),
        view_id=head.view_id,
        file_id=head.file_id,
        row_id=head.id,
        version=version,
        status=row.status,
        columns=columns,
    )
    _announce(store, edition, head, version, before, row)
    return row


def _tell_duplicates(store: Store, head: Head, row: Row) -> None:
    """A copy of an unreadable file is unreadable too."""
    status = Status.FAILED if row.status == Status.FAILED else Status.DUPLICATE
    store.query("UPDATE rows SET status = ? WHERE duplicate_of = ?", status, head.id)


def _announce(store: Store, edition: Edition, head: Head, version: int, before: Row, row: Row) -> None:
    log.emit(store, EventKind.ROW_CHANGED, head.view_id, head.id, version=version, status=row.status)
    if row.status != Status.REVIEW:
        return
    if before.status != Status.REVIEW:
        doubted = [name for name, cell in row.cells.items() if cell.status == Status.REVIEW]
        log.emit(store, EventKind.ROW_NEEDS_REVIEW, head.view_id, head.id, version=version, columns=doubted)
    if capped := sorted(_capped(edition, row) - _capped(edition, before)):
        log.emit(store, EventKind.CAP_REACHED, head.view_id, head.id, version=version, columns=capped)


def _capped(edition: Edition, row: Row) -> set[str]:
    cap = max(edition.view.max_attempts, 1)
    return {name for name, cell in row.cells.items() if cell.status == Status.REVIEW and cell.attempts >= cap}
