"""A JSON file as a document: its keys and values in an outline."""

from __future__ import annotations

import json
from collections.abc import Iterator

from extraction.core.errors import DocumentError
from extraction.core.records import Json
from extraction.documents import limits
from extraction.documents.document import Document
from extraction.documents.formats.data import outline
from extraction.documents.formats.data.outline import Entry
from extraction.documents.text import decode


def read(data: bytes) -> Document:
    # Figures keep their digits, and an object is a tuple of pairs, so that a repeated key hides no value.
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, object_pairs_hook=tuple, strict=False)
    text, position = decode(data).strip(), 0
    entries: list[Entry] = []
    while position < len(text):  # a file may hold one value on each line
        try:
            value, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            message = f"Its JSON is malformed at line {error.lineno} ({error.msg}). Ask for the file again."
            raise DocumentError(message, "damaged") from error
        entries += _within(value, "item", 0)
        while text[position : position + 1].isspace():
            position += 1
    return Document("json", outline.pages(entries))


def _within(value: Json, name: str, depth: int) -> Iterator[Entry]:
    """An object's members under their keys; a list's under the list's own name."""
    limits.check_depth(depth)
    for key, member in value if isinstance(value, tuple) else ((name, member) for member in _listed(value)):
        if isinstance(member, tuple):
            yield Entry(depth, key)
            yield from _within(member, key, depth + 1)
        elif isinstance(member, list):
            yield from _within(member, key, depth + isinstance(value, list))
        elif member is not None:
            yield Entry(depth, key, member if isinstance(member, str) else json.dumps(member))


def _listed(value: Json) -> list[Json]:
    return value if isinstance(value, list) else [value]
