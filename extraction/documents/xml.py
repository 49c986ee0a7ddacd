"""XML from strangers: no entities, no outside references, and a limit on size."""

from __future__ import annotations

from xml.etree.ElementTree import Element, ParseError

from extraction.core.errors import DocumentError
from extraction.documents import limits


def parse_xml(data: bytes) -> Element:
    from defusedxml.ElementTree import fromstring

    limits.check(len(data), limits.MAX_TEXT_BYTES, "bytes of XML")
    try:
        root: Element = fromstring(data)
    except (ParseError, ValueError, LookupError) as error:
        raise DocumentError("Its XML is malformed or declares entities. Ask for the file again.", "damaged") from error
    return root


def embedded_xml(data: bytes) -> bytes:
    """The file, once it is known to be well formed and safe for any XML parser."""
    data = data.lstrip()
    parse_xml(data)
    return data
