"""Text in the pictures at the head and foot of a born-digital page, where a logo may be all that names the sender."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from extraction.documents.document import Document, Logo, Page
from extraction.documents.layout import Piece, arrange

_REMEMBERED = 256
"""A sender's logo is the same on each of its documents, and is read once."""
_SURE = 0.8
"""Below this confidence, what was read in a drawing is more likely its shapes than its lettering."""


def with_logos(document: Document) -> Document:
    """The document with the text of its logos as lines. Their numbers follow the page's own, which do not change."""
    if not any(page.logos for page in document.pages):
        return document
    return replace(document, pages=tuple(_with_logos(page) for page in document.pages))


def _with_logos(page: Page) -> Page:
    lines = list(page.lines)
    for line in arrange([piece for logo in page.logos for piece in _read(logo)], page.number):
        box = line.box(0, len(line.text))
        if any(len(word.text) > 2 and word.confidence > _SURE for word in line.words):
            lower = (index for index, other in enumerate(lines) if other.words[0].box.bottom > box.bottom)
            lines.insert(next(lower, len(lines)), replace(line, number=len(lines) + 1))
    return replace(page, lines=tuple(lines), logos=())


@lru_cache(maxsize=_REMEMBERED)
def _read(logo: Logo) -> list[Piece]:
    from extraction.documents.ocr.page import Scan, words_of
    from extraction.documents.pictures import opened

    left, top, right, bottom = logo.box
    words = words_of(Scan(opened(logo.picture), right - left, bottom - top, angle=0.0).read())
    return [
        word._replace(left=left + word.left, top=top + word.top, right=left + word.right, bottom=top + word.bottom)
        for word in words
    ]
