"""Streams planned rows through the parser and the loop, and commits them in order."""

from __future__ import annotations

import logging
from collections import deque
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import dataclass, field

from extraction.core.errors import DocumentError, MetaviewsError
from extraction.core.records import Critique, Row, Status
from extraction.loop.job import Job, Models, Outcome
from extraction.loop.knowledge import Knowledge
from extraction.models.caller import Caller
from extraction.operations.commit import Change, commit
from extraction.operations.files.dividing import divide
from extraction.operations.files.parsing import Documents
from extraction.operations.prior import prior
from extraction.operations.progress import Progress
from extraction.operations.run import plan
from extraction.operations.run.plan import Pace, Stamp, Step
from extraction.operations.run.settler import Settler, failed
from extraction.operations.run.upgrade import Upgrade
from extraction.operations.waiting import result_of
from extraction.store import lessons, rows
from extraction.store.database import Store
from extraction.store.rows import Cause, Head
from extraction.store.runs import queue
from extraction.store.views import Edition

_PARSE_AHEAD = 32
_PASSES = 4
"""One for the files, one for the parts of those that are divided, and two for rows that people change meanwhile."""


@dataclass(frozen=True, slots=True)
class _Flight:
    step: Step
    heads: list[Head]
    outcomes: Future[list[Outcome]]
    failures: list[Change]


