"""Where each entry of a list is printed, so that a reviewer can be shown all of them, on whichever page."""

from __future__ import annotations

from dataclasses import dataclass

from extraction.core.records import Evidence, Json, Row
from extraction.documents.document import Document
from extraction.page.excerpt import from_one, offset, shifted
from extraction.page.locate import Locator
from extraction.page.sheet import Sheet, Span
from extraction.schema.view import Column, Mode, Shape, View

_PRINTED = (Mode.COPIED, Mode.NORMALISED)
_REACH = 3
"""How many lines from the rest of its entry a field may stand. Further off, it is some other entry's."""


@dataclass(frozen=True, slots=True)
class Placed:
    evidence: Evidence | None
    missing: tuple[str, ...]
    """The fields whose values are not printed there."""


def lines_of(view: View, row: Row, document: Document) -> dict[str, list[Placed]]:
    """For each list that is copied from the document, its entries' places, in their order."""
    lists = [
        (column, cell.value)
        for column in view.columns
        if column.shape in (Shape.LIST, Shape.RECORDS) and column.mode in _PRINTED
        if (cell := row.cells.get(column.name)) and cell.value
    ]
    if not lists:
        return {}
    locator = Locator(Sheet(from_one(document), view.locale), normalised=True)
    before = offset(document)
    return {c.name: [shifted(place, before) for place in _placed(locator, c, entries)] for c, entries in lists}


def _placed(locator: Locator, column: Column, entries: list[Json]) -> list[Placed]:
    places, start = [], 0
    for entry in entries:
        values = [
            (part, entry if column.shape is Shape.LIST else (entry or {}).get(part.name)) for part in column.parts
        ]
        fields = [(part, value) for part, value in values if value is not None and part.mode in _PRINTED]
        # Each field proposes the line where it is next printed. The entry is where most of the others are too.
        proposals = [spans[0].line for part, value in fields if (spans := locator.locate(part, value, start).spans)]
        tries = [_around(locator, fields, line) for line in dict.fromkeys(proposals)]
        found = max(tries, key=len, default={})
        spans = tuple(sorted(span for own in found.values() for span in own))
        missing = tuple(part.name for part, _ in fields if part.name not in found)
        places.append(Placed(locator.sheet.evidence(spans) if spans else None, missing))
        start = spans[-1].line + 1 if spans else start
    return places


def _around(locator: Locator, fields: list[tuple[Column, Json]], line: int) -> dict[str, tuple[Span, ...]]:
    """The fields that are printed on this line or near it; below it rather than above."""
    found = {}
    for part, value in fields:
        for start in (line, line - _REACH):
            spans = locator.locate(part, value, start).spans
            if spans and abs(spans[0].line - line) <= _REACH:
                found[part.name] = spans
                break
    return found
