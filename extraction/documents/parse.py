"""Bytes to a Document. The kind is told from the content."""

from __future__ import annotations

import ctypes
import re
from collections.abc import Sequence

from extraction.core.errors import DocumentError
from extraction.documents.document import Document, Page
from extraction.documents.layout import Piece, arrange
from extraction.documents.text import clean, decode

PARSER_VERSION = 1


def parse(data: bytes, passwords: Sequence[str] = ()) -> Document:
    if not data.strip():
        raise DocumentError("The file is empty.", "empty")
    if b"%PDF-" in data[:1024]:
        return _pdf(data)
    rows = [clean(row).expandtabs() for row in decode(data).splitlines()]
    pieces = [
        Piece(word[0], 36 + 6 * word.start(), 36 + 12 * number, 36 + 6 * word.end(), 46 + 12 * number)
        for number, row in enumerate(rows)
        for word in re.finditer(r"\S+", row)
    ]
    return Document("text", (Page(1, 72 + 6 * max(map(len, rows)), 72 + 12 * len(rows), arrange(pieces, 1)),))


def _pdf(data: bytes) -> Document:
    import pypdfium2
    from pypdfium2 import raw

    try:
        pdf = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        raise DocumentError(f"The PDF cannot be opened: {error}") from error
    pages = []
    for number, page in enumerate(pdf, 1):
        width, height = page.get_size()
        layer = page.get_textpage()
        text = "".join(chr(raw.FPDFText_GetUnicode(layer, index)) for index in range(layer.count_chars()))
        pieces = []
        x, y = ctypes.c_double(), ctypes.c_double()
        for word in re.finditer(r"\S+", text):
            left, bottom, _, top = layer.get_charbox(word.start(), loose=True)
            right = layer.get_charbox(word.end() - 1, loose=True)[2]
            raw.FPDFText_GetCharOrigin(layer, word.start(), x, y)
            size, base = (top - bottom) / 1.15, height - y.value
            if spelled := clean(word[0]):
                pieces.append(Piece(spelled, left, base - 0.8 * size, right, base + 0.2 * size))
        pages.append(Page(number, width, height, arrange(pieces, number)))
    pdf.close()
    return Document("pdf", tuple(pages))
