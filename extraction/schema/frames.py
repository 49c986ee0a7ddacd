"""Values in their JSON form to typed, exact polars frames."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from decimal import Decimal, InvalidOperation
from typing import Any

import polars as pl

from extraction.core.records import Json
from extraction.schema.kinds import PLACES, WHOLE_DIGITS, fits, places
from extraction.schema.view import Column, ColumnType, Shape, View


class Unfit(ValueError):
    """A value that its column cannot hold. The message follows the column's name."""

    def __init__(self, message: str, code: str = "bad_format") -> None:
        super().__init__(message)
        self.code = code


def to_frame(view: View, rows: Sequence[Mapping[str, Json]]) -> pl.DataFrame:
    """One typed column for each of the view's. A value that does not fit is null here, and fails validation."""
    return pl.DataFrame([to_series(column, [row.get(column.name) for row in rows]) for column in view.columns])


def to_series(column: Column, values: Sequence[Json]) -> pl.Series:
    held = [_held_or_none(column, value) for value in values]
    return pl.Series(column.name, held, dtype=_dtype(column, held))


def held(column: Column, value: Json) -> Any:
    """The Python value that polars is given. Raises Unfit; parts of a list or record that do not fit become None."""
    if value is None:
        return None
    try:
        return _nested(column, value) if column.shape else _scalar(column, value)
    except Unfit:
        raise
    except (ValueError, TypeError, InvalidOperation, OverflowError):
        wanted = _WANTED[column.shape or column.type]
        raise Unfit(f"is {shown(value)}, which is not {wanted}") from None


def shown(value: Json) -> str:
    """A value for a message: quoted if it is text, and never long."""
    text = json.dumps(value, ensure_ascii=False, default=str) if not isinstance(value, int) else str(Decimal(value))
    return text if len(text) <= 60 else f"{text[:57]}..."


_WANTED: dict[Shape | ColumnType, str] = {
    ColumnType.TEXT: "text",
    ColumnType.URL: "a web address",
    ColumnType.INTEGER: "a whole number",
    ColumnType.DECIMAL: "a number",
    ColumnType.BOOLEAN: "true or false",
    ColumnType.DATETIME: "a date",
    Shape.RECORDS: "a list of records",
    Shape.LIST: "a list",
    Shape.RECORD: "a record",
    Shape.FREE: "JSON",
}


def _held_or_none(column: Column, value: Json) -> Any:
    try:
        return held(column, value)
    except Unfit:
        return None


def _nested(column: Column, value: Json) -> Any:
    if column.shape == Shape.FREE:
        return _encodable(json.dumps(value, ensure_ascii=False))
    if column.shape == Shape.RECORD:
        return _record(column, value)
    if not isinstance(value, list | tuple):
        raise TypeError
    if column.shape == Shape.LIST:
        return [_held_or_none(column.parts[0], entry) for entry in value]
    return [_record(column, entry) for entry in value]


def _record(column: Column, value: Json) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise TypeError
    return {part.name: _held_or_none(part, value.get(part.name)) for part in column.parts}


def _scalar(column: Column, value: Json) -> Any:
    if isinstance(value, bool) != (column.type == ColumnType.BOOLEAN):
        raise TypeError
    if column.type in (ColumnType.DECIMAL, ColumnType.INTEGER):
        return _number(column, Decimal(value if isinstance(value, int) else str(value)))
    if column.type == ColumnType.DATETIME:
        moment = datetime.fromisoformat(_with_its_day(column, str(value)))
        return moment.date() if column.day_only else moment.astimezone(UTC) if moment.tzinfo else moment
    if not isinstance(value, str | bool):
        raise TypeError
    return _encodable(value) if isinstance(value, str) else value


def _with_its_day(column: Column, value: str) -> str:
    """A month or a year that the column accepts stands in a frame as its first day."""
    lacking = {len("2022-03"): "-01", len("2022"): "-01-01" if column.precision == "year" else ""}
    return value + lacking.get(len(value), "") if column.precision != "day" else value


def _encodable(text: str) -> str:
    return text if text.isascii() else text.encode(errors="replace").decode()


def _number(column: Column, number: Decimal) -> Decimal | int:
    if not number.is_finite():
        raise ValueError
    if not fits(number):
        limit = f"{WHOLE_DIGITS} digits before the point or {PLACES} after it"
        raise Unfit(f"has more than {limit}, too many to hold exactly", "out_of_range")
    if column.type == ColumnType.DECIMAL:
        return Decimal(f"{number:f}")
    if number != int(number):
        raise ValueError
    if not -(2**63) <= number < 2**63:
        raise Unfit(f"is {number}, too large for a whole number", "out_of_range")
    return int(number)


def _dtype(column: Column, values: Sequence[Any]) -> pl.DataType:
    present = [value for value in values if value is not None]
    if column.shape == Shape.LIST:
        return pl.List(_dtype(column.parts[0], [entry for value in present for entry in value]))
    if column.shape in (Shape.RECORD, Shape.RECORDS):
        records = present if column.shape == Shape.RECORD else [entry for value in present for entry in value]
        struct = pl.Struct({part.name: _dtype(part, [r[part.name] for r in records]) for part in column.parts})
        return struct if column.shape == Shape.RECORD else pl.List(struct)
    if column.type == ColumnType.DECIMAL:
        return pl.Decimal(WHOLE_DIGITS + PLACES, max([2, *map(places, present)]))
    if column.type == ColumnType.DATETIME:
        zoned = present and all(getattr(value, "tzinfo", None) for value in present)
        return pl.Date() if column.day_only else pl.Datetime("us", "UTC" if zoned else None)
    return {ColumnType.INTEGER: pl.Int64(), ColumnType.BOOLEAN: pl.Boolean()}.get(column.type, pl.String())