@dataclass
class Driver:
    """All but the settling happens on the calling thread, which is the only one that writes rows."""

    store: Store
    edition: Edition
    cause: Cause
    stamp: Stamp
    pace: Pace
    documents: Documents
    caller: Caller
    make_settler: Callable[[int], Settler]
    """Is told how many rows there are."""
    models: Collection[str] = ()
    progress: Progress = field(default_factory=Progress)
    stage: str = "Extracting"
    upgrade: Upgrade = field(default_factory=Upgrade)
    named: bool = True
    """The run names these files, and so has their passwords."""
    ask: Models | None = None
    """For the boundaries between a file's documents."""
    done: int = 0
    repaired: int = 0
    _total: int = 0
    _overtaken: list[int] = field(default_factory=list)
    _divided: set[str] = field(default_factory=set)
    _parts: list[int] = field(default_factory=list)
    """Rows that dividing a file has made. They are planned once the steps in hand are done."""

    def work(self, row_ids: Sequence[int]) -> None:
        """Settle these rows. Those that it does not reach stay as they are, and keep their place in the queue."""
        self._total = len(row_ids)
        for _ in range(_PASSES):
            if not row_ids or self.caller.stopped:
                return
            steps = plan.plan(self.store, self.edition, row_ids, self.pace)
            if self.pace.depth == 1:
                self._parse_first(row_ids)
            self._overtaken, self._parts = [], []
            with closing(self.make_settler(len(row_ids))) as settler:
                try:
                    self._stream(steps, settler)
                except BaseException:
                    self.caller.stop("The run was interrupted.")  # or closing would wait for the calls in flight
                    raise
            parts = plan.needing_work(self.store, self.edition, self._parts, self.stamp)
            row_ids = [
                head.id for head in self._heads([*dict.fromkeys(self._overtaken + parts)]) if not head.duplicate_of
            ]
            self._total = max(self._total, self.done + len(row_ids))

    def _parse_first(self, row_ids: Sequence[int]) -> None:
        """A model on this machine's CPU is several times slower beside busy parsers."""
        for index, row_id in enumerate(row_ids):
            if index % _PARSE_AHEAD == 0:
                self._expect(row_ids[index : index + 2 * _PARSE_AHEAD])
            for head in self._heads([row_id]):
                with suppress(DocumentError):
                    self.documents.get(head.hash or "")
            self.progress.update("Parsing", index + 1, len(row_ids))

    def _stream(self, steps: Sequence[Step], settler: Settler) -> None:
        self.progress.update(self.stage, self.done, self._total)
        flights: deque[_Flight] = deque()
        knowledge, known = Knowledge(), -1
        for index, step in enumerate(steps):
            for ahead in steps[index : index + max(self.pace.depth, 3)]:
                self._expect(ahead.row_ids)
            heads, jobs, failures = self._prepare(step)
            while flights and (flights[0].step.number <= step.horizon or len(flights) >= self.pace.depth):
                self._land(flights.popleft())
            if self.caller.stopped:
                break
            if step.horizon > known:
                knowledge = knowledge.taught(lessons.between(self.store, self.edition.view_id, known, step.horizon))
                known = step.horizon
            # A step that a budget or an outage cut short has finished rows, for which the others were waiting.
            own = lessons.between(self.store, self.edition.view_id, step.number - 1, step.number)
            outcomes = settler.submit(self.edition.view, jobs, knowledge.taught(own) if own else knowledge)
            flights.append(_Flight(step, heads, outcomes, failures))
        while flights:
            self._land(flights.popleft())

    def _heads(self, row_ids: Sequence[int]) -> list[Head]:
        return [head for row_id in row_ids if (head := rows.head(self.store, row_id))]

    def _expect(self, row_ids: Sequence[int]) -> None:
        self.documents.expect(head.hash for head in self._heads(row_ids) if head.hash)

    def _prepare(self, step: Step) -> tuple[list[Head], list[Job], list[Change]]:
        heads, jobs, failures = [], [], []
        for head in self._heads(step.row_ids):
            so_far = prior(self.store, self.edition, head, self.models)
            try:
                if self._keeps_its_pages(head):
                    jobs.append(Job(head.subject, self.documents.of_row(head), so_far))
                    heads.append(head)
            except DocumentError as error:
                if self.named or head.status == Status.PENDING:  # otherwise it stays as it is stored
                    failures.append(Change(head, failed(so_far, Critique(error.code, str(error)))))
        return heads, jobs, failures

    def _keeps_its_pages(self, head: Head) -> bool:
        """Divide the row's file, when this is the first of its rows to come up. Raises DocumentError."""
        digest = head.hash or ""
        document = self.documents.get(digest)
        if len(document.pages) < 2:
            return True
        if digest not in self._divided:
            self._divided.add(digest)
            try:
                self._parts += divide(self.store, self.edition, digest, document, self.ask, self.cause)
            except MetaviewsError:
                raise
            except Exception as error:  # a document that trips a bug of ours fails alone
                logging.getLogger("extraction").exception("Dividing document %s failed", digest)
                message = f"Finding this file's documents failed with {error!r}. Please report this bug."
                raise DocumentError(message, "internal_error") from error
        return head.id not in self._parts and rows.head(self.store, head.id) is not None

    def _land(self, flight: _Flight) -> None:
        outcomes = zip(flight.heads, result_of(flight.outcomes), strict=True)
        changes = [Change(head, out.row, out.lesson, flight.step.number) for head, out in outcomes] + flight.failures
        with self.store.transaction():
            earlier = {
                c.head.id: rows.load(self.store, c.head) for c in changes if self._is_from_another_engine(c.head)
            }
            for change, row in zip(changes, commit(self.store, self.edition, changes, self.cause), strict=True):
                if row is None:
                    self._overtaken.append(change.head.id)
                    continue
                if change.head.id in earlier:
                    self.upgrade.count(earlier[change.head.id], row)
                finished = not _is_pending(row)
                queue.mark(self.store, change.head.id, self.stamp.engine, self.stamp.effort if finished else None)
                self.done += finished
                self.repaired += sum(c.status == Status.VERIFIED and c.first != c.value for c in row.cells.values())
        self.progress.update(self.stage, self.done, self._total)

    def _is_from_another_engine(self, head: Head) -> bool:
        return head.engine not in (None, self.stamp.engine) and head.status != Status.FAILED


def _is_pending(row: Row) -> bool:
    """A person's row keeps its status while a new column of it waits."""
    waiting = any(cell.status == Status.PENDING for cell in row.cells.values())
    return row.status == Status.PENDING or (waiting and row.status != Status.FAILED)
