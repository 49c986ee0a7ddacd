"""One document on its way through the loop: every reading so far, and what they add up to."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from extraction.core.records import Answer, Critique, Json, Reading, Status, Usage
from extraction.loop.job import Job
from extraction.loop.knowledge import Example, Knowledge
from extraction.models.question import Fault, Reply
from extraction.readers.base import NO_MODEL, Found, Request
from extraction.readers.candidates.survey import Survey
from extraction.readers.free.layout import fingerprint
from extraction.readers.model.inquiry import Inquiry, grounded
from extraction.readers.registry import READERS
from extraction.schema.keys import reading_key
from extraction.schema.view import Column, View
from extraction.values.scanner import Habits
from extraction.values.words import fold
from extraction.verify.support import Proposal, proposals
from extraction.verify.validate import Failure

CRITIC = "critic"
"""The reader's name under which a person's or an agent's doubt is kept among a cell's readings."""
NOT_RETRIES = ("model", "second")
DECIDED = (Status.APPROVED, Status.REJECTED)

key_of = lru_cache(maxsize=2000)(reading_key)


class Case:
    def __init__(self, view: View, job: Job, knowledge: Knowledge) -> None:
        self.view, self.job, self.knowledge = view, job, knowledge
        self.survey = Survey(view, job.document, job.subject)
        self.fingerprint = fingerprint(self.survey.sheet)
        self.locked = {name: cell for name, cell in job.prior.cells.items() if cell.status in DECIDED}
        self.readings = self._free_readings(knowledge.alike(self.fingerprint, job.subject))
        for column in view.columns:
            self.readings[column.name] += self._kept_readings(column)
        self.about = list(job.prior.readings)
        self.usage = Usage()
        self.stopped = False
        self.proposals: dict[str, list[Proposal]] = {}
        self.chosen: dict[str, Proposal] = {}
        self.failures: list[Failure] = []
        self.judged: dict[str, Json] | None = None
        """The values that `failures` is about."""
        self.weigh()

    def _free_readings(self, alike: list[Example]) -> dict[str, list[Reading]]:
        self.survey.sheet.scanner.assume(self._habits(alike))
        readings: dict[str, list[Reading]] = {column.name: [] for column in self.view.columns}
        teachings = {
            column.name: [example.columns[key_of(column)] for example in alike if key_of(column) in example.columns]
            for column in self.view.columns
        }
        request = Request(self.survey, NO_MODEL, self.view.columns, teachings=teachings)
        for reader in READERS:
            for found in reader.read(request):
                assert isinstance(found, Found)
                readings[found.column].append(found.reading)
        return readings

    def _habits(self, alike: list[Example]) -> Habits:
        """What the same sender's other documents showed. A shared layout alone is not enough: templates travel."""
        text = fold(self.job.document.text[:4000]) if alike else ""
        own = [example.habits for example in alike if example.sender and example.sender in text]
        orders = {habits.day_first for habits in own} - {None}
        marks = {habits.decimal_mark for habits in own} - {None}
        return Habits(orders.pop() if len(orders) == 1 else None, marks.pop() if len(marks) == 1 else None)

    def _kept_readings(self, column: Column) -> list[Reading]:
        cell = self.job.prior.cells.get(column.name)
        kept = [
            grounded(self.survey, column, r) for r in (cell.readings if cell else ()) if r.model or r.reader == CRITIC
        ]
        if doubt := self.job.reopened.get(column.name):
            kept.append(Reading(CRITIC, Answer.CANNOT_TELL, flaw=replace(doubt, column=column.name)))
        return kept

    @property
    def is_open(self) -> bool:
        """Whether a model may still be asked about the document."""
        return not self.stopped and bool(self.survey.sheet.lines) and self.job.prior.status not in DECIDED

    def weigh(self) -> None:
        """Choose each cell's most believable value, before any rule is consulted."""
        for column in self.view.columns:
            self.proposals[column.name] = proposals(column, self.readings[column.name], self.knowledge.rates)
        self.chosen = {name: found[0] for name, found in self.proposals.items() if found}

    def hear(self, inquiry: Inquiry, reply: Reply, critiques: dict[str, list[Critique]]) -> None:
        if self.note(reply):
            for name, reading in inquiry.readings(self.survey, reply).items():
                attempt = self.attempts(name) + (reading.reader not in NOT_RETRIES)
                self.readings[name].append(
                    replace(reading, attempt=attempt, prompted_by=tuple(critiques.get(name, ())))
                )

    def note(self, reply: Reply) -> bool:
        """Count a reply, and say whether the model was in fact asked."""
        self.usage += reply.usage
        self.stopped |= reply.fault is Fault.STOPPED
        return reply.fault is not Fault.STOPPED

    def attempts(self, name: str) -> int:
        return sum(bool(reading.model) and reading.reader not in NOT_RETRIES for reading in self.readings[name])

    def shown(self, name: str) -> Reading | None:
        """The reading behind a cell's value: the chosen one, or else the best of those that cannot stand."""
        chosen = self.chosen.get(name)
        if chosen and chosen.value is not None and chosen.confidence > 0.5:
            return chosen.lead
        flawed = [r for r in self.readings[name] if r.flaw and r.value is not None and not (r.model and r.weak)]
        on_page = next((reading for reading in flawed if reading.evidence), None)
        return on_page or (chosen.lead if chosen else next(iter(flawed), None))

    def values(self) -> dict[str, Json]:
        shown = {column.name: self.shown(column.name) for column in self.view.columns}
        values = {name: reading.value if reading else None for name, reading in shown.items()}
        decided = {name: cell.value for name, cell in self.locked.items() if name in values}
        return values | decided
