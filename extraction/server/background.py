"""The server's one queue of work that may ask a model, so that two embedded models never share the processor."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias, TypeVar

from extraction.core.errors import MetaviewsError, ModelError
from extraction.operations.files import folders
from extraction.operations.files.sources import Inputs, Source, from_stored
from extraction.operations.progress import Progress
from extraction.operations.run.batch import Report, on_threads, run_view
from extraction.operations.run.plan import Pace
from extraction.operations.run.settler import Settler
from extraction.operations.run.unfinished import unfinished
from extraction.operations.session import Options, Session
from extraction.schema.draft import Draft
from extraction.server.outages import Outage, Outages
from extraction.store import views
from extraction.store.database import Store

T = TypeVar("T")
Drafter: TypeAlias = Callable[[Store], Draft]
"""Gives the view to run, when the run's turn has come."""
_log = logging.getLogger("extraction.server")


@dataclass
class Activity(Progress):
    """What the queue is doing now."""

    view: str | None = None
    stage: str = ""
    done: float = 0
    total: float = 0
    error: str | None = None
    """Why the last run stopped early."""

    def update(self, stage: str, done: float, total: float) -> None:
        self.stage, self.done, self.total = stage, done, total


@dataclass
class _Run:
    view: str
    actor: str
    draft: Drafter | None
    sources: dict[str, Source] = field(default_factory=dict)
    futures: list[Future[Report]] = field(default_factory=list)


class Background:
    def __init__(self, root: Path, options: Options) -> None:
        self._root, self._options = root, options
        self._worker = ThreadPoolExecutor(1, "extraction")
        self._guard = threading.Lock()
        self._waiting: list[_Run] = []
        self._session: Session | None = None
        self._closed = False
        self.activity = Activity()
        self.outages = Outages(self._retry)

    def submit(
        self, view: str, sources: Iterable[Source] = (), actor: str = "server", draft: Drafter | None = None
    ) -> Future[Report]:
        """Run a view as it was last run, or as `draft` has it.

        What one actor submits while a run waits its turn joins that run, and shares its report.
        """
        future: Future[Report] = Future()
        future.set_running_or_notify_cancel()  # a caller who stops waiting must not cancel the others' work
        with self._guard:
            run = next((run for run in reversed(self._waiting) if run.view == view), None)
            if run is None or draft or run.draft or run.actor != actor:
                run = _Run(view, actor, draft)
                self._worker.submit(self._work, run)
                self._waiting.append(run)
            run.sources |= {source.location: source for source in sources}
            run.futures.append(future)
        return future

    def define(self, draft: Draft, actor: str) -> Future[Report]:
        """Make or replace a view, and then queue the files that wait for it."""
        made = self.submit(draft.name, (), actor, lambda _: draft)
        made.add_done_callback(lambda _: made.exception() or self.submit_waiting(actor, draft.name))
        return made

    def submit_waiting(self, actor: str, only: str | None = None) -> list[Future[Report]]:
        """Queue the watched files that have no finished row, such as those written just before the server stopped."""
        runs = []
        with Store(self._root) as store, suppress(RuntimeError):  # the queue has closed
            for name in folders.watched(store):
                if only in (None, name) and (found := folders.waiting(store, name)):
                    runs.append(self.submit(name, [from_stored(store, file) for file in found], actor))
        return runs

    def _retry(self, outage: Outage) -> None:
        """The files are looked up afresh: one may have been read, or forgotten, in the meantime."""
        try:
            with Store(self._root) as store:
                owed = [file for file in unfinished(store, outage.view) if file.location in outage.locations]
                sources = [from_stored(store, file) for file in owed]
        except MetaviewsError as error:
            self.outages.failed(outage.view, (), str(error))
            return
        if done := outage.locations - {file.location for file in owed}:
            self.outages.ended(outage.view, done)
        if sources:
            with suppress(RuntimeError):  # the queue has closed
                self.submit(outage.view, sources)

    def call(self, work: Callable[[Store], T]) -> Future[T]:
        """Any other work that may ask a model, in its turn."""

        def with_store() -> T:
            with Store(self._root) as store:
                return work(store)

        return self._worker.submit(with_store)

    @property
    def waiting(self) -> int:
        """Files whose run has not begun."""
        with self._guard:
            return sum(len(run.sources) for run in self._waiting)

    def close(self) -> None:
        """Stop the run under way, leaving its rows pending, and drop those that wait."""
        self._closed = True
        self.outages.close()
        if session := self._session:
            session.caller.stop("The server was stopped.")
        self._worker.shutdown(cancel_futures=True)
        with self._guard:
            dropped, self._waiting = self._waiting, []
        for future in (future for run in dropped for future in run.futures):
            future.set_exception(MetaviewsError("The server stopped before this run began. Its files are kept."))

    def _work(self, run: _Run) -> None:
        with self._guard:
            self._waiting = [other for other in self._waiting if other is not run]
        self.activity = Activity(run.view, "Starting")
        try:
            report = self._run(run)
        except Exception as error:
            self._ended(run, error)
            for future in run.futures:
                future.set_exception(error)
        else:
            self._ended(run, report.stopped)
            for future in run.futures:
                future.set_result(report)

    def _run(self, run: _Run) -> Report:
        with Store(self._root) as store:
            draft = run.draft(store) if run.draft else views.draft(store, run.view)
            inputs = Inputs(sorted(run.sources.values(), key=lambda source: source.path))
            return run_view(
                store, draft, inputs, self._options, actor=run.actor, progress=self.activity, make_settler=self._settler
            )

    def _settler(self, session: Session, pace: Pace) -> Settler:
        self._session = session
        if self._closed:
            session.caller.stop("The server was stopped.")
        return on_threads(session, pace)

    def _ended(self, run: _Run, stop: Exception | None) -> None:
        crashed = stop is not None and not isinstance(stop, MetaviewsError)
        error = str(stop) if stop else None
        if crashed:
            error = "The run crashed. The server's log says why."
        if isinstance(stop, ModelError) and run.sources:
            self.outages.failed(run.view, run.sources, str(stop))
        elif run.sources:
            self.outages.ended(run.view, run.sources)
        self._session, self.activity = None, Activity(error=error)
        if error:
            _log.error("%r: %s", run.view, error, exc_info=crashed)
