"""Typing a value that a person entered."""

from __future__ import annotations

import json
import re
from datetime import date
from decimal import Decimal

from extraction.core.errors import UsageError
from extraction.core.records import Evidence, Json
from extraction.documents.document import Document
from extraction.page.kinds import identity, kind_of, precision_advice
from extraction.page.locate import Locator, option_named, typed
from extraction.page.sheet import Sheet
from extraction.schema.view import Column, ColumnType, Shape, View
from extraction.values.mention import Kind
from extraction.values.words import fold

_EXAMPLES = {
    Kind.NUMBER: "a number, such as 1234.50",
    Kind.DATE: "a date, such as 2026-03-31",
    Kind.MONTH: "a month or a date, such as 2026-03",
    Kind.YEAR: "a year, a month or a date, such as 2026",
    Kind.URL: "a web address, such as https://example.com",
    Kind.CURRENCY: "a currency, such as EUR",
}
_TRUTH = {"true": True, "yes": True, "y": True, "1": True, "false": False, "no": False, "n": False, "0": False}


def enter(
    view: View, column_name: str, value: object, document: Document | None = None
) -> tuple[Json, Evidence | None]:
    """The value in JSON form, and its place if the document prints it. A person's value need not be on the page."""
    column = view.column(column_name)
    sheet = Sheet(document or Document("text", ()), view.locale)
    entered = _typed(column, value, sheet)
    if entered is None or kind_of(column) is Kind.JUDGEMENT:
        return entered, None
    found = Locator(sheet, normalised=True).locate(column, entered)
    if found.flaw and found.flaw.code == "not_on_page":  # some lines of a list may be, which is no place for it all
        return entered, None
    on_page = found.spans and (found.flaw or identity(column, found.value) == identity(column, entered))
    return entered, sheet.evidence(found.spans) if on_page else None


def _typed(column: Column, value: object, sheet: Sheet) -> Json:
    if value is None or (isinstance(value, str) and not value.strip()):
        return None
    if column.shape:
        return _compound(column, value, sheet)
    if isinstance(value, dict | list):
        raise UsageError(f"{column.name} takes a single value, not a list or a record.")
    text = value.isoformat() if isinstance(value, date) else str(value).strip()
    if column.type is ColumnType.BOOLEAN:
        if text.casefold() not in _TRUTH:
            raise UsageError(f'{column.name} takes true or false, not "{text}".')
        return _TRUTH[text.casefold()]
    kind = kind_of(column)
    if column.choices and column.type is ColumnType.TEXT:
        return option_named(column, text) or text
    if kind in (Kind.IBAN, Kind.VAT):
        return re.sub(r"[ .-]", "", text).upper()
    if kind not in _EXAMPLES and not column.choices:
        return text
    if isinstance(value, int | float | Decimal) and not isinstance(value, bool) and Decimal(text).is_finite():
        text = f"{Decimal(text):f}"
        readings = [text] if kind in (Kind.NUMBER, Kind.JUDGEMENT) else []
    else:
        readings = _readings(Kind.NUMBER if column.choices else kind, text, sheet)
    values = [entered for reading in readings if (entered := typed(column, reading)) is not None]
    if len(values) > 1:
        raise UsageError(f'"{text}" could be {values[0]} or {values[1]}. Enter {column.name} so that it reads one way.')
    if not values:
        advice = precision_advice(column, text, sheet.scanner)
        wanted = "a whole number" if column.type is ColumnType.INTEGER else _EXAMPLES.get(kind, "a number")
        raise UsageError(f'{column.name} takes {wanted}, not "{text}"{advice}.')
    return values[0]


def _readings(kind: Kind, text: str, sheet: Sheet) -> list[str]:
    if kind is Kind.CURRENCY and len(text) == 3:
        text = text.upper()
    mentions = sheet.scanner.in_text(kind, text)
    if len(mentions) != 1 or fold(text[: mentions[0].start] + text[mentions[0].end :]):
        return []
    readings = [value for value in (mentions[0].value, mentions[0].other) if value is not None]
    # Text that the page prints means what the page means; otherwise 1.234 may just be the plain way to write it.
    if kind is Kind.NUMBER and re.fullmatch(r"-?\d+\.\d+", text) and text not in sheet.document.text:
        return [text] if len(readings) == 1 and Decimal(readings[0]) == Decimal(text) else sorted({text, *readings})
    return readings


def _compound(column: Column, value: object, sheet: Sheet) -> Json:
    if isinstance(value, str):
        try:
            value = json.loads(value, parse_float=float if column.shape is Shape.FREE else Decimal)
        except ValueError as error:
            raise UsageError(f"{column.name} takes JSON, and this is not: {error}.") from None
    if column.shape is Shape.FREE:
        return json.loads(json.dumps(value, default=str))
    if column.shape is Shape.RECORD:
        return _record(column, value, sheet)
    if not isinstance(value, list | tuple):
        raise UsageError(f"{column.name} takes a list.")
    if column.shape is Shape.LIST:
        return [_typed(column.parts[0], entry, sheet) for entry in value] or None
    return [_record(column, entry, sheet) for entry in value] or None


def _record(column: Column, value: object, sheet: Sheet) -> Json:
    names = [part.name for part in column.parts]
    if not isinstance(value, dict) or set(value) - set(names):
        raise UsageError(f"A record of {column.name} has the fields {', '.join(names)}; {value!r} does not fit.")
    return {part.name: _typed(part, value.get(part.name), sheet) for part in column.parts}
