"""Offering one person's fix to the other rows of that layout that are still in review."""

from __future__ import annotations

from contextlib import suppress

from extraction.core.errors import DocumentError
from extraction.core.records import Row, Status
from extraction.documents.document import Document
from extraction.loop.job import Job
from extraction.loop.knowledge import Example, Knowledge
from extraction.operations import holds
from extraction.operations.commit import Change, commit
from extraction.operations.parsing import Documents
from extraction.operations.prior import prior
from extraction.operations.recheck import recheck
from extraction.operations.settler import settle_safely
from extraction.readers.layout import Marks, fingerprint
from extraction.store import lessons, rows
from extraction.store.database import Store
from extraction.store.rows import Cause, Head
from extraction.store.views import Edition
from extraction.values.scanner import Habits
from extraction.verify.sheet import Sheet

OFFERED = "offered"
_MOST_LOOKED_AT = 2000
_MOST_OFFERED = 200
"""Someone is waiting for their correction to be saved."""


def offer(store: Store, edition: Edition, teacher: Head, document: Document, actor: str) -> None:
    """Judge the layout's rows again with what is known now, and no model. The loop decides what a fix is worth."""
    heads, jobs = _alike(store, edition, teacher, document)
    if not jobs:
        return
    knowledge = Knowledge().taught(lessons.between(store, edition.view_id))
    changes = [
        Change(head, outcome.row, outcome.lesson)
        for head, outcome in zip(heads, settle_safely(edition.view, jobs, knowledge, None), strict=True)
        if outcome.row.status != Status.FAILED
        and _outline(holds.foreseen(store, edition, head, outcome.row)) != _outline(rows.load(store, head))
    ]
    with store.transaction():
        commit(store, edition, changes, Cause(actor, OFFERED, "Follows a decision on a document of the same layout"))
        recheck(store, edition, actor)


def _alike(store: Store, edition: Edition, teacher: Head, document: Document) -> tuple[list[Head], list[Job]]:
    """The layout's rows in review, and first those that rest on an earlier fix, which may have been taken back."""
    layout = Knowledge((Example(teacher.hash or "", _marks(edition, document), {}, "", Habits(None, None)),))
    found = store.query(
        """SELECT id FROM rows JOIN verdicts ON row_id = id
           WHERE view_id = ? AND edition_id = ? AND id != ? AND hash IS NOT NULL AND (status = 'review'
                 OR (status = 'verified' AND instr(verdict, '"reader":"correction"')))
           ORDER BY status = 'review', id LIMIT ?""",
        *(edition.view_id, edition.id, teacher.id, _MOST_LOOKED_AT),
    )
    heads, jobs = [], []
    with Documents(store) as documents:
        for head in filter(None, (rows.head(store, row_id) for (row_id,) in found if document.pages)):
            with suppress(DocumentError):
                other = documents.get(digest := head.hash or "")
                if layout.alike(_marks(edition, other), digest):
                    heads.append(head)
                    jobs.append(Job(digest, other, prior(store, edition, head)))
            if len(jobs) == _MOST_OFFERED:
                break
    return heads, jobs


def _marks(edition: Edition, document: Document) -> Marks:
    return fingerprint(Sheet(document, edition.view.locale))


def _outline(row: Row) -> object:
    return row.status, [(name, cell.value, cell.status) for name, cell in row.cells.items()]
