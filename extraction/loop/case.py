"""One document on its way through the loop: every reading so far, and what they add up to."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from extraction.core.records import Answer, Critique, Json, Reading, Usage, Witness
from extraction.core.status import DECIDED
from extraction.loop.job import Job
from extraction.loop.knowledge import Knowledge
from extraction.loop.opening import open_document
from extraction.models.question import Fault, Reply
from extraction.readers.base import Cost, Found
from extraction.readers.model.grounding import grounded, is_unusable
from extraction.readers.registry import CRITIC, LOOK, OFFER, named
from extraction.schema.view import Column, View
from extraction.verify.proposals import Proposal
from extraction.verify.ranking import proposals
from extraction.verify.sums import shown_by_sums
from extraction.verify.validate import Failure
from extraction.verify.verdict import Verdict, at, shown_reading, verdict


class Case:
    def __init__(self, view: View, job: Job, knowledge: Knowledge) -> None:
        self.view, self.job, self.knowledge = knowledge.with_captions(view), job, knowledge
        self.survey, self.fingerprint, self.readings = open_document(self.view, job, knowledge)
        self.locked = {name: cell for name, cell in job.prior.cells.items() if cell.status in DECIDED}
        for column in self.view.columns:
            self.readings[column.name] += self._kept_readings(column)
        self.about = list(job.prior.readings)
        self.usage = Usage()
        self.stopped = False
        self.pictures_refused = False
        self.proposals: dict[str, list[Proposal]] = {}
        self.chosen: dict[str, Proposal] = {}
        self.verdicts: dict[str, Verdict] = {}
        self.failures: list[Failure] = []
        self.judged: dict[str, Json] | None = None
        """The values that `failures` is about."""

    def _kept_readings(self, column: Column) -> list[Reading]:
        """What the free readers cannot give again: models' answers, and what people and agents have said."""
        cell, kept = self.job.prior.cells.get(column.name), []
        for reading in cell.readings if cell else ():
            if reading.reader in (LOOK.name, CRITIC.name):
                kept += [] if is_unusable(reading) else [reading]  # a look that failed is taken again
            elif reading.model or reading.reader == OFFER.name:
                from_picture = Witness.PICTURE in named(reading.reader).witnesses
                kept.append(grounded(self.survey, column, reading, from_picture))
        if column.name in self.job.offered:
            offer = Reading(OFFER.name, Answer.CANNOT_TELL, said=self.job.offered[column.name])
            kept.append(grounded(self.survey, column, offer))
        if doubt := self.job.reopened.get(column.name):
            kept.append(Reading(CRITIC.name, Answer.CANNOT_TELL, flaw=replace(doubt, column=column.name)))
        return kept

    @property
    def is_open(self) -> bool:
        """Whether a model may still be asked about the document."""
        return not self.stopped and bool(self.survey.sheet.lines) and self.job.prior.status not in DECIDED

    def choose(self) -> None:
        """Take each cell's most believable value, before any rule is consulted."""
        for column in self.view.columns:
            self.proposals[column.name] = proposals(column, self.readings[column.name], self.survey.sheet)
        self.chosen = {name: found[0] for name, found in self.proposals.items() if found}

    def weigh(self) -> None:
        """Give each chosen value its verdict."""
        standing = {name: chosen for name, chosen in self.chosen.items() if name not in self.locked}
        sums = shown_by_sums(self.view, self.values(), standing, self.proposals)
        for column in self.view.columns:
            name, chosen = column.name, self.chosen.get(column.name)
            others = [proposal for proposal in self.proposals[name] if proposal is not chosen]
            if chosen and name in sums.witnesses:
                chosen = replace(chosen, witnesses=chosen.witnesses | sums.witnesses[name])
            more = sums.doubts.get(name, ())
            rates = self.knowledge.rates
            self.verdicts[name] = verdict(self.survey, column, self.readings[name], others, chosen, rates, more)

    def hear(self, found: Iterable[Found], critiques: Mapping[str, Sequence[Critique]]) -> None:
        for name, reading in found:
            attempt = self.attempts(name) + (named(reading.reader).cost is Cost.RETRY)
            self.readings[name].append(replace(reading, attempt=attempt, prompted_by=tuple(critiques.get(name, ()))))

    def note(self, reply: Reply) -> bool:
        """Count a reply, and say whether the model in fact answered."""
        self.usage += reply.usage
        self.stopped |= reply.fault is Fault.STOPPED
        self.pictures_refused |= reply.fault is Fault.NO_PICTURES
        return reply.fault not in (Fault.STOPPED, Fault.NO_PICTURES)

    def attempts(self, name: str) -> int:
        return sum(named(reading.reader).cost is Cost.RETRY for reading in self.readings[name])

    def values(self) -> dict[str, Json]:
        shown = {name: shown_reading(self.chosen.get(name), readings) for name, readings in self.readings.items()}
        values = {name: reading.value if reading else None for name, reading in shown.items()}
        return values | {name: cell.value for name, cell in self.locked.items() if name in values}

    def breaches(self, name: str) -> list[Critique]:
        """The failed rules and constraints that a cell takes part in."""
        failures = (failure for failure in self.failures if name in failure.columns)
        shown = self.verdicts[name].shown
        return [at(shown, Critique(f.code, f.message, name, f.record, f.field, level=f.level)) for f in failures]
