"""The cells of a workbook that serves as a table: whole values, not the rounded ones that a sheet may show."""

from __future__ import annotations

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from decimal import Decimal
from typing import Any

from extraction.documents import limits

XLSX, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SIGNIFICANT = 15
"""Excel's digits. Beyond them a float shows only its own error."""


def sheets_of(data: bytes) -> Iterator[list[list[str]]]:
    """Each visible sheet's rows, hidden ones too: a filter that was left on must not make vendors unknown."""
    return _xlsx(data) if data.startswith(XLSX) else _xls(data)


def _xlsx(data: bytes) -> Iterator[list[list[str]]]:
    import openpyxl

    unpacked = sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist())
    limits.check(unpacked, limits.MAX_TEXT_BYTES, "bytes once it is unpacked")
    with warnings.catch_warnings(action="ignore"):  # they are about what would be lost on saving
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # some programs state too small a size
            yield [[_text(cell.value, cell.number_format) for cell in row] for row in sheet.iter_rows()]


def _xls(data: bytes) -> Iterator[list[list[str]]]:
    import xlrd

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, logfile=io.StringIO())

    def text(cell: Any) -> str:
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code.get(cell.value, "#N/A"))
        value = xlrd.xldate_as_datetime(cell.value, book.datemode) if cell.ctype == xlrd.XL_CELL_DATE else cell.value
        return _text(value, book.format_map[book.xf_list[cell.xf_index].format_key].format_str)

    for sheet in book.sheets():
        if not sheet.visibility:
            yield [list(map(text, row)) for row in sheet.get_rows()]


def _text(value: object, number_format: str | None) -> str:
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat()
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)
    number = f"{Decimal(f'{value:.{_SIGNIFICANT}g}'):f}"
    # A format such as 00000 is how a spreadsheet keeps an id's leading zeros.
    return number.zfill(len(number_format)) if number_format and re.fullmatch("0+", number_format) else number
