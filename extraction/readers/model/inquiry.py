"""A question about some cells of one document, and the readings that its reply gives."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from extraction.core.records import Answer, Critique, Json, Reading
from extraction.models.question import Question, Reply
from extraction.page.kinds import identity, kind_of
from extraction.page.locate import Located, typed
from extraction.readers.candidates.candidate import LABELLED, Candidate
from extraction.readers.candidates.survey import Survey
from extraction.readers.model.wire import said_of
from extraction.schema.view import Column
from extraction.values.mention import Kind
from extraction.values.names import bare_name
from extraction.values.words import fold


@dataclass(frozen=True, slots=True)
class Inquiry:
    question: Question
    columns: tuple[Column, ...]
    saw_all: frozenset[str]
    words_for: Callable[[Column, dict[str, Json]], Json] = said_of

    def readings(self, survey: Survey, reply: Reply) -> dict[str, Reading]:
        model = self.question.model
        blank = Reading(self.question.purpose, Answer.CANNOT_TELL, model=model.name, weak=model.small)
        if reply.data is None:
            message = f"the model's reply was {str(reply.fault).replace('_', ' ')}: {reply.detail}".rstrip(": ")
            return {c.name: replace(blank, flaw=Critique("bad_reply", message, c.name)) for c in self.columns}
        said = {
            c.name: replace(blank, said=self.words_for(c, reply.data), saw_all=c.name in self.saw_all)
            for c in self.columns
        }
        return {column.name: grounded(survey, column, said[column.name]) for column in self.columns}


def grounded(survey: Survey, column: Column, reading: Reading) -> Reading:
    """A model's reading with its words typed and found on the page."""
    if reading.model is None or (reading.flaw and reading.flaw.code == "bad_reply"):
        return reading
    found = survey.locator.locate(column, reading.said)
    if found.spans and not found.flaw:
        found = among_candidates(survey, column, found, reading.weak)
    fresh = survey.reading(reading.reader, found)
    return replace(reading, answer=fresh.answer, value=fresh.value, evidence=fresh.evidence, flaw=fresh.flaw)


def among_candidates(survey: Survey, column: Column, found: Located, small: bool) -> Located:
    """Prefer the best-labelled place of the value, and catch a small model taking another column's."""
    candidates = survey.candidates(column)
    wanted = identity(column, found.value)
    same = [c for c in candidates if identity(column, typed(column, c.spot.value)) == wanted]
    if not same or same[0].score < LABELLED:
        same = [c for c in candidates if c.score >= LABELLED and _is_part_of(column, found, c, small)] or same
    if not same:
        return found
    if small and all(candidate.score < 0 or candidate.taken_by for candidate in same):
        label = same[0].short_caption
        evidence = survey.sheet.evidence(same[0].spot.spans)
        message = f'"{evidence.quote}" is labelled "{label}", which is something else'
        critique = Critique("other_label", message, column.name, page=evidence.page, line=evidence.line)
        return replace(found, flaw=critique)
    return found if kind_of(column) is Kind.JUDGEMENT else survey.locator.at(column, same[0].spot)


def _is_part_of(column: Column, found: Located, candidate: Candidate, small: bool) -> bool:
    """Whether a copy is a candidate with its caption, or without its legal form, or a small model's most of it."""
    kind, said, printed = kind_of(column), str(found.value), str(candidate.spot.value)
    if kind is Kind.NAME and bare_name(said) == fold(said) == bare_name(printed):
        return True
    lead = fold(said).removesuffix(fold(printed))
    if lead != fold(said) and lead.isalpha() and fold(candidate.caption).endswith(lead):
        return True
    short, long = sorted((fold(said), fold(printed)), key=len)
    return small and kind in (Kind.NAME, Kind.ADDRESS) and short in long and len(short) >= 0.6 * len(long)
