"""One worksheet, a line at a time. Each value is written by its type, so no text becomes a formula or a link."""

from __future__ import annotations

import io
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from extraction.core.errors import UsageError
from extraction.core.records import Json
from extraction.grid.display.palette import PALETTE
from extraction.grid.names import plain
from extraction.schema.frames import Unfit, held
from extraction.schema.view import Column

MAX_LINES = 1_048_576
_MAX_TEXT = 32_767
_MAX_DIGITS = 15
_FIRST_DAY = date(1900, 3, 1)  # Excel has no earlier year, and believes in 29 February 1900
_MAX_WIDTH = 60


class Entry(NamedTuple):
    """A value in its JSON form, of the type of `column` if there is one, coloured by `status`."""

    value: Json
    column: Column | None = None
    status: str | None = None
    note: str = ""


class Styles:
    """A workbook, and one format for each combination that is used."""

    def __init__(self, book: Any) -> None:
        self.book = book
        self.heading = book.add_format({"bold": True, "bottom": 1, "num_format": "@"})
        self._formats: dict[tuple[str, str | None], Any] = {}

    def of(self, pattern: str, status: str | None) -> Any:
        if (pattern, status) not in self._formats:
            colours = {"font_color": PALETTE[status].ink, "bg_color": PALETTE[status].paper} if status else {}
            self._formats[pattern, status] = self.book.add_format({"num_format": pattern, **colours})
        return self._formats[pattern, status]


@contextmanager
def new_workbook(path: Path) -> Iterator[Styles]:
    """It is packed in memory, so that a full disk raises one OSError and leaves no half-closed archive behind."""
    packed = io.BytesIO()
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = xlsxwriter.Workbook(packed, {"constant_memory": True, "use_zip64": True, "tmpdir": scratch})
        try:
            yield Styles(book)
            book.close()
        except FileCreateError as error:
            cause = error.args[0]
            traceback.clear_frames(cause.__traceback__)  # or its open archive would complain when Python exits
            raise cause from None
        except OverflowError as error:
            raise UsageError(f"{error} Export one batch at a time, or write .parquet or .csv.") from None
        finally:
            for sheet in book.worksheets():  # each has a file of its own, which a failure leaves open
                with suppress(OSError):
                    sheet.row_data_fh.close()
    path.write_bytes(packed.getbuffer())


class Worksheet:
    def __init__(self, styles: Styles, name: str, headings: Sequence[str]) -> None:
        self._styles, self._sheet, self._line = styles, styles.book.add_worksheet(name), 0
        self._widths = [len(heading) + 2.0 for heading in headings]
        for at, heading in enumerate(headings):
            self._sheet.write_string(0, at, heading, styles.heading)

    def add(self, entries: Sequence[Entry]) -> None:
        self._line += 1
        if self._line >= MAX_LINES:
            raise OverflowError(f'The sheet "{self._sheet.name}" needs more than Excel\'s {MAX_LINES:,} rows.')
        for at, entry in enumerate(entries):
            value, pattern, remark = _for_excel(entry)
            self._writer(value)(self._line, at, value, self._styles.of(pattern, entry.status))
            self._widths[at] = max(self._widths[at], len(str(value)) * (1 if isinstance(value, str) else 5 / 4))
            if note := "\n".join(filter(None, [entry.note, remark])):
                height = 24 + 16 * sum(len(line) // 50 + 1 for line in note[:2000].split("\n"))
                self._sheet.write_comment(self._line, at, note[:2000], {"width": 340, "height": height})

    def finish(self, filtered: bool = True) -> None:
        for at, width in enumerate(self._widths):
            self._sheet.set_column(at, at, min(width + 2, _MAX_WIDTH))
        self._sheet.ignore_errors({"number_stored_as_text": f"A1:XFD{MAX_LINES}"})
        if filtered:
            self._sheet.freeze_panes(1, 1)
            self._sheet.autofilter(0, 0, self._line, len(self._widths) - 1)

    def _writer(self, value: object) -> Any:
        match value:
            case None | "":
                return self._sheet.write_blank
            case str():
                return self._sheet.write_string
            case bool():
                return self._sheet.write_boolean
            case date():
                return self._sheet.write_datetime
        return self._sheet.write_number


def _for_excel(entry: Entry) -> tuple[Any, str, str]:
    """The value to write, its number format, and a remark where Excel cannot hold it as it is."""
    value = _typed(entry)
    if isinstance(value, str):
        cut = value.encode("utf-16-le", "replace")[: 2 * _MAX_TEXT].decode("utf-16-le", "ignore")
        return cut, "@", "Cut short at Excel's limit. Other formats hold all of it." if len(cut) < len(value) else ""
    if value is None or isinstance(value, bool):
        return value, "General", ""
    if isinstance(value, date):
        return _moment(value)
    if _digits(value) > _MAX_DIGITS:
        return str(entry.value), "@", f"Kept as text: Excel would round it to {_MAX_DIGITS} digits."
    places = len(f"{value:f}".partition(".")[2]) if isinstance(value, Decimal) else 0
    return value, f"#,##0.{'0' * places}" if places else "0", ""


def _digits(number: Decimal | int) -> int:
    return len("".join(map(str, Decimal(number).as_tuple().digits)).strip("0"))


def _typed(entry: Entry) -> Any:
    if entry.column is None:
        return entry.value
    try:
        return plain(entry.value) if entry.column.shape else held(entry.column, entry.value)
    except Unfit:  # a value in review need not fit its column
        return plain(entry.value)


def _moment(value: date) -> tuple[Any, str, str]:
    if value.toordinal() < _FIRST_DAY.toordinal():
        return value.isoformat(), "@", "Kept as text: Excel has no date so early."
    if not isinstance(value, datetime):
        return value, "yyyy-mm-dd", ""
    return value.replace(tzinfo=None), "yyyy-mm-dd hh:mm:ss" + (' "UTC"' if value.tzinfo else ""), ""
