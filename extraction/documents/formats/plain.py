"""Plain text, with its lines and columns as they were typed."""

from __future__ import annotations

from extraction.documents.document import Document
from extraction.documents.formats.flow import plain, typeset
from extraction.documents.text import decode


def read(data: bytes) -> Document:
    return Document("text", typeset(plain(decode(data))))
