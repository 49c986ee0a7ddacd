"""A small model's second look: a caption without its value. Which column does it name, if any?

Only a near-certain answer counts, and only for the value: such a model's doubt says too little to fault one. It is
shown no sentence, since there it makes its first mistake again.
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

CERTAIN = 0.95
"""Below this probability, SmolLM3 takes "Delivery date" for the date of issue."""

_FIELD, _OTHER = "field", "other"
_OF_A_CAPTION = (
    f'Say which field a caption on a form means, in any language. Answer "{_OTHER}" unless it means exactly that field.'
)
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
_LONGEST_CAPTION = 6
"""In words. More is a sentence."""
_TOKENS = 60
_NAMED = model_of({_FIELD: Text})


def look_shortly(request: Request) -> list[Inquiry]:
    """One question for each value."""
    doubted = ((column, reading) for column in request.columns for reading in request.doubted[column.name])
    return [_inquiry(request, column, reading) for column, reading in doubted]


def can_look_at(survey: Survey, column: Column, reading: Reading) -> bool:
    is_copied = not column.shape and column.mode is not Mode.JUDGED
    return is_copied and bool(reading.spans and _caption(survey, column, reading))


def caption_question(model: Traits, view: View, like: Column, caption: str, subject: str = "") -> Question:
    """Which of the view's columns a caption names. It stands by a value of the same kind as `like`'s."""
    columns = [column for column in view.columns if not column.shape]
    listed = "\n".join(f"- {column.key}: {column.description or column.name}" for column in columns)
    prompt = f"Fields:\n{listed}\n\nCaption: {caption}"
    examples = tuple((shown, json.dumps({_FIELD: answer}, indent=2)) for shown, answer in _CAPTION_EXAMPLES)
    asked = Question(model, "look", _OF_A_CAPTION, prompt, _NAMED, _TOKENS, subject, examples)
    keys = (column.key for column in columns if kind_of(column) is kind_of(like))
    return replace(asked, shape=Filled, form=Fields(((_FIELD, OneOf((*keys, _OTHER))),))) if model.small else asked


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
    survey, caption = request.survey, _caption(request.survey, column, reading)
    asked = caption_question(request.model, survey.view, column, caption, survey.subject)

    def hear(reply: Reply) -> Iterator[Found]:
        look = replace(signed(asked), answer=Answer.FOUND, value=reading.value, evidence=reading.evidence)
        is_borne_out = named_by(asked, reply) == column.key
        yield Found(column.name, replace(look, caption=caption) if is_borne_out else replace(look, weak=True))

    return Inquiry(asked, hear)


def _caption(survey: Survey, column: Column, reading: Reading) -> str:
    """The caption as the free readers would meet it in the next document, if it is one and not a sentence."""
    if reading.derivation or is_prose(survey.sheet.phrase_at(reading.spans[0]).text):
        return ""
    here = (c.caption for c in survey.candidates(column) if c.spot.span.overlaps(reading.spans[0]) and c.caption)
    caption = next(here, "").strip(" .:")
    return caption if 0 < len(caption_words(caption)) <= _LONGEST_CAPTION else ""
