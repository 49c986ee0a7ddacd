"""Walking down a document and cutting it into tables of records."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import permutations

from extraction.page.kinds import kind_of
from extraction.page.sheet import Sheet, Spot
from extraction.readers.candidates.sums import labelled_figures, leads_to_a_total
from extraction.readers.candidates.survey import Survey
from extraction.readers.candidates.wording import word_set
from extraction.readers.free.table.header import Header, header_at
from extraction.readers.free.table.rows import FIGURES, TableLine, cut, multiplied, trim
from extraction.schema.view import Column
from extraction.values.mention import Kind
from extraction.values.words import fold, has_digit, words

_SUM_WORDS = word_set("sums.totals")
_ROUNDING = Decimal("0.011")
"""A quantity times a price may miss the printed amount by a cent."""

# Spaces between lines, in line heights.
_WRAPPED, _LEADING = 0.9, 1.0
"""The most that parts a record from more of its text, below and above."""
_NEARER_BY = 0.15
"""Text between two records is the upper one's, unless it is this much nearer to the lower."""
_OVERLAPPING = -0.2
"""Lines closer than this are cells of one row, set at different heights."""


@dataclass(slots=True, eq=False)
class Table:
    header: Header | None
    key: Column
    """The rightmost field of figures, which every record has and which may add up."""
    records: list[TableLine] = field(default_factory=list)
    sum: Decimal = Decimal(0)
    closed: bool = False
    sectioned: bool = False
    """It opens with a heading of its own, so a lone line of text above a record is another."""

    @property
    def fields(self) -> list[Column]:
        return self.header.fields if self.header else []

    def add(self, *records: TableLine) -> Table:
        self.records += records
        if kind_of(self.key) is Kind.NUMBER:
            self.sum += sum(Decimal(record.figures[self.key.name].value) for record in records)
        return self


def names_a_sum(text: str) -> bool:
    return bool(_SUM_WORDS & set(words(text)))


class Cutter:
    """Walks down the document, opening a table at each header and closing it at its sum or at other matter."""

    def __init__(self, survey: Survey, column: Column) -> None:
        self._survey, self._sheet, self._column = survey, survey.sheet, column
        numeric = (other for other in survey.view.columns if kind_of(other) is Kind.NUMBER)
        self._summaries = labelled_figures(survey, numeric)
        self._tables: list[Table] = []
        self._loose: list[TableLine] = []
        """Lines of text that wait for a record."""

    def tables(self) -> list[Table]:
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
        self._tables.append(Table(header, [part for part in header.fields if kind_of(part) in FIGURES][-1]))

    def _close(self) -> None:
        if self._tables:
            _attach(self._sheet, self._tables[-1], self._loose, None)
            self._tables[-1].closed = True
        self._loose = []

    def _take(self, header: Header, line: TableLine) -> None:
        table = self._tables[-1]
        key = line.figures.get(table.key.name)
        if table.closed:
            if not (line.texts and multiplies(line)):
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
            table.add(line)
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

    def _is_record(self, table: Table, line: TableLine, key: Spot) -> bool:
        described = bool(line.texts or any(loose.texts for loose in self._loose[-1:]))
        if not described and any(kind_of(part) not in FIGURES for part in table.fields):
            return multiplies(line)
        if kind_of(table.key) is not Kind.NUMBER or multiplies(line):
            return True
        so_far = sum((earlier.sum for earlier in self._tables if earlier.key == table.key), Decimal(0))
        repeats_sum = bool(so_far) and Decimal(key.value) in (so_far, table.sum)
        if len(line.figures) > 1:
            return not (repeats_sum and key.span in self._summaries)
        is_sum = repeats_sum and (
            len(table.records) > 2
            or names_a_sum(self._sheet.lines[line.index].text)
            or leads_to_a_total(self._survey, key)
        )
        return bool(line.texts) and key.span not in self._summaries and not is_sum


def _attach(sheet: Sheet, table: Table, loose: list[TableLine], following: TableLine | None) -> None:
    """Give wrapped text to the record above it, or to the one below where it is nearer to that."""
    previous = table.records[-1] if table.records and not table.closed else None
    if following and following.texts and loose and len(loose[-1].texts) == 1 and not loose[-1].figures:
        table.sectioned |= not table.records and _space(sheet, loose[-1].index, following.index) > _OVERLAPPING
        loose = loose[:-1] if table.sectioned and _reads_as_heading(sheet, loose[-1]) else loose
    if following:
        leading: list[TableLine] = []
        for line in reversed(loose):
            before = _space(sheet, line.index - 1, line.index)
            after = _space(sheet, line.index, (leading[0] if leading else following).index)
            needed = not following.texts and not leading
            if not line.texts or after > _LEADING or not (needed or previous is None or after < before - _NEARER_BY):
                break
            leading.insert(0, line)
        loose = loose[: len(loose) - len(leading)]
        for line in reversed(leading):
            for name, spans in line.texts.items():
                following.texts[name] = spans + following.texts.get(name, [])
    last = previous.index if previous else 0
    for line in loose if previous else ():
        if line.ragged or line.figures or _space(sheet, last, line.index) > _WRAPPED:
            break
        for name, spans in line.texts.items():
            if previous and fold(sheet.quote(spans)):
                previous.texts.setdefault(name, []).extend(spans)
        last = line.index


def _reads_as_heading(sheet: Sheet, line: TableLine) -> bool:
    text = sheet.quote(next(iter(line.texts.values())))
    return text[0].isupper() and len(text.split()) <= 4


def _space(sheet: Sheet, upper: int, lower: int) -> float:
    """The space between two lines, in line heights."""
    one, two = sheet.phrases_in(upper)[0].box, sheet.phrases_in(lower)[0].box
    same_page = sheet.lines[upper].page == sheet.lines[lower].page
    return (two.top - one.bottom) / max(two.height, 1) if same_page else float("inf")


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
    return any(abs(a * b - c) <= _ROUNDING for a, b, c in permutations(figures, 3))
