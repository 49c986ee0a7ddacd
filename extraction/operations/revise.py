"""Changing one stored row outside a run: finding it as it stands, judging it again, and saving it."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from extraction.core.errors import DocumentError, UsageError
from extraction.core.records import Critique, Json, Row, Status
from extraction.documents.document import Document
from extraction.loop.job import Job, Models, Outcome
from extraction.loop.knowledge import Knowledge
from extraction.operations.addressing import path_of
from extraction.operations.commit import Change, commit, recheck
from extraction.operations.files.parsing import Documents
from extraction.operations.run.settler import settle_parts
from extraction.store import lessons, rows
from extraction.store.database import Store
from extraction.store.rows import Cause, Head
from extraction.store.runs import queue
from extraction.store.views import Edition


class StaleEdit(UsageError):
    """Someone else changed the row after the caller last saw it."""


def latest(store: Store, head: Head, seen: int | None = None) -> Head:
    """The row as it stands, for someone who is about to change it."""
    now = rows.head(store, head.id)
    if now is None or seen not in (None, now.version):
        raise _stale(store, head)
    if now.duplicate_of:
        original = path_of(store, now.duplicate_of)
        raise UsageError(f"{path_of(store, now.id)} has the same bytes as {original}, and shows its row. Name that.")
    return now


def _stale(store: Store, head: Head) -> StaleEdit:
    path = path_of(store, head.id)
    return StaleEdit(f"{path} was changed by someone else in the meantime, so nothing was saved. Look at it again.")


def document_of(store: Store, head: Head) -> Document:
    """An unreadable file is a blank one, so that a person can still fill in its row or reject it."""
    if head.hash and head.status != Status.FAILED:
        with suppress(DocumentError), Documents(store) as documents:
            return documents.of_row(head)
    return Document("text", ())


def judged(
    store: Store,
    edition: Edition,
    head: Head,
    row: Row,
    document: Document,
    models: Models | None = None,
    reopened: Mapping[str, Critique] | None = None,
    offered: Mapping[str, Json] | None = None,
) -> Outcome:
    knowledge = Knowledge().taught(lessons.between(store, head.view_id, without=head.id))
    job = Job(head.subject, document, row, reopened or {}, offered or {})
    (outcome,) = settle_parts(edition.view, [job], knowledge, models)
    if not document.pages:
        return Outcome(replace(outcome.row, problems=row.problems or outcome.row.problems))
    return outcome


def save(store: Store, edition: Edition, head: Head, outcome: Outcome, cause: Cause) -> Row:
    """Commit one row, and with it the rows that it held back or now holds."""
    with store.transaction():
        (row,) = commit(store, edition, [Change(head, outcome.row, outcome.lesson)], cause)
        if row is None:
            raise _stale(store, head)
        # No model has been asked about a cell that was just set free, or that the view has gained.
        queue.reopen(store, head.id)
        recheck(store, edition, cause.actor)
    return row
