"""The table reader: a list of records cut out of aligned rows, across pages."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, chain

from extraction.core.records import Json, Reading
from extraction.page.locate import Located, together
from extraction.page.sheet import Sheet, Spot
from extraction.readers.base import Found, Request
from extraction.readers.candidates.survey import Survey
from extraction.readers.free.table.belonging import is_plain
from extraction.readers.free.table.cells import is_cut_cleanly
from extraction.readers.free.table.cutter import Cutter, headless
from extraction.readers.free.table.proof import Sums
from extraction.readers.free.table.roles import has_roles, roles_are_beyond_doubt
from extraction.readers.free.table.table import Table, joined
from extraction.schema.view import Column, Shape


def read_tables(request: Request) -> Iterator[Found]:
    if not (wanted := [column.name for column in request.columns if column.shape is Shape.RECORDS]):
        return
    lists = (column for column in request.survey.view.columns if column.shape is Shape.RECORDS)
    readings = {column.name: reading for column in lists if (reading := _read(request.survey, column))}
    for name, reading in readings.items():
        if name in wanted and not any(_has_better_claim(other, reading) for other in readings.values()):
            yield Found(name, reading)


def _has_better_claim(one: Reading, other: Reading) -> bool:
    """Two lists with a name and an amount each fit the same table. It belongs to the one that explains more of it."""

    def claim(reading: Reading) -> tuple[bool, int]:
        return bool(reading.proof), sum(
            value is not None for record in reading.value or () for value in record.values()
        )

    same_rows = not {span.line for span in one.spans}.isdisjoint(span.line for span in other.spans)
    return same_rows and claim(one) > claim(other)


def _read(survey: Survey, column: Column) -> Reading | None:
    tables = Cutter(survey, column).tables() or list(headless(survey, column))
    if not tables:
        return None
    # A later table under the same header is either the rest of the list or an appendix: the view's equation tells.
    alike = [table for table in tables if table.key == tables[0].key and table.fields == tables[0].fields]
    sums = Sums(survey, column)
    running = enumerate(accumulate(table.sum for table in alike), start=1)
    counts = [count for count, total in running if sums.may_meet_a_rule(tables[0].key, total)]
    wholes = (joined(alike[:count]) for count in reversed(counts))
    for table in chain(
        wholes, (table for table in tables if (table.key, table.fields) != (alike[0].key, alike[0].fields))
    ):
        if rule := sums.rule_met(table):
            return _reading(survey, column, sums, table, rule)
    whole = joined(alike)
    if sums.is_printed(whole):
        return _reading(survey, column, sums, whole, f"its {whole.key.name} column adds up to a printed sum")
    return _reading(survey, column, sums, tables[0] if sums.is_printed(tables[0]) else whole, "")


def _reading(survey: Survey, column: Column, sums: Sums, table: Table, proof: str) -> Reading:
    values: list[Json] = []
    cells: list[Located] = []
    for number, record in enumerate(table.records, start=1):
        spots = record.figures | {name: Spot(survey.sheet.quote(at), tuple(at)) for name, at in record.texts.items()}
        found = {p.name: survey.locator.at(p, spots[p.name]) if p.name in spots else Located() for p in column.parts}
        values.append({name: located.value for name, located in found.items()})
        for name, located in found.items():
            flaw = located.flaw and replace(located.flaw, column=column.name, record=number, field=name)
            cells.append(replace(located, flaw=flaw) if flaw else located)
    reading = survey.reading("table", together(values, cells), f"{len(values)} rows of a table")
    if not (proof and table.accounted_for and has_roles(column, table)):
        return replace(reading, weak=True)
    headings = ", ".join(heading.text for heading in table.header.headings if heading.field) if table.header else ""
    is_firm = _needs_no_model(survey.sheet, column, sums, table)
    return replace(reading, caption=headings, proof=proof if is_firm else "", weak=not is_firm)


def _needs_no_model(sheet: Sheet, column: Column, sums: Sums, table: Table) -> bool:
    """Whether the page shows all that a sum does not: which column is which, and whose each line and word is."""
    if (table.header and table.header.has_a_guess) or not sums.bear_out(table):
        return False
    return (
        roles_are_beyond_doubt(sheet, column, table) and is_plain(sheet, table) and is_cut_cleanly(sheet, column, table)
    )
