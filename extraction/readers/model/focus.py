"""The focus reader: only the flagged cells, the lines near their candidates, and the critique."""

from __future__ import annotations

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace

from extraction.core.records import Json
from extraction.models.question import Question
from extraction.readers.base import Request
from extraction.readers.model.inquiry import Inquiry
from extraction.readers.model.prompts import COPY, complaints, fields, inquiry
from extraction.readers.model.wire import reply_tokens, said_of, shape
from extraction.schema.view import Column, Shape

_SYSTEM = f"Read these lines of a document closely and fill in the fields. {COPY}"
_BUDGET, _SMALL_BUDGET = 500, 150


def focus(request: Request) -> list[Inquiry]:
    found = [asked for column in request.columns for asked in _one_record(request, column)]
    rest = tuple(column for column in request.columns if not any(column in asked.columns for asked in found))
    if request.model.small:
        singly = (replace(request, columns=(column,)) for column in rest)
        return found + [inquiry(one, "focus", _SYSTEM, _SMALL_BUDGET) for one in singly]
    if rest:
        request = replace(request, columns=rest)
        budget = _BUDGET * len(rest) * (6 if any(column.shape for column in rest) else 1)
        found.append(inquiry(request, "focus", _SYSTEM, budget, complaints(request)))
    return found


def _one_record(request: Request, column: Column) -> Iterator[Inquiry]:
    """Where every critique of a list names one record, ask for that record's flagged fields alone."""
    critiques, survey = request.critiques.get(column.name, ()), request.survey
    earlier = [r for r in request.earlier.get(column.name, ()) if isinstance(r.value, list)]
    if column.shape is not Shape.RECORDS or not earlier or len({critique.record for critique in critiques}) != 1:
        return
    number, last = critiques[0].record, earlier[-1]
    records = (
        last.said if last.model else [{part.key: record[part.name] for part in column.parts} for record in last.value]
    )
    if not number or not isinstance(records, list) or len(records) != len(last.value) or number > len(records):
        return
    flagged = {critique.field for critique in critiques}
    parts = tuple(part for part in column.parts if part.name in flagged or None in flagged)
    known = (survey.locator.locate(part, records[number - 1].get(part.key)) for part in column.parts)
    line = next((found.spans[0].line for found in known if found.spans), None)
    if line is None:
        return
    around = "\n".join(near.text for near in survey.sheet.lines[max(line - 3, 0) : line + 4])
    which = f"Answer for entry {number} of {column.key} alone, which is at: {survey.sheet.lines[line].text}"
    prompt = "\n\n".join(
        [fields(parts), which, *complaints(replace(request, columns=(column,))), f"<document>\n{around}\n</document>"]
    )
    small = request.model.small
    question = Question(
        request.model, "focus", _SYSTEM, prompt, shape(parts, small), reply_tokens(parts, 0, small), survey.subject
    )

    def patched(_: Column, data: dict[str, Json]) -> Json:
        said = deepcopy(records)
        said[number - 1] |= {part.key: said_of(part, data) for part in parts}
        return said

    # The rest of the list is not read again, so this reading is no second witness for it.
    yield Inquiry(replace(question, purpose="record"), (column,), frozenset(), patched)
