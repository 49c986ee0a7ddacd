"""An XML file as a document: its elements in an outline, and the file itself for the view's paths."""

from __future__ import annotations

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from extraction.documents import limits
from extraction.documents.document import Document
from extraction.documents.formats.data import outline
from extraction.documents.formats.data.outline import Entry
from extraction.documents.formats.safe_xml import local_name, parse_xml

_FOR_VALIDATORS = "{http://www.w3.org/2001/XMLSchema-instance}"
_LONGEST_ASIDE = 60
"""Attributes that take more characters than this get lines of their own."""


def read(data: bytes) -> Document:
    return Document("xml", outline.pages(entry for _, entry in entries(parse_xml(data))), (data,))


def entries(element: Element, depth: int = 0) -> Iterator[tuple[Element, Entry]]:
    """The outline, each entry with the element that it shows. An element's first entry holds its text."""
    limits.check_depth(depth)
    attributes = [(local_name(name), value) for name, value in element.items() if not name.startswith(_FOR_VALIDATORS)]
    is_prose = any((child.tail or "").strip() for child in element) or bool((element.text or "").strip())
    text = "".join(element.itertext()) if is_prose else ""
    aside = ", ".join(f"{name} {value}" for name, value in attributes)
    beside = bool(text and aside) and len(aside) <= _LONGEST_ASIDE
    yield element, Entry(depth, local_name(element.tag), text, f"({aside})" if beside else "")
    for name, value in () if beside else attributes:
        yield element, Entry(depth + 1, name, value)
    for child in element:
        yield from entries(child, depth + 1)
