"""The table reader: a list of records cut out of aligned rows, across pages."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import permutations

from extraction.core.records import Json, Reading
from extraction.readers.candidate import LABELLED
from extraction.readers.survey import Survey
from extraction.readers.table_header import Header, header_at
from extraction.readers.table_rows import FIGURES, TableLine, cut, multiplied
from extraction.schema.view import Column, Shape
from extraction.values.mention import Kind
from extraction.values.words import fold
from extraction.verify.kinds import kind_of
from extraction.verify.locate import Located
from extraction.verify.sheet import Sheet, Span, Spot


@dataclass(slots=True)
class _Table:
    header: Header | None
    key: Column
    """The rightmost field of figures, which every record has and which may add up."""
    records: list[TableLine] = field(default_factory=list)
    closed: bool = False
    """A sum has been printed under it."""

    @property
    def sum(self) -> Decimal | None:
        figures = (Decimal(record.figures[self.key.name].value) for record in self.records)
        return sum(figures, Decimal(0)) if kind_of(self.key) is Kind.NUMBER else None


def read_tables(survey: Survey) -> dict[str, list[Reading]]:
    lists = [column for column in survey.view.columns if column.shape is Shape.RECORDS]
    return {column.name: [reading] for column in lists if (reading := _read(survey, column))}


def _read(survey: Survey, column: Column) -> Reading | None:
    tables = [table for table in list(_tables(survey, column)) if table.records] or list(_headless(survey, column))
    if not tables:
        return None
    # A later table under the same header is either the rest of the list or an appendix: the view's equation tells.
    alike = [table for table in tables if table.key == tables[0].key]
    joined = [replace(alike[0], records=[r for t in alike[: n + 1] for r in t.records]) for n in range(len(alike))]
    for table in [*reversed(joined), *tables[1:]]:
        if rule := _equation_met(survey, column, table):
            return _reading(survey, column, table, rule)
    printed = len(tables) == 1 and _sum_is_printed(survey.sheet, tables[0])
    return _reading(survey, column, tables[0], f"the {tables[0].key.name} column adds up to a printed sum" * printed)


def _tables(survey: Survey, column: Column) -> Iterator[_Table]:
    sheet, table = survey.sheet, None
    summaries = {
        c.spot.span for other in survey.view.columns for c in survey.candidates(other)
        if c.score >= 0.7 and kind_of(other) is Kind.NUMBER and not c.reason
    }  # fmt: skip
    loose: list[TableLine] = []
    resume = 0
    for index in range(len(sheet.lines)):
        if index < resume:
            continue
        header = header_at(sheet, column, index)
        figures = [part for part in header.fields if kind_of(part) in FIGURES] if header else []
        if header and figures:
            if table and table.header and not table.closed and table.header.fields == header.fields:
                _attach(sheet, table, loose, None)
                table.header = header
            else:
                table = _Table(header, figures[-1])
                yield table
            loose, resume = [], header.last_line + 1
        elif table and table.header:
            loose = _take(sheet, table, cut(sheet, table.header, index), loose, summaries)
    if table:
        _attach(sheet, table, loose, None)


def _take(
    sheet: Sheet, table: _Table, line: TableLine, loose: list[TableLine], summaries: set[Span]
) -> list[TableLine]:
    """Add a line to the table, and return the lines of text that still wait for a record."""
    key = line.figures.get(table.key.name)
    if key is None:
        return [] if table.closed else [*loose, line]
    alone = len(line.figures) == 1
    running = bool(table.records) and table.sum == Decimal(key.value) if kind_of(table.key) is Kind.NUMBER else False
    assert table.header
    has_peers = sum(kind_of(part) in FIGURES for part in table.header.fields) > 1
    complete = len(line.figures) > 1 and bool(line.texts or loose)
    if alone and (key.span in summaries or not line.texts or (running and (has_peers or len(table.records) > 1))):
        _attach(sheet, table, loose, None)
        table.closed = bool(table.records)
        return []
    if table.closed:
        return []
    if not complete and not line.texts:
        return [*loose, line]
    if running and len(table.records) > 1 and key.span in summaries:
        _attach(sheet, table, loose, None)
        table.closed = True
        return []
    _attach(sheet, table, loose, line)
    table.records.append(line)
    return []


def _attach(sheet: Sheet, table: _Table, loose: list[TableLine], following: TableLine | None) -> None:
    """Give wrapped text to the record above it, or to the one below where it is nearer to that."""
    previous = table.records[-1] if table.records and not table.closed else None
    if following:
        leading: list[TableLine] = []
        for line in reversed(loose):
            before = _space(sheet, line.index - 1, line.index)
            after = _space(sheet, line.index, (leading[0] if leading else following).index)
            needed = not following.texts and not leading
            if not line.texts or after > 1 or not (needed or previous is None or after < before - 0.15):
                break
            leading.insert(0, line)
        loose = loose[: len(loose) - len(leading)]
        for line in reversed(leading):
            for name, spans in line.texts.items():
                following.texts[name] = spans + following.texts.get(name, [])
    last = previous.index if previous else 0
    for line in loose if previous else ():
        if line.ragged or line.figures or _space(sheet, last, line.index) > 0.9:
            break
        for name, spans in line.texts.items():
            if previous and fold(sheet.quote(spans)):
                previous.texts.setdefault(name, []).extend(spans)
        last = line.index


def _space(sheet: Sheet, upper: int, lower: int) -> float:
    """The space between two lines, in line heights."""
    one, two = sheet.phrases_in(upper)[0].box, sheet.phrases_in(lower)[0].box
    same_page = sheet.lines[upper].page == sheet.lines[lower].page
    return (two.top - one.bottom) / max(two.height, 1) if same_page else float("inf")


def _headless(survey: Survey, column: Column) -> Iterator[_Table]:
    lines = [multiplied(survey.sheet, column, index) for index in range(len(survey.sheet.lines))]
    records = [line for line in lines if line.figures]
    for record in records:
        if not record.texts and record.index and not lines[record.index - 1].figures:
            record.texts = lines[record.index - 1].texts
    if records:
        yield _Table(None, [part for part in column.parts if kind_of(part) is Kind.NUMBER][-1], records)


def _equation_met(survey: Survey, column: Column, table: _Table) -> str:
    """The view's rule that ties the table's sum to a labelled value, if one holds."""
    for rule in survey.view.rules:
        terms = sorted(rule.equation.terms, key=lambda term: term.field is None) if rule.equation else []
        if rule.equation and len(terms) == 2 and (terms[0].column, terms[0].field) == (column.name, table.key.name):
            for candidate in survey.candidates(survey.view.column(terms[1].column)):
                if candidate.score >= LABELLED and table.sum and not _is_in(table, candidate.spot):
                    left = terms[0].coefficient * table.sum + terms[1].coefficient * Decimal(candidate.spot.value)
                    if abs(left) <= rule.equation.tolerance:
                        return rule.text
    return ""


def _sum_is_printed(sheet: Sheet, table: _Table) -> bool:
    total, last = table.sum, table.records[-1].index
    return bool(total) and any(
        spot.span.line > last and Decimal(spot.value) == total for spot in sheet.spots(Kind.NUMBER)
    )


def _is_in(table: _Table, spot: Spot) -> bool:
    return any(record.index == spot.span.line for record in table.records)


def _reading(survey: Survey, column: Column, table: _Table, proof: str) -> Reading:
    values: list[Json] = []
    spans: list[Span] = []
    flaw = None
    for number, record in enumerate(table.records, start=1):
        spots = record.figures | {name: Spot(survey.sheet.quote(at), tuple(at)) for name, at in record.texts.items()}
        found = {p.name: survey.locator.at(p, spots[p.name]) if p.name in spots else Located() for p in column.parts}
        values.append({name: located.value for name, located in found.items()})
        for name, located in found.items():
            spans += located.spans
            if located.flaw and not flaw:
                flaw = replace(located.flaw, column=column.name, record=number, field=name)
    reading = survey.reading("table", Located(values, tuple(sorted(spans)), flaw), f"{len(values)} rows of a table")
    return replace(reading, proof=proof if _has_roles(column, table) else "", weak=not proof)


def _has_roles(column: Column, table: _Table) -> bool:
    """Whether there is evidence for every field, as a sum vouches only for the one that was added up."""
    if not all(record.texts for record in table.records) and any(kind_of(p) not in FIGURES for p in column.parts):
        return False
    if all(map(_multiplies, table.records)):
        return True
    header = table.header
    if header is None or not all(heading.sure for heading in header.headings if heading.field):
        return False
    missed = len(header.fields) < len(column.parts) and len(header.headings) > len(header.fields)
    gaps = any(
        record.stray and len(record.figures) + len(record.texts) < len(header.fields) for record in table.records
    )
    return header.aligned and not missed and not gaps


def _multiplies(record: TableLine) -> bool:
    figures = [Decimal(spot.value) for spot in record.figures.values() if "-" not in spot.value[1:]]
    return any(abs(a * b - c) <= Decimal("0.011") for a, b, c in permutations(figures, 3))
