"""CSV and its kin. They have no mark of their own, so text is taken for a table only where it reads as one."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from extraction.documents import limits
from extraction.documents.document import Document
from extraction.documents.formats.sheets import grid
from extraction.documents.formats.sheets.grid import Worksheet
from extraction.documents.text import decode

_DELIMITERS = ";\t|,"
"""The comma comes last, as the cells of the others' files often hold one."""
_ANNOUNCED = re.compile(r'"?sep=(.)"?\s*?\n', re.IGNORECASE)
_SAMPLE = 65_536
_SAMPLE_ROWS = 200
_PARTED = 0.6
"""The share of rows that must have several cells: a title and a closing note have one."""
_KEPT_AS_TEXT = re.compile(r'="(.*)"')
"""How an export keeps Excel from dropping a number's leading zeros."""


def is_csv(data: bytes) -> bool:
    return _delimiter(decode(data[:_SAMPLE])) is not None


def read(data: bytes) -> Document:
    text = decode(data)
    delimiter = _delimiter(decode(data[:_SAMPLE])) or ","
    csv.field_size_limit(limits.MAX_TEXT_BYTES)
    sheet = Worksheet()
    rows = _rows(text[announced.end() :] if (announced := _ANNOUNCED.match(text)) else text, delimiter)
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            kept = _KEPT_AS_TEXT.fullmatch(cell)
            sheet.put(number, column, kept[1] if kept else cell)
    return grid.document("csv", [sheet])


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)


def _delimiter(text: str) -> str | None:
    if announced := _ANNOUNCED.match(text):
        return announced[1]
    return next((mark for mark in _DELIMITERS if mark in text and _is_table(text, mark)), None)


def _is_table(text: str, delimiter: str) -> bool:
    rows = [row for row in islice(_rows(text, delimiter), _SAMPLE_ROWS) if "".join(row).strip()]
    widths = [len(row) for row in rows if len(row) > 1]
    if len(widths) < 2 or len(widths) < _PARTED * len(rows):
        return False
    is_regular = min(widths) > 2 and len(set(widths[:-1])) == 1 and len(widths) > 2
    if delimiter in "\t|":  # people type these too, and then the text is best left as it was typed
        return min(widths) > 2 and len(set(widths)) == 1
    # Prose has a space after its commas, and figures have theirs between digits.
    unquoted = re.sub(r'"[^"]*"', '"x"', text)
    bare = len(re.findall(rf"(?<!\d){delimiter}(?![ \r\n])|{delimiter}(?![\d\s])", unquoted))
    if bare > unquoted.count(f"{delimiter} "):
        return True
    return is_regular and len(widths) == len(rows) and not re.search(r"\d", "".join(rows[0]))
