"""Working a formula out for some rows, exactly, and giving each result in its JSON form."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

import polars as pl

from extraction.core.records import Json
from extraction.schema.frames import Unfit, held, to_series
from extraction.schema.rules.expressions import Expressions, frame_name
from extraction.schema.rules.syntax import parse_formula
from extraction.schema.view import Column, ColumnType

OVERFLOWS = (pl.exceptions.PolarsError, pl.exceptions.PanicException, ValueError, OverflowError)
"""The last two come from dates that polars can hold and Python cannot."""
_LENGTHS = {"day": len("2022-03-14"), "month": len("2022-03"), "year": len("2022")}
_CENTS = 2


class Result(NamedTuple):
    value: Json
    fault: str | None = None
    """Why there is no value, worded to follow the column's name."""


def frame_of(columns: Sequence[Column], rows: Sequence[Mapping[str, Json]]) -> pl.DataFrame:
    """As expressions over these columns need it. It has one row for each, even where there is no column."""
    series = [to_series(c, [row.get(c.name) for row in rows]).alias(frame_name(c)) for c in columns]
    return pl.DataFrame(series or [pl.Series("<row>", range(len(rows)))])


def worked_out(column: Column, scope: tuple[Column, ...], rows: Sequence[Mapping[str, Json]]) -> list[Result]:
    """The formula column's value in each row. `scope` holds at least its operands."""
    assert column.formula
    operands = tuple(operand for operand in scope if operand.name in column.formula.operands)
    parts = _expressions(column.formula.text, operands, date.today())
    try:
        found = frame_of(operands, rows).with_columns(**parts).select(*parts).rows()
    except OVERFLOWS:
        if len(rows) == 1:
            return [Result(None, "cannot be worked out, because its numbers are too large")]
        return [result for row in rows for result in worked_out(column, scope, [row])]
    zoned = (_has_zone(operands, row) for row in rows)
    return [_result(column, value, by_zero, zone) for (value, by_zero), zone in zip(found, zoned, strict=True)]


@lru_cache(maxsize=256)
def _expressions(text: str, operands: tuple[Column, ...], today: date) -> dict[str, pl.Expr]:
    expressions = Expressions(operands, today)
    tree = parse_formula(text, tuple(expressions.scope.columns))
    zeros = (expressions.of(node.args[1]) == 0 for node in tree.walk() if node.op == "/")
    return {"<value>": expressions.of(tree), "<by zero>": pl.any_horizontal(pl.lit(False), *zeros)}


def _has_zone(operands: Sequence[Column], row: Mapping[str, Json]) -> bool:
    """Expressions work in UTC and drop the zone, which the result must then say again."""
    moments = (row.get(c.name) for c in operands if c.type == ColumnType.DATETIME and not c.day_only)
    return any(moment and datetime.fromisoformat(moment).tzinfo for moment in moments)


def _result(column: Column, found: Any, by_zero: bool | None, has_zone: bool) -> Result:
    if found is None:
        return Result(None, "cannot be worked out, because it divides by zero" if by_zero else None)
    if isinstance(found, datetime):
        text = (found.replace(tzinfo=UTC) if has_zone else found).isoformat()
        return Result(text[: _LENGTHS[column.precision]] if column.day_only else text)
    if not isinstance(found, Decimal):
        return Result(found)
    whole, _, fraction = f"{found:f}".partition(".")
    number = f"{whole}.{fraction.rstrip('0').ljust(_CENTS, '0')}"
    try:
        typed = held(column, number)
    except Unfit as unfit:
        return Result(None, str(unfit))
    return Result(typed if column.type == ColumnType.INTEGER else number)
