"""The shapes in which a model answers. Values travel as text, so that no digit is lost, and our code checks them."""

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
from extraction.values.words import fold

_TOKENS_A_FIELD = 200
"""Room for a value, its quotes and its caption. Few need a third of it."""
_MOST_TOKENS_FOR_LISTS = 12_000
_DATES = {Kind.MONTH: "date, or YYYY-MM if no day is printed", Kind.YEAR: "date, or YYYY-MM or YYYY as far as printed"}
_TYPES = {
    ColumnType.INTEGER: "whole number",
    ColumnType.DECIMAL: "number",
    ColumnType.BOOLEAN: "true or false",
    ColumnType.URL: "web address",
}


def _as_text(value: object) -> object:
    if isinstance(value, dict | list | bool):
        return json.dumps(value, default=str)
    return value if value is None else str(value)


def _lean(schema: dict[str, Any]) -> None:
    """Strict endpoints want closed objects. Titles and defaults would only cost tokens."""
    schema.pop("title", None)
    schema.pop("description", None)
    for part in schema["properties"].values():
        part.pop("title", None)
        part.pop("default", None)
    schema.update(required=list(schema["properties"]), additionalProperties=False)


Text = Annotated[str | None, BeforeValidator(_as_text)]


class Said(BaseModel):
    """One value with its evidence."""

    model_config = ConfigDict(json_schema_extra=_lean)
    value: Text
    quotes: Annotated[list[Text] | None, WithJsonSchema({"type": "array", "items": {"type": "string"}})] = None
    caption: Text = None


def _as_said(value: object) -> object:
    """Endpoints that cannot enforce a schema let a model answer with the bare value."""
    if isinstance(value, dict) and "value" in value:
        quotes = value.get("quotes")
        return value | {"quotes": [quotes]} if isinstance(quotes, str) else value
    return None if value is None else {"value": value}


def model_of(fields: dict[str, Any], name: str = "Fields") -> type[BaseModel]:
    # Aliases, because a column may be called `schema` or `copy`, which pydantic keeps for itself.
    specs: dict[str, Any] = {f"f{at}": (type_, Field(alias=key)) for at, (key, type_) in enumerate(fields.items())}
    return create_model(name, __config__=ConfigDict(json_schema_extra=_lean), **specs)


@lru_cache(maxsize=500)
def shape(columns: tuple[Column, ...], name: str = "Fields") -> type[BaseModel]:
    """Each value with its evidence. A list's entries are bare values, since their rows are their evidence."""
    fields: dict[str, Any] = {}
    for column in columns:
        if column.shape is Shape.RECORD:
            fields[column.key] = shape(column.parts, column.key) | None
        elif column.shape or column.mode is Mode.WRITTEN:
            fields[column.key] = _bare(column)
        else:
            fields[column.key] = Annotated[Said | None, BeforeValidator(_as_said)]
    return model_of(fields, name)


@lru_cache(maxsize=500)
def values_shape(columns: tuple[Column, ...], name: str = "Fields") -> type[BaseModel]:
    """Values with no evidence."""
    return model_of({column.key: _bare(column) for column in columns}, name)


def _bare(column: Column) -> Any:
    if column.type is ColumnType.BOOLEAN:
        return Annotated[bool | str | None, WithJsonSchema({"anyOf": [{"type": "boolean"}, {"type": "null"}]})]
    if column.shape is Shape.RECORD:
        return values_shape(column.parts, column.key) | None
    if column.shape in (Shape.RECORDS, Shape.LIST):
        entry = values_shape(column.parts, column.key) if column.shape is Shape.RECORDS else _bare(column.parts[0])
        return list[entry] | None  # type: ignore[valid-type]
    return Text


def said_of(column: Column, data: dict[str, Json]) -> Json:
    """A reply's answer for one column, in the form that `page.entries.check` takes."""
    said = data.get(column.key)
    return {"value": said} if said and column.shape in (Shape.RECORDS, Shape.LIST) else said


def describe(column: Column) -> str:
    """A column as a line of a prompt."""
    notes = ", ".join(filter(None, [_type_of(column), "only if printed" if column.printed_only else ""]))
    head = f"{column.key} ({notes})" if notes else column.key
    says_more = fold(column.description or column.name) != fold(column.key)
    line = f"{head}: {column.description or column.name}" if says_more else f"{head}:"
    if column.shape in (Shape.RECORD, Shape.RECORDS):
        return "\n  - ".join([line, *map(describe, column.parts)])
    return line


def _type_of(column: Column) -> str:
    if column.mode is Mode.WRITTEN:
        return "write this yourself"
    if column.choices:
        return "one of " + ", ".join(json.dumps(choice, ensure_ascii=False) for choice in column.choices)
    if column.shape:
        return {Shape.FREE: "JSON text", Shape.RECORD: "record"}.get(column.shape, "list")
    if column.type is ColumnType.DATETIME:
        return _DATES.get(kind_of(column), "date" if column.day_only else "date and time")
    return "currency code" if kind_of(column) is Kind.CURRENCY else _TYPES.get(column.type, "")


def reply_tokens(columns: Sequence[Column], document_tokens: int) -> int:
    """Room for the answer. A list can be longer than its document, as every record repeats the keys."""
    fields = sum(len(column.parts) if column.shape is Shape.RECORD else 1 for column in columns)
    has_list = any(column.shape in (Shape.RECORDS, Shape.LIST, Shape.FREE) for column in columns)
    for_lists = min(600 + 3 * document_tokens, _MOST_TOKENS_FOR_LISTS) if has_list else 0
    return _TOKENS_A_FIELD * (fields + 1) + for_lists
