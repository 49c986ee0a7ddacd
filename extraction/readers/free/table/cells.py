"""Whether each word of a table's records went to the field that it stands in. A sum shows none of that."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from extraction.core.records import Box
from extraction.documents.document import Word
from extraction.page.kinds import kind_of
from extraction.page.sheet import Sheet, Span, shared_width
from extraction.readers.free.table.cutter import multiplies
from extraction.readers.free.table.header import Header, Heading
from extraction.readers.free.table.rows import FIGURES, FLUSH, TableLine, by_count
from extraction.readers.free.table.table import Table
from extraction.schema.view import Column
from extraction.values.words import has_digit


def is_cut_cleanly(sheet: Sheet, column: Column, table: Table) -> bool:
    if table.header is None or not table.header.aligned:
        return True
    if any(_may_open_with_a_count(sheet, column, record) for record in table.records):
        return False
    columns = _text_columns(sheet, table)
    return all(_is_clean(sheet, table.header, columns, record) for record in table.records)


def _may_open_with_a_count(sheet: Sheet, column: Column, record: TableLine) -> bool:
    """As "2 Oak shelves" does, in a record that lacks one of its figures."""
    lacks_a_figure = any(kind_of(part) in FIGURES and part.name not in record.figures for part in column.parts)
    return lacks_a_figure and any(sheet.text(spans[0])[0].isdigit() for spans in record.texts.values())


def _text_columns(sheet: Sheet, table: Table) -> list[Box]:
    """The room that each text field takes up in all the records together."""
    boxes: dict[str, list[Box]] = {}
    for record in table.records:
        for name, spans in record.texts.items():
            boxes.setdefault(name, []).extend(map(sheet.box, spans))
    return [reduce(Box.union, own) for own in boxes.values()]


def _is_clean(sheet: Sheet, header: Header, text_columns: list[Box], record: TableLine) -> bool:
    if not record.wraps and by_count(sheet, header, record.index) == replace(record, stray=False):
        return True
    words = list(_words(sheet, record))
    left_out = [word for word, name in words if name is None]
    if not multiplies(record) and (
        _may_be_two_figures(sheet, record) or any(_may_be_a_fields_figure(header, word) for word in left_out)
    ):
        return False
    return not (
        any(name and _is_under_another(header, word, name) for word, name in words)
        or any(_is_among(text_columns, word) for word in left_out)
        or (_lacks_a_field(header, record) and not all(_is_unwanted(header, word) for word in left_out))
        or any(_may_hold_a_neighbour(sheet, header, record, name) for name in record.texts)
    )


def _words(sheet: Sheet, record: TableLine) -> Iterator[tuple[Word, str | None]]:
    """Each word on a record's lines, with the field that took it."""
    taken = [(span, name) for name, spans in record.texts.items() for span in spans]
    taken += [(spot.span, name) for name, spot in record.figures.items()]
    for line in (record.index, *record.wraps):
        for word in sheet.lines[line].words:
            place = Span(line, word.start, word.end)
            yield word, next((name for span, name in taken if span.overlaps(place)), None)


def _nearest(header: Header, word: Word) -> Heading:
    return max(header.headings, key=lambda heading: shared_width(heading.box, word.box))


def _is_under_another(header: Header, word: Word, name: str) -> bool:
    heading = _nearest(header, word)
    return (heading.field is None or heading.field.name != name) and shared_width(heading.box, word.box) > 0


def _is_among(text_columns: list[Box], word: Word) -> bool:
    return any(map(str.isalnum, word.text)) and any(shared_width(column, word.box) > 0 for column in text_columns)


def _lacks_a_field(header: Header, record: TableLine) -> bool:
    return len(record.figures) + len(record.texts) < len(header.fields)


def _is_unwanted(header: Header, word: Word) -> bool:
    heading = _nearest(header, word)
    return heading.field is None and shared_width(heading.box, word.box) > 0


def _may_be_a_fields_figure(header: Header, word: Word) -> bool:
    field = _nearest(header, word).field
    return has_digit(word.text) and "%" not in word.text and field is not None and kind_of(field) in FIGURES


def _may_be_two_figures(sheet: Sheet, record: TableLine) -> bool:
    """As "1 150" is, where a row's number stands close before its quantity."""
    return any(re.search(r"\d \d", sheet.text(spot.span)) for spot in record.figures.values())


def _may_hold_a_neighbour(sheet: Sheet, header: Header, record: TableLine, name: str) -> bool:
    """Whether a text is two cells of one line, or has a word at its edge that the cell beside it may own."""
    spans = record.texts[name]
    if len({span.line for span in spans}) < len(spans):
        return True
    own = next((span for span in spans if span.line == record.index), None)
    if own is None:
        return False
    said, box = sheet.text(own).split(), sheet.box(own)
    if _lacks_a_field(header, record) and has_digit(said[-1]):
        return True
    at = [heading.field and heading.field.name for heading in header.headings].index(name)
    if box.left >= header.headings[at].box.left - FLUSH * box.height:
        return False
    is_crowded = sheet.phrase_at(own).span.start < own.start
    return is_crowded or (has_digit(said[0]) and len(sheet.lines[own.line].words_in(0, own.start)) < at)
