"""Puts the samples to a model just as a run would, and counts its answers."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass, replace
from importlib.resources import files

from extraction.core.records import Json
from extraction.documents.parse import parse
from extraction.models.question import Ask, Traits
from extraction.page.kinds import identity
from extraction.readers.base import Inquiry, Request
from extraction.readers.candidates.survey import Survey
from extraction.readers.model.short_look import caption_question, named_by
from extraction.readers.registry import MODEL, SHORT
from extraction.schema.compile import compile_view
from extraction.schema.load import load_view
from extraction.schema.view import View

SAMPLES = (files("extraction.operations.grading") / "samples.toml").read_text(encoding="utf-8")

_READS = (0.7, 0.2)
"""The least share of cells right, and the most that may be wrong without being a guess. Chance gets a fifth right.

A model that passes is still only one of the two witnesses that a value needs.
"""
_JUDGES = 0.5
"""The least share of captions recognised. None may be misjudged, since a judgement lasts."""


@dataclass(frozen=True, slots=True)
class Marks:
    right: int = 0
    wrong: int = 0
    of: int = 0
    """The rest were not answered, or only guessed."""


@dataclass(frozen=True, slots=True)
class Grade:
    reading: Marks
    captions: Marks

    @property
    def reads(self) -> bool:
        least_right, most_wrong = (share * self.reading.of for share in _READS)
        return self.reading.right >= least_right and self.reading.wrong <= most_wrong

    @property
    def judges(self) -> bool:
        return self.reads and not self.captions.wrong and self.captions.right >= _JUDGES * self.captions.of


def examine(ask: Ask, model: Traits) -> Grade:
    samples, model = tomllib.loads(SAMPLES), replace(model, trusted=True)
    view = compile_view(load_view(samples["view"])).view
    grade = Grade(_reading(ask, model, view, samples["documents"]), Marks())
    return replace(grade, captions=_captions(ask, model, view, samples["captions"])) if grade.reads else grade


def _reading(ask: Ask, model: Traits, view: View, documents: Json) -> Marks:
    reader, right, wrong = SHORT if model.small else MODEL, 0, 0
    for document in documents:
        request = Request(Survey(view, parse(document["text"].encode())), model, view.columns)
        inquiries = [asked for asked in reader.read(request) if isinstance(asked, Inquiry)]
        for inquiry, reply in zip(inquiries, ask([inquiry.question for inquiry in inquiries]), strict=True):
            for name, reading in inquiry.hear(reply):
                if reading.weak or (reading.flaw and not reading.spans):
                    continue
                column = view.column(name)
                is_right = identity(column, reading.value) == identity(column, document["truth"].get(name))
                right, wrong = right + is_right, wrong + (not is_right)
    return Marks(right, wrong, len(documents) * len(view.columns))


def _captions(ask: Ask, model: Traits, view: View, captions: Json) -> Marks:
    """Marked out of the captions that name a column. To take any caption for the wrong column is wrong."""
    cases = [
        (caption_question(model, view, column, caption), column.key if group == "own" else None)
        for column in view.columns
        for group, listed in captions[column.name].items()
        for caption in listed
    ]
    replies = ask([question for question, _ in cases])
    answers = [(named_by(question, reply), key) for (question, key), reply in zip(cases, replies, strict=True)]
    right = sum(key is not None and answer == key for answer, key in answers)
    wrong = sum(answer is not None and answer != key for answer, key in answers)
    return Marks(right, wrong, sum(key is not None for _, key in cases))
