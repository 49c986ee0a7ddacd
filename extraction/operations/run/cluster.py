"""Parsing and settling on a Dask cluster. Workers keep nothing, and never see the workspace or a model's key.

The driver still makes every call, so the budget, the back-off and the stored replies work as they do on one machine.
A worker runs the loop on the replies so far until it needs more; the loop is repeatable, so it is then run again.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from importlib.metadata import version
from typing import Any, Self

from extraction.core.errors import MetaviewsError, UsageError
from extraction.documents import codec
from extraction.documents.document import Document
from extraction.documents.parse import PARSER_VERSION
from extraction.documents.pool import ParserPool
from extraction.loop.job import Job, Models, Outcome
from extraction.loop.knowledge import Knowledge
from extraction.loop.settle import LOOP_VERSION
from extraction.models.question import Question, Reply
from extraction.operations.run.settler import settle_safely
from extraction.schema.view import View

CONNECT_SECONDS = 10.0
NO_WORKER_SECONDS = 120.0
_AGAIN = "Nothing is lost: repeat the command, with or without --scheduler."


class ClusterError(MetaviewsError):
    """The cluster cannot take the work."""


class Cluster:
    """A connection to a scheduler. Its methods may be called from any thread."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise UsageError('--scheduler needs Dask: install the "dask" extra of metadata-views.') from None
        connect: Any = distributed.Client
        self._address, self._closing = address, threading.Event()
        try:
            self._client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except ValueError:
            raise UsageError(f"{address} is not a scheduler's address. Write it like tcp://10.0.0.5:8786.") from None
        except OSError:
            raise ClusterError(f"No Dask scheduler answers at {address}. Check that it is up. {_AGAIN}") from None
        self.threads = max(sum(self._client.nthreads().values()), 1)
        self._waiters = ThreadPoolExecutor(2 * self.threads + 2, "cluster parses")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._waiters.shutdown(cancel_futures=True)
        with suppress(OSError):
            self._client.close(timeout=5)

    def parse(self, passwords: Sequence[str], data: bytes) -> Future[Document]:
        return self._waiters.submit(lambda: codec.load(self.call(self._closing, _parse, tuple(passwords), data)))

    def call(self, abandoned: threading.Event, function: Callable[..., Any], *arguments: object) -> Any:
        """Run a function on some worker, and on another if that one dies."""
        import cloudpickle

        try:
            task = self._client.submit(_work, _engine(), cloudpickle.dumps((function, arguments)), pure=False)
            result = cloudpickle.loads(self._wait(task, abandoned))
        except ClusterError:
            raise
        except Exception as error:
            cause = str(error).partition("\n")[0].rstrip(".") or type(error).__name__
            raise ClusterError(f"The cluster at {self._address} failed ({cause}). {_AGAIN}") from error
        if isinstance(result, MetaviewsError):
            raise result
        return result

    def _wait(self, task: Any, abandoned: threading.Event) -> bytes:
        done, staffed = threading.Event(), time.monotonic()
        task.add_done_callback(lambda _: done.set())
        while not done.wait(0.25):
            if abandoned.is_set():
                raise CancelledError
            if self._client.status != "running":
                raise ClusterError(f"The scheduler at {self._address} has gone. {_AGAIN}")
            if self._client.nthreads():
                staffed = time.monotonic()
            elif time.monotonic() - staffed > NO_WORKER_SECONDS:
                raise ClusterError(f"The scheduler at {self._address} has no workers. Start some. {_AGAIN}")
        return bytes(task.result())


class OnCluster:
    """A Settler. Each of its threads sees one batch through, between the workers and the model."""

    def __init__(self, cluster: Cluster, models: Models | None, depth: int) -> None:
        self._cluster, self._models, self._closing = cluster, models, threading.Event()
        self._pool = ThreadPoolExecutor(depth, "cluster batches")

    def submit(self, view: View, jobs: Sequence[Job], knowledge: Knowledge) -> Future[list[Outcome]]:
        return self._pool.submit(self._settle, view, jobs, knowledge)

    def close(self) -> None:
        self._closing.set()
        self._pool.shutdown(cancel_futures=True)

    def _settle(self, view: View, jobs: Sequence[Job], knowledge: Knowledge) -> list[Outcome]:
        models, replies = self._models, dict[str, Reply]()
        while True:
            remote = models and replace(models, ask=_Recorded(replies))
            try:
                return list(self._cluster.call(self._closing, settle_safely, view, jobs, knowledge, remote))
            except _UnansweredError as wanted:
                assert models
                keys, questions = wanted.args
                replies.update(zip(keys, models.ask(questions), strict=True))


class _UnansweredError(MetaviewsError):
    """Carries the keys of the questions that a worker needs answered, and the questions."""


class _Recorded:
    def __init__(self, replies: dict[str, Reply]) -> None:
        self._replies = replies

    def __call__(self, questions: Sequence[Question]) -> list[Reply]:
        if wanted := {question.key: question for question in questions if question.key not in self._replies}:
            raise _UnansweredError(list(wanted), list(wanted.values()))
        return [self._replies[question.key] for question in questions]


@lru_cache(1)
def _engine() -> str:
    return f"{version('metadata-views')} (parser {PARSER_VERSION}, loop {LOOP_VERSION})"


def _work(engine: str, payload: bytes) -> bytes:
    """What a worker runs. Our errors travel as results, or Dask would log them with the documents' text."""
    import cloudpickle

    try:
        if engine != _engine():
            raise ClusterError(f"A worker has metadata-views {_engine()}, not {engine}. Install the same everywhere.")
        function, arguments = cloudpickle.loads(payload)
        return bytes(cloudpickle.dumps(function(*arguments)))
    except MetaviewsError as error:
        return bytes(cloudpickle.dumps(error))


_pools = threading.local()


def _parse(passwords: tuple[str, ...], data: bytes) -> bytes:
    """In a process of the worker's, so that a file that crashes its parser takes no worker with it."""
    if getattr(_pools, "passwords", None) != passwords:
        if hasattr(_pools, "pool"):
            _pools.pool.close()
        _pools.pool, _pools.passwords = ParserPool(passwords, workers=1), passwords
    return codec.dump(_pools.pool.submit(data).result())
