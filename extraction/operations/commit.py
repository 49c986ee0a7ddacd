"""The one way in which a row changes, whether by a run, a person, or a hold whose cause has come or gone."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from extraction.core.errors import UsageError
from extraction.core.records import Json, Row, Status
from extraction.operations.holds import lookups, unique
from extraction.operations.holds.registry import HOLDS, foreseen
from extraction.operations.search.indexing import index_row
from extraction.store import lessons, listing, log, replies, rows
from extraction.store.database import Store
from extraction.store.holds import claims, stamps
from extraction.store.log import EventKind
from extraction.store.rows import Cause, Head
from extraction.store.views import Edition

_JUDGED = (Status.VERIFIED, Status.REVIEW, Status.APPROVED)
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
        unique.rekey(store, edition)
        return [_commit(store, edition, change, cause) for change in changes]


def _commit(store: Store, edition: Edition, change: Change, cause: Cause) -> Row | None:
    head = rows.head(store, change.head.id)
    if head is None or head.version != change.head.version:
        return None
    before, row = rows.load(store, head), change.row
    if row.status not in _UNJUDGED:
        for hold in HOLDS:
            row = hold(store, edition, head, row)
    row = replace(row, usage=replies.spent_on(store, head.view_id, head.subject))
    lessons.replace(store, head.id, change.lesson, change.step)
    if cause.run_id and (row, row.status, edition.id) == (before, head.status, head.edition_id):
        return row
    version = rows.write(store, edition, head, row, cause)
    rows.tell_duplicates(store, head.id, row.status)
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


def recheck(store: Store, edition: Edition, actor: str) -> int:
    """Judge holds again where their cause, outside the row, has changed. Returns how many rows changed.

    No document or model is needed. Rows that wait for a run are left to it.
    """
    with store.transaction():
        unique.rekey(store, edition)
        doubtful = {*claims.misjudged(store, edition.view_id), *_by_other_lookups(store, edition)}
        return sum(_recheck(store, edition, row_id, actor) for row_id in sorted(doubtful))


def catch_up(store: Store, edition: Edition, actor: str) -> str | None:
    """Before rows are handed out, judge them by the lookup tables as they are now. Returns what to warn of."""
    try:
        stamp = lookups.stamp(store, edition.view)
    except UsageError as error:
        return f"The rows stand as they were last judged, as a table cannot be read. {error}"
    if not stamp or stamp == stamps.of_view(store, edition.view_id):
        return None
    if store.read_only:
        return "A lookup table may have changed since the rows were judged, and the workspace is read-only."
    changed = recheck(store, edition, actor)
    return f"A lookup table has changed, and with it {changed:,} of the rows." if changed else None


def _by_other_lookups(store: Store, edition: Edition) -> list[int]:
    """Every row, if a lookup file has changed since they were judged."""
    try:
        stamp = lookups.stamp(store, edition.view)
    except UsageError:  # a drive that is away for a minute must not send every row to review
        return []
    if not stamp or stamp == stamps.of_view(store, edition.view_id):
        return []
    stamps.keep(store, edition.view_id, stamp)
    return listing.select(store, edition.view_id)


def _recheck(store: Store, edition: Edition, row_id: int, actor: str) -> bool:
    head = rows.head(store, row_id)
    if head is None or head.status not in _JUDGED or head.edition_id != edition.id:
        return False
    row = rows.load(store, head)
    if foreseen(store, edition, head, row) == row:
        unique.claim(store, edition, head, row)
        return False
    commit(store, edition, [Change(head, row, *lessons.of_row(store, row_id))], Cause(actor, "rechecked"))
    return True
