"""OpenDocument spreadsheets. The file keeps each cell's text as it is displayed, so no format need be applied."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from extraction.core.errors import DocumentError
from extraction.documents import limits
from extraction.documents.document import Document
from extraction.documents.formats.safe_xml import parse_part
from extraction.documents.formats.sheets import grid
from extraction.documents.formats.sheets.display import one_way_date, one_way_figure
from extraction.documents.formats.sheets.grid import Worksheet

_MANIFEST = "META-INF/manifest.xml"
_BLANKS = {"s": " ", "tab": " ", "line-break": "\n"}


def read(data: bytes) -> Document:
    archive = zipfile.ZipFile(io.BytesIO(data))
    if _MANIFEST in archive.namelist() and parse_part(archive, _MANIFEST).find(".//encryption-data") is not None:
        raise DocumentError("The workbook has a password. Save a copy without one.", "encrypted")
    content = parse_part(archive, "content.xml")
    hidden = {style.get("name") for style in content.iterfind(".//style/table-properties[@display='false']/..")}
    tables = [table for table in content.iterfind("body/spreadsheet/table") if table.get("style-name") not in hidden]
    framed = any(box.find(".//p") is not None for table in tables for box in table.iterfind(".//text-box"))
    gaps = ["A text box in the workbook was not read. Save the workbook as PDF to have it read."] if framed else []
    return grid.document("ods", [_cells(table) for table in tables], gaps)


def _cells(table: Element) -> Worksheet:
    sheet = Worksheet(table.get("name", ""))
    hidden = [numbers for column, numbers in _numbered(table.iter("table-column"), "columns") if _is_hidden(column)]
    for row, row_numbers in _numbered(table.iter("table-row"), "rows"):
        if _is_hidden(row):
            continue
        for cell, column_numbers in _numbered(iter(row), "columns"):
            if cell.tag != "table-cell" or not (text := _shown(cell)).strip():
                continue
            for column in column_numbers:
                last = column + int(cell.get("number-columns-spanned", 1)) - 1
                for number in () if any(column in numbers for numbers in hidden) else row_numbers:
                    sheet.put(number, column, text, last)
    return sheet


def _numbered(elements: Iterator[Element], axis: str) -> Iterator[tuple[Element, range]]:
    """One element may stand for many rows or columns that are alike."""
    start = 0
    for element in elements:
        end = start + int(element.get(f"number-{axis}-repeated", 1))
        yield element, range(start, end)
        start = end


def _is_hidden(element: Element) -> bool:
    return element.get("visibility", "visible") != "visible"


def _shown(cell: Element) -> str:
    text = "\n".join(_text(paragraph, 0) for paragraph in cell.iterfind("p"))
    if day := cell.get("date-value"):
        return one_way_date(text, day[:10]) if text else day
    if value := cell.get("value"):
        return one_way_figure(text, is_thousands=round(abs(float(value))) >= 1000) if len(cell) else value
    return text


def _text(element: Element, depth: int) -> str:
    limits.check_depth(depth)
    inner = (_BLANKS.get(child.tag, "") + _text(child, depth + 1) + (child.tail or "") for child in element)
    return (element.text or "") + "".join(inner)
