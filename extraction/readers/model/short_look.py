"""A small model's second look: a caption without its value, or a value in its sentence alone. Whose is it, if anyone's?

Only a near-certain answer counts, and only for the value. Such a model's doubt says too little to fault one.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import replace

from extraction.core.records import Answer, Json, Reading
from extraction.models.embedded.form import Fields, Filled, OneOf, filled_in, probability_of
from extraction.models.question import Question, Reply, Traits
from extraction.page.kinds import kind_of
from extraction.readers.base import Found, Inquiry, Request
from extraction.readers.candidates.captions import is_prose
from extraction.readers.candidates.survey import Survey
from extraction.readers.candidates.vocabulary import caption_words
from extraction.readers.model.grounding import signed
from extraction.readers.model.wire import Text, model_of
from extraction.schema.view import Column, Mode, View
from extraction.values.mention import Kind

CERTAIN = 0.95
"""Below this probability, SmolLM3 takes "Delivery date" for the date of issue. See docs/accuracy.md."""

_FIELD, _OTHER = "field", "other"
_OF_A_CAPTION = (
    f'Say which field a caption on a form means, in any language. Answer "{_OTHER}" unless it means exactly that field.'
)
_OF_A_VALUE = f'Say which field a value in a passage is. Answer "{_OTHER}" unless the passage says it is that field.'
_OF_A_QUOTE = "Answer from the passage alone, in JSON. Answer null if it does not settle the question."
_SHIPPING = (
    "Fields:\n- departure: The day the ship left port\n- weight: The weight of the cargo\n"
    "- captain: The ship's captain\n\n"
)
# Without worked refusals, a small model gives every caption the nearest field.
_CAPTION_EXAMPLES = (
    (f"{_SHIPPING}Caption: Gewicht der Ladung", "weight"),
    ("Caption: Date d'arrivée", _OTHER),
    ("Caption: Salida", "departure"),
    ("Caption: Owner", _OTHER),
)
_VALUE_EXAMPLES = (
    (f"{_SHIPPING}Passage: Built on 2 May 1990, she sailed on 4 June.\nValue: 2 May 1990", _OTHER),
    ("Passage: The vessel is commanded by Ines Roca.\nValue: Ines Roca", "captain"),
    ("Passage: The crane lifts at most 40 tons.\nValue: 40 tons", _OTHER),
)
_SPEAK_FOR_THEMSELVES = (Kind.JUDGEMENT, Kind.TEXT, Kind.EMAIL)
_LONGEST_CAPTION = 6
"""In words. More is a sentence, and is shown with its value."""
_BEFORE, _AFTER = 200, 100
"""Characters shown around a value."""
_TOKENS = 60
_NAMED = model_of({_FIELD: Text})


def look_shortly(request: Request) -> list[Inquiry]:
    """One question for each value. Those that start alike come together, so that their start is read once."""
    doubted = [(column, reading) for column in request.columns for reading in request.doubted[column.name]]
    inquiries = [_inquiry(request, column, reading) for column, reading in doubted]
    return sorted(inquiries, key=lambda inquiry: inquiry.question.system)


def can_look_at(survey: Survey, column: Column, reading: Reading) -> bool:
    """Only the layout says what a bare name, date or figure is, and there a small model errs twice alike."""
    if column.shape or not reading.spans:
        return False
    in_prose = is_prose(survey.sheet.phrase_at(reading.spans[0]).text)
    return kind_of(column) in _SPEAK_FOR_THEMSELVES or in_prose or bool(_caption(survey, column, reading))


def caption_question(model: Traits, view: View, like: Column, caption: str, subject: str = "") -> Question:
    """Which of the view's columns a caption names. It stands by a value of the same kind as `like`'s."""
    return _which_field(model, view, like, _OF_A_CAPTION, _CAPTION_EXAMPLES, f"Caption: {caption}", subject)


def named_by(question: Question, reply: Reply) -> Json:
    """The answer to one of these questions; None where the model has none, or is not certain."""
    if reply.data is None:
        return None
    if question.form is None:
        answer = reply.data[_FIELD]
    else:
        key = question.form.forms[0][0]
        answer = filled_in(reply.data)[key] if probability_of(key, reply.data) >= CERTAIN else None
    return None if answer == _OTHER else answer


def _inquiry(request: Request, column: Column, reading: Reading) -> Inquiry:
    survey, model = request.survey, request.model
    caption = "" if column.mode is Mode.JUDGED else _caption(survey, column, reading)
    wanted: Json = column.key
    if column.mode is Mode.JUDGED:
        prompt = f"Passage: {survey.sheet.quote(reading.spans)}\n\n{column.key}: {column.description or column.name}"
        form = Fields(((column.key, OneOf(column.choices or (True, False))),))
        asked = Question(model, "look", _OF_A_QUOTE, prompt, Filled, _TOKENS, survey.subject, form=form)
        wanted = reading.value
    elif caption:
        asked = caption_question(model, survey.view, column, caption, survey.subject)
    else:
        shown = f"Passage: {_passage(survey, reading)}\nValue: {survey.sheet.quote(reading.spans)}"
        asked = _which_field(model, survey.view, column, _OF_A_VALUE, _VALUE_EXAMPLES, shown, survey.subject)

    def hear(reply: Reply) -> Iterator[Found]:
        look = replace(signed(asked), answer=Answer.FOUND, value=reading.value, evidence=reading.evidence)
        if named_by(asked, reply) == wanted:
            yield Found(column.name, replace(look, caption=caption if model.judges else ""))
        else:
            yield Found(column.name, replace(look, weak=True))

    return Inquiry(asked, hear)


def _which_field(
    model: Traits, view: View, like: Column, task: str, worked: tuple[tuple[str, str], ...], shown: str, subject: str
) -> Question:
    columns = [column for column in view.columns if not column.shape]
    listed = "\n".join(f"- {column.key}: {column.description or column.name}" for column in columns)
    examples = tuple((prompt, json.dumps({_FIELD: answer}, indent=2)) for prompt, answer in worked)
    asked = Question(model, "look", task, f"Fields:\n{listed}\n\n{shown}", _NAMED, _TOKENS, subject, examples)
    keys = (column.key for column in columns if kind_of(column) is kind_of(like))
    return replace(asked, shape=Filled, form=Fields(((_FIELD, OneOf((*keys, _OTHER))),))) if model.small else asked


def _caption(survey: Survey, column: Column, reading: Reading) -> str:
    """The caption as the free readers would meet it in the next document, if it is one and not a sentence."""
    if reading.derivation or is_prose(survey.sheet.phrase_at(reading.spans[0]).text):
        return ""
    here = (c.caption for c in survey.candidates(column) if c.spot.span.overlaps(reading.spans[0]) and c.caption)
    caption = next(here, "").strip(" .:")
    return caption if 0 < len(caption_words(caption)) <= _LONGEST_CAPTION else ""


def _passage(survey: Survey, reading: Reading) -> str:
    lines, first, last = survey.sheet.lines, reading.spans[0], reading.spans[-1]
    before = " ".join([*(line.text for line in lines[max(first.line - 2, 0) : first.line]), ""])
    before += lines[first.line].text[: first.start]
    after = " ".join([lines[last.line].text[last.end :], *(line.text for line in lines[last.line + 1 : last.line + 2])])
    return " ".join((before[-_BEFORE:] + survey.sheet.quote(reading.spans) + after[:_AFTER]).split())
