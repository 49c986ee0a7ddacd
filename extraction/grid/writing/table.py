"""Writing a frame as it is, with no status and no colours: the result of a query, or the lines of a layout."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from extraction.core.records import Json
from extraction.grid.jsonable import to_records
from extraction.grid.names import plain
from extraction.schema.view import Column, ColumnType

if TYPE_CHECKING:
    import polars as pl


def inert(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    live = text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(tuple("=+-@＝＋－＠"))
    return f"'{text}" if live else text


@contextmanager
def csv_writer(path: Path, decimal_comma: bool) -> Iterator[Any]:
    # Excel takes a file for UTF-8 only if it has a byte order mark.
    with path.open("w", encoding="utf-8-sig" if decimal_comma else "utf-8", newline="") as file:
        yield csv.writer(file, delimiter=";" if decimal_comma else ",")


def write_parquet(frame: pl.DataFrame, path: Path, decimal_comma: bool = False) -> None:
    """By way of memory, so that a full disk is an OSError of ours and not an error from inside polars."""
    data = io.BytesIO()
    frame.write_parquet(data)
    path.write_bytes(data.getbuffer())


def _csv(frame: pl.DataFrame, path: Path, decimal_comma: bool) -> None:
    is_number = [dtype.is_numeric() for dtype in frame.dtypes]

    def field(value: Json, number: bool) -> str:
        text = plain(value) or ""
        if not number:
            return inert(text)
        return text.replace(".", ",") if decimal_comma else text

    with csv_writer(path, decimal_comma) as writer:
        writer.writerow(map(inert, frame.columns))
        writer.writerows(map(field, record.values(), is_number) for record in to_records(frame))


def _jsonl(frame: pl.DataFrame, path: Path, decimal_comma: bool) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(json.dumps(record) + "\n" for record in to_records(frame))


def _xlsx(frame: pl.DataFrame, path: Path, decimal_comma: bool) -> None:
    from extraction.grid.writing.worksheet import Entry, Worksheet, new_workbook

    columns = [_column_for(name, dtype) for name, dtype in frame.schema.items()]
    with new_workbook(path) as styles:
        sheet = Worksheet(styles, "Rows", frame.columns)
        for record in to_records(frame):
            sheet.add([Entry(value, column) for value, column in zip(record.values(), columns, strict=True)])
        sheet.finish()


def _column_for(name: str, dtype: pl.DataType) -> Column:
    import polars as pl

    others = {pl.Date: ColumnType.DATETIME, pl.Datetime: ColumnType.DATETIME, pl.Boolean: ColumnType.BOOLEAN}
    type_ = ColumnType.DECIMAL if dtype.is_numeric() else others.get(dtype.base_type(), ColumnType.TEXT)
    return Column(name, "", "", type_, day_only=dtype == pl.Date)


TABLE_WRITERS: dict[str, Callable[[pl.DataFrame, Path, bool], None]] = {
    ".csv": _csv,
    ".xlsx": _xlsx,
    ".parquet": write_parquet,
    ".jsonl": _jsonl,
}
