"""A close reading: only the doubted cells, the lines around them, and what is wrong."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import replace

from extraction.core.records import Json
from extraction.page.claims import Checker
from extraction.page.columns import in_columns
from extraction.page.entries import line_of_entry
from extraction.readers.base import Inquiry, Request
from extraction.readers.model.grounding import inquiry
from extraction.readers.model.passages import excerpt
from extraction.readers.model.prompts import complaints, question, room
from extraction.schema.view import Column, Shape

_TOKENS_A_COLUMN = 500
_AROUND = 3


def read_closely(request: Request) -> list[Inquiry]:
    by_entry = {column: asked for column in request.columns if (asked := _one_entry(request, column))}
    rest = replace(request, columns=tuple(column for column in request.columns if column not in by_entry))
    if not rest.columns:
        return list(by_entry.values())
    has_list = any(column.shape for column in rest.columns)  # a list or a total needs every row
    budget = room(rest) if has_list else min(_TOKENS_A_COLUMN * len(rest.columns), room(rest))
    earlier = (reading for column in rest.columns if not column.shape for reading in rest.earlier.get(column.name, ()))
    lines = {span.line for reading in earlier for span in reading.spans[:_AROUND]}
    around = [list(range(line - _AROUND, line + _AROUND + 1)) for line in sorted(lines)]
    shown = excerpt(request.survey, rest.columns, budget, first=around)
    return [*by_entry.values(), inquiry(rest, question(rest, "focus", shown.text, complaints(rest)), shown.complete)]


def _one_entry(request: Request, column: Column) -> Inquiry | None:
    """Where every doubt of a model's list is about one entry, ask for that entry's doubted fields alone."""
    critiques, sheet = request.critiques.get(column.name, ()), request.survey.sheet
    lists = [r for r in request.earlier.get(column.name, ()) if isinstance(r.said, dict) and r.value]
    numbers = {critique.record for critique in critiques}
    if column.shape is not Shape.RECORDS or not lists or len(numbers) != 1:
        return None
    number, last = numbers.pop(), lists[-1]
    entries = last.said.get("value")
    if not number or not isinstance(entries, list) or len(entries) != len(last.value) or number > len(entries):
        return None
    doubted = {critique.field for critique in critiques}
    parts = tuple(part for part in column.parts if part.name in doubted or None in doubted)
    line, texts = line_of_entry(Checker(request.survey.locator), column, entries, number), in_columns(sheet)
    above = range(max(min(span.line for span in last.spans) - _AROUND, 0), line) if last.spans else range(0)
    shown = sorted({*above[:_AROUND], *range(max(line - _AROUND, 0), min(line + _AROUND + 1, len(texts)))})
    whole = replace(request, columns=(column,))
    notes = [f"Answer for entry {number} of {column.key} alone, which is at: {texts[line]}", *complaints(whole)]
    asked = question(replace(request, columns=parts), "focus", "\n".join(texts[at] for at in shown), notes)

    def patched(_: Column, data: dict[str, Json]) -> Json:
        said = deepcopy(entries)
        for part in parts:
            answer = data.get(part.key)
            said[number - 1][part.key] = answer["value"] if isinstance(answer, dict) and not part.shape else answer
        return {"value": said}

    return inquiry(whole, asked, [column.name] if last.saw_all else [], patched)
