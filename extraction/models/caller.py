"""Owns a run's calls: stored replies first, then the endpoints, within the budget, until something stops it."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Self

from extraction.core.errors import MetaviewsError, ModelError, UsageError
from extraction.core.records import Usage
from extraction.models.channel import Channel, PostponedError
from extraction.models.question import Fault, Question, Reply
from extraction.models.settings import Endpoint
from extraction.models.throttle import Budget, BudgetError

if TYPE_CHECKING:
    from extraction.models.embedded.weights import OnProgress

_GRACE = 5.0
"""Seconds for calls in flight, which are paid for, to come back after an endpoint has failed."""
_NOT_KEPT = (Fault.STOPPED, Fault.NO_PICTURES)


class Caller:
    """Calls run on an event loop in a thread of their own, so that a notebook's loop is left alone.

    `lookup` and `keep` run in the thread that asks. `on_progress(step, done, total)` follows the embedded
    model's first download and conversion, from another thread; without it, a bar is drawn on standard error.
    """

    def __init__(
        self,
        concurrency: int | None = None,
        budget_tokens: int | None = None,
        endpoints: Sequence[Endpoint] = (),
        lookup: Callable[[Question], Reply | None] = lambda question: None,
        keep: Callable[[Question, Reply], None] = lambda question, reply: None,
        on_progress: OnProgress | None = None,
    ) -> None:
        if concurrency is not None and concurrency < 1:
            raise UsageError("--concurrency must be 1 or more.")
        if budget_tokens is not None and budget_tokens < 0:
            raise UsageError("--budget-tokens cannot be negative.")
        limits = [1 if endpoint.embedded else concurrency or endpoint.concurrency for endpoint in endpoints]
        self.concurrency = max(limits, default=concurrency or 1)
        self.stopped: MetaviewsError | None = None
        """Why every new question gets a STOPPED reply."""
        self.postponed: MetaviewsError | None = None
        """Why some questions got a STOPPED reply although the run went on."""
        budget = Budget(budget_tokens)
        self._channels: dict[str, Channel] = {}
        for endpoint, limit in zip(endpoints, limits, strict=True):
            self._channels.setdefault(endpoint.name, Channel(endpoint, limit, budget, on_progress))
        self._lookup, self._keep = lookup, keep
        self._lock = threading.RLock()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._closed = False
        self._unkept = asyncio.Semaphore(2 * sum(limits) or 1)
        """Holds new calls back while replies wait to be kept, so that a kill can lose only so many."""
        self._tasks: set[asyncio.Task[Reply]] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            loop, self._loop, self._closed = self._loop, None, True
        if loop:
            asyncio.run_coroutine_threadsafe(self._close(), loop).result()
            loop.call_soon_threadsafe(loop.stop)

    @property
    def usage(self) -> Usage:
        return sum((channel.usage for channel in self._channels.values()), Usage())

    @property
    def cost(self) -> Decimal | None:
        """Of the calls so far, each at its own model's prices; None unless every paid model that was used has some."""
        used = [c for c in self._channels.values() if c.endpoint.prices or (c.usage.calls and not c.endpoint.local)]
        costs = [channel.endpoint.cost(channel.usage) for channel in used]
        return None if not costs or None in costs else sum(filter(None, costs), Decimal(0))

    def channel(self, endpoint: Endpoint) -> Channel:
        return self._channels[endpoint.name]

    def ask(self, questions: Sequence[Question]) -> list[Reply]:
        replies: dict[int, Reply] = {}
        waiting: dict[Future[Reply], int] = {}
        try:
            for index, question in enumerate(questions):
                if stored := self._lookup(question):
                    replies[index] = replace(stored, usage=Usage())
                else:
                    waiting[self._submit(question)] = index
            for future in _as_they_end(waiting):
                index = waiting[future]
                reply = future.result()
                if reply.fault not in _NOT_KEPT:
                    self._keep(questions[index], reply)
                    self._kept()
                replies[index] = self._postponed_if_curable(questions[index], reply)
        except BaseException as error:  # a full disk or Ctrl-C: what cannot be kept should not be paid for
            self.stop(error if isinstance(error, MetaviewsError) else "The run was interrupted.")
            raise
        return [replies[index] for index in range(len(questions))]

    def _postponed_if_curable(self, question: Question, reply: Reply) -> Reply:
        """Such a fault says nothing of the document, so its row waits instead of going to review."""
        if not reply.is_curable(question.model):
            return reply
        self.postponed = PostponedError(self._channels[question.model.name].cure_for(reply))
        return Reply(None, reply.usage, Fault.STOPPED, str(self.postponed))

    def _kept(self) -> None:
        with self._lock:
            if self._loop:
                self._loop.call_soon_threadsafe(self._unkept.release)

    def stop(self, reason: MetaviewsError | str) -> None:
        """Abandons the calls in flight. They, and all later questions without a stored reply, get STOPPED."""
        self._stop(reason if isinstance(reason, MetaviewsError) else MetaviewsError(reason), grace=0)

    def _stop(self, reason: MetaviewsError, grace: float | None) -> None:
        with self._lock:
            self.stopped = self.stopped or reason
            if self._loop and grace is not None:
                self._loop.call_soon_threadsafe(self._loop.call_later, grace, self._abandon)

    def _submit(self, question: Question) -> Future[Reply]:
        with self._lock:
            if self.stopped or self._closed:
                future: Future[Reply] = Future()
                future.set_result(self._unanswered())
                return future
            if self._loop is None:
                self._loop = asyncio.new_event_loop()
                threading.Thread(target=_serve, args=(self._loop,), name="model calls", daemon=True).start()
            return asyncio.run_coroutine_threadsafe(self._answer(question), self._loop)

    async def _answer(self, question: Question) -> Reply:
        call = asyncio.create_task(self._call_in_turn(question))
        self._tasks.add(call)
        try:
            return await call
        except asyncio.CancelledError:
            return self._unanswered()
        finally:
            self._tasks.discard(call)

    async def _call_in_turn(self, question: Question) -> Reply:
        await self._unkept.acquire()
        reply = None
        try:
            return (reply := await self._call(question))
        finally:
            if reply is None or reply.fault in _NOT_KEPT:
                self._unkept.release()

    async def _call(self, question: Question) -> Reply:
        try:
            return await self._channels[question.model.name].ask(question, self._check)
        except PostponedError as error:
            self.postponed = error
            return Reply(None, fault=Fault.STOPPED, detail=str(error))
        except BudgetError as error:
            self._stop(error, grace=None)
        except MetaviewsError as error:
            self._stop(error, grace=_GRACE if self.usage.calls else 0)
        except Exception as error:
            failure = ModelError(f"A call to {question.model.name} failed with {error!r}. Please report this bug.")
            failure.__cause__ = error
            self._stop(failure, grace=0)
        return self._unanswered()

    def _check(self) -> None:
        if self.stopped:
            raise asyncio.CancelledError

    def _unanswered(self) -> Reply:
        return Reply(None, fault=Fault.STOPPED, detail=str(self.stopped or "The run has ended."))

    def _abandon(self) -> None:
        for task in self._tasks:
            task.cancel()

    async def _close(self) -> None:
        self._abandon()
        for channel in self._channels.values():
            await channel.close()
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()}, return_exceptions=True)


def _as_they_end(futures: Collection[Future[Reply]]) -> Iterator[Future[Reply]]:
    """Not `as_completed`: an untimed wait sleeps through Ctrl-C on Windows, and anywhere once polars is imported."""
    ended: SimpleQueue[Future[Reply]] = SimpleQueue()
    for future in futures:
        future.add_done_callback(ended.put)
    left = len(futures)
    while left:
        with suppress(Empty):
            yield ended.get(timeout=0.1)
            left -= 1


def _serve(loop: asyncio.AbstractEventLoop) -> None:
    loop.run_forever()
    loop.run_until_complete(loop.shutdown_asyncgens())
    loop.close()
