"""The XML reader: values at the view's paths, in XML that is the document or that the document carries."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from decimal import Decimal
from xml.etree.ElementTree import Element

from extraction.core.records import Answer, Critique, Json, Reading
from extraction.documents.formats.data.paths import Match, PathError, Tree
from extraction.page.kinds import identity
from extraction.page.locate import Locator, option_named, typed
from extraction.readers.base import Found, Request
from extraction.readers.candidates.candidate import FIRM
from extraction.readers.candidates.survey import Survey
from extraction.readers.model.grounding import among_candidates
from extraction.schema.view import Column, ColumnType, Mode, Shape

_FIGURE = re.compile(r"[+-]?(\d{1,30}(\.\d{0,30})?|\.\d{1,30})([eE][+-]?\d)?", re.ASCII)
_MOMENT = re.compile(r"(\d{4})-?(\d\d)-?(\d\d)(T.+)?(?:Z|[+-]\d\d:\d\d)?", re.ASCII)
_OF_RECORDS = (Shape.RECORDS, Shape.RECORD)
_FORMS = {
    ColumnType.DATETIME: "a date like 2026-03-05",
    ColumnType.INTEGER: "a whole number",
    ColumnType.BOOLEAN: "true or false",
}
_TRUTH = {"true": True, "1": True, "false": False, "0": False}


def read_xml(request: Request) -> Iterator[Found]:
    survey = request.survey
    trees = _trees(survey)
    searches = [_Search(column, trees) for column in survey.view.columns if column.xml and trees]
    is_known = any(search.matches for search in searches)
    for search in searches:
        if not survey.elements.are_the_document:
            reading = _beside_a_page(survey, search)
        elif search.value is not None or search.flaw:
            reading = _alone(survey, search)
        else:
            reading = _absent(survey, search.column, trees) if is_known else None
        if reading:
            yield Found(search.column.name, reading)


def _trees(survey: Survey) -> list[Tree]:
    """With no page to check it against, the paths are not tried on XML that the view says it is not about."""
    elements, about = survey.elements, survey.view.about
    if elements.recognised or (elements.are_the_document and about and about.xml):
        return elements.recognised
    return elements.files


@dataclass
class _Search:
    """One column's value in the XML, the elements that it rests on, and the first thing that is wrong with it."""

    column: Column
    trees: list[Tree]
    value: Json = None
    matches: list[Match] = field(default_factory=list)
    flaw: Critique | None = None

    def __post_init__(self) -> None:
        values = [self._read(self.column, tree, None) for tree in self.trees]
        self.value = self._the_one(self.column, values)

    def _read(self, column: Column, tree: Tree, within: Element | None) -> Json:
        found = self._find(column, tree, within)
        if column.shape in _OF_RECORDS:
            records = [{part.name: self._read(part, tree, at.element) for part in column.parts} for at in found]
            return (records or None) if column.shape is Shape.RECORDS else self._the_one(column, records)
        if column.shape is Shape.LIST:
            return [self._typed(column.parts[0], match) for match in found] or None
        return self._the_one(column, [self._typed(column, match) for match in tree.nearest(found)])

    def _find(self, column: Column, tree: Tree, within: Element | None) -> list[Match]:
        """What the first path that finds anything finds. An empty element holds no value."""
        for path in column.xml:
            try:
                found = [at for at in tree.find(path, within) if at.text or column.shape in _OF_RECORDS]
            except PathError as error:
                self._doubt("bad_path", f"{error}; correct it in the view")
                continue
            if found:
                return found
        return []

    def _typed(self, column: Column, match: Match) -> Json:
        self.matches.append(match)
        value = _value(column, match.text)
        if value is None:
            self._doubt("wrong_type", f'the XML has "{match.text[:80]}", which is not {_expected(column)}')
        return value

    def _the_one(self, column: Column, values: list[Json]) -> Json:
        first, *others = [value for value in values if value is not None] or [None]
        for other in others:
            if identity(column, other) != identity(column, first):
                both = "several" if column.shape else f"both {first} and {other}"
                self._doubt("ambiguous", f"the XML has {both} at the view's path")
        return first

    def _doubt(self, code: str, message: str) -> None:
        self.flaw = self.flaw or Critique(code, message, self.column.name)


