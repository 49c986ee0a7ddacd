"""Judging holds again when their cause, which lies outside the row, has changed. No document or model is needed."""

from __future__ import annotations

from extraction.core.errors import UsageError
from extraction.core.records import Status
from extraction.operations.commit import Change, commit
from extraction.operations.holds import judge, lookups, unique
from extraction.store import lessons, rows
from extraction.store.database import Store
from extraction.store.rows import Cause
from extraction.store.views import Edition

_JUDGED = (Status.VERIFIED, Status.REVIEW, Status.APPROVED)


def recheck(store: Store, edition: Edition, actor: str) -> int:
    """Returns how many rows changed. Rows that wait for a run are left to it."""
    with store.transaction():
        doubtful = {*unique.misjudged(store, edition), *_by_other_lookups(store, edition)}
        return sum(_recheck(store, edition, row_id, actor) for row_id in sorted(doubtful))


def _by_other_lookups(store: Store, edition: Edition) -> list[int]:
    """Every row, if a lookup file has changed since they were judged."""
    try:
        stamp = lookups.stamp(store, edition.view)
    except UsageError:  # a drive that is away for a minute must not send every row to review
        return []
    if not stamp or stamp == store.one("SELECT stamp FROM lookup_stamps WHERE view_id = ?", edition.view_id):
        return []
    store.query("INSERT OR REPLACE INTO lookup_stamps VALUES (?, ?)", edition.view_id, stamp)
    return [row_id for (row_id,) in store.query("SELECT id FROM rows WHERE view_id = ?", edition.view_id)]


def _recheck(store: Store, edition: Edition, row_id: int, actor: str) -> bool:
    head = rows.head(store, row_id)
    if head is None or head.status not in _JUDGED or head.edition_id != edition.id:
        return False
    row = rows.load(store, head)
    if judge.foreseen(store, edition, head, row) == row:
        unique.claim(store, edition, head, row)
        return False
    commit(store, edition, [Change(head, row, *lessons.of_row(store, row_id))], Cause(actor, "rechecked"))
    return True
