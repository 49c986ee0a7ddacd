"""Whether each column of a table is the field that it was taken for. A sum shows that only of the one that adds up."""

from __future__ import annotations

from collections.abc import Iterator

from extraction.page.kinds import kind_of
from extraction.page.sheet import Phrase, Sheet
from extraction.readers.candidates.candidate import FIRM
from extraction.readers.candidates.shaped import takes_a_percentage
from extraction.readers.candidates.vocabulary import vocabulary
from extraction.readers.free.table.cutter import multiplies
from extraction.readers.free.table.header import Header, Heading
from extraction.readers.free.table.rows import FIGURES
from extraction.readers.free.table.table import Table
from extraction.schema.view import Column
from extraction.values.mention import Kind
from extraction.values.words import has_digit

_LONGEST_UNIT = 5
"""In letters. A cell with no more, such as "pcs" or "hours", says too little to be a text or a date."""


def has_roles(column: Column, table: Table) -> bool:
    """Whether there is evidence for every field, as a sum vouches only for the one that was added up."""
    if not all(record.texts for record in table.records) and any(kind_of(p) not in FIGURES for p in column.parts):
        return False
    header, products = table.header, all(map(multiplies, table.records))
    filled = {name for record in table.records for name in (*record.figures, *record.texts)}
    if header is None:
        return products and len(filled) == len(column.parts)
    missed = len(filled) < len(column.parts) and len(header.headings) > len(header.fields)
    if missed or any(record.unread for record in table.records):
        return False
    if products:
        return all(h.sure for h in header.headings if h.field and kind_of(h.field) not in FIGURES)
    gaps = any(record.stray and record.lacks_a_field(header) for record in table.records)
    are_sure = all(heading.sure for heading in header.headings if heading.field)
    return are_sure and header.aligned and len(filled) == len(header.fields) and not gaps


def roles_are_beyond_doubt(sheet: Sheet, column: Column, table: Table) -> bool:
    """Stricter than `has_roles`, for a list that no model is to read."""
    if any(_is_filled_oddly(sheet, part, table) for part in column.parts):
        return False
    return all(_is_headed_plainly(sheet, column, part.header, part) for part in table.parts or [table] if part.header)


def _is_filled_oddly(sheet: Sheet, part: Column, table: Table) -> bool:
    """A rate for a price, codes for a text, or a text in some records only, as a merged cell leaves it."""
    if kind_of(part) in FIGURES:
        figures = (record.figures[part.name] for record in table.records if part.name in record.figures)
        return any(figure.unit == "%" for figure in figures) and not takes_a_percentage(part)
    texts = [sheet.quote(record.texts.get(part.name, ())) for record in table.records]
    are_codes = all(" " not in text and (has_digit(text) or (text.isupper() and "-" in text)) for text in texts)
    return (are_codes and kind_of(part) is Kind.TEXT) or (any(texts) and not all(texts))


def _is_headed_plainly(sheet: Sheet, column: Column, header: Header, table: Table) -> bool:
    """A heading that only has a label in it, as "Service date" and "Pack qty" do, may head something else."""
    loose = {h.field for h in header.headings if h.field and vocabulary(h.field).fit(h.text).score < FIRM}
    numbers = {part for part in loose if kind_of(part) is Kind.NUMBER}
    if numbers - {table.key} and not all(map(multiplies, table.records)):
        return False
    others = list(_other_texts(sheet, header, table)) if header.aligned else []
    if loose - numbers and others:
        return False
    lacks_a_text = any(kind_of(part) is not Kind.NUMBER and part not in header.fields for part in column.parts)
    return not (lacks_a_text and any(heading is None for heading in others))


def _other_texts(sheet: Sheet, header: Header, table: Table) -> Iterator[Heading | None]:
    """For each cell that no field took and that could be a text or a date, the heading over it, if it has one."""
    for record in table.records:
        taken = [*(spot.span for spot in record.figures.values()), *(s for own in record.texts.values() for s in own)]
        for cell in sheet.phrases_in(record.index):
            if not any(map(cell.span.overlaps, taken)) and _could_be_a_text(sheet, cell):
                yield header.over(cell.box)


def _could_be_a_text(sheet: Sheet, cell: Phrase) -> bool:
    letters = sum(map(str.isalpha, cell.text))
    is_a_date = any(cell.span.overlaps(spot.span) for spot in sheet.spots_in(Kind.DATE, cell.span.line))
    return is_a_date or letters > _LONGEST_UNIT or (letters > 0 and has_digit(cell.text))
