"""The second look: a model sees a value in its own few lines, and says whose it is.

It is never told which column the value was read for, so it could disagree. A judgement's quote is shown alone, with
the question and without the answer. Captions are judged apart from their values, to be remembered.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import islice
from typing import Annotated, Any

from pydantic import WithJsonSchema

from extraction.core.records import Answer, Critique, Json, Reading
from extraction.models.question import Question, Reply
from extraction.page.columns import in_columns
from extraction.page.kinds import kind_of
from extraction.page.locate import option_named, typed
from extraction.page.sheet import Sheet, shared_width
from extraction.readers.base import Found, Inquiry, Request
from extraction.readers.candidates.candidate import FIRM, LABELLED
from extraction.readers.candidates.captions import is_prose
from extraction.readers.candidates.survey import Survey
from extraction.readers.candidates.vocabulary import caption_words, vocabulary
from extraction.readers.model.grounding import fault_of, signed, unusable
from extraction.readers.model.prompts import IS_DATA, fields, subject_matter
from extraction.readers.model.short_look import look_shortly
from extraction.readers.model.wire import Text, model_of
from extraction.schema.view import Column, Mode
from extraction.values.mention import Kind
from extraction.values.scanner import SCANNED

DENIED, PARTIAL = "other_label", "incomplete"

_SYSTEM = f"You check evidence taken from a document. Go only by what is shown. {IS_DATA}"
_ABOUT_VALUES = """\
For each value, list the fields that it is the answer to. List none if it is something else: another date, another \
party, or one of several amounts that make up a field. `whole` is false if a text is cut short or takes in other \
words."""
_ABOUT_LISTS = (
    "For each list or record, say whether it is right for its field, with no entry missing, added or altered."
)
_ABOUT_QUOTES = "Answer each field from its quote alone, or null if the quote does not settle it."
_ABOUT_CAPTIONS = "For each caption, list the field that it would name in any such document, if there is just one."

_AROUND = {Kind.NAME: 4, Kind.ADDRESS: 3, Kind.COMPOUND: 4, Kind.NUMBER: 3}
"""Lines shown on each side. Whose a name is shows in its block, and what a sum is in the sums around it."""
_USUALLY_AROUND = 2
_SENTENCE_REACH = 3
_FULL_STOPS = (".", "!", "?", "。")
_MOST_RIVALS = 4
_MOST_LIKE_ENTRIES = 12
_LONGEST_CAPTION = 5
_TOKENS_AN_ITEM = 80

_Keys = Annotated[list[str] | None, WithJsonSchema({"type": "array", "items": {"type": "string"}})]
_VALUE_VERDICT = model_of({"fields": _Keys, "whole": bool}, "Value")
_LIST_VERDICT = model_of({"right": bool, "fault": Text}, "List")


class _Form(Enum):
    VALUE = auto()
    LIST = auto()
    QUOTE = auto()


@dataclass(frozen=True, slots=True)
class _Item:
    key: str
    column: Column
    reading: Reading
    caption: str
    """Its caption, if the view does not know it yet."""

    @property
    def form(self) -> _Form:
        return _Form.LIST if self.column.shape else _Form.QUOTE if self.column.mode is Mode.JUDGED else _Form.VALUE


def look_again(request: Request) -> list[Inquiry]:
    if request.model.small:
        return look_shortly(request)
    survey = request.survey
    doubted = [(column, reading) for column in request.columns for reading in request.doubted[column.name]]
    doubted.sort(key=lambda pair: pair[1].spans[0])  # in page order, which gives nothing away
    items = [
        _Item(f"item_{number}", column, reading, _new_caption(survey, column, reading))
        for number, (column, reading) in enumerate(doubted, 1)
    ]
    answers: dict[str, Any] = {}
    for item in items:
        answers[item.key] = {_Form.VALUE: _VALUE_VERDICT, _Form.LIST: _LIST_VERDICT, _Form.QUOTE: Text}[item.form]
    answers |= {f"caption_{item.key}": _Keys for item in items if item.caption}
    tokens = _TOKENS_AN_ITEM * (len(answers) + 3)
    asked = Question(request.model, "look", _SYSTEM, _prompt(request, items), model_of(answers), tokens, survey.subject)

    def hear(reply: Reply) -> Iterator[Found]:
        for item in items:
            yield Found(item.column.name, _heard(survey, asked, item, reply))

    return [Inquiry(asked, hear)]


def _new_caption(survey: Survey, column: Column, reading: Reading) -> str:
    """The caption as the free readers would meet it in the next document."""
    if column.shape or column.mode is Mode.JUDGED or reading.derivation or not reading.caption:
        return ""
    here = (c for c in survey.candidates(column) if c.spot.span.overlaps(reading.spans[0]) and c.caption)
    caption = next((candidate.caption for candidate in here), reading.caption).strip(" .:")
    fit = vocabulary(column).fit(caption)
    is_known = fit.score < 0 or (fit.exact and fit.score >= FIRM)
    return "" if is_known or not 0 < len(caption_words(caption)) <= _LONGEST_CAPTION else caption


def _prompt(request: Request, items: Sequence[_Item]) -> str:
    by_form = {form: [item for item in items if item.form is form] for form in _Form}
    # Every column that a value could be is offered, and not only the one that it was read for.
    alike = [c for c in request.survey.view.columns if any(_could_hold(c, item) for item in by_form[_Form.VALUE])]
    offered = [c for c in request.survey.view.columns if c in alike or any(c == item.column for item in items)]
    sections = [subject_matter(request), fields(offered)]
    if shown := _excerpt(request.survey, [*by_form[_Form.VALUE], *by_form[_Form.LIST]]):
        sections.append(f"<document>\n{shown}\n</document>")
    for form, task in ((_Form.VALUE, _ABOUT_VALUES), (_Form.LIST, _ABOUT_LISTS), (_Form.QUOTE, _ABOUT_QUOTES)):
        if by_form[form]:
            sections.append(
                "\n".join([task, *(f"- {item.key}: {_told(request.survey, item)}" for item in by_form[form])])
            )
    if captions := [f"- caption_{item.key}: {_json(item.caption)}" for item in items if item.caption]:
        sections.append("\n".join([_ABOUT_CAPTIONS, *captions]))
    return "\n\n".join(filter(None, sections))


def _could_hold(column: Column, item: _Item) -> bool:
    """A name is no code and no currency, though all three are text."""
    is_ruled_out = kind_of(item.column) is Kind.NAME and kind_of(column) in SCANNED
    return column.type is item.column.type and column.mode in (Mode.COPIED, Mode.NORMALISED) and not is_ruled_out


def _told(survey: Survey, item: _Item) -> str:
    column, reading = item.column, item.reading
    if item.form is _Form.QUOTE:
        return f"{column.key}, from the quote {_json(_sentences(survey, reading))}"
    if item.form is _Form.LIST:
        is_table = isinstance(reading.value, list) and isinstance(reading.value[0], dict)
        return (
            f"{column.key} = {_json([list(entry.values()) for entry in reading.value] if is_table else reading.value)}"
        )
    lines = ", ".join(str(line + 1) for line in dict.fromkeys(span.line for span in reading.spans))
    if reading.derivation:
        return f"{_json(reading.value)}, worked out from line {lines} as {reading.derivation.working}"
    return f"{_json(reading.value)}, on line {lines}"


def _sentences(survey: Survey, reading: Reading) -> str:
    """A quote with the rest of its sentences, so that a "not" or an "unless" just outside it is seen."""
    texts, lines = [line.text for line in survey.sheet.lines], {span.line for span in reading.spans}

    def runs_on(line: int) -> bool:
        return 0 <= line < len(texts) - 1 and is_prose(texts[line]) and not texts[line].endswith(_FULL_STOPS)

    for _ in range(_SENTENCE_REACH):
        lines |= {line - 1 for line in lines if runs_on(line - 1)} | {line + 1 for line in lines if runs_on(line)}
    return " ".join(texts[line].replace("\t", " ") for line in sorted(lines))


def _excerpt(survey: Survey, items: Sequence[_Item]) -> str:
    """The numbered lines around each value, and those of its rivals."""
    taken: set[int] = set()
    for item in items:
        reach = _AROUND.get(kind_of(item.column), _USUALLY_AROUND)
        taken.update(line for span in item.reading.spans for line in range(span.line - reach, span.line + reach + 1))
        rivals = [candidate for candidate in survey.candidates(item.column) if candidate.score >= LABELLED]
        taken.update(candidate.spot.span.line for candidate in rivals[:_MOST_RIVALS])
        if kind_of(item.column) is Kind.NAME:  # one party is told from another by the head of the page
            taken.update(range(reach))
        elif item.form is _Form.LIST:
            taken.update(islice(_like_entries(survey.sheet, item.reading), _MOST_LIKE_ENTRIES))
    texts = in_columns(survey.sheet) if taken else []
    return "\n".join(f"{index + 1}: {texts[index]}" for index in sorted(taken) if 0 <= index < len(texts))


def _like_entries(sheet: Sheet, reading: Reading) -> Iterator[int]:
    """The other lines that have a list's columns, wherever they are: it may go on there."""
    own = {span.line for span in reading.spans}
    widest = max((sheet.phrases_in(line) for line in own), key=len)
    for index in range(len(sheet.lines)) if len(widest) > 1 else ():
        cells = sheet.phrases_in(index)
        in_line = sum(any(shared_width(cell.box, other.box) > 0 for other in cells) for cell in widest)
        if index not in own and len(cells) > 1 and in_line >= max(len(widest) - 1, 2):
            yield index


