"""Pages and cuttings of pages, with values marked on them."""

from __future__ import annotations

import base64
import io
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageOps

from extraction.core.records import Box
from extraction.documents.render import render_page
from extraction.grid.display.palette import PALETTE

SCALE = 2.0
"""Pixels a point."""
_PADDING = 2.0
_FOOT = 36


class Mark(NamedTuple):
    box: Box
    status: str


def page_image(data: bytes, page: int, marks: Iterable[Mark] = (), passwords: Sequence[str] = ()) -> Image.Image:
    """A page of a document at SCALE, each mark in the colour of its status. Raises DocumentError."""
    return marked(blank_page(data, page, passwords), marks)


def blank_page(data: bytes, page: int, passwords: Sequence[str] = ()) -> Image.Image:
    return render_page(data, page, passwords, SCALE).convert("RGB")


def marked(page: Image.Image, marks: Iterable[Mark], origin: tuple[int, int] = (0, 0)) -> Image.Image:
    image = page.copy()
    pen = ImageDraw.Draw(image, "RGBA")
    for box, status in marks:
        left, top, right, bottom = _pixels(box, Box(*[_PADDING] * 4))
        ink = PALETTE[status].ink
        corners = (left - origin[0], top - origin[1], right - origin[0], bottom - origin[1])
        pen.rounded_rectangle(corners, radius=4, fill=f"{ink}20", outline=ink, width=2)
    return image


def cutting(page: Image.Image, mark: Mark) -> Image.Image:
    """A mark with the lines above and below it, and all that is printed to its left, where its label may stand."""
    line = min(max(mark.box.height, 10), 24)
    left, top, right, bottom = _pixels(mark.box, Box(line, 1.7 * line, 7 * line, 1.7 * line))
    top = min(max(top, 0), page.height - 1)
    right, bottom = max(min(right, page.width), 1), max(min(bottom, page.height), top + 1)
    ink = _ink(page.crop((0, top, right, bottom)))
    left = max(min(left, ink[0] - round(line * SCALE) if ink else 0), 0)
    return marked(page.crop((left, top, right, bottom)), [mark], (left, top))


def trimmed(page: Image.Image) -> Image.Image:
    """Without the blank paper below the last ink."""
    ink = _ink(page)
    return page.crop((0, 0, page.width, min(page.height, ink[3] + round(_FOOT * SCALE)))) if ink else page


def encoded(image: Image.Image, form: str = "png") -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, form, **({"quality": 60, "method": 2} if form == "webp" else {}))
    return buffer.getvalue()


def data_uri(image: Image.Image) -> str:
    return f"data:image/webp;base64,{base64.b64encode(encoded(image, 'webp')).decode()}"


def _ink(image: Image.Image) -> tuple[int, int, int, int] | None:
    return ImageOps.invert(image.convert("L")).getbbox()


def _pixels(box: Box, around: Box) -> tuple[int, int, int, int]:
    left, top, right, bottom = box[0] - around[0], box[1] - around[1], box[2] + around[2], box[3] + around[3]
    return round(left * SCALE), round(top * SCALE), round(right * SCALE), round(bottom * SCALE)
