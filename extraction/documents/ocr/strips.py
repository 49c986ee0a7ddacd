"""Finding the runs of text in a picture."""

from __future__ import annotations

import cmath
import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
from PIL.Image import Image

from extraction.documents.frame import apart
from extraction.documents.ocr.networks import Pixels, find_text

_MOST_PIXELS = 1_600_000
_FEWEST_PIXELS = 300_000
_GLYPH_HEIGHT = 7.0
"""In pixels: the finder's cost grows with a picture's area, so it is shrunk until small letters are this tall."""
_SLANTED = 15
_LETTERED = 0.62
"""The share of a fitted strip's height that its capitals fill."""
_LEAST_LETTERED = 0.3
"""Less than this is a dash or a broken letter, and no measure of the print."""
_MOST_SHORTER, _MOST_TALLER = 0.7, 1.15
"""Of the finder's height: a word with no tall letter is no measure of the print either."""
_TOP_INK, _BASELINE_INK = 0.02, 0.25
"""Of the ink in the fullest row: one tall letter sets the top, and a few tails do not lower the baseline."""
_RULE = 0.85
"""A row with this share of ink is an underline or a table's rule."""
# The next three are the values with which the finder was trained and published.
_TEXT_ODDS = 0.3
_STRIP_ODDS = 0.5
_GROWTH = 1.6


@dataclass(frozen=True)
class Strip:
    """A run of text: its centre, and the vectors along and down it, in pixels."""

    centre: complex
    along: complex
    down: complex

    @property
    def angle(self) -> float:
        return math.degrees(cmath.phase(self.along))

    @property
    def is_long(self) -> bool:
        """Long enough that its shape tells along which line its text runs."""
        return abs(self.along) > 2.5 * abs(self.down)

    def runs_along(self, angle: float) -> bool:
        return not _SLANTED < abs(apart(self.angle, angle)) < 180 - _SLANTED

    def facing(self, angle: float) -> Strip:
        quarters = 1j ** (round(apart(angle, self.angle) / 90) % 4)
        along, down = (abs(self.down), abs(self.along)) if quarters.imag else (abs(self.along), abs(self.down))
        direction = self.along / abs(self.along) * quarters
        if along < 2.5 * down:
            direction = cmath.rect(1, math.radians(angle))  # a short one's own slant is that of its letters' shapes
        return Strip(self.centre, direction * along, direction * 1j * down)

    def lengthened(self, pixels: float) -> Strip:
        """Longer by this much at each end."""
        return replace(self, along=self.along * (1 + 2 * pixels / abs(self.along)))

    def fitted(self, pixels: Pixels) -> Strip:
        """Centred on its letters, with a margin in proportion to them. The finder's margins vary by half."""
        rows = ink_of(self.cut(pixels)).mean(axis=1)
        if self.is_long:
            rows[rows > _RULE] = 0
        rows -= rows.min()  # an upright rule inks every row
        middle = len(rows) // 2
        fullest = rows[middle // 2 : middle + middle // 2 + 1].max()
        top = middle - _leading(rows[middle - 1 :: -1] > _TOP_INK * fullest)
        bottom = middle + _leading(rows[middle:] > _BASELINE_INK * fullest)
        share = (bottom - top) / len(rows)
        if not _LEAST_LETTERED < share < 1:
            return self
        centre = self.centre + self.down * ((top + bottom) / 2 / len(rows) - 0.5)
        return Strip(centre, self.along, self.down * min(max(share / _LETTERED, _MOST_SHORTER), _MOST_TALLER))

    def cut(self, pixels: Pixels) -> Pixels:
        width, height = max(round(abs(self.along)), 2), max(round(abs(self.down)), 2)
        x, y, corner = self.along / width, self.down / height, self.centre - (self.along + self.down) / 2
        matrix = np.array([[x.real, y.real, corner.real], [x.imag, y.imag, corner.imag]])
        flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(pixels, matrix, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _leading(flags: Pixels) -> int:
    """How many are true before the first that is false."""
    return int(np.argmin(np.append(flags, False)))


def ink_of(crop: Pixels) -> Pixels:
    """Which pixels of a strip are print: the fewer, whether they are the darker or the lighter."""
    light = cv2.threshold(cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY), 0, 1, cv2.THRESH_OTSU)[1]
    return np.asarray(light != round(float(light.mean())))


def pixels_of(image: Image) -> Pixels:
    return cv2.cvtColor(np.asarray(image.convert("RGB")), cv2.COLOR_RGB2BGR)


def _marks(grey: Pixels) -> tuple[Pixels, Pixels]:
    """The width and height of each patch of ink."""
    ink = cv2.adaptiveThreshold(grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 25, 35)
    stats = cv2.connectedComponentsWithStats(ink)[2][1:]
    return stats[:, cv2.CC_STAT_WIDTH], stats[:, cv2.CC_STAT_HEIGHT]


def count_glyphs(image: Image, scale: float) -> int:
    """Roughly how many marks the size of printed characters a picture holds. Far cheaper than finding its text."""
    widths, heights = (sides / scale for sides in _marks(np.asarray(image.convert("L"))))
    return int(((heights > 3) & (heights < 16) & (widths > 1) & (widths < 30)).sum())


def _shrinkage(pixels: Pixels) -> float:
    area = pixels.shape[0] * pixels.shape[1]
    sides = np.maximum(*_marks(cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)))
    letters = sides[sides > _GLYPH_HEIGHT - 2]
    wanted = _GLYPH_HEIGHT / float(np.percentile(letters, 25)) if len(letters) else 1.0
    return min(max(wanted, math.sqrt(_FEWEST_PIXELS / area)), math.sqrt(_MOST_PIXELS / area), 1.0)


def find_strips(pixels: Pixels) -> list[Strip]:
    if min(pixels.shape[:2]) < 8 or np.ptp(pixels) < 16:
        return []
    shrink = _shrinkage(pixels)
    small = cv2.resize(pixels, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    below, beside = (-side % 32 for side in small.shape[:2])
    odds = find_text(cv2.copyMakeBorder(small, 0, below, 0, beside, cv2.BORDER_REPLICATE))
    cores = cv2.dilate((odds > _TEXT_ODDS).astype(np.uint8), np.ones((2, 2), np.uint8))
    strips = []
    for outline in cv2.findContours(cores, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        (x, y), (length, height), angle = cv2.minAreaRect(outline)
        if min(length, height) < 2 or _mean_within(odds, outline) < _STRIP_ODDS:
            continue
        if height > length:
            length, height, angle = height, length, angle + 90
        # The finder marks a shrunken core of each run, so that neighbouring lines stay apart.
        margin = _GROWTH * length * height / (length + height)
        direction = cmath.rect(1 / shrink, math.radians((angle + 90) % 180 - 90))
        strips.append(Strip(complex(x, y) / shrink, direction * (length + margin), direction * 1j * (height + margin)))
    return sorted(strips, key=lambda strip: (strip.centre.imag, strip.centre.real))


def _mean_within(odds: Pixels, outline: Pixels) -> float:
    left, top, width, height = cv2.boundingRect(outline)
    inside = np.zeros((height, width), np.uint8)
    cv2.fillPoly(inside, [outline], 1, offset=(-left, -top))
    return float(cv2.mean(odds[top : top + height, left : left + width], inside)[0])
