"""Cutting one line of a table into the fields that its header names."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from extraction.core.records import Box
from extraction.documents.document import Word
from extraction.page.kinds import kind_of
from extraction.page.sheet import Phrase, Sheet, Span, Spot, shared_width
from extraction.readers.candidates.captions import DATED
from extraction.readers.free.table.header import Header, Heading
from extraction.schema.view import Column
from extraction.values.mention import Kind
from extraction.values.words import has_digit

FIGURES = (Kind.NUMBER, *DATED)
_FLUSH = 0.15
"""A word within this many line heights of a heading's left edge starts that heading's cell."""
_OUTDENT = 1.5
"""Text that starts more line heights than this to the left of its column is not the column's."""


@dataclass(slots=True)
class TableLine:
    index: int
    figures: dict[str, Spot] = field(default_factory=dict)
    texts: dict[str, list[Span]] = field(default_factory=dict)
    stray: bool = False
    """It has figures under a heading that names no field."""
    unread: bool = False
    """It has digits under a field's heading that could not be read as that field."""
    ragged: bool = False
    """Its text runs across the columns, as a note does."""
    wraps: list[int] = field(default_factory=list)
    """The other lines that were taken to be part of this record."""

    @property
    def lines(self) -> list[int]:
        return [self.index, *self.wraps]

    def lacks_a_field(self, header: Header) -> bool:
        return len(self.figures) + len(self.texts) < len(header.fields)


def cut(sheet: Sheet, header: Header, index: int) -> TableLine:
    if not header.aligned:
        return _by_order(sheet, header, index)
    line = _by_position(sheet, header, index)
    counted = by_count(sheet, header, index)
    return counted if counted and len(counted.figures) > len(line.figures) else line


def by_count(sheet: Sheet, header: Header, index: int) -> TableLine | None:
    """A line with one phrase for each heading needs no alignment, which tab-separated text lacks."""
    line, phrases = TableLine(index), sheet.phrases_in(index)
    if len(phrases) != len(header.headings):
        return None
    for phrase, part in zip(phrases, (heading.field for heading in header.headings), strict=True):
        if part and kind_of(part) not in FIGURES:
            line.texts[part.name] = [phrase.span]
        elif part:
            found = [spot for spot in sheet.spots_in(kind_of(part), index) if spot.span.start == phrase.span.start]
            if not found:
                return None
            line.figures[part.name] = found[0]
    return line


def _by_position(sheet: Sheet, header: Header, index: int) -> TableLine:
    line = TableLine(index)
    nearest: dict[str, float] = {}
    for kind in {kind_of(part) for part in header.fields} & set(FIGURES):
        for spot in sheet.spots_in(kind, index):
            box, phrase = sheet.box(spot.span), sheet.phrase_at(spot.span)
            heading = header.nearest(box)
            overlap, part = shared_width(heading.box, box), heading.field
            in_words = len(re.findall(r"[^\W\d_]", phrase.text)) > 8
            at_edge = spot.span.start == phrase.span.start or spot.span.end == phrase.span.end
            if in_words and not (at_edge and overlap > 0):
                continue
            line.stray |= part is None and spot.unit != "%" and heading is not header.headings[0]
            if part and kind_of(part) is kind and overlap > nearest.get(part.name, -4 * box.height):
                line.figures[part.name], nearest[part.name] = spot, overlap
    for phrase in sheet.phrases_in(index):
        _place_text(sheet, header, phrase, line)
    return line


def _place_text(sheet: Sheet, header: Header, phrase: Phrase, line: TableLine) -> None:
    taken = [spot.span for spot in line.figures.values()]
    words = sheet.lines[line.index].words_in(phrase.span.start, phrase.span.end)
    words = [w for w in words if not any(Span(line.index, w.start, w.start + len(w.text)).overlaps(s) for s in taken)]
    if not words:
        return
    texts = [heading for heading in header.headings if heading.field and kind_of(heading.field) not in FIGURES]
    # A cell that crowds its neighbour shares a phrase with it: cut where a word lines up with a text heading.
    flush = [
        (at, heading)
        for at, word in enumerate(words)
        for heading in texts
        if is_flush(heading, word.box) and (heading.is_margin or not at or _is_another_cell(header, words[:at]))
    ]
    box = words[0].box.union(words[-1].box)
    at, heading = flush[0] if flush else (0, _owner(header, phrase if len(words) > 3 else None, box.left, box.right))
    crossed = [h for h in header.headings if shared_width(h.box, box) > 0]
    if len(crossed) > 2 and not line.figures:
        line.ragged = True
    elif heading.field and kind_of(heading.field) not in FIGURES:
        span = Span(line.index, words[at].start, words[-1].start + len(words[-1].text))
        line.texts.setdefault(heading.field.name, []).append(span)
    elif heading.field and heading.field.name not in line.figures:
        line.unread |= any(has_digit(word.text) for word in words)


