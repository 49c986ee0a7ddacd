"""Finding free text on the page: across line breaks, down a column, and despite a slip in the copy."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, groupby

from rapidfuzz import fuzz

from extraction.page.kinds import suffix
from extraction.page.sheet import Phrase, Sheet, Span
from extraction.values.words import fold

_PIECE = re.compile(r"[\u2e80-\ud7ff]|[^\W_\u2e80-\ud7ff]+")  # scripts without spaces break at every character
_NEAR_ENOUGH = 88


class _Stream:
    """Phrases in one order, as a single folded string that maps back to the page."""

    def __init__(self, phrases: Iterable[Phrase]) -> None:
        self.spans: list[Span] = []
        pieces = []
        for phrase in phrases:
            for match in _PIECE.finditer(phrase.text):
                line, offset = phrase.span.line, phrase.span.start
                self.spans.append(Span(line, offset + match.start(), offset + match.end()))
                pieces.append(fold(match[0]))
        self.text = "".join(pieces)
        self.edges = [0, *accumulate(map(len, pieces))]

    def exact(self, wanted: str) -> Iterator[tuple[Span, ...]]:
        at = self.text.find(wanted)
        while at >= 0:
            first, last = bisect_left(self.edges, at), bisect_left(self.edges, at + len(wanted))
            if self.edges[first] == at and self.edges[last] == at + len(wanted):
                yield self._joined(first, last)
            at = self.text.find(wanted, at + 1)

    def near(self, wanted: str) -> tuple[Span, ...] | None:
        found = fuzz.partial_ratio_alignment(wanted, self.text, score_cutoff=_NEAR_ENOUGH - 5)
        if not found:
            return None
        first, last = bisect_right(self.edges, found.dest_start) - 1, bisect_left(self.edges, found.dest_end)
        options = [(a, b) for a in (first, first + 1) for b in (last - 1, last, last + 1) if a < b < len(self.edges)]
        scored = [(fuzz.ratio(wanted, self._between(a, b)), a, b) for a, b in options]
        likeness, first, last = max(scored, default=(0, 0, 0))
        same_digits = re.sub(r"\D", "", wanted) == re.sub(r"\D", "", self._between(first, last))
        return self._joined(first, last) if likeness >= _NEAR_ENOUGH and same_digits else None

    def _between(self, first: int, last: int) -> str:
        return self.text[self.edges[first] : self.edges[last]]

    def _joined(self, first: int, last: int) -> tuple[Span, ...]:
        runs = (list(run) for _, run in groupby(self.spans[first:last], key=lambda span: span.line))
        return tuple(Span(run[0].line, run[0].start, run[-1].end) for run in runs)


class TextFinder:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._found: dict[str, list[tuple[Span, ...]]] = {}

    def exact(self, text: str) -> list[tuple[Span, ...]]:
        """Every place where the text stands whole, whatever its case, spacing and punctuation."""
        if text not in self._found:
            self._found[text] = next(filter(None, (self._places(stream, text) for stream in self._streams())), [])
        return self._found[text]

    def _places(self, stream: _Stream, text: str) -> list[tuple[Span, ...]]:
        alone = (spans for spans in stream.exact(fold(text)) if self._stands_alone(spans)) if fold(text) else ()
        return [self._punctuated(spans, text) for spans in alone if self._suffix(spans[-1]) == suffix(text)]

    def _suffix(self, span: Span) -> str:
        line = self._sheet.lines[span.line].text
        signs = re.match(r"[-+#−]*(?![\w+#-])", line[span.end :])
        return suffix(line[: span.end + signs.end()]) if signs else ""

    def near(self, text: str) -> tuple[Span, ...] | None:
        """The page's spelling of a slightly miscopied text. Digits must match."""
        wanted = fold(text)
        found = (stream.near(wanted) for stream in self._streams()) if len(wanted) >= 6 else ()
        return next((self._punctuated(spans, text) for spans in found if spans and self._stands_alone(spans)), None)

    def _streams(self) -> Iterator[_Stream]:
        yield self._across
        yield self._down

    @cached_property
    def _across(self) -> _Stream:
        return _Stream(self._sheet.phrases)

    @cached_property
    def _down(self) -> _Stream:
        ordered: dict[Span, Phrase] = {}
        for phrase in self._sheet.phrases:
            following: Phrase | None = phrase
            while following and following.span not in ordered:
                ordered[following.span] = following
                following = self._sheet.below(following.span)
        return _Stream(ordered.values())

    def _stands_alone(self, spans: tuple[Span, ...]) -> bool:
        """Whether the stretch is not a piece of a longer figure or code, as 17 is of INV-17/2."""
        first, last = spans[0], spans[-1]
        head, tail = self._sheet.lines[first.line].text, self._sheet.lines[last.line].text
        before, after = head[max(first.start - 2, 0) : first.start + 1], tail[last.end - 1 : last.end + 2]
        return not (re.fullmatch(r"\w[-/]\d|\d[.,]\d", before) or re.fullmatch(r"\d[-/]\w|\w[-/]\d|\d[.,]\d", after))

    def _punctuated(self, spans: tuple[Span, ...], text: str) -> tuple[Span, ...]:
        """Take in the punctuation that ends inner lines, and that the copy has at its own ends."""
        opening, closing = re.match(r"\W*", text), re.search(r"\W*$", text)
        widened = []
        for index, (line, start, end) in enumerate(spans):
            printed = self._sheet.lines[line].text
            before = opening[0].strip() if opening and index == 0 else "(\"'“"
            after = closing[0].strip() if closing and index == len(spans) - 1 else ",.;)&-"
            while start > 0 and printed[start - 1] in before:
                start -= 1
            while end < len(printed) and printed[end] in after:
                end += 1
            widened.append(Span(line, start, end))
        return tuple(widened)
