"""Turning a page upright. Points are complex numbers, x + iy with y downwards, so that a turn is a product."""

from __future__ import annotations

import cmath
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.Image import Image

_MAX_DRAWN_PIXELS = 50_000_000
_LEVEL = 0.15


@dataclass(frozen=True)
class Frame:
    """A page as it is stored, and the direction in which its text runs, in degrees clockwise."""

    width: float
    height: float
    angle: float = 0.0

    @cached_property
    def size(self) -> tuple[float, float]:
        """Of the upright page. Straightening keeps the size, and turns the page about its centre."""
        return (self.height, self.width) if round(self.angle / 90) % 2 else (self.width, self.height)

    @cached_property
    def _turn(self) -> complex:
        return cmath.rect(1, -math.radians(self.angle))

    def upright(self, point: complex) -> complex:
        if not self.angle:
            return point
        return (point - complex(self.width, self.height) / 2) * self._turn + complex(*self.size) / 2

    def upright_image(self, image: Image) -> Image:
        from PIL.Image import Resampling

        quarters = 90 * round(self.angle / 90)
        return image.rotate(quarters, expand=True).rotate(self.angle - quarters, Resampling.BICUBIC, fillcolor="white")


def apart(one: float, other: float) -> float:
    """The signed difference of two angles, from -180 to 180."""
    return (one - other + 180) % 360 - 180


def main_direction(angles: Sequence[float], weights: Sequence[float]) -> float:
    """The weighted median of the angles that lie about the best supported quarter turn."""
    if not any(angles):
        return 0.0
    support: Counter[int] = Counter()
    for angle, weight in zip(angles, weights, strict=True):
        support[90 * round(angle / 90) % 360] += math.ceil(weight)
    quarter = support.most_common(1)[0][0]
    near = sorted((apart(a, quarter), w) for a, w in zip(angles, weights, strict=True) if abs(apart(a, quarter)) <= 45)
    remaining = sum(weight for _, weight in near) / 2
    for skew, weight in near:
        remaining -= weight
        if remaining <= 0:
            return quarter + (round(skew, 2) if abs(skew) > _LEVEL else 0.0)
    return quarter


def drawable(scale: float, width: float, height: float) -> float:
    """`scale`, or less where the picture of so large a page would not fit in memory."""
    return min(scale, math.sqrt(_MAX_DRAWN_PIXELS / max(width * height, 1)))
