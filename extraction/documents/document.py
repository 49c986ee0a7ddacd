"""A document as the readers see it: only what a person could see, line by line, with geometry."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from extraction.core.light import light
from extraction.core.records import Box
from extraction.documents.ocr.agreement import agrees, in_place_of

GAP = "\t"
"""Stands between two phrases of a line: table cells, or a label and a value set well apart."""
LEFTWARDS = re.compile(r"(?![\d٪-٬])[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
"""A character of a script that runs from right to left. Its figures do not."""


@light
class Word:
    text: str
    box: Box
    start: int
    """Offset of the word in its line's text."""
    confidence: float = 1.0
    """Below 1 where OCR read the word."""
    others: tuple[str, ...] = ()
    """What each other transcription has in its place, with the space before it if that one has a space there."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@light
class Line:
    """Everything on one baseline, across the whole page, in reading order: from the right on a Hebrew or Arabic page.

    In `text`, words of one phrase are joined by one space and phrases by one GAP.
    """

    page: int
    number: int
    text: str
    words: tuple[Word, ...]

    def words_in(self, start: int, end: int) -> list[Word]:
        return [word for word in self.words if word.start < end and word.start + len(word.text) > start]

    def is_recognised(self, start: int, end: int) -> bool:
        """Whether any of `text[start:end]` was read from a picture, by us or by a scanner."""
        return any(word.confidence < 1 for word in self.words_in(start, end))

    def is_confirmed(self, start: int, end: int) -> bool:
        """Whether `text[start:end]` is born digital, or two independent transcriptions agree on its characters."""
        return all(self._is_confirmed(word, start, end) for word in self.words_in(start, end) if word.confidence < 1)

    def _is_confirmed(self, word: Word, start: int, end: int) -> bool:
        # One character of each neighbour that was asked about too, so that nothing can be missing between them.
        start, end = max(start, word.start - 2), min(end, word.end + 2)
        around = self.words_in(word.start - 2, word.end + 2)
        around = [other for other in around if other is word or self._adjoin(word, other)]
        left, right = around[0].start, around[-1].end
        return any(
            agrees(self.text[left:right], start - left, end - left, _transcribed(around, witness))
            for witness in range(len(word.others))
        )

    def _adjoin(self, one: Word, other: Word) -> bool:
        return GAP not in self.text[min(one.end, other.end) : max(one.start, other.start)]

    def other_reading(self, start: int, end: int) -> str:
        """What another transcription has in place of `text[start:end]`, one that differs if any does; or nothing."""
        words = self.words_in(start, end)
        if not words:
            return ""
        ours, start, end = self.text[words[0].start : words[-1].end], start - words[0].start, end - words[0].start
        witnesses = [_transcribed(words, witness) for witness in range(max(len(word.others) for word in words))]
        witnesses.sort(key=lambda theirs: agrees(ours, start, end, theirs))
        return next(filter(None, (in_place_of(ours, start, end, theirs) for theirs in witnesses)), "")

    def box(self, start: int, end: int) -> Box:
        """The rectangle around `text[start:end]`; part of a word gets its share of the word's width."""
        words = self.words_in(start, end) or list(self.words)
        if len(words) == 1 and start <= words[0].start and end >= words[0].end:
            return words[0].box
        lefts, tops, rights, bottoms = zip(*[word.box for word in words], strict=True)
        if start <= words[0].start and end >= words[-1].end:
            return Box(min(lefts), min(tops), max(rights), max(bottoms))
        edges = [_x_at(word, offset) for word in words for offset in (start, end)]
        return Box(min(edges), min(tops), max(edges), max(bottoms))


def _transcribed(words: list[Word], witness: int) -> str:
    """These words as one of the other transcriptions has them. A born-digital word is the same to all."""
    return "".join(
        f" {word.text}" if word.confidence == 1 else "".join(word.others[witness : witness + 1]) for word in words
    )


def _x_at(word: Word, offset: int) -> float:
    share = min(max((offset - word.start) / len(word.text), 0.0), 1.0)
    if not word.text.isascii() and LEFTWARDS.search(word.text):
        share = 1 - share
    return word.box.left + share * (word.box.right - word.box.left)


@dataclass(frozen=True, slots=True)
class Logo:
    """The pictures at the head or the foot of a page, as one JPEG."""

    box: Box
    picture: bytes


@dataclass(frozen=True, slots=True)
class Page:
    number: int
    width: float
    height: float
    lines: tuple[Line, ...]
    ocr: bool = False
    """The text was recognised from a picture, by us or by the scanner, so characters may be wrong."""
    cover: bool = False
    """The page only carries the document: the body of a message that has attachments."""
    picture: bytes | None = None
    """A scanned page as an upright JPEG, in the frame of its words' boxes."""
    attachment: int = 0
    """Which of the message's attachments the page came from, counted from 1; 0 for the file's own pages."""
    logos: tuple[Logo, ...] = ()
    """Of a born-digital PDF's first page. They are not read until `logos.with_logos` is called."""


@dataclass(frozen=True)
class Attachment:
    """A document that came with a message. One that could not be read has a gap and no pages."""

    name: str
    kind: str
    xml: tuple[bytes, ...] = ()
    """The XML that is embedded in it, or that was attached to the same message as its data."""
    gaps: tuple[str, ...] = ()


@dataclass(frozen=True)
class Document:
    kind: str
    """One of the kinds in `formats.registry`."""
    pages: tuple[Page, ...]
    xml: tuple[bytes, ...] = ()
    """XML files embedded in the document."""
    gaps: tuple[str, ...] = ()
    """One sentence for each part that could not be read. A row with a gap is never verified."""
    attachments: tuple[Attachment, ...] = ()
    """Of a message, whose own `xml` and `gaps` include theirs."""
    packed: bytes | None = field(default=None, init=False, compare=False, repr=False)
    """What `codec` loaded it from, so that it is not packed twice. A changed copy has none."""

    def page(self, number: int) -> Page:
        """By its number in the file, which a part of a stack keeps."""
        return next(page for page in self.pages if page.number == number)

    def lines(self) -> Iterator[Line]:
        return (line for page in self.pages for line in page.lines)

    @cached_property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines())