def _value(column: Column, text: str) -> Json:
    """XML has one way to write each type, whatever the language. None for anything else."""
    if column.type is ColumnType.DATETIME:
        return _moment(column, text)
    if column.type in (ColumnType.DECIMAL, ColumnType.INTEGER):
        return typed(column, f"{Decimal(text):f}") if _FIGURE.fullmatch(text) else None
    if column.type is ColumnType.BOOLEAN:
        return _TRUTH.get(text.lower(), option_named(column, text))
    if column.choices:
        return option_named(column, text)
    return text.replace(" ", "").upper() if column.format in ("iban", "vat", "currency") else text


def _expected(column: Column) -> str:
    if column.choices:
        return f"one of {', '.join(column.choices)}"
    return _FORMS.get(column.type, "a number like 1234.5")


def _moment(column: Column, text: str) -> Json:
    if not (parts := _MOMENT.fullmatch(text)):
        return None
    written = f"{parts[1]}-{parts[2]}-{parts[3]}{parts[4] or ''}"
    try:
        datetime.fromisoformat(written)
    except ValueError:
        return None
    return typed(column, written)


def _alone(survey: Survey, search: _Search) -> Reading:
    elements, matches = survey.elements, search.matches
    evidence = None
    if matches:
        stated = matches[0].stated and not search.column.shape
        evidence = elements.heading(matches[0].element) if stated else elements.evidence([at.element for at in matches])
    flaw = search.flaw and evidence and replace(search.flaw, page=evidence.page, line=evidence.line)
    answer = Answer.CANNOT_TELL if search.value is None else Answer.FOUND
    reading = Reading("xml", answer, search.value, evidence, flaw or search.flaw, "at the view's path in the XML")
    # A field without a path, or with one for another format, is empty whatever the file holds.
    has_records = search.column.shape in _OF_RECORDS
    return replace(reading, weak=has_records and not (matches and all(part.xml for part in search.column.parts)))


def _absent(survey: Survey, column: Column, trees: list[Tree]) -> Reading | None:
    """None where the paths were written for another format, or where a note in the file seems to give the value."""
    if not any(tree.is_meant_by(path) for tree in trees for path in column.xml):
        return None
    sheet = survey.sheet
    for candidate in survey.candidates(column):
        in_a_sentence = candidate.caption and candidate.caption in sheet.phrase_at(candidate.spot.span).text
        if candidate.score >= FIRM and in_a_sentence:
            return None
    return Reading("xml", Answer.ABSENT, note="the XML has nothing at the view's paths")


def _beside_a_page(survey: Survey, search: _Search) -> Reading | None:
    """The page must print what the XML says. What the XML leaves out may well be printed, so that is no reading."""
    column, value = search.column, search.value
    if value is None:
        return None
    if search.flaw and search.flaw.code == "ambiguous":
        return Reading("xml", Answer.FOUND, value, flaw=search.flaw)
    found = Locator(survey.sheet, normalised=True).locate(column, value)
    objection = found.flaw.message if found.flaw else ""
    if column.mode is Mode.JUDGED:
        printed = next((candidate.spot.value for candidate in survey.candidates(column)), value)
        if identity(column, printed) != identity(column, value):
            objection = f"the page says {printed}"
        elif found.flaw:  # the page may say it in other words
            return Reading("xml", Answer.FOUND, value, note="in the embedded XML", weak=True)
    if objection:
        message = f"the embedded XML has {'a value' if column.shape else value}: {objection}"
        flaw = found.flaw or Critique("xml_disagrees", message, column.name)
        return Reading("xml", Answer.FOUND, value, flaw=replace(flaw, code="xml_disagrees", message=message))
    found = among_candidates(survey, column, found) if found.spans else found
    return survey.reading("xml", found, "in the embedded XML")
