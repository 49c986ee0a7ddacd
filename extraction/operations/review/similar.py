"""Offering one person's fix to the other rows of that layout: those in review, and those that it puts in doubt."""

from __future__ import annotations

import math
from contextlib import suppress

from extraction.core.errors import DocumentError
from extraction.core.records import Cell, Row, Status
from extraction.loop.job import Job
from extraction.loop.knowledge import Knowledge
from extraction.operations.commit import Change, commit, recheck
from extraction.operations.files.parsing import Documents
from extraction.operations.holds.registry import foreseen
from extraction.operations.prior import prior
from extraction.operations.review.layouts import layouts_of
from extraction.operations.run.settler import settle_safely
from extraction.readers.registry import LEARNED
from extraction.store import lessons, rows
from extraction.store.database import Store
from extraction.store.review.layouts import open_to_a_fix, read_by, verified_in
from extraction.store.rows import Cause, Head
from extraction.store.runs import queue
from extraction.store.views import Edition

OFFERED = "offered"
_MOST_OFFERED = 200
"""Someone is waiting for their correction to be saved."""


def offer(store: Store, edition: Edition, teacher: Head, actor: str) -> None:
    """Judge the layout's rows again with what is known now, and no model. The loop decides what a fix is worth."""
    _judge_again(store, edition, [*_put_in_doubt(store, edition, teacher), *_alike(store, edition, teacher)], actor)


def withdraw(store: Store, edition: Edition, teacher: Head, actor: str) -> None:
    """Judge again the rows that may rest on one that has been set aside."""
    _judge_again(store, edition, _put_in_doubt(store, edition, teacher), actor)


def _judge_again(store: Store, edition: Edition, wanted: list[Head], actor: str) -> None:
    heads, jobs = [], []
    with Documents(store) as documents:
        for head in dict.fromkeys(wanted):
            with suppress(DocumentError):
                jobs.append(Job(head.subject, documents.of_row(head), prior(store, edition, head)))
                heads.append(head)
    if not jobs:
        return
    knowledge = Knowledge().taught(lessons.between(store, edition.view_id))
    changes = [
        Change(head, outcome.row, outcome.lesson)
        for head, outcome in zip(heads, settle_safely(edition.view, jobs, knowledge, None), strict=True)
        if outcome.row.status != Status.FAILED
        and _outline(foreseen(store, edition, head, outcome.row)) != _outline(rows.load(store, head))
    ]
    with store.transaction():
        commit(store, edition, changes, Cause(actor, OFFERED, "Follows a decision on a document of the same layout"))
        recheck(store, edition, actor)
        for change in changes:  # no model has been asked for a cell that a layout gave
            queue.reopen(store, change.head.id)


def _alike(store: Store, edition: Edition, teacher: Head) -> list[Head]:
    """The layout's rows in review, and first those that rest on an earlier fix, which may have been taken back."""
    ids = [row_id for row_id in open_to_a_fix(store, edition, "correction") if row_id != teacher.id]
    layouts = layouts_of(store, edition.view_id, [teacher.id, *ids]) if ids else {}
    alike = [row_id for row_id in ids if teacher.id in layouts and layouts.get(row_id) == layouts[teacher.id]]
    return [head for row_id in alike[:_MOST_OFFERED] if (head := rows.head(store, row_id))]


def _put_in_doubt(store: Store, edition: Edition, teacher: Head) -> list[Head]:
    """Where a settled cell was overruled, every row that had that column from the same layout, however many."""
    before, now = (rows.load(store, head) for head in (teacher, rows.head(store, teacher.id) or teacher))
    overruled = [name for name, cell in before.cells.items() if name in now.cells and _is_overruled(cell, now, name)]
    ids = [row_id for name in overruled for row_id in read_by(store, verified_in(store, edition, name), LEARNED, name)]
    layouts = layouts_of(store, edition.view_id, [teacher.id, *ids], seconds=math.inf) if ids else {}
    alike = (row_id for row_id in ids if teacher.id in layouts and layouts.get(row_id) == layouts[teacher.id])
    return [head for row_id in alike if (head := rows.head(store, row_id))]


def _is_overruled(before: Cell, row: Row, name: str) -> bool:
    """A row that is set aside is no precedent either, and only a model's reading could have been one."""
    if before.status not in (Status.VERIFIED, Status.APPROVED):
        return False
    if row.status is Status.REJECTED and any(reading.model for reading in before.readings):
        return True
    return row.cells[name].status is Status.REJECTED or row.cells[name].value != before.value


def _outline(row: Row) -> object:
    return row.status, [(name, cell.value, cell.status) for name, cell in row.cells.items()]
