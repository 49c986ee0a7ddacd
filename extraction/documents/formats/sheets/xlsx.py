"""Excel workbooks (.xlsx, .xlsm), through openpyxl. No formula is worked out and no macro is run."""

from __future__ import annotations

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

import openpyxl

from extraction.documents import limits
from extraction.documents.document import Document
from extraction.documents.formats.safe_xml import parse_xml
from extraction.documents.formats.sheets import grid
from extraction.documents.formats.sheets.display import displayed
from extraction.documents.formats.sheets.grid import Worksheet

_FORMULA = re.compile(rb"<(\w+:)?f[ >]")
_LARGE_PICTURE = 15
"""In rows: taller than a logo."""
_AS_PDF = "Save the workbook as PDF to have it read."


def read(data: bytes) -> Document:
    archive = zipfile.ZipFile(io.BytesIO(data))
    parts = [entry for entry in archive.infolist() if entry.filename.endswith((".xml", ".rels"))]
    limits.check(sum(entry.file_size for entry in parts), limits.MAX_TEXT_BYTES, "bytes of XML once it is unpacked")
    book = _load(data, data_only=True)
    sheets, gaps = [], []
    for source in book.worksheets:
        if source.sheet_state == "visible":
            sheets.append(sheet := _cells(source))
            gaps += _add_drawings(sheet, source, archive)
    if any(_FORMULA.search(archive.read(entry)) for entry in parts) and _lacks_results(book, data, archive):
        gaps.append("The workbook's formulas have no saved results. Open it in a spreadsheet program and save it.")
    return grid.document("xlsx", sheets, gaps)


def _load(data: bytes, data_only: bool) -> Any:
    with warnings.catch_warnings(action="ignore"):  # they are about what would be lost on saving
        return openpyxl.load_workbook(io.BytesIO(data), data_only=data_only, keep_links=False)


def _visible(source: Any) -> Iterator[Any]:
    rows = {number for number, row in source.row_dimensions.items() if row.hidden or row.height == 0}
    groups = (group for group in source.column_dimensions.values() if group.hidden)
    columns = {number for group in groups for number in range(group.min, group.max + 1)}
    # Not `iter_rows`, which makes every cell up to the last that was ever formatted.
    return (cell for cell in source._cells.values() if cell.row not in rows and cell.column not in columns)


def _cells(source: Any) -> Worksheet:
    sheet = Worksheet(source.title, header=_margin(source.oddHeader), footer=_margin(source.oddFooter))
    merged = {(area.min_row, area.min_col): area.max_col for area in source.merged_cells.ranges}
    # A table's style or a condition may colour a cell that has no fill of its own.
    plain = not source.tables and not source.conditional_formatting
    for cell in _visible(source):
        if cell.value is not None and not (plain and _is_white_on_white(cell)):
            text = displayed(cell.value, cell.number_format)
            sheet.put(cell.row, cell.column, text, merged.get((cell.row, cell.column), 0))
    return sheet


def _margin(margin: Any) -> str:
    """Without the codes for fields, such as the page's number."""
    texts = (part.text for part in (margin.left, margin.center, margin.right) if part.text)
    return "\t".join(re.sub(r"&(?:(&)|[A-Z])", r"\1", text) for text in texts)


def _is_white_on_white(cell: Any) -> bool:
    ink, fill = cell.font.color, cell.fill
    return _is_white(ink) and (fill.fill_type is None or (fill.fill_type == "solid" and _is_white(fill.fgColor)))


def _is_white(colour: Any) -> bool:
    if colour is None or colour.tint:
        return False
    return bool(colour.value == 0 if colour.type == "theme" else str(colour.value).upper()[2:] == "FFFFFF")


def _add_drawings(sheet: Worksheet, source: Any, archive: zipfile.ZipFile) -> list[str]:
    """Put each text box in the cell at its corner, and give a gap for each large picture."""
    gaps = []
    for link in source._rels:
        if not link.Type.endswith("/drawing"):
            continue
        for anchor in parse_xml(archive.read(link.target)):
            if anchor.find(".//{*}cNvPr[@hidden='1']") is not None:
                continue
            row = _index(anchor, "from", "row")
            lines = ("".join(run.text or "" for run in line.iterfind(".//{*}t")) for line in anchor.iterfind(".//{*}p"))
            sheet.put(row, _index(anchor, "from", "col"), "\n".join(lines))
            if anchor.find(".//{*}pic") is not None and _height(anchor) > _LARGE_PICTURE:
                gaps.append(f"A large picture on the sheet {sheet.name!r} was not read. {_AS_PDF}")
    return gaps


def _index(anchor: Element, corner: str, axis: str) -> int:
    return int(anchor.findtext(f"{{*}}{corner}/{{*}}{axis}") or 0) + 1


def _height(anchor: Element) -> float:
    """In rows. A picture has either a second corner or a size, in units of which 190,500 make a usual row."""
    size = anchor.find("{*}ext")
    if size is not None:
        return int(size.get("cy", 0)) / 190_500
    return _index(anchor, "to", "row") - _index(anchor, "from", "row")


def _lacks_results(book: Any, data: bytes, archive: zipfile.ZipFile) -> bool:
    """A program that writes formulas leaves their results out, or writes 0 and asks for them to be worked out."""
    results = [
        book[source.title].cell(cell.row, cell.column)
        for source in _load(data, data_only=False).worksheets
        if source.sheet_state == "visible"
        for cell in _visible(source)
        if cell.data_type == "f"
    ]
    if any(cell.value is None and cell.data_type == "n" for cell in results):
        return True
    asks = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
    return asks and any(cell.value == 0 for cell in results)
