"""Plain extraction, to compare against: one instructor call a document, or retries of the whole row."""

from __future__ import annotations

import json
from contextlib import suppress
from functools import cache

from pydantic import BaseModel, create_model

from extraction.core.errors import UsageError
from extraction.core.records import Cell, Json, Row, Status, Usage
from extraction.documents.document import Document
from extraction.models.question import Ask, Question, Traits
from extraction.readers.model.wire import describe, values_shape
from extraction.schema.view import Column, ColumnType, Shape, View
from extraction.verify.entered import enter
from extraction.verify.validate import validate

SYSTEM = "Extract the fields from the document as JSON. Use null only for a field that the document does not have."
EXAMPLE = (
    "Document:\nLibrary card 5521\nHolder: Quarry Lane School\nExpires 2 May 2027\n\n"
    "Fields:\n- holder: Who holds the card\n- expires: The last valid day",
    '{"holder": "Quarry Lane School", "expires": "2 May 2027"}',
)


def question(view: View, document: Document, model: Traits, feedback: str = "") -> Question:
    text = document.text.replace("\t", "  ")[: 2 * model.context_tokens]
    fields = "\n".join(f"- {describe(column)}" for column in view.columns)
    prompt = f"Document:\n{text}\n\nFields:\n{fields}{feedback}"
    answer = typed_shape(view.columns) if model.small else values_shape(view.columns)
    return Question(model, "plain", SYSTEM, prompt, answer, 1000, examples=(EXAMPLE,))


@cache
def typed_shape(columns: tuple[Column, ...]) -> type[BaseModel]:
    """The row model that a user of instructor would write. Given strings for numbers, a small model rambles."""

    def annotation(column: Column) -> object:
        if column.shape is Shape.RECORDS:
            return list[typed_shape(column.parts)]
        return (float if column.type in (ColumnType.DECIMAL, ColumnType.INTEGER) else str) | None

    return create_model("Row", **{column.key: (annotation(column), ...) for column in columns})


def extract(view: View, document: Document, model: Traits, ask: Ask, retries: int) -> Row:
    """Without retries every cell is passed on as it is. With them, a row is vouched for once the rules pass."""
    usage, feedback = Usage(), ""
    for _ in range(retries + 1):
        (reply,) = ask([question(view, document, model, feedback)])
        usage += reply.usage
        if reply.fault == "stopped":
            return Row(Status.PENDING)
        values = _typed(view, document, reply.data or {})
        errors = [failure.message for failure in validate(view, [values])[0] if failure.level == "error"]
        if not errors:
            break
        feedback += f"\n\nYour answer was {json.dumps(reply.data, ensure_ascii=False)}. Correct it: {'; '.join(errors)}"
    status = Status.REVIEW if retries and errors else Status.VERIFIED
    return Row(status, {name: Cell(value, status, first=value) for name, value in values.items()}, usage=usage)


def _typed(view: View, document: Document, data: dict[str, Json]) -> dict[str, Json]:
    """The baseline gets the product's own parser, so that it loses nothing to a decimal comma."""
    values: dict[str, Json] = {}
    for column in view.columns:
        values[column.name] = None
        with suppress(UsageError):
            values[column.name] = enter(view, column.name, data.get(column.key), document)[0]
    return values
