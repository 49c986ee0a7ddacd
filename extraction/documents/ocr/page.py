"""Reading one picture of a page."""

from __future__ import annotations

import cmath
import math
from statistics import fmean
from typing import NamedTuple

from PIL.Image import Image

from extraction.core.records import Box
from extraction.documents.frame import Frame, main_direction
from extraction.documents.layout import Piece
from extraction.documents.ocr.agreement import share_out
from extraction.documents.ocr.networks import Character, Pixels, read_first, read_second, text_of
from extraction.documents.ocr.strips import Strip, find_strips, pixels_of
from extraction.documents.ocr.words import split_words

_LEGIBLE = 0.5
_UPRIGHT = 0.9
"""Print that reads this well is not upside down."""
_EM = 1.05
"""A word's box as a share of its strip's height: a fifth over the font's size, as lines on paper waver."""
_OVERSHOOT = 0.6
"""In heights of a strip: how far past each end the second reader looks, for a sign or digit that was cut off."""


class Run(NamedTuple):
    """What was read in one strip, in points on the upright page."""

    box: Box
    words: list[Piece]
    is_illegible: bool
    """It is a line of print, and could not be read."""


class _Reading(NamedTuple):
    strip: Strip
    crop: Pixels
    first: list[Character]
    second: str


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
        sample = sorted(level, key=lambda strip: abs(abs(strip.along) / abs(strip.down) - 9))[:5]

        def legibility(way: float) -> float:
            return fmean(_legibility(self._read(strip.facing(way)).first) for strip in sample)

        if not sample or legibility(angle) > _UPRIGHT or legibility(angle) >= legibility(angle + 180):
            return angle
        return (angle + 180) % 360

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
        strip, crop, first, second = self._read(found)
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
                others=(other,),
            )
            for word, other in zip(words, share_out([word.text for word in words], second), strict=False)
        ]
        return Run(box, placed, strip.is_long and not is_legible)


def _count_digits(text: str) -> int:
    return sum(map(str.isdigit, text))


def _legibility(characters: list[Character]) -> float:
    return fmean(character.confidence for character in characters) if characters else 0.0


def words_of(runs: list[Run]) -> list[Piece]:
    return [word for run in runs for word in run.words]


def gaps_in(runs: list[Run], page: int) -> list[str]:
    illegible = sum(run.is_illegible for run in runs)
    lines = sum(run.box.right - run.box.left > 3 * run.box.height for run in runs)
    return [f"Much of page {page} is illegible."] if illegible > max(2, lines / 4) else []
