"""A document's first pass: the free readers, helped by what earlier documents have taught."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from extraction.core.records import Reading
from extraction.loop.job import Job
from extraction.loop.knowledge import Example, Knowledge, key_of
from extraction.page.kinds import kind_of
from extraction.readers.base import NO_MODEL, Cost, Found, Marks, Request
from extraction.readers.candidates.letterhead import is_sender
from extraction.readers.candidates.logos import survey_with_logos
from extraction.readers.candidates.survey import Survey
from extraction.readers.free.layout import fingerprint
from extraction.readers.registry import READERS
from extraction.schema.view import Column, View
from extraction.values.mention import Kind
from extraction.values.scanner import Habits
from extraction.values.words import fold

_HEAD = 4000
"""The characters in which a sender's name is looked for."""


class Opened(NamedTuple):
    survey: Survey
    fingerprint: Marks
    readings: dict[str, list[Reading]]


def open_document(view: View, job: Job, knowledge: Knowledge) -> Opened:
    """A sender's habits and precedents are assumed before any value is read, and withdrawn if it is not the sender."""
    survey = survey_with_logos(view, job.document, job.subject)
    marks = fingerprint(survey.sheet)
    alike = knowledge.alike(marks, job.subject)
    head = fold(job.document.text[:_HEAD]) if alike else ""
    named = {example.sender for example in alike if example.sender and example.sender in head}
    readings = _read(survey, alike, named)
    if named and (confirmed := named & _sender_in(view, readings)) != named:
        survey = Survey(view, survey.sheet.document, job.subject)
        readings = _read(survey, alike, confirmed)
    return Opened(survey, marks, readings)


def sender_columns(view: View) -> list[Column]:
    return [column for column in view.columns if kind_of(column) is Kind.NAME and is_sender(column)]


def _sender_in(view: View, readings: Mapping[str, Sequence[Reading]]) -> set[str]:
    """The sender's name, if every reader that is sure of it gives the same."""
    sure = (reading for column in sender_columns(view)[:1] for reading in readings[column.name] if not reading.weak)
    names = {fold(reading.value or "") for reading in sure}
    return names if len(names) == 1 else set()


def _habits(alike: Sequence[Example], senders: set[str]) -> Habits:
    """What the same sender's other documents showed. A shared layout alone is not enough: templates travel."""
    own = [example.habits for example in alike if example.sender in senders]
    orders = {habits.day_first for habits in own} - {None}
    marks = {habits.decimal_mark for habits in own} - {None}
    return Habits(orders.pop() if len(orders) == 1 else None, marks.pop() if len(marks) == 1 else None)


def _read(survey: Survey, alike: Sequence[Example], senders: set[str]) -> dict[str, list[Reading]]:
    survey.sheet.scanner.assume(_habits(alike, senders))
    columns = survey.view.columns
    taught = [example.columns if example.sender in senders else example.for_other_senders for example in alike]
    keys = {column.name: key_of(column) for column in columns}
    teachings = {name: [by_key[key] for by_key in taught if key in by_key] for name, key in keys.items()}
    request = Request(survey, NO_MODEL, columns, teachings=teachings)
    readings: dict[str, list[Reading]] = {column.name: [] for column in columns}
    for reader in READERS:
        for found in reader.read(request) if reader.cost is Cost.FREE else ():
            assert isinstance(found, Found), "a free reader asks no model"
            readings[found.column].append(found.reading)
    return readings
