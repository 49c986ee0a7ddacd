"""The parts of a page whose words differ from one document of a layout to the next."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from extraction.language import pattern
from extraction.page.boundary import NEXT_LINE
from extraction.page.kinds import kind_of
from extraction.page.sheet import Sheet, Span
from extraction.readers.candidates.candidate import GUESS
from extraction.readers.candidates.captions import is_amount
from extraction.readers.candidates.survey import Survey
from extraction.values.mention import Kind
from extraction.values.names import is_address_line
from extraction.values.scanner import SCANNED
from extraction.values.words import has_digit


class Regions(NamedTuple):
    """Each holds the spans of whole phrases."""

    tables: set[Span]
    blocks: set[Span]
    """Names, addresses, the view's other texts, and running heads."""


def regions(survey: Survey) -> Regions:
    return Regions(set(_in_tables(survey.sheet)), {*_in_blocks(survey), *_of_the_paging(survey.sheet)})


def _in_tables(sheet: Sheet) -> Iterator[Span]:
    """The cells of each line that has a sum, and the lines that a table's texts wrap on to."""
    for index in range(len(sheet.lines)):
        cells, figures = sheet.phrases_in(index), sheet.spots_in(Kind.NUMBER, index)
        if len(cells) < 2 or not any(map(is_amount, figures)):
            continue
        yield from (cell.span for cell in cells if not cell.text.endswith(":"))
        if len(cells) > 2 and len(figures) > 1:
            text = max(cells, key=lambda cell: sum(map(str.isalpha, cell.text)))
            for below in sheet.column_from(text, NEXT_LINE):
                if any(map(is_amount, sheet.spots_in(Kind.NUMBER, below.span.line))):
                    break
                yield below.span


def _in_blocks(survey: Survey) -> Iterator[Span]:
    """The texts that are values, with the lines that go on from them, and every line of an address."""
    sheet = survey.sheet
    yield from (phrase.span for phrase in sheet.phrases if is_address_line(phrase.text))
    for column in survey.view.columns:
        found = survey.candidates(column) if not column.shape and kind_of(column) not in SCANNED else []
        likely = [candidate for candidate in found[:1] if candidate.score >= GUESS]
        for candidate in (*likely, *(other for other in found if other.score < 0)):  # such as "Ship to"
            phrase = sheet.phrase_at(candidate.spot.span)
            yield from (p.span for p in (phrase, *sheet.column_from(phrase, NEXT_LINE)))


def _of_the_paging(sheet: Sheet) -> Iterator[Span]:
    """What only a longer document has: page numbers, and a running head with the document's number or date."""
    numbering = pattern("pages.numbering")
    for index, line in enumerate(sheet.lines):
        is_a_head = index and line.page != sheet.lines[index - 1].page and has_digit(line.text)
        yield from (phrase.span for phrase in sheet.phrases_in(index) if is_a_head or numbering.search(phrase.text))
