"""A Document as compressed JSON, for the parse cache and for the way back from a parser process.

The pictures of scanned pages and logos follow the JSON as they are. The first release wrote none.
"""

from __future__ import annotations

import base64
import io
import json
import zlib
from typing import Any

from extraction.core.records import Box
from extraction.documents.document import Attachment, Document, Line, Logo, Page, Word


def dump(document: Document) -> bytes:
    if document.packed is not None:
        return document.packed
    pages = [_flatten_page(page) for page in document.pages]
    attachments = [
        [attached.name, attached.kind, _packed(attached.xml), attached.gaps, _pages_of(document, index)]
        for index, attached in enumerate(document.attachments, 1)
    ]
    text = json.dumps([document.kind, pages, _packed(document.xml), document.gaps, *attachments], separators=(",", ":"))
    return zlib.compress(text.encode("ascii"), 1) + b"".join(map(_pictures, document.pages))


def load(data: bytes) -> Document:
    unpacker = zlib.decompressobj()
    kind, pages, xml, gaps, *attachments = json.loads(unpacker.decompress(data))
    pictures = io.BytesIO(unpacker.unused_data)
    origins = {number: index for index, (*_, numbers) in enumerate(attachments, 1) for number in numbers}
    document = Document(
        kind,
        tuple(_page(page, pictures, origins) for page in pages),
        _unpacked(xml),
        tuple(gaps),
        tuple(Attachment(name, kind, _unpacked(xml), tuple(gaps)) for name, kind, xml, gaps, _ in attachments),
    )
    object.__setattr__(document, "packed", data)
    return document


def page_texts(data: bytes) -> list[tuple[int, list[str]]]:
    """Each page's number and lines of text, at a fraction of the cost of `load`."""
    pages = json.loads(zlib.decompress(data), parse_float=len)[1]
    return [(number, [text for _, text, _ in lines]) for number, *_, lines in pages]


def _pages_of(document: Document, attachment: int) -> list[int]:
    return [page.number for page in document.pages if page.attachment == attachment]


def _packed(files: tuple[bytes, ...]) -> list[str]:
    return [base64.b64encode(file).decode("ascii") for file in files]


def _unpacked(files: list[str]) -> tuple[bytes, ...]:
    return tuple(base64.b64decode(file) for file in files)


def _pictures(page: Page) -> bytes:
    return b"".join([page.picture or b"", *(logo.picture for logo in page.logos)])


def _flatten_page(page: Page) -> list[object]:
    logos = [(len(logo.picture), *logo.box) for logo in page.logos]
    sizes = [len(page.picture or b""), *logos] if page.picture or logos else []
    lines = [_flatten(line) for line in page.lines]
    return [page.number, page.width, page.height, page.ocr, page.cover, *sizes, lines]


def _flatten(line: Line) -> list[object]:
    words = [(word.start, len(word.text), word.confidence, *word.box, *word.others) for word in line.words]
    return [line.number, line.text, words]


def _page(flat: list[Any], pictures: io.BytesIO, origins: dict[int, int]) -> Page:
    number, width, height, ocr, cover, *sizes, lines = flat
    picture_size, *logos = sizes or [0]
    return Page(
        number,
        width,
        height,
        tuple(_line(number, *line) for line in lines),
        ocr,
        cover,
        picture=pictures.read(picture_size) or None,
        attachment=origins.get(number, 0),
        logos=tuple(Logo(Box(*box), pictures.read(size)) for size, *box in logos),
    )


def _line(page: int, number: int, text: str, words: list[list[Any]]) -> Line:
    return Line(
        page,
        number,
        text,
        tuple(
            Word(text[start : start + length], Box(left, top, right, bottom), start, confidence, tuple(others))
            for start, length, confidence, left, top, right, bottom, *others in words
        ),
    )
