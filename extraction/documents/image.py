"""Scans and photos: PNG, JPEG, TIFF, HEIC and the like."""

from __future__ import annotations

import io
import math
import warnings

import pi_heif
from PIL import Image, ImageOps, UnidentifiedImageError

from extraction.core.errors import DocumentError
from extraction.documents import limits, pictures
from extraction.documents.document import Document, Page
from extraction.documents.frame import drawable
from extraction.documents.layout import arrange
from extraction.documents.ocr.page import Scan, gaps_in, words_of
from extraction.documents.pdf.reading_order import in_reading_order

_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "GIF", "BMP", "HEIF")
_SHORT_SIDE = 595.0
"""In points. The resolution that pictures state is seldom true, so each is taken to be as wide as A4."""
_WORKING_PIXELS = 9_000_000
_SMALLER = "Save it at a lower resolution."

pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)


def read(data: bytes) -> Document:
    pages, gaps = [], []
    for number in range(1, count_pages(data) + 1):
        limits.on_page.get()()
        try:
            picture = _picture(data, number)
        except OSError as error:
            if number == 1:
                raise
            gaps.append(f"Page {number} is damaged ({error}).")
            pages.append(Page(number, _SHORT_SIDE, _SHORT_SIDE, ()))
            continue
        scan = Scan(picture, *_size(picture))
        runs, kept = scan.read(), pictures.keep(picture, scan.frame)
        lines = in_reading_order(arrange(words_of(runs), number))
        pages.append(Page(number, *scan.frame.size, lines, ocr=True, picture=kept))
        gaps += gaps_in(runs, number)
    return Document("image", tuple(pages), gaps=tuple(gaps))


def count_pages(data: bytes) -> int:
    image = _open(data)
    # The further frames of other formats are previews, depth maps or animation.
    count: int = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    limits.check(count, limits.MAX_PAGES, "pages")
    return count


def draw(data: bytes, number: int, scale: float) -> Image.Image:
    picture = _picture(data, number)
    frame = Scan(picture, *_size(picture)).frame
    width, height = (math.ceil(side * drawable(scale, *frame.size)) for side in frame.size)
    return frame.upright_image(picture).resize((width, height), Image.Resampling.LANCZOS)


def _size(picture: Image.Image) -> tuple[float, float]:
    points = _SHORT_SIDE / min(picture.size)
    return round(picture.width * points, 2), round(picture.height * points, 2)


def _open(data: bytes) -> Image.Image:
    try:
        with warnings.catch_warnings(action="ignore"):
            return Image.open(io.BytesIO(data), formats=_FORMATS)
    except Image.DecompressionBombError as error:
        message = f"The picture has more than the limit of {limits.MAX_PIXELS:,} pixels. {_SMALLER}"
        raise DocumentError(message, "too_large") from error
    except UnidentifiedImageError as error:
        raise DocumentError("The picture is damaged. Ask for the file again.", "damaged") from error


def _picture(data: bytes, number: int) -> Image.Image:
    """One page as a viewer shows it: turned as the camera noted, on white, with square pixels."""
    image = _open(data)
    if image.format == "TIFF":
        image.seek(number - 1)
    limits.check(image.width * image.height, limits.MAX_PIXELS, "pixels on one page", _SMALLER)
    across, down = (float(dots) for dots in image.info.get("dpi", (1, 1)))
    image = _on_white(ImageOps.exif_transpose(image))
    stretch = across / down if down and 1.3 < across / down < 3 else 1.0  # as a fax has
    shrink = min(1.0, math.sqrt(_WORKING_PIXELS / (image.width * image.height * stretch)))
    return image.resize((math.ceil(image.width * shrink), math.ceil(image.height * shrink * stretch)))


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda level: level / 256)
    if not image.has_transparency_data:
        return image.convert("RGB")
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")
