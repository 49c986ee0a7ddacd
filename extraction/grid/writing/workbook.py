"""The .xlsx export: the rows, a sheet for each list column, and an account of every file."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from extraction.core.records import Json, Status
from extraction.grid.extract import Extract
from extraction.grid.names import fields_of, list_columns, own_name
from extraction.grid.wording import MEANINGS, cell_note, in_brief, reason, row_reasons
from extraction.grid.writing.worksheet import Entry, Styles, Worksheet, new_workbook
from extraction.schema.view import Column, Shape

_OURS = ("Rows", "Files", "Summary", "History")  # Excel keeps the last for itself
_NAME_LENGTH = 31


def write_workbook(extract: Extract, path: Path) -> None:
    with new_workbook(path) as styles:
        _rows(extract, styles)
        _files(extract, styles)
        _summary(extract, styles)


def _rows(extract: Extract, styles: Styles) -> None:
    view = extract.view
    ours = [own_name(view, name) for name in ("file", "status", "problems")]
    rows = Worksheet(styles, "Rows", [*ours[:2], *(column.name for column in view.columns), ours[2]])
    lists = {
        column.name: Worksheet(styles, name, _list_headings(column))
        for column, name in zip(list_columns(view), _sheet_names(list_columns(view)), strict=True)
    }
    for record in extract.records():
        cells = (_value(column, record) for column in view.columns)
        rows.add([*_lead(record), *cells, Entry("; ".join(row_reasons(record)))])
        for column in list_columns(view):
            _entries(lists[column.name], column, record)
    for sheet in (rows, *lists.values()):
        sheet.finish()


def _lead(record: dict[str, Json]) -> list[Entry]:
    return [Entry(record["file"]), Entry(record["status"], status=record["status"])]


def _value(column: Column, record: dict[str, Json]) -> Entry:
    value, cell = record["values"][column.name], record["cells"].get(column.name)
    entry = Entry(in_brief(value)) if column.shape in (Shape.LIST, Shape.RECORDS) else Entry(value, column)
    if record["status"] in (Status.DUPLICATE, Status.REJECTED):
        return entry._replace(status=record["status"])
    if cell is None or (cell["status"] == Status.VERIFIED and not cell["problems"]):
        return entry
    return entry._replace(status=_colour(cell), note=cell_note(cell))


def _colour(cell: dict[str, Json]) -> str | None:
    return None if cell["status"] == Status.VERIFIED else cell["status"]


def _list_headings(column: Column) -> list[str]:
    return [*(own_name(column, n) for n in ("file", "status", "record")), *(part.name for part in fields_of(column))]


def _entries(sheet: Worksheet, column: Column, record: dict[str, Json]) -> None:
    entries, cell = record["values"][column.name], record["cells"].get(column.name)
    for number, entry in enumerate(entries if isinstance(entries, list) else (), 1):
        values = entry if isinstance(entry, dict) else {"value": entry}
        problems = [problem for problem in cell["problems"] if problem.get("record") in (None, number)]

        def note(field: str | None, problems: list[dict[str, Json]] = problems) -> str:
            return "\n".join(reason(problem) for problem in problems if problem.get("field") == field)

        status = _value(column, record).status
        fields = (Entry(values.get(part.name), part, status, note(part.name)) for part in fields_of(column))
        sheet.add([*_lead(record), Entry(number, status=status, note=note(None)), *fields])


def _sheet_names(columns: Iterable[Column]) -> list[str]:
    """Excel takes 31 characters, none of a few, and no two names that differ only in case."""
    taken = list(_OURS)
    for column in columns:
        name = stem = re.sub(r"[\[\]:*?/\\'\x00-\x1f]", "_", column.name)[:_NAME_LENGTH]
        while name.casefold() in map(str.casefold, taken):
            name = f"{stem[: _NAME_LENGTH - 4]} {len(taken)}"
            stem = f"_{stem}"
        taken.append(name)
    return taken[len(_OURS) :]


def _files(extract: Extract, styles: Styles) -> None:
    sheet = Worksheet(styles, "Files", ["file", "status", "batch", "exported", "problems"])
    for status in extract.counts():
        ids = extract.having(status)
        for (file, _, batch), record in zip(extract.files(ids), extract.records(ids), strict=True):
            why = "; ".join(row_reasons(record))
            sheet.add([Entry(file), Entry(status, status=status), Entry(batch), Entry("yes"), Entry(why)])
    for file, state, batch in sorted(extract.files(extract.left_out), key=lambda found: found[1]):
        sheet.add([Entry(file), Entry(state, status=state), Entry(batch), Entry("no")])
    sheet.finish()


def _summary(extract: Extract, styles: Styles) -> None:
    sheet = Worksheet(styles, "Summary", ["status", "files received", "exported", "meaning"])
    shown = extract.counts()
    received = shown + extract.counts(extract.left_out)
    for status, meaning in MEANINGS.items():
        if status != Status.UNCHECKED:
            sheet.add([Entry(status, status=status), Entry(received[status]), Entry(shown[status]), Entry(meaning)])
    sheet.add([Entry("all"), Entry(received.total()), Entry(shown.total()), Entry(extract.view.name)])
    sheet.finish(filtered=False)
