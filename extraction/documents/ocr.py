"""Words from a picture, by rapidocr, whose models come with the package."""

from __future__ import annotations

import cmath
import math
import os
import threading
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from extraction.documents.frame import Frame, apart, main_direction
from extraction.documents.layout import Piece
from extraction.documents.text import clean

Pixels = NDArray[Any]

_DETECTION_PIXELS = 1_600_000
_LEGIBLE = 0.5
_SURE = 0.9
_SLANTED = 15
_STRIP_HEIGHT = 48
_EM = 0.78
"""The font's size as a share of the height of a detected strip, which includes a margin."""
_lock = threading.Lock()


class Scan(NamedTuple):
    frame: Frame
    pieces: list[Piece]
    """In points, on the upright page."""
    mostly_illegible: bool


@dataclass(frozen=True)
class _Strip:
    """A detected run of text: its centre, and the vectors along and down it, in pixels."""

    centre: complex
    along: complex
    down: complex

    @property
    def angle(self) -> float:
        return math.degrees(cmath.phase(self.along))

    @property
    def is_long(self) -> bool:
        return abs(self.along) > 2.5 * abs(self.down)

    def facing(self, angle: float) -> _Strip:
        quarters = 1j ** (round(apart(angle, self.angle) / 90) % 4)
        along, down = (abs(self.down), abs(self.along)) if quarters.imag else (abs(self.along), abs(self.down))
        direction = self.along / abs(self.along) * quarters
        return _Strip(self.centre, direction * along, direction * 1j * down)

    def cut(self, pixels: Pixels) -> Pixels:
        width, height = max(round(abs(self.along)), 2), max(round(abs(self.down)), 2)
        x, y, corner = self.along / width, self.down / height, self.centre - (self.along + self.down) / 2
        matrix = np.array([[x.real, y.real, corner.real], [x.imag, y.imag, corner.imag]])
        flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(pixels, matrix, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def find_frame(image: Image, width: float, height: float) -> Frame:
    """The frame that `recognise` would give, without the cost of reading the page."""
    pixels = _pixels(image)
    return Frame(width, height, _direction(pixels, _detect(pixels)))


def recognise(image: Image, width: float, height: float, angle: float | None = None) -> Scan:
    """Read a picture of a page of this size in points. The text's direction is found unless it is given."""
    pixels = _pixels(image)
    found = _detect(pixels)
    frame = Frame(width, height, _direction(pixels, found) if angle is None else angle)
    strips = [s.facing(frame.angle) for s in found if not s.is_long or _runs_along(s, frame.angle)]
    crops = [strip.cut(pixels) for strip in strips]
    pieces: list[Piece] = []
    doubts = []
    for strip, crop, (text, score, detail) in zip(strips, crops, _read(crops), strict=True):
        if strip.is_long:
            doubts.append(score < _LEGIBLE)
        if score >= _LEGIBLE and text.strip():
            pieces += _place(_words(crop, text, detail), strip, frame, width / image.width)
    return Scan(frame, pieces, sum(doubts) > max(2, len(doubts) / 4))


def count_glyphs(image: Image, scale: float) -> int:
    """Roughly how many marks the size of printed characters a picture holds. Far cheaper than detection."""
    grey = np.asarray(image.convert("L"))
    ink = cv2.adaptiveThreshold(grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 25, 35)
    stats = cv2.connectedComponentsWithStats(ink)[2][1:]
    widths, heights = stats[:, cv2.CC_STAT_WIDTH] / scale, stats[:, cv2.CC_STAT_HEIGHT] / scale
    return int(((heights > 3) & (heights < 16) & (widths > 1) & (widths < 30)).sum())


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.use_cls": False,
            "Global.use_rec": False,
            "Global.return_word_box": True,
            "Global.max_side_len": 4000,
            # A batch is padded to its longest strip, which costs more on a CPU than batching saves.
            "Rec.rec_batch_num": 1,
            "Rec.rec_img_shape": [3, _STRIP_HEIGHT, 96],
            "EngineConfig.onnxruntime.intra_op_num_threads": min(os.cpu_count() or 1, 4),
        }
    )


def _pixels(image: Image) -> Pixels:
    return np.ascontiguousarray(np.asarray(image.convert("RGB"))[:, :, ::-1])


