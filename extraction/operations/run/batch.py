"""Run a view over some documents."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import TypeAlias

from filelock import FileLock, Timeout

from extraction.core.errors import MetaviewsError, WorkspaceError
from extraction.core.records import Status, Usage
from extraction.documents.child import cores
from extraction.models.throttle import BudgetError
from extraction.operations.commit import recheck
from extraction.operations.files.intake import Intake, take_in
from extraction.operations.files.parsing import Documents
from extraction.operations.files.sources import Inputs
from extraction.operations.notify.outbox import sending
from extraction.operations.progress import Progress
from extraction.operations.run import carry_over, plan
from extraction.operations.run.cluster import Cluster, ClusterError, OnCluster
from extraction.operations.run.driver import Driver
from extraction.operations.run.plan import Pace, Stamp
from extraction.operations.run.processes import Processes
from extraction.operations.run.settler import Settler, Threads
from extraction.operations.run.upgrade import Upgrade
from extraction.operations.session import Options, Session, compile_pinned, destination, local_user, open_session
from extraction.schema.draft import Draft
from extraction.store import listing, log, rows, views
from extraction.store.database import Store
from extraction.store.listing import Selection
from extraction.store.log import EventKind
from extraction.store.rows import Cause
from extraction.store.runs import queue, record
from extraction.store.views import Edition

MakeSettler: TypeAlias = Callable[[Session, Pace], Settler]
_WORTH_PROCESSES = 300
"""For fewer rows, starting a process costs more time than it saves."""


class InterruptError(MetaviewsError):
    """The user pressed Ctrl-C."""


@dataclass
class Report:
    edition: Edition
    intake: Intake
    counts: dict[Status, int] = field(default_factory=dict)
    worked: int = 0
    """Rows that were read or judged; the others were up to date."""
    repaired: int = 0
    """Cells verified with another value than their first reading."""
    rejudged: int = 0
    """Rows of other files, judged again without a model because the view or the engine has changed."""
    upgrade: Upgrade = field(default_factory=Upgrade)
    usage: Usage = field(default_factory=Usage)
    cost: Decimal | None = None
    seconds: float = 0.0
    stopped: MetaviewsError | None = None
    """Why the run did not finish: an outage, a BudgetError or an InterruptError."""


def on_threads(session: Session, pace: Pace) -> Settler:
    return Threads(session.models, pace.depth)


def run_view(
    store: Store,
    draft: Draft,
    inputs: Inputs,
    options: Options,
    *,
    actor: str | None = None,
    progress: Progress | None = None,
    make_settler: MakeSettler = on_threads,
) -> Report:
    """Give every source a row, and settle those that need it. A run that stops early still returns its report."""
    progress = progress or Progress()
    try:
        with sending(store, progress.notice):
            return _run(store, draft, inputs, options, actor or local_user(), progress, make_settler)
    except KeyboardInterrupt:
        raise InterruptError("The run was interrupted before every file had a row. Repeat the command.") from None


def _run(
    store: Store, draft: Draft, inputs: Inputs, options: Options, actor: str, progress: Progress, settler: MakeSettler
) -> Report:
    started = time.monotonic()
    with open_session(store, draft.name, options, progress) as session, taking_turns(store, session.view_id, progress):
        for line in (*draft.notes, destination(session.endpoints, options.scheduler)):
            progress.notice(line)
        cause = _begin(store, session, options, actor)
        try:
            edition = _adopt(store, carry_over.runnable(store, draft, progress), session, options, cause)
            carry_over.prepare(store, edition)
            report = Report(edition, take_in(store, edition, inputs, cause, options.batch, progress))
            try:
                _work(store, session, options, cause, progress, settler, report)
            except KeyboardInterrupt:
                report.stopped = InterruptError("The run was interrupted.")
            except ClusterError as error:
                report.stopped = error
        except BaseException as error:
            with suppress(WorkspaceError):
                _end(store, session, cause, error, {})
            raise
        report.intake.row_ids = rows.of_files(store, session.view_id, report.intake.file_ids)
        recheck(store, edition, actor)
        if report.upgrade.rows:
            progress.notice(report.upgrade.told())
        report.stopped = report.stopped or session.caller.stopped or session.caller.postponed
        report.counts = listing.counts(store, session.view_id, Selection(report.intake.row_ids))
        report.usage, report.cost = session.caller.usage, session.caller.cost
        report.seconds = time.monotonic() - started
        _end(store, session, cause, report.stopped, report.counts)
        return report


def lock_file(store: Store, view_id: int) -> Path:
    return store.root / f"view-{view_id}.lock"


@contextmanager
def taking_turns(store: Store, view_id: int, progress: Progress) -> Iterator[None]:
    """One run of a view at a time, so that nothing is paid for twice. The system frees the lock of a killed run."""
    lock = FileLock(lock_file(store, view_id))
    with store.reporting():
        try:
            lock.acquire(blocking=False)
        except Timeout:
            progress.notice("Another run of this view is under way in this workspace. Waiting for it to end.")
            lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _adopt(store: Store, draft: Draft, session: Session, options: Options, cause: Cause) -> Edition:
    compiled = compile_pinned(store, draft, session)
    edition = views.adopt(store, compiled.view, draft, compiled.pins, cause.actor)
    if options.max_attempts is None:
        return edition
    return replace(edition, view=replace(edition.view, max_attempts=options.max_attempts))


def _work(
    store: Store,
    session: Session,
    options: Options,
    cause: Cause,
    progress: Progress,
    make_settler: MakeSettler,
    report: Report,
) -> None:
    edition = report.edition

    def driver(session: Session, make_settler: MakeSettler, stage: str) -> Driver:
        names = [endpoint.name for endpoint in session.endpoints]
        stamp = Stamp.of(session.endpoints, edition.view, options.passwords)
        small = any(endpoint.traits.small for endpoint in session.endpoints)
        concurrency = session.caller.concurrency if session.endpoints else None
        pace = Pace.of(small, concurrency, cluster.threads if cluster else 1)
        settler = partial(_settler, session, pace, cluster, make_settler)
        return Driver(
            store,
            edition,
            cause,
            stamp,
            pace,
            documents,
            session.caller,
            settler,
            names,
            progress,
            stage,
            report.upgrade,
            ask=session.models,
        )

    with ExitStack() as stack:
        cluster = stack.enter_context(Cluster(options.scheduler)) if options.scheduler else None
        parse = partial(cluster.parse, options.passwords) if cluster else None
        documents = stack.enter_context(Documents(store, options.passwords, parse))
        first = driver(session, make_settler, "Extracting")
        try:
            first.work(plan.needing_work(store, edition, report.intake.row_ids, first.stamp))
        finally:
            report.worked, report.repaired = first.done, first.repaired
        if not session.caller.postponed:
            # These files were not named, so they are not sent anywhere.
            rest = driver(replace(session, endpoints=[], models=None), on_threads, "Checking earlier rows")
            rest.named = False
            rest.work(queue.outdated(store, edition, first.stamp.engine))
            report.rejudged = rest.done


def _settler(session: Session, pace: Pace, cluster: Cluster | None, usual: MakeSettler, rows: int) -> Settler:
    if cluster:
        return OnCluster(cluster, session.models, pace.depth)
    if usual is on_threads and rows >= _WORTH_PROCESSES and pace.depth > 1 and cores() > 1:
        return Processes(session.models, pace.depth)
    return usual(session, pace)


def _begin(store: Store, session: Session, options: Options, actor: str) -> Cause:
    model = session.endpoints[0].name if session.endpoints else None
    with store.transaction():
        run_id = record.begin(store, session.view_id, actor, model, options.batch)
        log.audit(store, actor, "run.started", view_id=session.view_id, run=run_id, model=model)
    return Cause(actor, "extracted", run_id=run_id)


def _end(store: Store, session: Session, cause: Cause, stop: BaseException | None, counts: dict[Status, int]) -> None:
    if stop is None:
        outcome, kind = "finished", EventKind.RUN_FINISHED
    elif isinstance(stop, BudgetError):
        outcome, kind = "budget_spent", EventKind.BUDGET_SPENT
    else:
        outcome = "interrupted" if isinstance(stop, InterruptError | KeyboardInterrupt) else "failed"
        kind = EventKind.RUN_FAILED
    with store.transaction():
        record.end(store, cause.run_id, outcome, session.caller.usage)
        log.audit(store, cause.actor, f"run.{outcome}", view_id=session.view_id, run=cause.run_id)
        log.emit(store, kind, session.view_id, run=cause.run_id, outcome=outcome, rows=counts)
