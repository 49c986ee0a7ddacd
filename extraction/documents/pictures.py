"""The picture that a scanned page keeps, and cuttings of it."""

from __future__ import annotations

import io
import math

from PIL import Image

from extraction.core.records import Box
from extraction.documents.document import Page
from extraction.documents.frame import Frame

_KEPT_PIXELS = 2_200_000
"""About 150 dots an inch on A4: small print stays legible, to a person and to a model."""
_KEPT_QUALITY = 65
_CROP_QUALITY = 90
_CROP_LINE = 48
"""In pixels: a cutting is enlarged until what it was asked to show is at least this tall."""
_MOST_ENLARGED = 4.0


def keep(image: Image.Image, frame: Frame) -> bytes:
    """A page's picture as `Page.picture` holds it."""
    shrink = math.sqrt(_KEPT_PIXELS / (image.width * image.height))
    if shrink < 1:
        image = image.resize(
            (math.ceil(image.width * shrink), math.ceil(image.height * shrink)), Image.Resampling.HAMMING
        )
    return jpeg(frame.upright_image(image.convert("RGB")), _KEPT_QUALITY)


def jpeg(image: Image.Image, quality: int) -> bytes:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality, optimize=True)
    return file.getvalue()


def opened(picture: bytes) -> Image.Image:
    return Image.open(io.BytesIO(picture), formats=["JPEG"])


def crop(page: Page, box: Box, margin: float = 4.0) -> bytes:
    """A JPEG of this part of a scanned page, with `margin` points around it. Empty if the page keeps no picture."""
    if not page.picture:
        return b""
    image = opened(page.picture)
    scale = image.width / page.width
    left = min(max(math.floor((box.left - margin) * scale), 0), image.width - 1)
    top = min(max(math.floor((box.top - margin) * scale), 0), image.height - 1)
    right = max(min(math.ceil((box.right + margin) * scale), image.width), left + 1)
    bottom = max(min(math.ceil((box.bottom + margin) * scale), image.height), top + 1)
    zoom = min(max(_CROP_LINE / max(box.height * scale, 1), 1.0), _MOST_ENLARGED)
    size = (round((right - left) * zoom), round((bottom - top) * zoom))
    return jpeg(image.resize(size, Image.Resampling.LANCZOS, (left, top, right, bottom)), _CROP_QUALITY)
