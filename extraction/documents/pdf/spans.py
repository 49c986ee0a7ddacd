"""A page's text layer as spans: words, or the parts of words that were drawn separately."""

from __future__ import annotations

import cmath
import ctypes
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from pypdfium2 import raw

from extraction.core.records import Box
from extraction.documents.layout import ASCENT
from extraction.documents.pdf.glyphs import SHAPED, Glyph, printed_words, spelled_ends, spelling_of

# pdfium marks a hyphen that ends a line with U+0002 or U+FFFE, and runs the two lines together.
_TOKEN = re.compile("[^\\s\x02\ufffe]+[\x02\ufffe]?|[\x02\ufffe]")
_LINE = re.compile("[^\r\n]+")
_BLANK = re.compile(r"[\s\x03]")
"""A font that does not name its space gives the number of that glyph, which is 3 by convention."""
_HALF = re.compile("[\udc00-\udfff]")


@dataclass(slots=True)
class Span:
    text: str
    origin: complex
    """Where its baseline starts, on the page as displayed."""
    width: float
    size: float
    angle: float
    source: int = 0
    """The address of the text object that draws it."""
    spaced: bool = False
    """The file has a space character before it."""
    glued: bool = False
    """pdfium takes it to continue the word before."""
    confidence: float = 1.0
    also: tuple[int, ...] = ()
    """The other text objects that draw it: a word in a shaped script can have one for each glyph."""

    def bounds(self) -> Box:
        if not self.angle:
            x, y = self.origin.real, self.origin.imag
            return Box(x, y - ASCENT * self.size, x + self.width, y + (1 - ASCENT) * self.size)
        direction = cmath.rect(1, math.radians(self.angle))
        levels = (-ASCENT * self.size, (1 - ASCENT) * self.size)
        return around([self.origin + complex(x, y) * direction for x in (0, self.width) for y in levels])


def around(points: list[complex]) -> Box:
    xs, ys = [point.real for point in points], [point.imag for point in points]
    return Box(min(xs), min(ys), max(xs), max(ys))


def address(handle: Any) -> int:
    return ctypes.addressof(handle.contents) if handle else 0


