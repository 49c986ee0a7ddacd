"""A frame as JSON holds it: decimals as strings, dates as ISO 8601."""

from __future__ import annotations

import math
from datetime import date, time, timedelta
from decimal import Decimal
from typing import TYPE_CHECKING

from extraction.core.errors import UsageError
from extraction.core.records import Json

if TYPE_CHECKING:
    import polars as pl


def to_records(frame: pl.DataFrame) -> list[dict[str, Json]]:
    from polars.exceptions import PanicException

    try:
        return [jsonable(row) for row in frame.iter_rows(named=True)]
    except (ValueError, OverflowError, PanicException) as error:
        raise UsageError(f"The query's result cannot be shown ({error}). Cast that column to text.") from None


def jsonable(value: object) -> Json:
    match value:
        case dict():
            return {name: jsonable(part) for name, part in value.items()}
        case list():
            return [jsonable(entry) for entry in value]
        case Decimal():
            return f"{value:f}"
        case date() | time():
            return value.isoformat()
        case timedelta() if value.days < 0:
            return f"-{jsonable(-value)}"
        case timedelta():
            return f"PT{value.total_seconds():.15g}S" if value.seconds or value.microseconds else f"P{value.days}D"
        case bytes():
            return value.hex()
        case float() if not math.isfinite(value):
            return None
    return value
