"""Between views and pydantic models, in both directions."""

from __future__ import annotations

import inspect
from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue, PydanticUserError, create_model

from extraction.core.errors import ViewError
from extraction.core.records import Json
from extraction.schema.view import Column, ColumnType, Shape, View

_PYTHON_TYPES = {
    ColumnType.INTEGER: int,
    ColumnType.DECIMAL: Decimal,
    ColumnType.BOOLEAN: bool,
    ColumnType.DATETIME: datetime,
}
_JSON_TYPES = {"string": "text", "integer": "integer", "number": "decimal", "boolean": "boolean"}
_JSON_FORMATS = {"date": "date", "date-time": "datetime", "uri": "url"}


def row_model(view: View) -> type[BaseModel]:
    """A model of one row's types. Attributes are the columns' keys, aliased to their names; pandera has the rules."""
    return _model("".join(filter(str.isalnum, view.name.title())) or "Row", view.columns)


def _model(name: str, columns: Sequence[Column]) -> type[BaseModel]:
    fields: dict[str, Any] = {
        column.key: (
            _annotation(column) if column.required else _annotation(column) | None,
            Field(... if column.required else None, alias=column.name, description=column.description),
        )
        for column in columns
    }
    return create_model(name, __config__=ConfigDict(populate_by_name=True, protected_namespaces=()), **fields)


def _annotation(column: Column) -> Any:
    if column.shape == Shape.FREE:
        return JsonValue
    if column.shape:
        entry = _annotation(column.parts[0]) if column.shape == Shape.LIST else _model(column.key.title(), column.parts)
        return entry if column.shape == Shape.RECORD else list[entry]  # type: ignore[valid-type]
    if column.choices and column.type == ColumnType.TEXT:
        return Literal[column.choices]
    return date if column.day_only else _PYTHON_TYPES.get(column.type, str)


def view_of_model(model: type[BaseModel]) -> dict[str, Json]:
    """A view's mapping. Other keys of the view or of a column come from `json_schema_extra`."""
    try:
        schema = model.model_json_schema()
    except PydanticUserError as error:
        raise ViewError(f"{model.__name__}: {error.message.splitlines()[0]}. Use plain types for its fields.") from None
    extra = model.model_config.get("json_schema_extra")
    view = {"name": model.model_config.get("title") or model.__name__}
    if model.__doc__:
        view["about"] = inspect.cleandoc(model.__doc__)
    columns = _column(schema, schema.get("$defs", {}), ()).get("fields", {})
    return {**view, "columns": columns, **(extra if isinstance(extra, dict) else {})}


def _column(schema: Json, definitions: Json, within: tuple[str, ...]) -> dict[str, Json]:
    while "anyOf" in schema or "$ref" in schema:
        outer = {key: value for key, value in schema.items() if key not in ("anyOf", "$ref")}
        if reference := schema.get("$ref", "").rpartition("/")[2]:
            if reference in within:
                raise ViewError(f"{reference} contains itself, which a table cannot. Remove that field.")
            within, inner = (*within, reference), definitions[reference]
        else:
            inner = next(option for option in schema["anyOf"] if option.get("type") != "null")
        schema = inner | outer
    kind = _JSON_FORMATS.get(schema.get("format")) or _JSON_TYPES.get(schema.get("type"), "json")
    column = {"type": kind} | {key: schema[key] for key in _CARRIED if key in schema}
    if schema.get("format") in ("currency", "iban", "vat", "email"):
        column["format"] = schema["format"]
    if "pattern" in schema and kind == "text":
        anchored = schema["pattern"].startswith("^") and schema["pattern"].endswith("$")
        column["pattern"] = schema["pattern"] if anchored else f".*(?:{schema['pattern']}).*"
    if choices := schema.get("enum", [schema["const"]] if "const" in schema else None):
        column["choices"] = choices
    for word, (key, sign) in _LIMITS.items():
        if word in schema:
            column[key] = f"{sign}{schema[word]}".removesuffix(".0")
    if entry := schema.get("items") and _column(schema["items"], definitions, within):
        column["items"] = entry.get("fields", entry)
    elif "properties" in schema:
        column["fields"] = {
            name: _column(field, definitions, within) | {"required": _is_required(name, schema)}
            for name, field in schema["properties"].items()
        }
    return column


_CARRIED = (
    "description",
    "mode",
    "labels",
    "not_labels",
    "place",
    "xml",
    "blocking",
    "unique",
    "rules",
    "precision",
    "printed_only",
)
_LIMITS = {
    "minimum": ("min", ""),
    "maximum": ("max", ""),
    "exclusiveMinimum": ("min", "> "),
    "exclusiveMaximum": ("max", "< "),
}


def _is_required(name: str, schema: Json) -> bool:
    return name in schema.get("required", ()) and {"type": "null"} not in schema["properties"][name].get("anyOf", ())
