"""Walking down a document and cutting it into tables of records."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import permutations

from extraction.page.kinds import kind_of
from extraction.page.sheet import Spot
from extraction.readers.candidates.sums import labelled_figures, leads_to_a_total
from extraction.readers.candidates.survey import Survey
from extraction.readers.candidates.wording import TOTALS, says
from extraction.readers.free.table.header import Header, header_at
from extraction.readers.free.table.margins import with_margins
from extraction.readers.free.table.rows import FIGURES, TableLine, cut, multiplied, trim
from extraction.readers.free.table.table import Table
from extraction.readers.free.table.wraps import attach
from extraction.schema.view import Column
from extraction.values.mention import Kind
from extraction.values.words import has_digit, words

ROUNDING = Decimal("0.011")
"""A quantity times a price may miss the printed amount by a cent."""
_MOST_WRAPS = 4
"""A line further than this from the last record needs an amount to be one."""
_FIRST_LINES = 12
"""So many lines under a header are tried for what an unknown heading stands over."""


def names_a_sum(text: str) -> bool:
    return says(text, TOTALS)


class Cutter:
    """Walks down the document, opening a table at each header and closing it at its sum or at other matter."""

    def __init__(self, survey: Survey, column: Column) -> None:
        self._survey, self._sheet, self._column = survey, survey.sheet, column
        numeric = (other for other in survey.view.columns if kind_of(other) is Kind.NUMBER)
        self._summaries = labelled_figures(survey, numeric)
        self._tables: list[Table] = []
        self._loose: list[TableLine] = []
        """Lines of text that wait for a record."""
        self._passed_over: list[TableLine] = []
        """The lines since the last record."""
        self._so_far: dict[str, Decimal] = defaultdict(Decimal)
        """What the records of all tables add up to, by the field that is added."""

    def tables(self) -> list[Table]:
        index = 0
        while index < len(self._sheet.lines):
            header = header_at(self._sheet, self._column, index)
            if header and any(kind_of(part) in FIGURES for part in header.fields):
                self._open(self._with_the_factor(with_margins(self._sheet, header)))
                index = header.last_line
            elif self._tables and (header := self._tables[-1].header):
                self._take(header, cut(self._sheet, header, index))
            index += 1
        self._close()
        for table in self._tables:
            if table.header and table.header.aligned:
                trim(self._sheet, table.header, table.records)
        return [table for table in self._tables if table.records and not self._is_of_rates(table)]

    def _with_the_factor(self, header: Header) -> Header:
        """Of three fields of figures, one whose heading is unknown is the column that makes the rows multiply."""
        numeric = [part for part in self._column.parts if kind_of(part) is Kind.NUMBER]
        missing = [part for part in numeric if part not in header.fields]
        if len(numeric) != 3 or len(missing) != 1 or not header.aligned:
            return header
        unnamed = (at for at, heading in enumerate(header.headings) if heading.field is None)
        trials = (header.naming(at, missing[0]) for at in unnamed)
        fitting = [trial for trial in trials if self._multiplies_under(trial, missing[0])]
        return replace(fitting[0], has_a_guess=True) if len(fitting) == 1 else header

    def _multiplies_under(self, header: Header, factor: Column) -> bool:
        """Ones show nothing, and 1, 2, 3 may only number the rows."""
        lines = range(header.last_line + 1, len(self._sheet.lines))[:_FIRST_LINES]
        rows = [row for row in (cut(self._sheet, header, index) for index in lines) if len(row.figures) > 2]
        if not all(factor.name in row.figures and multiplies(row) for row in rows):
            return False
        return any(Decimal(row.figures[factor.name].value) not in (1, number) for number, row in enumerate(rows, 1))

    def _is_of_rates(self, table: Table) -> bool:
        """Whether a table only breaks a sum down by rate: each row has a rate, and none says what it is for."""
        if all(kind_of(part) in FIGURES for part in self._column.parts):
            return False
        lines = (self._sheet.lines[record.index].text for record in table.records)
        described = any(words(self._sheet.quote(at)) for record in table.records for at in record.texts.values())
        return not described and all("%" in line for line in lines)

    def _open(self, header: Header) -> None:
        self._close()
        self._tables.append(Table(header, [part for part in header.fields if kind_of(part) in FIGURES][-1]))

    def _close(self) -> None:
        if self._tables:
            attach(self._sheet, self._tables[-1], self._loose, None)
            self._tables[-1].closed = True
        self._loose = []

    def _take(self, header: Header, line: TableLine) -> None:
        table = self._tables[-1]
        key = line.figures.get(table.key.name)
        self._passed_over.append(line)
        if table.closed:
            if not (line.texts and multiplies(line)):
                return
            self._open(header)  # the rows go on, on a page that does not repeat the header
            table = self._tables[-1]
        if key is None:
            if table.records and (self._is_summary(line) or (self._is_another_header(line) and not line.figures)):
                self._close()
            elif self._is_free_of_charge(table, header, line):
                self._add(table, line)
                table.accounted_for = False  # no sum can show that it is a record
            else:
                table.accounted_for &= not self._is_priced_in_words(table, header, line)
                self._loose.append(line)
        elif self._is_record(table, line, key):
            self._add(table, line)
        elif table.records:
            self._close()
        else:
            self._loose = []

    def _add(self, table: Table, record: TableLine) -> None:
        if not table.records and len(self._tables) > 1 and (earlier := self._tables[-2].records):
            table.accounted_for &= not any(
                self._may_be_a_record(line, earlier[-1], record) for line in self._passed_over
            )
        self._passed_over = []
        attach(self._sheet, table, self._loose, record)
        self._so_far[table.key.name] += table.amount_of(record)
        table.add(record)
        self._loose = []

    def _may_be_a_record(self, line: TableLine, earlier: TableLine, later: TableLine) -> bool:
        """Whether a line between two parts of a table on one page is more than a subtotal or a heading."""
        lines = self._sheet.lines
        if line is later or lines[earlier.index].page != lines[later.index].page or line.index in earlier.wraps:
            return False
        return len(self._sheet.phrases_in(line.index)) > 2 or bool(line.figures.keys() - {self._tables[-1].key.name})

    def _is_free_of_charge(self, table: Table, header: Header, line: TableLine) -> bool:
        """Whether a line with no amount has a text and a figure in cells of their own, as a record does."""
        cells = {phrase.span.start for phrase in self._sheet.phrases_in(line.index)}
        return self._adjoins(table, header, line) and any(f.span.start in cells for f in line.figures.values())

    def _is_priced_in_words(self, table: Table, header: Header, line: TableLine) -> bool:
        """Whether a line has a text, and a word such as "free" where its amount would be."""
        cells = (cell for cell in self._sheet.phrases_in(line.index)[1:] if words(cell.text))
        return self._adjoins(table, header, line) and any(header.nearest(c.box).field == table.key for c in cells)

    def _adjoins(self, table: Table, header: Header, line: TableLine) -> bool:
        """Whether a line has a text that is no sum's caption, and stands where the next record could."""
        lines, last = self._sheet.lines, table.records[-1].index if table.records else header.last_line
        if not line.texts or not header.aligned or names_a_sum(lines[line.index].text):
            return False
        return line.index - last <= _MOST_WRAPS and lines[last].page == lines[line.index].page

    def _is_summary(self, line: TableLine) -> bool:
        return any(spot.span in self._summaries for spot in self._sheet.spots_in(Kind.NUMBER, line.index))

    def _is_another_header(self, line: TableLine) -> bool:
        phrases = self._sheet.phrases_in(line.index)
        return len(phrases) >= 3 and sum(not has_digit(phrase.text) for phrase in phrases) >= max(3, len(phrases) - 1)

    def _is_record(self, table: Table, line: TableLine, key: Spot) -> bool:
        described = bool(line.texts or any(loose.texts for loose in self._loose[-1:]))
        if not described and any(kind_of(part) not in FIGURES for part in table.fields):
            return multiplies(line)
        if kind_of(table.key) is not Kind.NUMBER or multiplies(line):
            return True
        so_far = self._so_far[table.key.name]
        repeats_sum = bool(so_far) and Decimal(key.value) in (so_far, table.sum)
        if len(line.figures) > 1:
            return not (repeats_sum and key.span in self._summaries)
        is_sum = repeats_sum and (
            len(table.records) > 2
            or names_a_sum(self._sheet.lines[line.index].text)
            or leads_to_a_total(self._survey, key)
        )
        return bool(line.texts) and key.span not in self._summaries and not is_sum


def headless(survey: Survey, column: Column) -> Iterator[Table]:
    lines = [multiplied(survey.sheet, column, index) for index in range(len(survey.sheet.lines))]
    records = [line for line in lines if line.figures]
    for record in records:
        if not record.texts and record.index and not lines[record.index - 1].figures:
            record.texts = lines[record.index - 1].texts
    if records:
        yield Table(None, [part for part in column.parts if kind_of(part) is Kind.NUMBER][-1]).add(*records)


def multiplies(record: TableLine) -> bool:
    figures = [Decimal(spot.value) for spot in record.figures.values() if "-" not in spot.value[1:]]
    return any(abs(a * b - c) <= ROUNDING for a, b, c in permutations(figures, 3))
