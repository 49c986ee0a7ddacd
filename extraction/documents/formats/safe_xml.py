"""XML from strangers: no entities, no outside references, and a limit on size."""

from __future__ import annotations

import re
import zipfile
from xml.etree.ElementTree import Element, ParseError

from extraction.core.errors import DocumentError
from extraction.documents import limits
from extraction.documents.text import decode_declared

_ENCODING = re.compile(rb"""\s*<\?xml[^>]+encoding=["']([\w-]+)""")


def parse_xml(data: bytes) -> Element:
    from defusedxml.ElementTree import fromstring

    limits.check(len(data), limits.MAX_TEXT_BYTES, "bytes of XML")
    declared = _ENCODING.match(data)
    try:
        root: Element = fromstring(decode_declared(data, declared[1].decode() if declared else None).strip())
    except (ParseError, ValueError, LookupError) as error:
        raise DocumentError("Its XML is malformed or declares entities. Ask for the file again.", "damaged") from error
    return root


def parse_part(archive: zipfile.ZipFile, name: str) -> Element:
    """One part of an office file, stripped of namespaces, which differ between editions of a format."""
    limits.check(archive.getinfo(name).file_size, limits.MAX_TEXT_BYTES, "bytes of XML")
    root = parse_xml(archive.read(name))
    for element in root.iter():
        element.tag = local_name(element.tag)
        element.attrib = {local_name(name): value for name, value in element.attrib.items()}
    return root


def local_name(name: str) -> str:
    """Of an element or attribute, without its namespace."""
    return name.rpartition("}")[2]


def embedded_xml(data: bytes) -> bytes:
    """The file, once it is known to be well formed and safe."""
    parse_xml(data)
    return data
