"""Stored JSON to typed columns, inside polars. It gives what `schema.frames.to_frame` gives, many times faster."""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import cache

import polars as pl

from extraction.core.records import Json
from extraction.schema.frames import to_series
from extraction.schema.kinds import PLACES, WHOLE_DIGITS
from extraction.schema.view import Column, ColumnType, Shape, View

_CHUNK = 2000
"""Rows decoded at a time. All at once is several times slower, for the memory that it takes."""


def decode(view: View, rows: Sequence[str]) -> list[pl.Series]:
    """Each row is the JSON text of its values by column name."""

    @cache
    def parsed() -> list[dict[str, Json]]:
        return [json.loads(row) for row in rows]

    quick = _decode_plain([column for column in view.columns if _is_plain(column)], rows)
    return [
        quick[column.name] if column.name in quick else to_series(column, [row.get(column.name) for row in parsed()])
        for column in view.columns
    ]


def _decode_plain(columns: Sequence[Column], rows: Sequence[str]) -> dict[str, pl.Series]:
    """Leaves out what polars refuses: a value in review need not fit its column."""
    if not columns or not rows:
        return {}
    record = _written_record(columns)
    chunks = (pl.Series(rows[start : start + _CHUNK], dtype=pl.String) for start in range(0, len(rows), _CHUNK))
    try:
        written = pl.concat([chunk.str.json_decode(record) for chunk in chunks], rechunk=True).struct.unnest()
    except pl.exceptions.PolarsError:
        return {}
    typed = {}
    for column, series in zip(columns, written.get_columns(), strict=True):
        try:
            typed[column.name] = _typed(column, series.alias("value")).alias(column.name)
        except (pl.exceptions.PolarsError, OverflowError):
            continue
    return typed


def _is_plain(column: Column, nested: bool = False) -> bool:
    if column.shape == Shape.FREE or (nested and column.type == ColumnType.DATETIME):
        return False
    return all(_is_plain(part, nested=True) for part in column.parts)


def _typed(column: Column, series: pl.Series) -> pl.Series:
    if column.type != ColumnType.DATETIME:
        return series.cast(_exact(column, series))
    return series.str.to_date("%Y-%m-%d") if column.day_only else to_series(column, series.to_list())


def _written(column: Column) -> pl.DataType:
    """The type of a column's JSON form."""
    if column.shape == Shape.LIST:
        return pl.List(_written(column.parts[0]))
    if column.shape:
        record = _written_record(column.parts)
        return record if column.shape == Shape.RECORD else pl.List(record)
    return {ColumnType.INTEGER: pl.Int64(), ColumnType.BOOLEAN: pl.Boolean()}.get(column.type, pl.String())


def _written_record(columns: Sequence[Column]) -> pl.Struct:
    return pl.Struct({column.name: _written(column) for column in columns})


def _exact(column: Column, series: pl.Series) -> pl.DataType:
    """The type that holds these values with no digit lost."""
    series = series.alias("value")  # polars takes a name such as `^a$` or `*` for a pattern
    if column.shape == Shape.LIST:
        return pl.List(_exact(column.parts[0], series.explode()))
    if column.shape:
        fields = (series if column.shape == Shape.RECORD else series.explode()).struct.unnest().get_columns()
        record = pl.Struct({part.name: _exact(part, field) for part, field in zip(column.parts, fields, strict=True)})
        return record if column.shape == Shape.RECORD else pl.List(record)
    if column.type != ColumnType.DECIMAL:
        return series.dtype
    if not series.str.contains(rf"^-?\d{{1,{WHOLE_DIGITS}}}(\.\d{{1,{PLACES}}})?$").all():
        raise OverflowError
    places = (series.str.len_bytes() - series.str.find(".", literal=True) - 1).drop_nulls().unique()
    return pl.Decimal(WHOLE_DIGITS + PLACES, max([2, *places]))