def is_flush(heading: Heading, box: Box) -> bool:
    return abs(box.left - heading.box.left) < _FLUSH * box.height


def _is_another_cell(header: Header, words: list[Word]) -> bool:
    """Whether the words before a cut are a cell of their own. Under a centred heading, any may line up by chance."""
    last = words[-1]
    numbers_the_row = has_digit(last.text) and not last.start and header.headings[0].field is None
    return numbers_the_row or any(shared_width(heading.box, last.box) > 0 for heading in header.headings)


def _owner(header: Header, phrase: Phrase | None, left: float, right: float) -> Heading:
    """The heading that a text stands under: the first that it overlaps well, or else the nearest."""
    overlaps = [(min(h.box.right, right) - max(h.box.left, left), h) for h in header.headings]
    texts = [(width, h) for width, h in overlaps if h.field and kind_of(h.field) not in FIGURES and width > 0]
    return max(texts if phrase and texts else overlaps, key=lambda pair: pair[0])[1]


def _by_order(sheet: Sheet, header: Header, index: int) -> TableLine:
    """Without alignment, the figures that end the line belong to the last headings, in order."""
    line, text = TableLine(index), sheet.lines[index].text
    spots, end = sheet.spots_in(Kind.NUMBER, index), len(text)
    for heading in reversed(header.headings):
        if heading.field and kind_of(heading.field) is not Kind.NUMBER:
            break
        if not spots or len(text[spots[-1].span.end : end].strip()) > 4:
            break
        spot = spots.pop()
        end = spot.span.start
        if heading.field:
            line.figures[heading.field.name] = spot
    first = header.headings[0].field
    start = 0
    if first and kind_of(first) is Kind.NUMBER and line.figures and spots and spots[0].span.start == 0:
        line.figures[first.name], start = spots[0], spots[0].span.end + 1
    _rest_as_text(line, header.fields, Span(index, start, len(text[:end].rstrip())))
    return line


def multiplied(sheet: Sheet, column: Column, index: int) -> TableLine:
    """A line of a table with no header, which can be cut only where it reads "3 x 2.49  7.47"."""
    line, text = TableLine(index), sheet.lines[index].text
    numeric = [part for part in column.parts if kind_of(part) is Kind.NUMBER]
    spots = sheet.spots_in(Kind.NUMBER, index)[-3:]
    if len(spots) == len(numeric) == 3 and text[spots[0].span.end : spots[1].span.start].strip() in (
        "x",
        "X",
        "×",
        "@",
    ):
        line.figures = {part.name: spot for part, spot in zip(numeric, spots, strict=True)}
        text = text[: spots[0].span.start].rstrip()
    _rest_as_text(line, list(column.parts), Span(index, 0, len(text)))
    return line


def _rest_as_text(line: TableLine, parts: list[Column], span: Span) -> None:
    part = next((part for part in parts if kind_of(part) not in FIGURES), None)
    if part and span.end > span.start:
        line.texts[part.name] = [span]


def trim(sheet: Sheet, header: Header, records: list[TableLine]) -> None:
    """Drop text that only shares a line with the table, such as a sidebar, or follows it from further left."""
    for heading in header.headings:
        name = heading.field.name if heading.field else ""
        own = [[span for span in r.texts.get(name, ()) if span.line == r.index] or r.texts.get(name) for r in records]
        lefts = sorted(sheet.box(spans[-1]).left for spans in own if spans)
        if not lefts:
            continue
        margin = min(lefts[len(lefts) // 2], heading.box.left) - _OUTDENT * heading.box.height
        for record in records:
            boxes = [(span, sheet.box(span)) for span in record.texts.pop(name, ())]
            inside = [span for span, box in boxes if (box.right if span.line == record.index else box.left) > margin]
            record.texts |= {name: inside} if inside else {}
