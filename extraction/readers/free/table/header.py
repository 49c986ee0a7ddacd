"""Finding the header of a table whose columns are a list's fields."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import pairwise, product

from extraction.core.light import light
from extraction.core.records import Box
from extraction.page.kinds import kind_of
from extraction.page.sheet import Phrase, Sheet, Span, shared_width
from extraction.readers.candidates.captions import is_amount
from extraction.readers.candidates.vocabulary import vocabulary
from extraction.schema.view import Column
from extraction.values.mention import Kind
from extraction.values.words import has_digit

_NAMES_A_FIELD, _SURELY = 0.45, 0.6
"""Headings are terse and support one another, so they need less of a fit than a caption does."""
_SAME_HEADING = 0.35
"""The most space between two lines of one heading, in line heights."""


@light
class Heading:
    text: str
    box: Box
    field: Column | None = None
    sure: bool = False
    is_margin: bool = False
    """The rows show that its texts start at its left edge."""


@dataclass(frozen=True, slots=True)
class Header:
    last_line: int
    headings: tuple[Heading, ...]
    """Every column of the table, left to right, including those that are not wanted."""
    aligned: bool
    """False for plain text whose columns are only a space apart."""
    has_a_guess: bool = False
    """One field was placed by its figures alone. A rate of exchange multiplies just as a quantity does."""

    @property
    def fields(self) -> list[Column]:
        return [heading.field for heading in self.headings if heading.field]

    def nearest(self, box: Box) -> Heading:
        return max(self.headings, key=lambda heading: shared_width(heading.box, box))

    def over(self, box: Box) -> Heading | None:
        """The nearest heading, if the box stands under it."""
        heading = self.nearest(box)
        return heading if shared_width(heading.box, box) > 0 else None

    def naming(self, at: int, field: Column, sure: bool = False) -> Header:
        """The same header, with one more heading taken for a field."""
        named = replace(self.headings[at], field=field, sure=sure)
        return replace(self, headings=(*self.headings[:at], named, *self.headings[at + 1 :]))


def header_at(sheet: Sheet, column: Column, index: int) -> Header | None:
    line = sheet.lines[index]
    if not 1 < len(line.words) <= 30 or any(map(is_amount, sheet.spots_in(Kind.NUMBER, index))):
        return None
    if sum(map(has_digit, (word.text for word in line.words))) > len(line.words) / 2:
        return None
    phrases = sheet.phrases_in(index)
    texts = [text for phrase in phrases for text in _headings_in(column, phrase.text, not phrase.span.start)]
    if len(texts) < 2 or not any(_names_a_field(column, text) for text in texts):
        return None
    cells = [cell for phrase in phrases for cell in _split(sheet, column, phrase)]
    last_line = index
    for other in (index - 1, index + 1, index + 2):
        if _continues(sheet, min(other, last_line), max(other, last_line), other):
            cells, last_line = _merged(cells, sheet.phrases_in(other), after=other > index), max(other, last_line)
    headings = tuple(
        Heading(cell.text, cell.box, *named)
        for cell, named in zip(cells, _assign(column, tuple(cell.text for cell in cells)), strict=True)
    )
    named = [heading for heading in headings if heading.field]
    enough = len(named) >= min(3, len(column.parts)) or (len(named) == 2 and len(headings) <= 4)
    if not enough or not any(heading.sure for heading in named):
        return None
    return _with_the_text_field(column, Header(last_line, headings, "\t" in line.text))


@lru_cache(maxsize=20_000)
def _is_label(column: Column, text: str) -> bool:
    return any(vocabulary(part).is_exact(text) for part in column.parts)


@lru_cache(maxsize=20_000)
def _names_a_field(column: Column, text: str) -> bool:
    return any(vocabulary(part).fit(text).score >= _SURELY for part in column.parts)


def _split(sheet: Sheet, column: Column, phrase: Phrase) -> Iterator[Heading]:
    line, start, _ = phrase.span
    for text in _headings_in(column, phrase.text, not start):
        yield Heading(text, sheet.box(Span(line, start, start + len(text))))
        start += len(text) + 1


@lru_cache(maxsize=5000)
def _headings_in(column: Column, phrase: str, opens_the_line: bool) -> tuple[str, ...]:
    """A phrase as one heading, or as several where headings stand only a space apart."""
    is_label, words = partial(_is_label, column), phrase.split(" ")
    if len(words) == 1 or is_label(phrase):
        return (phrase,)
    cells = []
    while words:
        size = next((n for n in (3, 2) if n <= len(words) and is_label(" ".join(words[:n]))), 1)
        cells.append(" ".join(words[:size]))
        words = words[size:]
    labels = sum(map(is_label, cells))
    numbered = labels == 1 and len(cells) == 2 and is_label(cells[1]) and opens_the_line
    return tuple(cells) if labels > 1 or (numbered and len(cells[0]) <= 4) else (phrase,)


def _continues(sheet: Sheet, upper: int, lower: int, other: int) -> bool:
    """Whether a neighbouring line is more of the header: close, short phrases, and no figures."""
    if (
        upper < 0
        or lower >= len(sheet.lines)
        or lower - upper != 1
        or sheet.lines[upper].page != sheet.lines[lower].page
    ):
        return False
    one, two, phrases = sheet.phrases_in(upper)[0].box, sheet.phrases_in(lower)[0].box, sheet.phrases_in(other)
    plain = all(len(p.text) <= 24 for p in phrases) and all(s.unit == "%" for s in sheet.spots_in(Kind.NUMBER, other))
    # One phrase alone may be a section's heading, unless it overlaps the line or goes on from it in lower case.
    belongs = len(phrases) > 1 or two.top < one.bottom - 2 or (other == lower and phrases[0].text.islower())
    return plain and belongs and two.top - one.bottom < _SAME_HEADING * one.height


def _merged(cells: list[Heading], phrases: list[Phrase], after: bool) -> list[Heading]:
    cells = list(cells)
    for phrase in phrases:
        at = max(range(len(cells)), key=lambda index: shared_width(cells[index].box, phrase.box))
        if shared_width(cells[at].box, phrase.box) > 0:
            texts = (cells[at].text, phrase.text) if after else (phrase.text, cells[at].text)
            cells[at] = Heading(" ".join(texts), cells[at].box.union(phrase.box))
        else:
            cells.append(Heading(phrase.text, phrase.box))
    return sorted(cells, key=lambda cell: cell.box.left)


@lru_cache(maxsize=2000)
def _assign(column: Column, cells: tuple[str, ...]) -> list[tuple[Column | None, bool]]:
    """Give each field the heading that makes the best fit overall, since "Amount" may head a count or a sum."""
    options = []
    for part in column.parts:
        fits = sorted(((vocabulary(part).fit(cell).score, at) for at, cell in enumerate(cells)), reverse=True)
        options.append(
            [fit for fit in fits[: 2 if len(column.parts) < 8 else 1] if fit[0] >= _NAMES_A_FIELD] + [(0.0, -1)]
        )

    def worth(picks: tuple[tuple[float, int], ...]) -> float:
        used = [at for _, at in picks if at >= 0]
        return sum(score for score, _ in picks) if len(used) == len(set(used)) else -1

    best = max(product(*options), key=worth) if len(column.parts) < 14 else tuple(fits[0] for fits in options)
    named = {at: (part, score >= _SURELY) for part, (score, at) in zip(column.parts, best, strict=True)}
    return [named.get(at, (None, False)) for at in range(len(cells))]


def _with_the_text_field(column: Column, header: Header) -> Header:
    """A list's only text goes under the widest of the headings that name nothing: its words are the trade's own."""
    texts = [part for part in column.parts if kind_of(part) is Kind.TEXT]
    widths = {
        at: max(-shared_width(heading.box, following.box), 0) + heading.box.right - heading.box.left
        for at, (heading, following) in enumerate(pairwise(header.headings))
        if heading.field is None
    }
    if len(texts) != 1 or not widths or texts[0] in header.fields:
        return header
    return header.naming(max(widths, key=widths.__getitem__), texts[0], sure=len(widths) == 1)