class Display:
    """From a page's own coordinates to those of the page as displayed: cropped, rotated, y downwards."""

    def __init__(self, page: Any) -> None:
        self.width, self.height = page.get_size()
        left, bottom, right, top = page.get_bbox()
        self.turn: complex = (1 + 0j, 1j, -1 + 0j, -1j)[page.get_rotation() // 90]
        centre = complex(left + right, -(top + bottom)) / 2
        self._shift = complex(self.width, self.height) / 2 - centre * self.turn

    def point(self, x: float, y: float) -> complex:
        return complex(x, -y) * self.turn + self._shift

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        return around([self.point(left, bottom), self.point(right, top)])


def read_spans(page: Any, display: Display) -> list[Span]:
    layer = page.get_textpage()
    try:
        return list(_Layer(page, layer.raw, display).spans())
    finally:
        layer.close()


class _Layer:
    """Asks pdfium about the ends of each word only: asking about every character takes several times as long."""

    def __init__(self, page: Any, handle: Any, display: Display) -> None:
        self._page, self._handle, self._display = page, handle, display
        self._text = self._characters()
        self._styles: dict[int, tuple[float, complex, float]] = {}
        self._x, self._y, self._rect = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()

    def _characters(self) -> str:
        """One character for each of pdfium's indices, surrogate halves included."""
        count = max(raw.FPDFText_CountChars(self._handle), 0)
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        written = raw.FPDFText_GetText(self._handle, 0, count, buffer)
        text = bytes(buffer)[: 2 * max(written - 1, 0)].decode("utf-16-le", "surrogatepass")
        if len(text) == count and written == count + 1:
            return text
        return "".join(chr(min(raw.FPDFText_GetUnicode(self._handle, index), 0x10FFFF)) for index in range(count))

    def spans(self) -> Iterator[Span]:
        if self._text.isascii() or not SHAPED.search(self._text):
            yield from self._tokens(0, len(self._text))
            return
        ends = spelled_ends(self._page)
        for line in _LINE.finditer(self._text):
            yield from self._by_glyph(*line.span(), ends) if SHAPED.search(line[0]) else self._tokens(*line.span())

    def _by_glyph(self, start: int, end: int, ends: dict[int, float]) -> Iterator[Span]:
        characters = [self._glyph(index, ends) for index in range(start, end) if not _BLANK.match(self._text[index])]
        for word in printed_words(characters):
            first, text = word[0], "".join(glyph.text for glyph in word)
            span = self._span(first.index, first.index + 1, first.source)
            width = max(glyph.right for glyph in word) - first.left
            also = tuple({glyph.source for glyph in word} - {first.source})
            yield replace(span, text=text, width=max(width, 0.01), also=also)

    def _glyph(self, index: int, ends: dict[int, float]) -> Glyph:
        item = raw.FPDFText_GetTextObject(self._handle, index)
        source, spelling = address(item), spelling_of(item) if item else 0
        size, direction, _ = self._style_of(source, index)
        raw.FPDFText_GetCharOrigin(self._handle, index, self._x, self._y)
        x, y = self._x.value, self._y.value
        width = self._reach(index, x, y, direction)
        if direction == 1:
            width = max(width, ends.get(spelling, x) - x)
        at = complex(x, y) / direction
        return Glyph(self._text[index], index, source, at.real, at.real + width, -at.imag, size, spelling)

    def _tokens(self, first: int, last: int) -> Iterator[Span]:
        for token in _TOKEN.finditer(self._text, first, last):
            start, end = token.span()
            spaced = start > 0 and self._text[start - 1].isspace() and not self._generated(start - 1)
            for index, span in enumerate(self._split(start, end)):
                span.spaced, span.glued = spaced and not index, index > 0
                yield span

    def _generated(self, index: int) -> bool:
        return bool(raw.FPDFText_IsGenerated(self._handle, index))

    def _source(self, index: int) -> int:
        return address(raw.FPDFText_GetTextObject(self._handle, index))

    def _split(self, start: int, end: int) -> list[Span]:
        source = self._source(start)
        if end - start == 1 or source == self._source(end - 1):
            return self._within(start, end, source)
        parts = [(source, list(indices)) for source, indices in groupby(range(start, end), self._source)]
        return [span for source, indices in parts for span in self._within(indices[0], indices[-1] + 1, source)]

    def _within(self, start: int, end: int, source: int) -> list[Span]:
        """One span, or one a character where character spacing has been used to jump between columns."""
        span = self._span(start, end, source)
        if end - start == 1 or span.width < 0.8 * span.size * (end - start):
            return [span]
        if _HALF.search(span.text):
            return [span]
        return [self._span(index, index + 1, source) for index in range(start, end)]

    def _span(self, start: int, end: int, source: int) -> Span:
        size, direction, angle = self._style_of(source, start)
        raw.FPDFText_GetCharOrigin(self._handle, start, self._x, self._y)
        x, y = self._x.value, self._y.value
        width = self._reach(end - 1, x, y, direction)
        return Span(self._text[start:end], self._display.point(x, y), max(width, 0.01), size, angle, source)

    def _reach(self, index: int, x: float, y: float, direction: complex) -> float:
        """How far along the baseline from (x, y) this character ends."""
        rect = self._rect
        raw.FPDFText_GetLooseCharBox(self._handle, index, rect)
        across = (rect.right if direction.real > 0 else rect.left) - x
        up = (rect.top if direction.imag > 0 else rect.bottom) - y
        return float(across * direction.real + up * direction.imag)

    def _style_of(self, source: int, index: int) -> tuple[float, complex, float]:
        if source not in self._styles:
            self._styles[source] = self._style(index)
        return self._styles[source]

    def _style(self, index: int) -> tuple[float, complex, float]:
        """The size as printed, the direction on the stored page, and the angle as displayed."""
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._handle, index, matrix)
        nominal = raw.FPDFText_GetFontSize(self._handle, index) or 1.0
        along = complex(matrix.a, matrix.b) or 1 + 0j
        size = abs(nominal * (matrix.a * matrix.d - matrix.b * matrix.c)) / abs(along)
        direction = along / math.copysign(abs(along), nominal)
        rect = self._rect
        raw.FPDFText_GetLooseCharBox(self._handle, index, rect)
        height = rect.top - rect.bottom if abs(direction.real) > 0.7 else rect.right - rect.left
        if height > 3 * size or size > 12 * height > 12:
            size = height  # A font drawn from shapes (Type 3) has units of its own.
        angle = round(math.degrees(cmath.phase(direction.conjugate() * self._display.turn)), 2)
        return max(size, 0.01), direction, angle
