"""A saved layout applied to rows: the lines that another program imports."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import date

import polars as pl

from extraction.core.errors import UsageError
from extraction.core.records import Json, Status
from extraction.core.status import PASSING
from extraction.grid.extract import Extract
from extraction.operations.holds.lookups import look_up
from extraction.schema.computed.layouts import DATE_PART
from extraction.schema.computed.working import worked_out
from extraction.schema.frames import to_series
from extraction.schema.suggest import suggestion
from extraction.schema.view import Column, ColumnType, Formula, Layout, View

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
"""Importers want these, whatever the machine's language."""


def layout_named(view: View, name: str) -> Layout:
    layouts = {layout.name: layout for layout in view.layouts}
    if name in layouts:
        return layouts[name]
    advice = suggestion(name, layouts, "layouts") if layouts else 'Add it under "exports:".'
    raise UsageError(f'The view "{view.name}" has no layout "{name}". {advice} After a change, run the view again.')


def ready(extract: Extract, layout: Layout) -> Extract:
    """The rows that a layout writes. Its lines carry no status, so each cell that it reads must have passed."""
    extract = extract.trusted()
    kept, remarks = [], []
    records = list(extract.records())
    wanted = [bool(lines) for lines in _lines(layout, records)]
    for row_id, record, is_wanted in zip(extract.ids, records, wanted, strict=True):
        doubted = [column.name for column in layout.scope if record["cells"][column.name]["status"] not in PASSING]
        if doubted:
            remarks.append(f"{record['file']} is left out until its {' and '.join(doubted)} is settled.")
        elif not is_wanted:
            remarks.append(f"{record['file']} is left out: the layout takes only rows where {layout.where}.")
        else:
            kept.append(row_id)
            remarks += _gaps(extract, layout, record)
    return replace(extract, ids=kept, remarks=(*extract.remarks, *remarks))


def _gaps(extract: Extract, layout: Layout, record: Mapping[str, Json]) -> list[str]:
    """A person may approve a bill that no table knows. What the table would have given is then missing."""
    empty = [column.name for column in layout.scope if column.formula and record["values"][column.name] is None]
    if not empty or record["status"] != Status.APPROVED:
        return []
    giving = (lookup for lookup in extract.view.lookups if lookup.line)
    found = (look_up(extract.store, extract.edition, lookup, record["values"]) for lookup in giving)
    reasons = [each.objection.message for each in found if each.objection]
    return [f"{record['file']} has no {' or '.join(empty)}. {reasons[0]}."] if reasons else []


def frame_of(extract: Extract, layout: Layout) -> pl.DataFrame:
    """Raises UsageError where a formula has no value, since an empty field would be imported unnoticed."""
    records = list(extract.records())
    by_row = zip(records, _lines(layout, records), strict=True)
    lines = [(record["file"], line) for record, own in by_row for line in own]
    series = []
    for heading, column in layout.columns:
        if column is None:
            series.append(pl.Series(heading, [None] * len(lines), pl.String))
            continue
        results = worked_out(column, layout.scope, [line for _, line in lines])
        for (file, _), result in zip(lines, results, strict=True):
            if result.fault:
                raise UsageError(f'{file}: "{heading}" {result.fault}. Mend the layout. Nothing was written.')
        series.append(_series(column, [result.value for result in results], layout.dates))
    return pl.DataFrame(series)


def _lines(layout: Layout, records: list[dict[str, Json]]) -> list[list[Mapping[str, Json]]]:
    """For each row, the values of each of its lines. A row with an empty list still has one, so it is not lost."""
    lines: list[list[Mapping[str, Json]]] = []
    for values in (record["values"] for record in records):
        each = layout.each
        lines.append([values | {each: entry} for entry in values[each] or [None]] if each else [values])
    if not layout.where:
        return lines
    operands = tuple(column.name for column in layout.scope)
    condition = Column("where", "", "", ColumnType.BOOLEAN, formula=Formula(layout.where, operands))
    results = iter(worked_out(condition, layout.scope, [line for own in lines for line in own]))
    return [[line for line in own if next(results).value] for own in lines]


def _series(column: Column, values: list[Json], dates: str | None) -> pl.Series:
    series = to_series(column, values)
    if not (dates and column.type == ColumnType.DATETIME):
        return series
    return pl.Series(column.name, [day and _written(day, dates) for day in series.to_list()], pl.String)


def _written(day: date, form: str) -> str:
    parts = {"YYYY": f"{day.year:04}", "YY": f"{day.year % 100:02}", "MMM": _MONTHS[day.month - 1]}
    parts |= {"MM": f"{day.month:02}", "M": str(day.month), "DD": f"{day.day:02}", "D": str(day.day)}
    return re.sub(DATE_PART, lambda part: parts[part[0].upper()], form)
