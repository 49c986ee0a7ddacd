"""From a model's reply to readings: each answer typed, and found on the page."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from extraction.core.records import Answer, Critique, Json, Reading, Witness
from extraction.models.question import Question, Reply
from extraction.page.claims import Checker
from extraction.page.entries import check
from extraction.page.kinds import identity, kind_of
from extraction.page.locate import Located, typed
from extraction.readers.base import Found, Inquiry, Request
from extraction.readers.candidates.candidate import LABELLED, Candidate
from extraction.readers.candidates.survey import Survey
from extraction.readers.model.wire import said_of
from extraction.schema.view import Column
from extraction.values.mention import Kind
from extraction.values.names import bare_name
from extraction.values.words import fold

BAD_REPLY = "bad_reply"


def inquiry(
    request: Request,
    question: Question,
    saw_all: Collection[str],
    words_for: Callable[[Column, dict[str, Json]], Json] = said_of,
) -> Inquiry:
    """A question whose reply gives one reading of each of the request's columns.

    `saw_all` names the columns for which it shows every line that could matter.
    """

    def hear(reply: Reply) -> Iterator[Found]:
        for column in request.columns:
            if reply.data is None:
                yield Found(column.name, unusable(question, column, fault_of(reply)))
                continue
            reading = replace(signed(question), said=words_for(column, reply.data), saw_all=column.name in saw_all)
            yield Found(column.name, grounded(request.survey, column, reading, bool(question.pictures)))

    return Inquiry(question, hear)


def signed(question: Question) -> Reading:
    """A reading by the model that was asked, with nothing in it yet."""
    return Reading(question.purpose, Answer.CANNOT_TELL, model=question.model.name, weak=not question.model.trusted)


def unusable(question: Question, column: Column, message: str) -> Reading:
    return replace(signed(question), flaw=Critique(BAD_REPLY, message, column.name))


def fault_of(reply: Reply) -> str:
    return f"the model's reply was {str(reply.fault).replace('_', ' ')}: {reply.detail}".rstrip(": ")


def is_unusable(reading: Reading) -> bool:
    return reading.flaw is not None and reading.flaw.code == BAD_REPLY


def grounded(survey: Survey, column: Column, reading: Reading, from_picture: bool = False) -> Reading:
    """The reading with what was said typed and found on the page afresh."""
    if is_unusable(reading):
        return reading
    found = check(Checker(survey.locator, from_picture), column, reading.said)
    is_bare = not (isinstance(reading.said, dict) and reading.said.get("quotes"))
    if found.spans and not found.flaw and not from_picture:
        found = among_candidates(survey, column, found) if is_bare else _in_its_block(survey, column, found)
    fresh = survey.locator.reading(reading.reader, found, reading.note)
    kept = ("attempt", "prompted_by", "model", "weak", "saw_all", "said")
    return replace(fresh, **{name: getattr(reading, name) for name in kept})


def among_candidates(survey: Survey, column: Column, found: Located) -> Located:
    """Of the places that print a value which came with no caption, the best labelled."""
    candidates = survey.candidates(column)
    wanted = identity(column, found.value)
    same = [c for c in candidates if identity(column, typed(column, c.spot.value)) == wanted]
    if not same or same[0].score < LABELLED:
        same = [c for c in candidates if c.score >= LABELLED and _is_part_of(column, found, c)] or same
    if not same or kind_of(column) is Kind.JUDGEMENT:
        return found
    best = survey.locator.at(column, same[0].spot)
    return replace(best, witnesses=best.witnesses | (found.witnesses & {Witness.MODEL_VALUE}))


def _in_its_block(survey: Survey, column: Column, found: Located) -> Located:
    """A name that came with no caption may be printed twice, as under "Ship to" and in the address block."""
    if kind_of(column) is not Kind.NAME or found.caption:
        return found
    best = next((c for c in survey.candidates(column) if c.spot.value == found.value and c.score > 0), None)
    return survey.locator.at(column, best.spot) if best else found


def _is_part_of(column: Column, found: Located, candidate: Candidate) -> bool:
    """Whether a copy is a candidate with its caption, or without its legal form."""
    said, printed = str(found.value), str(candidate.spot.value)
    if kind_of(column) is Kind.NAME and bare_name(said) == fold(said) == bare_name(printed):
        return True
    lead = fold(said).removesuffix(fold(printed))
    return lead != fold(said) and lead.isalpha() and fold(candidate.caption).endswith(lead)
