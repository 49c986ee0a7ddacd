"""How a user's table writes its numbers and dates. Where a cell could be read in two ways, the other cells decide."""

from __future__ import annotations

import re
from collections.abc import Sequence

from extraction.core.errors import UsageError
from extraction.core.records import Json
from extraction.documents.parse import parse
from extraction.schema.view import ColumnType, View
from extraction.verify.entered import enter

DECIMAL_COMMA = re.compile(r".*,\d\d?\D*$")
_NUMBERS = (DECIMAL_COMMA, re.compile(r".*\.\d\d?\D*$"))
_PAST_THE_TWELFTH = r"(1[3-9]|[23]\d)\D"
_TELLING = {
    ColumnType.DECIMAL: _NUMBERS,
    ColumnType.INTEGER: _NUMBERS,
    ColumnType.DATETIME: (re.compile(rf"{_PAST_THE_TWELFTH}\d"), re.compile(rf"\d\d?\D{_PAST_THE_TWELFTH}")),
}


def examples(kind: ColumnType, texts: Sequence[str]) -> list[str]:
    """One for each convention that the texts show. A table that shows both settles nothing."""
    found = (next(filter(pattern.match, texts), None) for pattern in _TELLING.get(kind, ()))
    return [text for text in found if text]


def enter_among(view: View, name: str, value: Json, neighbours: Sequence[str]) -> Json:
    """The value as a person's entry, read beside `examples` where it must be. Raises UsageError."""
    try:
        return enter(view, name, value)[0]
    except UsageError:
        if not (neighbours and isinstance(value, str)):
            raise
        return enter(view, name, value, parse("\n".join([*neighbours, value]).encode()))[0]
