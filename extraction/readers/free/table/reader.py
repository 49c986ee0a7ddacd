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
    fault = _fault(column, table, proof)
    doubt = fault or _doubt(survey.sheet, column, sums, table)
    note = f"{len(values)} rows of a table" + (f", but {doubt}" if doubt else "")
    reading = survey.reading("table", together(values, cells), note)
    if fault:
        return replace(reading, weak=True)
    headings = ", ".join(heading.text for heading in table.header.headings if heading.field) if table.header else ""
    return replace(reading, caption=headings, proof="" if doubt else proof, weak=bool(doubt))


def _fault(column: Column, table: Table, proof: str) -> str:
    """Why the table is no witness even beside a model that reads the same, if it is none."""
    if not proof:
        return "they add up to no printed figure"
    if not table.accounted_for:
        return "a line among them may be one more"
    return "" if has_roles(column, table) else "a field's heading is unknown, or its cell unread; `labels` can name it"


def _doubt(sheet: Sheet, column: Column, sums: Sums, table: Table) -> str:
    """What a sum does not show and the page does not either, so that a model must read the same list."""
    if (table.header and table.header.has_a_guess) or not roles_are_beyond_doubt(sheet, column, table):
        return "a column may be something else than it was taken for; `labels` can name its heading"
    if not sums.bear_out(table):
        return "their figures do not work out"
    if not is_plain(sheet, table):
        return "the page does not show which of them a line of text belongs to"
    return "" if is_cut_cleanly(sheet, column, table) else "a word may belong to the next column"