def _json(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False)


def _heard(survey: Survey, asked: Question, item: _Item, reply: Reply) -> Reading:
    column, value, evidence = item.column, item.reading.value, item.reading.evidence
    if reply.data is None:
        return replace(unusable(asked, column, fault_of(reply)), value=value)
    said = reply.data[item.key]
    code, message = _fault(survey, item, said)
    page, line = (evidence.page, evidence.line) if evidence else (None, None)
    flaw = Critique(code, message, column.name, page=page, line=line) if code else None
    caption = item.caption if reply.data.get(f"caption_{item.key}") == [column.key] and asked.model.judges else ""
    return replace(signed(asked), answer=Answer.FOUND, value=value, evidence=evidence, flaw=flaw, caption=caption)


def _fault(survey: Survey, item: _Item, said: Json) -> tuple[str, str]:
    """The code and the words of what the look found wrong; neither if it bears the value out."""
    column, value = item.column, item.reading.value
    if item.form is _Form.LIST:
        return ("", "") if said["right"] else (DENIED, f"a second look finds a fault: {said['fault'] or 'none named'}")
    if item.form is _Form.QUOTE:
        answer = option_named(column, said) if said else None
        if answer is not None and typed(column, answer) == value:
            return "", ""
        shows = "does not settle it" if answer is None else f"says {_json(answer)}"
        return DENIED, f"the quote for {_json(value)}, read alone, {shows}"
    keys = said["fields"] or ()
    if column.key not in keys:
        others = [other.name for other in survey.view.columns if other.key in keys]
        return DENIED, f"a second look takes {_json(value)} for {others[0] if others else 'something else'}"
    return ("", "") if said["whole"] else (PARTIAL, f"a second look finds {_json(value)} cut short, or too long")
