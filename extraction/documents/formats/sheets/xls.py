"""Workbooks of Excel 97 to 2003, through xlrd."""

from __future__ import annotations

import io
from datetime import timedelta
from typing import Any

import xlrd

from extraction.core.errors import DocumentError
from extraction.documents.document import Document
from extraction.documents.formats.sheets import grid
from extraction.documents.formats.sheets.display import displayed
from extraction.documents.formats.sheets.grid import Worksheet


def read(data: bytes) -> Document:
    try:
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    except xlrd.XLRDError as error:
        if "encrypted" not in str(error):
            raise
        raise DocumentError("The workbook has a password. Save a copy without one.", "encrypted") from error
    return grid.document("xls", [_cells(book, source) for source in book.sheets() if not source.visibility])


def _cells(book: Any, source: Any) -> Worksheet:
    sheet = Worksheet(source.name)
    hidden_rows = {number for number, row in source.rowinfo_map.items() if row.hidden}
    hidden_columns = {number for number, column in source.colinfo_map.items() if column.hidden or not column.width}
    merged = {(top, left): right - 1 for top, _, left, right in source.merged_cells}
    for row in range(source.nrows):
        for column, cell in enumerate(source.row(row)):
            if row not in hidden_rows and column not in hidden_columns:
                sheet.put(row, column, _shown(book, cell), merged.get((row, column), 0))
    return sheet


def _shown(book: Any, cell: Any) -> str:
    if cell.ctype in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
        return ""
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code.get(cell.value, "#N/A"))
    code = book.format_map[book.xf_list[cell.xf_index].format_key].format_str or "General"
    value = bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
    if cell.ctype == xlrd.XL_CELL_DATE:
        value = timedelta(days=value) if "[h" in code.lower() else xlrd.xldate_as_datetime(value, book.datemode)
    return displayed(value, code)
