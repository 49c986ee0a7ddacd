"""What a column's values look like in print, and when two of them are the same."""

from __future__ import annotations

import re
from collections.abc import Hashable
from decimal import Decimal, InvalidOperation
from functools import lru_cache

from extraction.core.records import Json
from extraction.language import any_of, meanings
from extraction.schema.view import Column, ColumnType, Mode, Shape
from extraction.values.mention import Kind
from extraction.values.periods import periods, unit_asked
from extraction.values.scanner import Scanner
from extraction.values.words import fold, words

_BY_TYPE = {
    ColumnType.INTEGER: Kind.NUMBER,
    ColumnType.DECIMAL: Kind.NUMBER,
    ColumnType.DATETIME: Kind.DATE,
    ColumnType.URL: Kind.URL,
    ColumnType.JSON: Kind.COMPOUND,
}
_BY_NOUN = (Kind.TEXT, Kind.IDENTIFIER, Kind.ADDRESS, Kind.DURATION, Kind.NAME)
"""Where a description has nouns of two kinds, the earlier kind holds: a "phone number" is text."""
_CLAUSE = re.compile(f"[,;:(]| {any_of('subjects.clause_openers')} ", re.IGNORECASE)
_MEASURE_REACH = 3
"""In words, as in "1,200 EUR per month"."""
_OWNER = re.compile(f" {any_of('subjects.owner_openers')} ")


@lru_cache(maxsize=2000)
def kind_of(column: Column) -> Kind:
    if column.mode is Mode.JUDGED:
        return Kind.JUDGEMENT
    if column.format:
        return Kind(column.format)
    if column.precision != "day":
        return Kind(column.precision)
    if column.type in _BY_TYPE:
        return _BY_TYPE[column.type]
    subject = _CLAUSE.split(column.description)[0]
    for said in (words(_OWNER.split(subject)[0]), words(column.name), words(subject)):
        kinds = {meanings("subjects.nouns").get(word) for word in said}
        for kind in _BY_NOUN:
            if kind in kinds:
                return kind
    return Kind.TEXT


def precision_advice(column: Column, text: str, scanner: Scanner) -> str:
    """A clause for a message, where a date column refuses a text that is a month or a year; else nothing."""
    if column.type is ColumnType.DATETIME and not scanner.in_text(kind_of(column), text):
        for kind in (Kind.MONTH, Kind.YEAR):
            if scanner.in_text(kind, text):
                return f"; `precision: {kind}` in the view would accept it"
    return ""


def unit_mismatch(column: Column, value: Json, text: str) -> str:
    """A message, where a text gives this number as a count of another unit than the column's; else nothing."""
    wanted = unit_asked(column.name, column.description) if kind_of(column) is Kind.NUMBER else None
    units = [period.unit for period in periods(text) if period.count == Decimal(value)] if wanted else []
    return f"{value} counts {units[0]}s, and the column is in {wanted}s" if units and wanted not in units else ""


def measure_mismatch(column: Column, after: str) -> str:
    """A message, where the words after a figure give it another rate or measure than the column's; else nothing."""
    for table in (meanings("periods.rates"), meanings("numbers.measures")):
        wanted = {table[word] for word in _plain_words(column.description) if word in table}
        printed = next((word for word in _plain_words(after)[:_MEASURE_REACH] if word in table), "")
        if len(wanted) == 1 and printed and table[printed] not in wanted:
            return f'the figure is followed by "{printed}", and the column goes by the {wanted.pop()}'
    return ""


def _plain_words(text: str) -> list[str]:
    return re.findall(r"[^\W\d]+", text.casefold())


def identity(column: Column, value: Json) -> Hashable:
    """Equal for two values that say the same thing, such as 119.0 and 119.00."""
    if value is None or isinstance(value, bool):
        return value
    if not column.shape and isinstance(value, str):
        return _identity_of_text(kind_of(column), value)
    if column.shape is Shape.RECORDS:
        return tuple(_record_identity(column, record) for record in value)
    if column.shape is Shape.RECORD:
        return _record_identity(column, value)
    if column.shape is Shape.LIST:
        return frozenset(identity(column.parts[0], entry) for entry in value)
    return _identity(kind_of(column), value)


def _identity(kind: Kind, value: Json) -> Hashable:
    if kind is Kind.NUMBER:
        try:
            return Decimal(str(value))
        except InvalidOperation:
            return str(value)
    if kind is Kind.DURATION:
        return tuple(periods(value)) or fold(value)
    if kind is Kind.URL:
        return re.sub(r"^https?://|/$", "", value)
    return value if kind is Kind.JUDGEMENT else (fold(str(value)), suffix(str(value)))


_identity_of_text = lru_cache(maxsize=5000)(_identity)


def suffix(text: str) -> str:
    """The sign that ends a grade or a name and tells it from its neighbours: A+, A-, C#."""
    return (
        match[0].replace("−", "-")
        if (match := re.search(r"(?<=\w)(?:[+#]+|(?<=\b\w)[-−]|(?<=\b\w\w)[-−])$", text))
        else ""
    )


def _record_identity(column: Column, record: Json) -> Hashable:
    return tuple(identity(part, record.get(part.name)) for part in column.parts)
