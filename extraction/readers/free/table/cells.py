"""Whether each word of a table's records went to the field that it stands in. A sum shows none of that."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property, reduce

from extraction.core.records import Box
from extraction.documents.document import Word
from extraction.page.kinds import kind_of
from extraction.page.sheet import Sheet, Span, shared_width
from extraction.readers.free.table.cutter import multiplies
from extraction.readers.free.table.header import Header
from extraction.readers.free.table.rows import FIGURES, TableLine, by_count, is_flush
from extraction.readers.free.table.table import Table
from extraction.schema.view import Column
from extraction.values.words import fold, has_digit

_DRAWN = re.compile(r"[|\u2500-\u257f]|[-=_]{3}")
"""A rule or a border that is made of characters."""
_COUNT = re.compile(r"\d{1,3}(?: ?[x×])? ")


def is_cut_cleanly(sheet: Sheet, column: Column, table: Table) -> bool:
    if any(_reads_oddly(sheet, column, record) for record in table.records):
        return False
    return all(_stands_in_its_columns(sheet, part) for part in table.parts or [table])


def _reads_oddly(sheet: Sheet, column: Column, record: TableLine) -> bool:
    """Whether a text takes in a border or a missing count ("2 Oak shelves"), or a figure leaves out a minus ("2-")."""
    texts = [sheet.quote(spans) for spans in record.texts.values()]
    lacks_a_figure = any(kind_of(part) in FIGURES and part.name not in record.figures for part in column.parts)
    if any(_DRAWN.search(text) or (lacks_a_figure and _COUNT.match(text)) for text in texts):
        return True
    return any(
        sheet.lines[line].text.startswith("-", end) for line, _, end in (s.span for s in record.figures.values())
    )


def _stands_in_its_columns(sheet: Sheet, table: Table) -> bool:
    if table.header is None or not table.header.aligned:
        return True
    boxes: dict[str, list[Box]] = {}
    for record in table.records:
        for name, spans in record.texts.items():
            boxes.setdefault(name, []).extend(map(sheet.box, spans))
    text_columns = [reduce(Box.union, own) for own in boxes.values()]
    return all(_Row(sheet, table.header, record).is_clean(text_columns) for record in table.records)


class _Row:
    """One record, as it stands under its header."""

    def __init__(self, sheet: Sheet, header: Header, record: TableLine) -> None:
        self._sheet, self._header, self._record = sheet, header, record
        self._lacks_a_field = record.lacks_a_field(header)

    def is_clean(self, text_columns: list[Box]) -> bool:
        """`text_columns` is the room that each text takes up in all the table's records together."""
        if self._has_a_cell_for_each_heading():
            return True
        if self._leaves_out_a_text(text_columns) or self._may_have_another_figure():
            return False
        if any(name and self._is_under_another(word, name) for word, name in self._words):
            return False
        return not any(self._may_hold_a_neighbour(name) for name in self._record.texts)

    @cached_property
    def _words(self) -> list[tuple[Word, str | None]]:
        """Each word on the record's lines, with the field that took it."""
        record = self._record
        taken = [(span, name) for name, spans in record.texts.items() for span in spans]
        taken += [(spot.span, name) for name, spot in record.figures.items()]
        return [
            (word, next((name for span, name in taken if span.overlaps(Span(line, word.start, word.end))), None))
            for line in record.lines
            for word in self._sheet.lines[line].words
        ]

    def _left_out(self) -> Iterator[Word]:
        return (word for word, name in self._words if name is None and fold(word.text))

    def _has_a_cell_for_each_heading(self) -> bool:
        record = self._record
        counted = None if record.wraps else by_count(self._sheet, self._header, record.index)
        return counted is not None and (counted.figures, counted.texts) == (record.figures, record.texts)

    def _leaves_out_a_text(self, text_columns: list[Box]) -> bool:
        """A word stands among a field's texts or, where a text is missing, under no heading of its own."""
        lacks_a_text = any(kind_of(p) not in FIGURES and p.name not in self._record.texts for p in self._header.fields)
        for word in self._left_out():
            if any(shared_width(column, word.box) > 0 for column in text_columns):
                return True
            if lacks_a_text and not self._is_unwanted(word):
                return True
        return False

    def _may_have_another_figure(self) -> bool:
        """Figures that do not multiply may lack one, or join two: "1 150" can be a row's number and its count."""
        if multiplies(self._record):
            return False
        if any(re.search(r"\d \d", self._sheet.text(spot.span)) for spot in self._record.figures.values()):
            return True
        figures = (word for word in self._left_out() if _is_a_figure(word))
        return any(not self._is_unwanted(w) if self._lacks_a_field else self._is_by_figures(w) for w in figures)

    def _may_hold_a_neighbour(self, name: str) -> bool:
        """Whether a text is two cells of one line, or has a word at either end that the cell beside it may own."""
        spans = self._record.texts[name]
        if len({span.line for span in spans}) < len(spans):
            return True
        own = next((span for span in spans if span.line == self._record.index), None)
        if own is None:
            return False
        last = self._sheet.lines[own.line].words_in(own.start, own.end)[-1]
        ends_in_the_missing_figure = self._lacks_a_field and _is_a_figure(last) and self._is_by_figures(last)
        return ends_in_the_missing_figure or self._starts_in_another_cell(name, own)

    def _starts_in_another_cell(self, name: str, text: Span) -> bool:
        """It juts out to the left, and either runs on from a figure or opens with one while a cell is empty."""
        at = [heading.field and heading.field.name for heading in self._header.headings].index(name)
        heading, box, line = self._header.headings[at], self._sheet.box(text), self._sheet.lines[text.line]
        if box.left > heading.box.left or is_flush(heading, box):
            return False
        if self._sheet.phrase_at(text).span.start < text.start:
            return True
        return has_digit(line.words_in(text.start, text.end)[0].text) and len(line.words_in(0, text.start)) < max(at, 1)

    def _is_under_another(self, word: Word, name: str) -> bool:
        heading = self._header.over(word.box)
        return heading is not None and (heading.field is None or heading.field.name != name)

    def _is_unwanted(self, word: Word) -> bool:
        heading = self._header.over(word.box)
        return heading is not None and heading.field is None

    def _is_by_figures(self, word: Word) -> bool:
        field = self._header.nearest(word.box).field
        return field is not None and kind_of(field) in FIGURES


def _is_a_figure(word: Word) -> bool:
    return has_digit(word.text) and "%" not in word.text
