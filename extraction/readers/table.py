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
from extraction.readers.table_rows import FIGURES, TableLine, cut, multiplied, trim
from extraction.schema.view import Column, Shape
from extraction.values.mention import Kind
from extraction.values.words import fold, has_digit
from extraction.verify.kinds import kind_of
from extraction.verify.locate import Located
from extraction.verify.sheet import Sheet, Span, Spot


@dataclass(slots=True, eq=False)
class _Table:
    header: Header | None
    key: Column
    """The rightmost field of figures, which every record has and which may add up."""
    records: list[TableLine] = field(default_factory=list)
    closed: bool = False

    @property
    def sum(self) -> Decimal | None:
        figures = (Decimal(record.figures[self.key.name].value) for record in self.records)
        return sum(figures, Decimal(0)) if kind_of(self.key) is Kind.NUMBER else None


def read_tables(survey: Survey) -> dict[str, list[Reading]]:
    lists = [column for column in survey.view.columns if column.shape is Shape.RECORDS]
    return {column.name: [reading] for column in lists if (reading := _read(survey, column))}


def _read(survey: Survey, column: Column) -> Reading | None:
    tables = _Cutter(survey, column).tables() or list(_headless(survey, column))
    if not tables:
        return None
    # A later table under the same header is either the rest of the list or an appendix: the view's equation tells.
    alike = [table for table in tables if table.key == tables[0].key and _fields(table) == _fields(tables[0])]
    joined = [replace(alike[0], records=[r for t in alike[: n + 1] for r in t.records]) for n in range(len(alike))]
    for table in [*reversed(joined), *(table for table in tables if table not in alike)]:
        if rule := _equation_met(survey, column, table):
            return _reading(survey, column, table, rule)
    if _sum_is_printed(survey.sheet, joined[-1]):
        return _reading(survey, column, joined[-1], f"its {tables[0].key.name} column adds up to a printed sum")
    return _reading(survey, column, tables[0] if _sum_is_printed(survey.sheet, tables[0]) else joined[-1], "")


def _fields(table: _Table) -> list[Column]:
    return table.header.fields if table.header else []


class _Cutter:
    """Walks down the document, opening a table at each header and closing it at its sum or at other matter."""

    def __init__(self, survey: Survey, column: Column) -> None:
        self._sheet, self._column = survey.sheet, column
        numeric = (other for other in survey.view.columns if kind_of(other) is Kind.NUMBER)
        self._summaries = {c.spot.span for other in numeric for c in survey.candidates(other) if c.score >= 0.7}
        self._tables: list[_Table] = []
        self._loose: list[TableLine] = []
        """Lines of text that wait for a record."""

    def tables(self) -> list[_Table]:
        index = 0
        while index < len(self._sheet.lines):
            header = header_at(self._sheet, self._column, index)
            if header and any(kind_of(part) in FIGURES for part in header.fields):
                self._open(header)
                index = header.last_line
            elif self._tables and (header := self._tables[-1].header):
                self._take(header, cut(self._sheet, header, index))
            index += 1
        self._close()
        for table in self._tables:
            if table.header and table.header.aligned:
                trim(self._sheet, table.header, table.records)
        return [table for table in self._tables if table.records]

    def _open(self, header: Header) -> None:
        self._close()
        self._tables.append(_Table(header, [part for part in header.fields if kind_of(part) in FIGURES][-1]))

    def _close(self) -> None:
        if self._tables:
            _attach(self._sheet, self._tables[-1], self._loose, None)
            self._tables[-1].closed = True
        self._loose = []

    def _take(self, header: Header, line: TableLine) -> None:
        table = self._tables[-1]
        key = line.figures.get(table.key.name)
        if table.closed:
            if not (line.texts and _multiplies(line)):
                return
            self._open(header)  # the rows go on, on a page that does not repeat the header
            table = self._tables[-1]
        if key is None:
            if table.records and (self._is_another_header(line) or self._is_summary(line)):
                self._close()
            else:
                self._loose.append(line)
        elif self._is_record(table, line, key):
            _attach(self._sheet, table, self._loose, line)
            table.records.append(line)
            self._loose = []
        elif table.records:
            self._close()
        else:
            self._loose = []

    def _is_summary(self, line: TableLine) -> bool:
        return any(spot.span in self._summaries for spot in self._sheet.spots_in(Kind.NUMBER, line.index))

    def _is_another_header(self, line: TableLine) -> bool:
        phrases = self._sheet.phrases_in(line.index)
        return len(phrases) >= 3 and sum(not has_digit(phrase.text) for phrase in phrases) >= max(3, len(phrases) - 1)

    def _is_record(self, table: _Table, line: TableLine, key: Spot) -> bool:
        described = bool(line.texts or any(loose.texts for loose in self._loose[-1:]))
        if not described and any(kind_of(part) not in FIGURES for part in _fields(table)):
            return _multiplies(line)
        if kind_of(table.key) is not Kind.NUMBER or _multiplies(line):
            return True
        so_far = sum((earlier.sum or 0 for earlier in self._tables if earlier.key == table.key), Decimal(0))
        count = sum(len(earlier.records) for earlier in self._tables)
        has_peers = sum(kind_of(part) in FIGURES for part in _fields(table)) > 1
        repeats_sum = Decimal(key.value) in (so_far, table.sum) and count > 0
        if len(line.figures) > 1:
            return not (repeats_sum and key.span in self._summaries)
        return bool(line.texts) and key.span not in self._summaries and not (repeats_sum and (has_peers or count > 1))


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
    proof = proof if _has_roles(column, table) else ""
    return replace(reading, proof=proof, weak=not proof)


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
    filled = {name for record in table.records for name in (*record.figures, *record.texts)}
    return header.aligned and len(filled) == len(header.fields) and not missed and not gaps


def _multiplies(record: TableLine) -> bool:
    figures = [Decimal(spot.value) for spot in record.figures.values() if "-" not in spot.value[1:]]
    return any(abs(a * b - c) <= Decimal("0.011") for a, b, c in permutations(figures, 3))
