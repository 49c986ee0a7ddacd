"""Keeping the pictures and drawings at a page's head and foot, for `documents.logos` to read if it is asked to."""

from __future__ import annotations

from functools import reduce

from extraction.core.records import Box
from extraction.documents.document import Logo
from extraction.documents.frame import drawable
from extraction.documents.pdf.visibility import Artwork, overlap

HEAD, FOOT = 0.2, 0.86
"""Where the head ends and the foot begins, as shares of the page's height."""
_SCALE = 2.5
"""Pixels a point: enough for the small print of a letterhead."""
_QUALITY = 75
# In points.
_MARGIN = 4.0
_NARROWEST, _LOWEST = 30.0, 6.0


def keep_logos(artwork: Artwork) -> tuple[Logo, ...]:
    width, height = artwork.display.width, artwork.display.height
    logos = []
    for band in (Box(0, 0, width, HEAD * height), Box(0, FOOT * height, width, height)):
        shapes = [box for box in artwork.pictures + artwork.drawings if overlap(box, band)]
        if not shapes:
            continue
        left, top, right, bottom = reduce(Box.union, shapes)
        if right - left < _NARROWEST or bottom - top < _LOWEST:
            continue
        area = Box(
            round(max(left - _MARGIN, 0)),
            round(max(top - _MARGIN, band.top)),
            round(min(right + _MARGIN, width)),
            round(min(bottom + _MARGIN, band.bottom)),
        )
        logos += _kept(artwork, area)
    return tuple(logos)


def _kept(artwork: Artwork, area: Box) -> list[Logo]:
    from extraction.documents.pictures import jpeg

    if min(area.right - area.left, area.height) < _LOWEST:
        return []
    image = artwork.without_text(drawable(_SCALE, artwork.display.width, artwork.display.height), area)
    return [Logo(area, jpeg(image.convert("L"), _QUALITY))]
