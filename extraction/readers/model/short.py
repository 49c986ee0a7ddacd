"""The blind reader for a small model. It reads the page once, and fills in one line for each column.

It may answer with any value of the column's kind that it was shown, or with none. It is told nothing of what the other
readers think, so it is a witness apart from them.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from extraction.core.records import Json
from extraction.models.embedded.form import Filled, filled_in, probability_of
from extraction.models.question import Question, Reply
from extraction.page.kinds import kind_of
from extraction.readers.base import Found, Inquiry, Request
from extraction.readers.model.grounding import inquiry
from extraction.readers.model.short_answers import QUOTE, Answers
from extraction.readers.model.short_page import BUDGET, Shown, shown
from extraction.schema.view import Column, Mode, Shape

SURE = 0.5
"""An answer that the model itself finds less likely than not is a guess, and no witness."""

_SYSTEM = (
    "You extract data from documents. Copy values exactly as printed. "
    "If the document does not state a value, answer null."
)
_TOKENS_A_VALUE, _TOKENS_A_LIST = 160, 900
"""Room for the longest answer that the form allows. Only what is written costs time."""


def read_short(request: Request) -> list[Inquiry]:
    """A list of records is long and may be cut off, so each has a question of its own, behind the same page."""
    survey = request.survey
    page = shown(survey.sheet, survey.view.columns, min(BUDGET, request.model.context_tokens // 2))
    plain = tuple(column for column in request.columns if column.shape is not Shape.RECORDS)
    groups = [plain, *((column,) for column in request.columns if column not in plain)]
    return [_inquiry(replace(request, columns=group), page) for group in groups if group]


def _inquiry(request: Request, page: Shown) -> Inquiry:
    columns, answers = _with_look_alikes(request), Answers(page)
    listed = "\n".join(line for column in columns for line in _describe(column))
    prompt = f"<document>\n{page.text}\n</document>\n\nExtract these fields as JSON:\n{listed}"
    tokens = sum(_TOKENS_A_LIST if column.shape else _TOKENS_A_VALUE for column in columns)
    form = answers.fields(columns)
    asked = Question(request.model, "short", _SYSTEM, prompt, Filled, tokens, request.survey.subject, form=form)
    saw_all = [column.name for column in columns if page.holds_all(column)]

    def words_for(column: Column, data: dict[str, Json]) -> Json:
        return answers.placed(column, answers.said(column, filled_in(data)))

    plain = inquiry(request, asked, saw_all, words_for)

    def hear(reply: Reply) -> Iterator[Found]:
        for name, reading in plain.hear(reply):
            is_guess = reply.data and probability_of(request.survey.view.column(name).key, reply.data) < SURE
            yield Found(name, replace(reading, weak=True) if is_guess else reading)

    return Inquiry(asked, hear)


def _with_look_alikes(request: Request) -> tuple[Column, ...]:
    """The model tells a net amount from a total best when it is asked for both, even if one is settled."""
    kinds = {kind_of(column) for column in request.columns}
    return tuple(
        column
        for column in request.survey.view.columns
        if column in request.columns or (kind_of(column) in kinds and column.mode is Mode.COPIED and not column.shape)
    )


def _describe(column: Column) -> Iterator[str]:
    description = column.description or column.name
    if column.mode is Mode.JUDGED:
        yield f"- {column.key}{QUOTE}: The sentence that shows {column.key}"
    if missing := [choice for choice in column.choices if choice not in description]:
        description += f" ({', '.join(missing)})"
    if column.shape in (Shape.RECORD, Shape.RECORDS):
        description += f" ({', '.join(part.key for part in column.parts)})"
    yield f"- {column.key}: {description}"
