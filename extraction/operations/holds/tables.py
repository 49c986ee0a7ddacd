"""Reading a user's CSV file or workbook, however it was saved. Every value stays text."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from extraction.core.errors import UsageError
from extraction.documents.text import clean, decode
from extraction.operations.holds import workbooks
from extraction.schema.suggest import suggestion
from extraction.values.words import fold

MAX_BYTES = 200 * 2**20
_DELIMITERS = (",", ";", "\t", "|")
_HEADER_WITHIN = 50
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_AS_FORMULA = re.compile(r'="(.*)"')
"""How exports keep leading zeros from a spreadsheet."""


class Record(NamedTuple):
    line: int
    """Where it starts in the file, from 1."""
    cells: dict[str, str]
    """By header; "" where empty."""


@dataclass(frozen=True, slots=True)
class Table:
    headers: list[str]
    """In the file's order. Those that were asked for are spelled as they were asked for."""
    records: list[Record]


class _Line(NamedTuple):
    number: int
    cells: list[str]
    width: int
    """With its trailing empty cells: a spreadsheet pads the header over notes that are typed beside the table."""


def read_table(path: Path, required: Collection[str], optional: Collection[str] = ()) -> Table:
    """The records under the first line that has all `required` headers, in any case, spacing or order.

    Titles above it, empty lines and repeats of it are left out. Raises UsageError.
    """
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UsageError(f"{path}: cannot read this table: {error.strerror}. Check its name and place.") from None
    return parse_table(data, path, required, optional)


def parse_table(data: bytes, path: Path, required: Collection[str], optional: Collection[str] = ()) -> Table:
    """As `read_table`, for bytes at hand. `path` only names them in errors."""
    if len(data) > MAX_BYTES:
        raise UsageError(f"{path}: a table may have {MAX_BYTES // 2**20} MB at most. Leave out unused columns.")
    if data.startswith((workbooks.XLSX, workbooks.XLS)):
        return _of_workbook(data, path, required, optional)
    return _of_text(_text(data, path), path, required, optional)


def _of_workbook(data: bytes, path: Path, required: Collection[str], optional: Collection[str]) -> Table:
    """Its first sheet with the headers."""
    try:
        sheets = [_as_csv(rows) for rows in workbooks.sheets_of(data)]
    except Exception as error:  # the two libraries raise errors of every kind for a damaged file
        message = f"this cannot be read as an Excel workbook ({error}). Save it as .xlsx or CSV, with no password."
        raise UsageError(f"{path}: {message}") from None
    faults = []
    for text in sheets or [""]:
        try:
            return _of_text(text, path, required, optional, delimiters=(",",))
        except UsageError as fault:
            faults.append(fault)
    raise faults[0]


def _as_csv(rows: list[list[str]]) -> str:
    """A line for each row, so that a line's number is the row's."""
    text, width = io.StringIO(), max(map(len, rows), default=0)
    lines = ([" ".join(cell.split()) for cell in row] + [""] * (width - len(row)) for row in rows)
    csv.writer(text, lineterminator="\n").writerows(lines)
    return text.getvalue()


def _of_text(
    text: str,
    path: Path,
    required: Collection[str],
    optional: Collection[str],
    delimiters: Collection[str] = _DELIMITERS,
) -> Table:
    stated = _SEPARATOR_LINE.match(text)
    lines = io.StringIO("\n" + text[stated.end() :] if stated else text).readlines()
    delimiter, header = _header(path, lines, (stated[1],) if stated else delimiters, required)
    names = _names(path, header, [*required, *optional])
    records = []
    for line in _lines(path, lines, delimiter):
        if line.number > header.number and line.cells != header.cells:
            if len(line.cells) > header.width:
                raise UsageError(
                    f"{path}:{line.number}: this line has {len(line.cells)} values, and the header has {len(names)}. "
                    f'Put quotes around a value that holds "{delimiter}".'
                )
            padded = [*line.cells, *[""] * len(names)]
            records.append(Record(line.number, {name: cell for name, cell in zip(names, padded, strict=False) if name}))
    return Table([name for name in names if name], records)


def _text(data: bytes, path: Path) -> str:
    if data.startswith(b"%PDF"):
        raise UsageError(f"{path}: this is a PDF, not a table. Save the table as CSV or .xlsx.")
    text = re.sub(r"\r\r?\n|\r", "\n", decode(data)).replace("\x00", "").rstrip("\x1a")
    return _FENCE.sub("", text)


def _lines(path: Path, lines: list[str], delimiter: str, lenient: bool = False) -> Iterator[_Line]:
    """The lines that hold something, less their trailing empty cells."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    start = 1
    try:
        for raw in reader:
            if reader.line_num > start:  # only a strict reading notices a stray quote that swallows the next lines
                own = lines[start - 1 : reader.line_num]
                list(csv.reader(own, delimiter=delimiter, skipinitialspace=True, strict=True))
            cells = [_tidy(cell) for cell in raw]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield _Line(start, cells, len(raw))
            start = reader.line_num + 1
    except csv.Error:
        if not lenient:
            message = "a quote opens on this line and is never closed, or a value is far too long. Mend the line."
            raise UsageError(f"{path}:{start}: {message}") from None


def _tidy(cell: str) -> str:
    cell = clean(cell).strip()
    return kept[1] if (kept := _AS_FORMULA.fullmatch(cell)) else cell


def _header(path: Path, lines: list[str], delimiters: Collection[str], required: Collection[str]) -> tuple[str, _Line]:
    """Of the lines and delimiters that show every required header, the one with the most columns."""
    wanted = set(map(_key, required))
    tried = [
        (delimiter, line)
        for delimiter in delimiters
        for _, line in zip(range(_HEADER_WITHIN), _lines(path, lines, delimiter, lenient=True), strict=False)
    ]
    if not tried:
        raise UsageError(f"{path}: this table is empty. It needs a line with the headers {', '.join(required)}.")

    def fit(option: tuple[str, _Line]) -> tuple[int, int]:
        return len(wanted & set(map(_key, option[1].cells))), sum(map(bool, option[1].cells))

    delimiter, line = max(tried, key=fit)
    if missing := [name for name in required if _key(name) not in map(_key, line.cells)]:
        advice = suggestion(missing[0], [cell for cell in line.cells if cell], "headers")
        raise UsageError(f'{path}:{line.number}: there is no column "{missing[0]}". {advice}')
    return delimiter, line


def _names(path: Path, header: _Line, known: Collection[str]) -> list[str]:
    names = [_spelled(cell, known) for cell in header.cells]
    for name in known:
        if names.count(name) > 1:
            raise UsageError(f'{path}:{header.number}: two columns are called "{name}". Rename or remove one.')
    return names


def _spelled(cell: str, known: Collection[str]) -> str:
    return cell if cell in known else next((name for name in known if cell and _key(name) == _key(cell)), cell)


def _key(header: str) -> str:
    return fold(header) or header