def _detect(pixels: Pixels) -> list[_Strip]:
    height, width = pixels.shape[:2]
    if min(height, width) < 8 or np.ptp(pixels) < 16:
        return []
    shrink = min(1.0, math.sqrt(_DETECTION_PIXELS / (height * width)))
    small = cv2.resize(pixels, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    # The detector enlarges a picture until its short side is this long; padding keeps a narrow one cheap.
    below, beside = (max(0, 736 - side) for side in small.shape[:2])
    small = cv2.copyMakeBorder(small, 0, below, 0, beside, cv2.BORDER_CONSTANT, value=(255, 255, 255))
    with _lock:
        boxes = getattr(_engine()(small), "boxes", None)
    strips = []
    for box in () if boxes is None else boxes:
        a, b, c, d = (complex(x, y) / shrink for x, y in box.tolist())
        strip = _Strip((a + b + c + d) / 4, (b - a + c - d) / 2, (d - a + c - b) / 2)
        if strip.along and strip.down:
            strips.append(strip.facing(strip.angle + 90) if abs(strip.down) > abs(strip.along) else strip)
    return strips


def _read(crops: list[Pixels]) -> list[tuple[str, float, Any]]:
    if not crops:
        return []
    with _lock:
        result = _engine().recognize_txt(crops)
    return list(zip(result.txts, result.scores, result.word_results, strict=True))


def _runs_along(strip: _Strip, angle: float) -> bool:
    return not _SLANTED < abs(apart(strip.angle, angle)) < 180 - _SLANTED


def _direction(pixels: Pixels, strips: list[_Strip]) -> float:
    """The strips' shapes give the line along which the text runs; reading a few tells which way."""
    long = [strip for strip in strips if strip.is_long]
    angle = main_direction([strip.angle for strip in long], [abs(strip.along) for strip in long])
    level = [strip for strip in long if _runs_along(strip, angle)]
    sample = sorted(level, key=lambda strip: abs(abs(strip.along) / abs(strip.down) - 9))[:5]

    def legibility(way: float) -> float:
        return sum(score for _, score, _ in _read([strip.facing(way).cut(pixels) for strip in sample])) / len(sample)

    if not sample or (forwards := legibility(angle)) > 0.97:
        return angle
    return angle if forwards >= legibility(angle + 180) else (angle + 180) % 360


def _words(crop: Pixels, text: str, detail: Any) -> Iterator[Piece]:
    """The words of one strip, with left and right as shares of its length.

    The recogniser says roughly where each character is and sometimes leaves a space out; the ink says the rest.
    """
    width, height = crop.shape[1], crop.shape[0]
    marks = [index for index, char in enumerate(text) if not char.isspace()]
    columns = [column for word in detail.word_cols for column in word]
    if len(columns) != len(marks):
        yield from _evenly(text, min(detail.confs))
        return
    centres = [min((column + 0.5) / detail.line_txt_len, 1.0) * width for column in columns]
    pitch = float(np.median(np.diff(centres))) if len(centres) > 2 else height / 2
    ink = _inked_columns(crop)
    cuts: list[tuple[int, int, int]] = []
    for index in range(1, len(marks)):
        start, end = _widest_blank(ink, int(centres[index - 1]), int(centres[index]))
        unspoken = end - start > 0.36 * height and centres[index] - centres[index - 1] > 1.7 * pitch
        if unspoken or marks[index] - marks[index - 1] > 1:
            cuts.append((index, start, end))
    inked = np.flatnonzero(ink)
    first, last = (int(inked[0]), int(inked[-1]) + 1) if len(inked) else (0, width)
    for (begin, before, left), (stop, right, _) in pairwise([(0, 0, first), *cuts, (len(marks), last, 0)]):
        confidence = min(0.999, *(detail.confs[mark] for mark in marks[begin:stop]))
        joint = " " if begin and left - before < max(0.75 * height, 1.7 * pitch) else None
        spelled = text[marks[begin] : marks[stop - 1] + 1]
        yield Piece(spelled, left / width, 0, max(right, left + 1) / width, 0, confidence, joint)


def _evenly(text: str, confidence: float) -> Iterator[Piece]:
    start = 0
    for word in text.split():
        start = text.index(word, start)
        yield Piece(word, start / len(text), 0, (start + len(word)) / len(text), 0, min(confidence, _SURE))
        start += len(word)


def _inked_columns(crop: Pixels) -> Pixels:
    margin = crop.shape[0] // 6
    grey = cv2.cvtColor(crop[margin : crop.shape[0] - margin], cv2.COLOR_BGR2GRAY)
    light = cv2.threshold(grey, 0, 1, cv2.THRESH_OTSU)[1]
    return np.asarray((light != round(float(light.mean()))).any(axis=0))


def _widest_blank(ink: Pixels, left: int, right: int) -> tuple[int, int]:
    edges = [left - 1, *(left + np.flatnonzero(ink[left:right])).tolist(), right]
    before, after = max(pairwise(edges), key=lambda pair: pair[1] - pair[0])
    return (before + 1, after) if after - before > 1 else ((left + right) // 2, (left + right) // 2)


def _place(words: Iterator[Piece], strip: _Strip, frame: Frame, points: float) -> Iterator[Piece]:
    strip = replace(strip, centre=frame.upright(strip.centre * points))
    length, half = abs(strip.along) * points, _EM * abs(strip.down) * points / 2
    x, y = strip.centre.real - length / 2, strip.centre.imag
    for index, word in enumerate(words):
        if text := clean(word.text):
            left, right = x + word.left * length, x + word.right * length
            yield Piece(text, left, y - half, right, y + half, round(word.confidence, 3), word.joint if index else None)
