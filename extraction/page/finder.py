"""Finding free text on the page: across line breaks, down a column, and despite a slip in the copy."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, groupby, pairwise

from rapidfuzz import fuzz

from extraction.documents.document import GAP
from extraction.page.kinds import suffix
from extraction.page.sheet import Phrase, Sheet, Span
from extraction.values.words import fold

_PIECE = re.compile(r"[\u2e80-\ud7ff]|[^\W_\u2e80-\ud7ff]+")  # scripts without spaces break at every character
_NEAR_ENOUGH = 88
"""How alike, of 100, a miscopied text and the page's must be. It allows about one slip in ten letters."""
_RESEMBLES = 70
"""The same for two readings of one picture, where a short figure may differ in one digit of four."""
_MOST_PIECES = 8
_PIECE_REACH = 4
"""How many lines down the next piece of a text may stand."""


def digits(text: str) -> str:
    """A text's digits alone, in ASCII whatever their script."""
    return "".join(str(int(digit)) for digit in re.findall(r"\d", text))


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

    def near(self, wanted: str, least: int, same_digits: bool) -> tuple[Span, ...] | None:
        found = fuzz.partial_ratio_alignment(wanted, self.text, score_cutoff=least - 5)
        if not found:
            return None
        first, last = bisect_right(self.edges, found.dest_start) - 1, bisect_left(self.edges, found.dest_end)
        options = [(a, b) for a in (first, first + 1) for b in (last - 1, last, last + 1) if a < b < len(self.edges)]
        scored = [(fuzz.ratio(wanted, self._between(a, b)), a, b) for a, b in options]
        likeness, first, last = max(scored, default=(0, 0, 0))
        if likeness < least or (same_digits and digits(wanted) != digits(self._between(first, last))):
            return None
        return self._joined(first, last)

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

    def everywhere(self, text: str) -> list[tuple[Span, ...]]:
        """As `exact`, with the places where it wraps within a column even if it also stands on one line."""
        places = (spans for stream in self._streams() for spans in self._places(stream, text))
        return sorted(set(places))

    def pieced(self, text: str) -> tuple[Span, ...] | None:
        """A text that a person would put together from neighbouring cells, such as an address in a form.

        A piece may leave off only at the edge of a cell, so that no word is dropped from within a sentence.
        """
        pieces = _PIECE.findall(text)
        for spans, taken in self._openings(pieces):
            for _ in range(_MOST_PIECES):
                if taken == len(pieces):
                    return spans
                onward = ((more, count) for more, count in self._openings(pieces[taken:]) if self._follows(spans, more))
                if not (following := next(onward, None)):
                    break
                spans, taken = spans + following[0], taken + following[1]
        return None

    def _openings(self, pieces: list[str]) -> Iterator[tuple[tuple[Span, ...], int]]:
        """The places of a text's first pieces, with how many those are; the longest first."""
        by_count: list[list[tuple[Span, ...]]] = []
        while len(by_count) < len(pieces) and fold("".join(pieces[: len(by_count) + 1])) in self._across.text:
            by_count.append(list(self._across.exact(fold("".join(pieces[: len(by_count) + 1])))))
        for count in range(len(by_count), 0, -1):
            yield from ((spans, count) for spans in by_count[count - 1][:_MOST_PIECES] if self._stands_alone(spans))

    def _follows(self, before: tuple[Span, ...], after: tuple[Span, ...]) -> bool:
        last, first = before[-1], after[0]
        if not (last < first and first.line - last.line <= _PIECE_REACH) or last.overlaps(first):
            return False
        rest = self._sheet.lines[last.line].text[last.end :].split(GAP)[0]
        lead = self._sheet.lines[first.line].text[: first.start].split(GAP)[-1]
        return not fold(rest) and (not fold(lead) or lead.rstrip().endswith(":"))

    def resembling(self, text: str) -> tuple[Span, ...] | None:
        """Where OCR has made something like this of the print. Digits may differ."""
        found = (stream.near(fold(text), _RESEMBLES, same_digits=False) for stream in self._streams())
        scored = [(fuzz.ratio(fold(text), fold(self._sheet.quote(spans))), spans) for spans in found if spans]
        return self._punctuated(max(scored)[1], text) if scored else None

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
        found = (
            (stream.near(wanted, _NEAR_ENOUGH, same_digits=True) for stream in self._streams())
            if len(wanted) >= 6
            else ()
        )
        own = (spans for spans in found if spans and self._stands_alone(spans) and not self._adds_a_word(spans, text))
        return next((self._punctuated(spans, text) for spans in own), None)

    def _adds_a_word(self, spans: tuple[Span, ...], text: str) -> bool:
        """Whether a word that the copy lacks stands at a line's break. It may be the next cell's, left out rightly."""
        lines, copied = [self._sheet.text(span).split() for span in spans], [fold(word) for word in text.split()]
        at_breaks = (word for upper, lower in pairwise(lines) for word in (upper[-1], lower[0]))
        return sum(map(len, lines)) > len(copied) and any(fold(word) not in copied for word in at_breaks)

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
