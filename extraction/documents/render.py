"""A picture of a page, in the same frame as its words' boxes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from extraction.core.errors import DocumentError
from extraction.documents.document import Page
from extraction.documents.formats.message import Message, joined, keeps_its_place
from extraction.documents.formats.registry import format_of
from extraction.documents.frame import drawable
from extraction.documents.layout import ASCENT
from extraction.documents.parse import as_document_error, read_attachment

_TYPEWRITERS = ("DejaVuSansMono.ttf", "Menlo.ttc", "cour.ttf", "LiberationMono-Regular.ttf", "NotoSansMono-Regular.ttf")


def render_page(data: bytes, page: int, passwords: Sequence[str] = (), scale: float = 2.0) -> Image.Image:
    """Page `page`, counted from 1, at `scale` pixels a point, or fewer if that would pass 50 million pixels."""
    with as_document_error():
        known = format_of(data)
        match known.kind:
            case "pdf":
                from extraction.documents.pdf import file

                _check(page, file.count_pages(data, passwords))
                return file.draw(data, page, passwords, scale)
            case "image":
                from extraction.documents import image

                _check(page, image.count_pages(data))
                return image.draw(data, page, scale)
        content = known.read(data, passwords)
        if isinstance(content, Message):
            return _of_message(content, page, passwords, scale)
        return _typed(content.pages, page, scale)


def _check(page: int, count: int) -> None:
    if not 1 <= page <= count:
        raise DocumentError(f"The document has no page {page}.", "no_such_page")


def _of_message(message: Message, page: int, passwords: Sequence[str], scale: float) -> Image.Image:
    contents, before = [], 0
    for file in message.files:
        contents.append(read_attachment(file, passwords, 0))
        if not keeps_its_place(file, contents[-1]):
            continue
        if page <= before + len(contents[-1].pages):
            return render_page(file.data, page - before, passwords, scale)
        before += len(contents[-1].pages)
    return _typed(joined(message, contents).pages, page, scale)


def _typed(pages: Sequence[Page], number: int, scale: float) -> Image.Image:
    _check(number, len(pages))
    page = pages[number - 1]
    scale = drawable(scale, page.width, page.height)
    image = Image.new("RGB", (math.ceil(page.width * scale), math.ceil(page.height * scale)), "white")
    pen = ImageDraw.Draw(image)
    for word in (word for line in page.lines for word in line.words):
        font = _font(max(round(word.box.height * scale), 1))
        step, baseline = (word.box.right - word.box.left) / len(word.text), word.box.top + ASCENT * word.box.height
        # A character at a time, so that each word fills its box whichever font the machine has.
        for index, char in enumerate(word.text):
            pen.text(((word.box.left + (index + 0.5) * step) * scale, baseline * scale), char, "black", font, "ms")
    return image


@cache
def _font(pixels: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    for name in _TYPEWRITERS:
        try:
            return ImageFont.truetype(name, pixels)
        except OSError:
            continue
    return ImageFont.load_default(pixels)
