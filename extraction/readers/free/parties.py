"""A list of names, read from the opening sentences in which a document introduces them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from extraction.core.records import Reading
from extraction.page.kinds import kind_of
from extraction.readers.base import Found, Request
from extraction.readers.candidates.captions import is_prose
from extraction.readers.candidates.survey import Survey
from extraction.readers.candidates.wording import one_of
from extraction.schema.view import Column, Shape
from extraction.values import names
from extraction.values.mention import Kind

_WORD = rf"(?!{one_of('parties.before_a_name')}\b)[A-Z][\w&'’.-]*"
_PROPER = re.compile(rf"{_WORD}(?:,? (?:& )?{_WORD}){{0,7}}")
_GIVEN_A_ROLE = re.compile(
    rf' ?(?:, {one_of("parties.of_a_person")}[^()]{{0,120}})?\((?:{one_of("captions.defining")} [^"“]*)?["“]'
)
_INTRODUCES = re.compile(rf"\b{one_of('parties.introducing')} $")
_ONE_OF_A_KIND = re.compile(rf"\b{one_of('parties.indefinite')} $")
"""As in "a Delaware Corporation", which describes a party and names none."""
_OPENING_LINES = 4


def read_names(request: Request) -> Iterator[Found]:
    for column in request.columns:
        lists_names = column.shape is Shape.LIST and kind_of(column.parts[0]) is Kind.NAME
        if lists_names and (reading := _read(request.survey, column)):
            yield Found(column.name, reading)


def _read(survey: Survey, column: Column) -> Reading | None:
    lines = [line.text for line in survey.sheet.lines[:60]]
    start = next((at for at, text in enumerate(lines) if is_prose(text) and re.search(r" [a-z]+ [a-z]+ ", text)), None)
    if start is None:
        return None
    found = _introduced(" ".join(lines[start : start + _OPENING_LINES]))
    if len(found) < 2:  # a letter names its parties above the salutation
        found = _introduced("; ".join(lines[:start])) | found
    located = survey.locator.locate(column, list(found.values()))
    if located.value is None or located.flaw:
        return None
    return replace(survey.reading("place", located, "named in the opening lines"), weak=True)


def _introduced(text: str) -> dict[str, str]:
    """Companies, and people who are given a role in brackets, by their bare names."""
    found: dict[str, str] = {}
    for match in _PROPER.finditer(text):
        forms = list(names.LEGAL_FORM.finditer(match[0]))
        name = match[0][: forms[-1].end()] if forms else match[0]
        is_person = _INTRODUCES.search(text[: match.start()]) and _GIVEN_A_ROLE.match(text, match.end())
        if (forms or (is_person and " " in name)) and not _ONE_OF_A_KIND.search(text[: match.start()]):
            found.setdefault(names.bare_name(name), name)
    return found
