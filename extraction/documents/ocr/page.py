"""Reading one picture of a page."""

from __future__ import annotations

import cmath
import math
import re
from statistics import fmean
from typing import NamedTuple
from unicodedata import east_asian_width

from PIL.Image import Image

from extraction.core.records import Box
from extraction.documents.frame import Frame, main_direction
from extraction.documents.layout import Piece
from extraction.documents.ocr.agreement import same, share_out
from extraction.documents.ocr.networks import Character, Pixels, read_first, read_second, text_of
from extraction.documents.ocr.strips import Strip, find_strips, pixels_of
from extraction.documents.ocr.words import split_words

# The first reader's mean confidence in a strip.
_LEGIBLE = 0.5
"""Below this, nothing of it is kept."""
_CLEAR = 0.85
"""Below this it is worn away, upside down, or in another script and taken for the Latin letters that it resembles."""
_SURE = 0.95
_COVERED = 0.7
"""The first reader passes over letters that it does not know, and the second spells something for each. A strip is
read if the first has this share of the second's count."""
_EVEN_ODDS = 0.7
"""Of the least certain character of a word."""
_LETTER_OR_DIGIT = re.compile(r"[Il]\d|\d[IlO]")
_FEW, _MANY = 3, 24
"""How many strips to read to tell which way up a page is: first, and if those leave a doubt."""
_EM = 1.05
"""A word's box as a share of its strip's height: a fifth over the font's size, as lines on paper waver."""
_OVERSHOOT = 0.6
"""In heights of a strip: how far past each end the second reader looks, for a sign or digit that was cut off."""


class Run(NamedTuple):
    """What was read in one strip, in points on the upright page."""

    box: Box
    words: list[Piece]
    is_illegible: bool
    """It is a line of print, and could not be read clearly."""


class _Reading(NamedTuple):
    strip: Strip
    crop: Pixels
    first: list[Character]
    second: str

    @property
    def is_clear(self) -> bool:
        letters = [char.text for char in self.first if not char.text.isspace()]
        # The second reader makes two or three letters of one Chinese character.
        count = sum(3 if east_asian_width(letter[0]) in "WF" else 1 for letter in letters)
        return _legibility(self.first) >= _CLEAR and count >= _COVERED * len(self.second.replace(" ", ""))


class Scan:
    """A picture of a page of this size in points. The direction of its text is found unless it is given."""

    def __init__(self, image: Image, width: float, height: float, angle: float | None = None) -> None:
        self._pixels = pixels_of(image)
        self._points = width / image.width
        self._strips = find_strips(self._pixels)
        self._readings: dict[Strip, _Reading] = {}
        self.frame = Frame(width, height, self._direction() if angle is None else angle)

    def read(self) -> list[Run]:
        angle = self.frame.angle
        return [
            self._run(strip.facing(angle)) for strip in self._strips if strip.runs_along(angle) or not strip.is_long
        ]

    def read_at(self, box: Box) -> Run:
        """Read a word that the finder passed over."""
        back = Frame(*self.frame.size, -self.frame.angle)
        centre = back.upright(complex(box.left + box.right, box.top + box.bottom) / 2)
        direction = cmath.rect(1 / self._points, math.radians(self.frame.angle))
        length, height = box.right - box.left + box.height / 2, box.height / _EM
        return self._run(Strip(centre / self._points, direction * length, direction * 1j * height))

    def _direction(self) -> float:
        """The strips' shapes give the line along which the text runs; reading a few tells which way."""
        long = [strip for strip in self._strips if strip.is_long]
        angle = main_direction([strip.angle for strip in long], [abs(strip.along) for strip in long])
        level = [strip for strip in long if strip.runs_along(angle)]
        # Strips of about fifteen characters are long enough to tell, and quick to read.
        sample = sorted(level, key=lambda strip: abs(abs(strip.along) / abs(strip.down) - 9))[:_MANY]
        ways = (angle, (angle + 180) % 360)
        for way in ways:
            if all(self._read(strip.facing(way)).is_clear for strip in sample[:_FEW]):
                return way

        def sure_characters(way: float) -> int:
            read = (char for strip in sample for char in self._read(strip.facing(way)).first)
            return sum(char.confidence > _SURE and char.text.isalnum() for char in read)

        return max(ways, key=sure_characters)

    def _read(self, found: Strip) -> _Reading:
        if found not in self._readings:
            strip = found.fitted(self._pixels)
            crop, second = strip.cut(self._pixels), self._read_second(strip)
            first = read_first(crop, len(second.strip()))
            if _count_digits(text_of(first)) < _count_digits(second):
                # Squeezed, digits can run together. The surer of the first reader's own two readings stands.
                first = max(read_first(crop), first, key=_legibility)
            self._readings[found] = _Reading(strip, crop, first, second)
        return self._readings[found]

    def _read_second(self, strip: Strip) -> str:
        """With a leading space, as the start of a strip is the start of a word."""
        longer = strip.lengthened(_OVERSHOOT * abs(strip.down))
        beyond = (1 - abs(strip.along) / abs(longer.along)) / 2
        words: list[list[Character]] = [[]]
        for character in read_second(longer.cut(self._pixels)):
            if character.text == " ":
                words.append([])
            else:
                words[-1].append(character)
        # A word that lies wholly past an end is part of the next cell, unless it is a minus.
        own = [word for word in words if text_of(word) == "-" or any(beyond < char.at < 1 - beyond for char in word)]
        return "".join(f" {text_of(word)}" for word in own)

    def _run(self, found: Strip) -> Run:
        strip, crop, first, second = reading = self._read(found)
        is_legible = _legibility(first) >= _LEGIBLE
        words = split_words(crop, first, second) if is_legible else []
        centre = self.frame.upright(strip.centre * self._points)
        length, half = abs(strip.along) * self._points, _EM * abs(strip.down) * self._points / 2
        box = Box(centre.real - length / 2, centre.imag - half, centre.real + length / 2, centre.imag + half)
        placed = [
            word._replace(
                left=box.left + word.left * length,
                top=box.top,
                right=box.left + word.right * length,
                bottom=box.bottom,
                others=("" if _is_a_toss_up(word, other) else other,),
            )
            for word, other in zip(words, share_out([word.text for word in words], second), strict=False)
        ]
        return Run(box, placed, strip.is_long and not reading.is_clear)


def _is_a_toss_up(word: Piece, other: str) -> bool:
    """Whether the print itself could be read two ways, so that two readers agree on it only by chance."""
    return (word.confidence < _EVEN_ODDS and same(word.text, other)) or bool(_LETTER_OR_DIGIT.search(word.text))


def _count_digits(text: str) -> int:
    return sum(map(str.isdigit, text))


def _legibility(characters: list[Character]) -> float:
    return fmean(character.confidence for character in characters) if characters else 0.0


def words_of(runs: list[Run]) -> list[Piece]:
    return [word for run in runs for word in run.words]


def illegible_page(page: int) -> str:
    return f"Much of page {page} is illegible, or in a script that OCR does not read."


def gaps_in(runs: list[Run], page: int) -> list[str]:
    """A signature, a stamp or a bar code accounts for a line or two. A fifth of the lines is a page not read."""
    illegible = sum(run.is_illegible for run in runs)
    lines = sum(run.box.right - run.box.left > 3 * run.box.height for run in runs)
    return [illegible_page(page)] if illegible > max(2, lines / 5) else []
