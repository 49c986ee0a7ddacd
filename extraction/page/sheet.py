"""A document indexed for reading: its phrases, their neighbours, and the values printed in them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property, reduce

from extraction.core.light import light
from extraction.core.records import Box, Evidence, Json, Witness
from extraction.core.records import Span as Span
from extraction.documents.document import GAP, Document
from extraction.page.orders import order_lines
from extraction.values.mention import Kind
from extraction.values.scanner import Scanner

_PHRASE = re.compile(f"[^{GAP}]+")


@light
class Phrase:
    span: Span
    text: str
    box: Box


@light
class Spot:
    """A value and where it is printed."""

    value: Json
    spans: tuple[Span, ...]
    other: str | None = None
    unit: str = ""
    unexplained: str = ""

    @property
    def span(self) -> Span:
        return self.spans[0]

    def overlaps(self, other: Spot) -> bool:
        return any(mine.overlaps(theirs) for mine in self.spans for theirs in other.spans)


class Sheet:
    def __init__(self, document: Document, locale: str | None = None) -> None:
        lines = list(document.lines())
        orders = order_lines(lines)
        self.document = document
        self.orders = [lines[index] for index in sorted(orders)]
        self.lines = [line for index, line in enumerate(lines) if index not in orders]
        self.scanner = Scanner([line.text for line in self.lines], locale)
        self._spots: dict[Kind, list[Spot]] = {}
        self._by_value: dict[Kind, dict[object, list[Spot]]] = {}
        self._in_line: dict[tuple[Kind, int], list[Spot]] = {}
        self._neighbours: dict[tuple[Span, int, float], Phrase | None] = {}
        self._phrases: dict[int, list[Phrase]] = {}

    def spots(self, kind: Kind) -> list[Spot]:
        """Every printed value of a kind that is known by its shape."""
        if kind not in self._spots:
            self._spots[kind] = [spot for index in range(len(self.lines)) for spot in self.spots_in(kind, index)]
        return self._spots[kind]

    def spots_with(self, kind: Kind, value: str) -> list[Spot]:
        """The numbers, or the days, that can be read as this one."""
        key = Decimal if kind is Kind.NUMBER else _day_of
        if kind not in self._by_value:
            self._by_value[kind] = {}
            for spot in self.spots(kind):
                for reading in {key(text) for text in (spot.value, spot.other) if text}:
                    self._by_value[kind].setdefault(reading, []).append(spot)
        return self._by_value[kind].get(key(value), [])

    def spots_in(self, kind: Kind, index: int) -> list[Spot]:
        if (found := self._in_line.get((kind, index))) is None:
            mentions = self.scanner.in_line(kind, index)
            found = [Spot(m.value, (Span(index, m.start, m.end),), m.other, m.unit, m.unexplained) for m in mentions]
            self._in_line[kind, index] = found
        return found

    def phrases_in(self, index: int) -> list[Phrase]:
        if index not in self._phrases:
            line = self.lines[index]
            self._phrases[index] = [
                Phrase(Span(index, *match.span()), match[0], line.box(*match.span()))
                for match in _PHRASE.finditer(line.text)
            ]
        return self._phrases[index]

    @cached_property
    def phrases(self) -> list[Phrase]:
        return [phrase for index in range(len(self.lines)) for phrase in self.phrases_in(index)]

    @cached_property
    def usual_height(self) -> float:
        heights = sorted(phrase.box.height for phrase in self.phrases[:200])
        return heights[len(heights) // 2]

    def phrase_at(self, span: Span) -> Phrase:
        phrases = self.phrases_in(span.line)
        for phrase in phrases:
            if phrase.span.end > span.start:
                return phrase
        return phrases[-1]

    def right_of(self, phrase: Phrase) -> Phrase | None:
        return next((other for other in self.phrases_in(phrase.span.line) if other.span > phrase.span), None)

    def above(self, span: Span, reach: float = 1.6) -> Phrase | None:
        return self._beyond(span, -1, reach)

    def below(self, span: Span, reach: float = 1.6) -> Phrase | None:
        return self._beyond(span, 1, reach)

    def _beyond(self, span: Span, step: int, reach: float) -> Phrase | None:
        if (span, step, reach) not in self._neighbours:
            self._neighbours[span, step, reach] = self._nearest(span, step, reach)
        return self._neighbours[span, step, reach]

    def _nearest(self, span: Span, step: int, reach: float) -> Phrase | None:
        """The nearest phrase straight up or down, with at most `reach` line heights of space between."""
        (left, top, right, bottom), page = self.box(span), self.lines[span.line].page
        space = reach * (bottom - top)
        for index in range(span.line + step, len(self.lines) if step > 0 else -1, step):
            if self.lines[index].page != page:
                break
            near = [p for p in self.phrases_in(index) if p.box.top - bottom <= space and top - p.box.bottom <= space]
            if not near:
                break
            if under := [p for p in near if p.box.left < right and p.box.right > left]:
                if len(under) == 1:
                    return under[0]
                return max(under, key=lambda phrase: min(phrase.box.right, right) - max(phrase.box.left, left))
        return None

    def column_from(self, phrase: Phrase, reach: float = 1.6) -> Iterator[Phrase]:
        """The phrases stacked under this one."""
        while following := self.below(phrase.span, reach):
            yield (phrase := following)

    def text(self, span: Span) -> str:
        return self.lines[span.line].text[span.start : span.end]

    def quote(self, spans: Sequence[Span]) -> str:
        return " ".join(self.text(span) for span in spans).replace(GAP, " ")

    def box(self, span: Span) -> Box:
        phrase = self.phrase_at(span)
        return phrase.box if phrase.span == span else self.lines[span.line].box(span.start, span.end)

    def page(self, span: Span) -> int:
        return self.lines[span.line].page

    def is_cover(self, span: Span) -> bool:
        return self.document.pages[self.page(span) - 1].cover

    def is_recognised(self, spans: Sequence[Span]) -> bool:
        """Whether any of these characters was read from a picture."""
        return self._has_recognised_text and any(self.lines[line].is_recognised(a, b) for line, a, b in spans)

    @cached_property
    def _has_recognised_text(self) -> bool:
        return any(word.confidence < 1 for line in self.lines for word in line.words)

    def transcribed(self, spans: Sequence[Span]) -> set[Witness]:
        """What shows that these are the printed characters. One reading of a picture shows nothing."""
        if not self.is_recognised(spans):
            return {Witness.TEXT_LAYER}
        confirmed = all(self.lines[line].is_confirmed(start, end) for line, start, end in spans)
        return {Witness.TWO_TRANSCRIPTIONS} if confirmed else set()

    def other_transcription(self, spans: Sequence[Span]) -> str:
        """What the second transcription of a scan has in place of these characters."""
        return " ".join(self.lines[span.line].other_reading(span.start, span.end) or self.text(span) for span in spans)

    def evidence(self, spans: Sequence[Span]) -> Evidence:
        first = self.lines[spans[0].line]
        box = reduce(Box.union, (self.box(span) for span in spans if self.page(span) == first.page))
        return Evidence(first.page, first.number, self.quote(spans), Box(*(round(side, 1) for side in box)))


def _day_of(value: str) -> str:
    return value[:10]


def shared_width(one: Box, other: Box) -> float:
    """How far two boxes overlap from side to side; negative, the space between them."""
    return min(one.right, other.right) - max(one.left, other.left)
