"""Settling on this machine's other cores. A process sends its questions back, so the driver still makes every call."""

from __future__ import annotations

import pickle
from collections import deque
from collections.abc import Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import Any

import cloudpickle

from extraction.documents import codec
from extraction.documents.child import Child, attach, cores, receive, send
from extraction.loop.job import Job, Models, Outcome
from extraction.loop.knowledge import Example, Knowledge
from extraction.models.question import Question, Reply
from extraction.operations.run.settler import settle_safely
from extraction.schema.view import View

_MOST = 8
_FEW = 16
"""A run's first batches are no larger. They are settled here, while the processes start."""


class Processes:
    """A Settler with a thread and a process for each batch in flight. They give what `Threads` would."""

    def __init__(self, models: Models | None, depth: int) -> None:
        self._models = models
        count = min(depth, _MOST if models else cores())  # those that wait for a model need no core
        self._pool = ThreadPoolExecutor(count, "settle")
        self._children = [Child(__name__) for _ in range(count)]
        self._idle = deque(self._children)
        self._told: dict[Child, tuple[Example, ...]] = dict.fromkeys(self._children, ())
        self._closed = False

    def submit(self, view: View, jobs: Sequence[Job], knowledge: Knowledge) -> Future[list[Outcome]]:
        return self._pool.submit(self._settle, view, jobs, knowledge)

    def close(self) -> None:
        self._closed = True
        for child in self._children:
            child.process.kill()
        self._pool.shutdown(cancel_futures=True)
        for child in self._children:
            child.end()

    def _settle(self, view: View, jobs: Sequence[Job], knowledge: Knowledge) -> list[Outcome]:
        if len(jobs) > _FEW:
            child = self._idle.popleft()
            try:
                return self._settle_in(child, view, jobs, knowledge)
            except (EOFError, OSError, TypeError, pickle.PickleError):
                # It was killed, or a user's check cannot travel. Replies so far are stored, so none is paid for twice.
                child.process.kill()
            finally:
                self._idle.append(child)
        if self._closed:
            raise CancelledError
        return settle_safely(view, jobs, knowledge, self._models)

    def _settle_in(self, child: Child, view: View, jobs: Sequence[Job], knowledge: Knowledge) -> list[Outcome]:
        models = self._models
        packed = [(codec.dump(job.document), job.subject, job.prior, job.reopened) for job in jobs]
        # There can be thousands of examples. One that the process had last time goes as its place among those.
        places = {id(example): at for at, example in enumerate(self._told[child])}
        examples = [places.get(id(example), example) for example in knowledge.examples]
        self._told[child] = knowledge.examples
        traits = models and (models.extractor, models.checker)
        message: object = (view, packed, replace(knowledge, examples=()), examples, traits)
        while True:
            finished, said = pickle.loads(child.exchange(cloudpickle.dumps(message)))
            if finished or not models:
                return list(said)
            message = models.ask(said)


def serve() -> None:
    """Settle batches from standard input until it closes, as it does when the driver's process dies."""
    requests, replies = attach()

    def exchange(finished: bool, said: object) -> Any:
        dumps = pickle.dumps if finished else cloudpickle.dumps  # only a question's shape is a class made on the spot
        send(replies, dumps((finished, said)))
        return pickle.loads(receive(requests))

    def ask(questions: Sequence[Question]) -> list[Reply]:
        return list(exchange(False, questions))

    with suppress(EOFError, BrokenPipeError):
        view, packed, knowledge, examples, traits = pickle.loads(receive(requests))
        told: tuple[Example, ...] = ()
        while True:
            told = tuple(told[example] if isinstance(example, int) else example for example in examples)
            jobs = [Job(subject, codec.load(document), *rest) for document, subject, *rest in packed]
            outcomes = settle_safely(view, jobs, replace(knowledge, examples=told), traits and Models(ask, *traits))
            again, packed, knowledge, examples, traits = exchange(True, outcomes)
            view = view if again == view else again  # the loop's caches are quickest with the very same objects
