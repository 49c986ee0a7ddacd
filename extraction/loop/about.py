"""Where no heading says what a document is, a capable model is asked: with its blind reading, if it makes one."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from extraction.core.records import Answer, Reading
from extraction.loop.case import Case
from extraction.loop.job import Models
from extraction.models.question import Question, Reply, Traits
from extraction.readers.base import Found, Inquiry
from extraction.readers.model import about
from extraction.readers.model.grounding import is_unusable
from extraction.readers.registry import MODEL, PICTURE


def along_with(inquiry: Inquiry, case: Case, models: Models) -> Inquiry:
    """The same inquiry, which also asks what the document is where that spares a call."""
    model, wanted = inquiry.question.model, case.view.about
    if not wanted or any(column.key == about.ANSWER.key for column in case.view.columns):
        return inquiry
    if model != _whom_to_ask(case, models) or not _shows_the_opening(inquiry.question, case):
        return inquiry

    def hear(reply: Reply) -> Iterable[Found]:
        found = list(inquiry.hear(reply))
        if _answer_in(reply) is not None and not any(is_unusable(reading) for _, reading in found):
            _note(case, model, reply)
        return found

    return Inquiry(about.added_to(inquiry.question, wanted), hear)


def _shows_the_opening(question: Question, case: Case) -> bool:
    """A reading of a long document is shown only the passages that bear on its columns."""
    if question.purpose == MODEL.name:
        return about.is_shown_enough(question, case.survey)
    return question.purpose == PICTURE.name


def ask_apart(cases: Sequence[Case], models: Models) -> None:
    """For the documents of which no reading has told."""
    asked = [
        (case, about.question(case.survey, case.view.about, model))
        for case in cases
        if case.view.about and (model := _whom_to_ask(case, models))
    ]
    replies = models.ask([question for _, question in asked]) if asked else []
    for (case, question), reply in zip(asked, replies, strict=True):
        if case.note(reply):
            _note(case, question.model, reply)


def _whom_to_ask(case: Case, models: Models) -> Traits | None:
    """Nobody, where a heading or an earlier answer tells. A small model says yes to anything, so it is not asked."""
    model = next((model for model in (models.checker, models.extractor) if model and not model.small), None)
    if model is None or case.survey.title or not case.is_open:
        return None
    return None if any(reading.model == model.name for reading in case.about) else model


def _answer_in(reply: Reply) -> bool | None:
    said = (reply.data or {}).get(about.ANSWER.key)
    return said if isinstance(said, bool) else None


def _note(case: Case, model: Traits, reply: Reply) -> None:
    said = _answer_in(reply)
    answer = Answer.CANNOT_TELL if said is None else Answer.FOUND
    case.about.append(Reading("about", answer, said, model=model.name, said=said))
