"""Which rows need work, and in which steps.

A step is a batch of neighbouring files that is settled together, knowing the lessons of all steps up to its horizon and
no others. Steps are saved before the work, teachers first, so neither timing nor a crash changes what a row knew.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from extraction.core.records import Status
from extraction.documents.parse import PARSER_VERSION
from extraction.loop.settle import LOOP_VERSION
from extraction.models.settings import Endpoint
from extraction.readers.registry import LEARNED
from extraction.schema.view import View
from extraction.store import lessons, rows
from extraction.store.database import Store, to_json
from extraction.store.review import layouts
from extraction.store.rows import Head
from extraction.store.runs import queue
from extraction.store.views import Edition

_FIRST_SIZE = 4
_FULL_SIZE = 32
_OPENING_STEPS = 10
"""So many steps take the first files as they come: a small run keeps its order, and a large one starts at the top."""


@dataclass(frozen=True, slots=True)
class Stamp:
    """How a row was worked on, beside its view's edition and its content."""

    engine: str
    effort: str

    @classmethod
    def of(cls, endpoints: Sequence[Endpoint], view: View, passwords: Sequence[str]) -> Stamp:
        # A model that may now see the pictures can settle what it could not from the text.
        names = [f"{e.name} with pictures" if e.traits.sees_pictures else e.name for e in endpoints]
        return cls(f"{PARSER_VERSION}.{LOOP_VERSION}", to_json([names, view.max_attempts, len(passwords)]))


@dataclass(frozen=True, slots=True)
class Pace:
    depth: int
    """How many full steps are in flight at once. With 1, a step is one document, and teaches the next."""
    concurrency: int

    @classmethod
    def of(cls, small_model: bool, concurrency: int | None, workers: int = 1) -> Pace:
        """`concurrency` is None with no model. Small steps would then save no call, and each costs a validation."""
        concurrency = concurrency or _FULL_SIZE
        return cls(1 if small_model else max(2 + math.ceil(concurrency / _FULL_SIZE), workers + 1), concurrency)

    def steps(self) -> Iterator[tuple[int, int]]:
        """Each step's size, and how many steps back its horizon lies.

        A document cannot learn from those in flight beside it, so early steps are no larger than the endpoint needs.
        """
        if self.depth == 1:
            yield from itertools.repeat((1, 1))
        done, size = 0, _FIRST_SIZE
        while size < _FULL_SIZE:
            yield size, 2
            done += size
            size = max(_FIRST_SIZE, min(done, self.concurrency), done // 16)
        yield from itertools.repeat((_FULL_SIZE, self.depth))

    def batches(self, row_ids: Sequence[int], in_order: bool) -> list[tuple[list[int], int]]:
        """The rows of each step, and how many steps back its horizon lies.

        Folders are often sorted by sender, and steps that fly together would each pay to learn the same layout. So
        they come from different stretches of the files, and each step knows the one before it in its stretch.
        """
        sizes, lags, left = [], [], len(row_ids)
        for size, lag in self.steps():
            if not left:
                break
            sizes.append(min(size, left))
            lags.append(lag)
            left -= sizes[-1]
        steps = range(len(sizes))
        opening = steps if in_order else steps[:_OPENING_STEPS]
        stretch_of = {step: (lag, step % lag) for step, lag in enumerate(lags)}  # steps a lag apart follow one another
        by_stretch = sorted(steps[len(opening) :], key=stretch_of.__getitem__)
        waiting = iter(row_ids)
        taken = {step: list(itertools.islice(waiting, sizes[step])) for step in (*opening, *by_stretch)}
        return [(taken[step], lags[step]) for step in steps]


@dataclass(frozen=True, slots=True)
class Step:
    number: int
    horizon: int
    row_ids: list[int]


def needing_work(store: Store, edition: Edition, row_ids: Sequence[int], stamp: Stamp) -> list[int]:
    """Those of these rows that a run could change. A duplicate stands for its original."""
    wanted: dict[int, None] = {}
    for row_id in row_ids:
        head = rows.head(store, row_id)
        if head and head.duplicate_of:
            head = rows.head(store, head.duplicate_of)
        if head and head.hash and _needs_work(head, edition, stamp):
            wanted[head.id] = None
    return list(wanted)


def _needs_work(head: Head, edition: Edition, stamp: Stamp) -> bool:
    if head.status in (Status.PENDING, Status.FAILED) or (head.edition_id, head.engine) != (edition.id, stamp.engine):
        return True
    return head.unsettled and head.status != Status.REJECTED and head.effort != stamp.effort


def plan(store: Store, edition: Edition, row_ids: Sequence[int], pace: Pace) -> list[Step]:
    """Queue these rows. Those that an interrupted run had queued keep their steps."""
    name = f"{edition.id}/{pace.depth}"
    with store.transaction():
        queued = queue.resume(store, edition.view_id, name)
        last = queue.last_step(store, edition.view_id)
        for group, is_a_chain in _teachers_first(store, [row_id for row_id in row_ids if row_id not in queued]):
            before = last
            # Of two rows that break `unique`, the one that is committed second is held.
            for batch, lag in pace.batches(group, in_order=is_a_chain or bool(edition.view.unique)):
                last, horizon = last + 1, last if is_a_chain else max(last + 1 - lag, before)
                for row_id in batch:
                    queue.add(store, row_id, edition.view_id, name, last, horizon)
        found = queue.places(store, row_ids)
    groups = itertools.groupby(found, key=lambda entry: entry[:2])
    return [Step(number, horizon, [row_id for *_, row_id in group]) for (number, horizon), group in groups]


def _teachers_first(store: Store, row_ids: list[int]) -> list[tuple[list[int], bool]]:
    """Groups that each wait for those before, and whether their rows rest on one another.

    A row that is judged again must find the lessons that it rested on.
    """
    learners = set(layouts.read_by(store, row_ids, LEARNED))
    teachers = set(lessons.teachers_among(store, row_ids))
    return [
        ([row_id for row_id in row_ids if row_id not in learners], False),
        ([row_id for row_id in row_ids if row_id in learners and row_id in teachers], True),
        ([row_id for row_id in row_ids if row_id in learners and row_id not in teachers], False),
    ]
