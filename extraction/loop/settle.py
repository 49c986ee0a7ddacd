"""The loop. It opens no file and no database, so one function serves a run, a correction, a test and a worker."""

from __future__ import annotations

from collections.abc import Sequence

from extraction.loop import about
from extraction.loop.case import Case
from extraction.loop.conclude import conclude
from extraction.loop.job import Job, Models, Outcome
from extraction.loop.knowledge import Knowledge
from extraction.loop.ladder import Critiques, next_inquiries
from extraction.loop.lesson import lesson
from extraction.loop.pupils import pupils
from extraction.loop.repair import judge
from extraction.readers.base import Inquiry
from extraction.schema.view import View

LOOP_VERSION = 5
"""Raised whenever the same readings could get another verdict, so that stored rows are judged again."""

_TURNS = 3
"""Two for the teachers that a layout needs. More would keep an endpoint idle for documents that learn nothing."""

Plan = tuple[Case, list[Inquiry], Critiques]


def settle(view: View, jobs: Sequence[Job], knowledge: Knowledge, models: Models | None) -> list[Outcome]:
    """Read every cell, then re-read the flagged ones until each passes or has no strategy left.

    Of several documents that could teach one another, one goes first.
    """
    view = view.as_read
    outcomes: dict[int, Outcome] = {}
    for turns_left in reversed(range(_TURNS)):
        cases = {at: Case(view, job, knowledge) for at, job in enumerate(jobs) if at not in outcomes}
        judge(view, list(cases.values()))
        waiting = pupils(cases.values(), models is not None) if turns_left else set()
        going = {at: case for at, case in cases.items() if case not in waiting}
        if models:
            _read_with(models, view, list(going.values()))
        outcomes |= {at: _outcome(case) for at, case in going.items()}
        if not waiting:
            break
        knowledge = knowledge.taught(outcomes[at].lesson for at in going)
    return [outcomes[at] for at in range(len(jobs))]


def _read_with(models: Models, view: View, cases: list[Case]) -> None:
    if models.checker:  # it is the one to ask, and may make no reading
        about.ask_apart(cases, models)
    flagged = cases
    while flagged := _ask(models, [(case, *next_inquiries(case, models)) for case in flagged]):
        judge(view, flagged)
    about.ask_apart(cases, models)


def _outcome(case: Case) -> Outcome:
    row = conclude(case)
    return Outcome(row, lesson(case, row))


def _ask(models: Models, plans: list[Plan]) -> list[Case]:
    """Put a whole batch's questions at once, and return the cases that had any."""
    asked = [
        (case, about.along_with(inquiry, case, models), critiques)
        for case, inquiries, critiques in plans
        for inquiry in inquiries
    ]
    replies = models.ask([inquiry.question for _, inquiry, _ in asked]) if asked else []
    for (case, inquiry, critiques), reply in zip(asked, replies, strict=True):
        if case.note(reply):
            case.hear(inquiry.hear(reply), critiques)
    return [case for case, inquiries, _ in plans if inquiries]
