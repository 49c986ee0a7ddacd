"""Giving a row its content. What people have made of that content comes with it, from whichever row had it before."""

from __future__ import annotations

from dataclasses import replace

from extraction.core.records import Row, Status
from extraction.core.status import DECIDED
from extraction.operations.commit import Change, commit
from extraction.operations.prior import as_of
from extraction.store import rows
from extraction.store.database import Store
from extraction.store.holds import claims
from extraction.store.review import versions
from extraction.store.rows import Cause, Head
from extraction.store.views import Edition

_RECEIVED, _CARRIED = "received", "carried"
_REPEATABLE = ("extracted", "rechecked", "offered")
"""The actions whose work a run can do again. A document with no other in its history is read afresh."""


def give_content(store: Store, edition: Edition, head: Head, digest: str | None, cause: Cause) -> None:
    """Start the row on these bytes. Of its duplicates, the first takes its place for the old ones."""
    left_behind = rows.detach(store, head.id)
    _start(store, edition, head, digest, cause)
    for row_id in left_behind:
        if duplicate := rows.head(store, row_id):
            _start(store, edition, duplicate, head.hash, cause)


def _start(store: Store, edition: Edition, head: Head, digest: str | None, cause: Cause) -> None:
    original = rows.original(store, head.view_id, digest, head.pages)
    rows.attach(store, head.id, digest, original.id if original else None)
    if original or head.version:
        row = Row(Status.DUPLICATE if original else Status.PENDING)
        commit(store, edition, [Change(head, row)], Cause(cause.actor, _RECEIVED))
    if original:
        rows.tell_duplicates(store, original.id, original.status)
    elif started := rows.head(store, head.id):
        _carry(store, edition, started, cause.actor)


def _carry(store: Store, edition: Edition, head: Head, actor: str) -> None:
    """Take up the document where it was left."""
    if not (history := versions.of_document(store, head)):
        return
    source = history[-1].row_id
    if source != head.id and versions.of_row(store, source)[-1].action == _RECEIVED:  # its claims are still these
        claims.hand_over(store, source, head.id)
    people = dict.fromkeys(made.actor for made in history if made.action not in (*_REPEATABLE, _CARRIED))
    if people:
        row = as_of(store, edition, history)
        row = row if row.status in DECIDED else replace(row, status=Status.PENDING)
        note = f"This document was here before. It keeps the work of {', '.join(people)}"
        commit(store, edition, [Change(head, row)], Cause(actor, _CARRIED, note))
