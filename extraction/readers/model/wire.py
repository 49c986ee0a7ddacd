"""The shapes in which a model answers. Values travel as printed text, and are typed by our own code."""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema, create_model

from extraction.core.records import Json
from extraction.page.kinds import kind_of
from extraction.schema.view import Column, ColumnType, Mode, Shape
from extraction.values.mention import Kind

_LENGTHS = {Kind.NUMBER: 24, Kind.DATE: 48, Kind.CURRENCY: 12, Kind.IDENTIFIER: 40, Kind.NAME: 80, Kind.DURATION: 40}
_TOKENS = {Kind.NUMBER: 24, Kind.DATE: 36, Kind.CURRENCY: 12, Kind.IDENTIFIER: 40, Kind.NAME: 50}
_QUOTE = "_quote"

Options = tuple[tuple[str, tuple[str | None, ...]], ...]
"""Wire keys, each with the only answers allowed for it."""


def _as_text(value: object) -> object:
    if isinstance(value, dict | list | bool):
        return json.dumps(value, default=str)
    return value if value is None else str(value)


def _text(**constraints: Json) -> Any:
    """A nullable string. The constraints guide the model's grammar; what it says is judged later, cell by cell."""
    schema = {"anyOf": [{"type": "string", **constraints}, {"type": "null"}]}
    return Annotated[str | None, BeforeValidator(_as_text), WithJsonSchema(schema)]


def _one_of(allowed: Sequence[str | None]) -> Any:
    texts = [text for text in allowed if text is not None]
    if None in allowed:
        return _text(enum=texts)
    return Annotated[str | None, BeforeValidator(_as_text), WithJsonSchema({"type": "string", "enum": texts})]


def _model(fields: dict[str, Any]) -> type[BaseModel]:
    # Aliases, because a column may be called `schema` or `copy`, which pydantic keeps for itself.
    specs: dict[str, Any] = {
        f"f{at}": (type_, Field(alias=key, title=key)) for at, (key, type_) in enumerate(fields.items())
    }
    config = ConfigDict(json_schema_extra={"additionalProperties": False})
    return create_model("Fields", __config__=config, **specs)


@lru_cache(maxsize=500)
def shape(columns: tuple[Column, ...], small: bool, options: Options = ()) -> type[BaseModel]:
    fields: dict[str, Any] = {}
    for column in columns:
        if column.mode is Mode.JUDGED:
            fields[column.key + _QUOTE] = _text(maxLength=160) if small else _text()
        allowed = dict(options).get(column.key) if column.mode is not Mode.JUDGED else None
        fields[column.key] = _one_of(allowed) if allowed else _type(column, small)
    return _model(fields)


def _type(column: Column, small: bool) -> Any:
    if column.type is ColumnType.BOOLEAN:
        return Annotated[bool | str | None, WithJsonSchema({"anyOf": [{"type": "boolean"}, {"type": "null"}]})]
    if column.choices:
        return _text(enum=list(column.choices))
    if column.shape is Shape.RECORD:
        return shape(column.parts, small) | None
    if column.shape in (Shape.RECORDS, Shape.LIST):
        entry = shape(column.parts, small) if column.shape is Shape.RECORDS else _type(column.parts[0], small)
        listed = Annotated[list[entry], Field(json_schema_extra={"maxItems": 12} if small else None)]  # type: ignore[valid-type]
        return listed | None
    return _text(maxLength=_LENGTHS.get(kind_of(column), 240)) if small else _text()


def options_shape(options: dict[str, list[str]]) -> type[BaseModel]:
    return _model({key: _text(enum=choices) for key, choices in options.items()})


def said_of(column: Column, data: dict[str, Json]) -> Json:
    """A reply's words for one column."""
    said = data.get(column.key)
    if column.mode is Mode.JUDGED:
        return {"answer": said, "quote": data.get(column.key + _QUOTE)}
    if column.shape is Shape.RECORDS and said:
        return [{part.key: said_of(part, record) for part in column.parts} for record in said]
    if column.shape is Shape.RECORD and said:
        return {part.key: said_of(part, said) for part in column.parts}
    return said


def describe(column: Column) -> str:
    """A column as a line of a prompt."""
    line = f"{column.key}: {column.description or column.name}"
    if column.mode is Mode.JUDGED:
        return f"{line} (in {column.key}{_QUOTE}, copy the words that show it)"
    if column.mode is Mode.WRITTEN:
        return f"{line} (write this yourself)"
    if column.shape is Shape.FREE:
        return f"{line} (as JSON text)"
    parts = "; ".join(map(describe, column.parts)) if column.shape is not Shape.LIST else ""
    return f"{line} ({parts})" if parts else line


def reply_tokens(columns: Sequence[Column], document_tokens: int, small: bool) -> int:
    """Room for the answer. A list can be longer than its document, as every record repeats the keys."""
    plain = sum(_TOKENS.get(kind_of(column), 110) + 10 for column in columns if not column.shape)
    lists = any(column.shape for column in columns)
    return plain + 450 * lists + 10 if small else 3 * plain + min(600 + 3 * document_tokens, 12_000) * lists + 200
