"""What a file is, told from its bytes and never from its name."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Callable

from extraction.core.errors import DocumentError
from extraction.documents.text import decode

Signature = Callable[[bytes], bool]

ZIP = b"PK\x03\x04"
COMPOUND = b"\xd0\xcf\x11\xe0"

_HEADER = re.compile(r"([!-9;-~]+):.*(?:\n[ \t].*)*\n")
_ONLY_IN_MAIL = {"mime-version", "message-id", "received", "return-path", "content-type"}
_HTML_TAG = re.compile("html|head|body|div|table|p|h[1-6]|meta|style|span|section|center|font|pre", re.IGNORECASE)
_HTML = re.compile(
    rf"<!doctype\s+html|<(html|head|body)[\s>]|\A\s*(<!--.*?-->\s*)?<({_HTML_TAG.pattern})[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_XML_ROOT = re.compile(
    r"""\s* (?P<declared> <\?xml\s [^>]* > )?
    (?: \s | <\?[^>]*> | <!--.*?--> | <!DOCTYPE [^\[>]* (?:\[.*?\]\s*)? > )*+
    < (?P<name> [^\W\d][\w.:-]* ) (?P<attributes> [^>]* )""",
    re.DOTALL | re.VERBOSE,
)
_JSON = re.compile(r'\s*(\[\s*)*\{\s*"([^"\\]|\\.)*"\s*:')
_BINARY = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f\ufffd]")
_PDF = re.compile(rb"%PDF-\d")
_HEAD = 8192
"""Bytes that are enough to tell one kind of text from another."""


def begins(pattern: bytes) -> Signature:
    expression = re.compile(pattern, re.DOTALL)
    return lambda data: bool(expression.match(data))


def zip_with(name: str) -> Signature:
    """An Office file of today is a zip archive, and the names inside say which kind."""

    def holds(data: bytes) -> bool:
        return data.startswith(ZIP) and any(re.fullmatch(name, inner) for inner in _archive(data).namelist())

    return holds


def open_document(kind: str) -> Signature:
    def is_one(data: bytes) -> bool:
        if not zip_with("mimetype")(data):
            return False
        with _archive(data).open("mimetype") as file:
            return file.read(100).startswith(f"application/vnd.oasis.opendocument.{kind}".encode())

    return is_one


def _archive(data: bytes) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(io.BytesIO(data))
    except zipfile.BadZipFile as error:
        raise DocumentError("The file is cut off or damaged. Download or copy it again.", "truncated") from error


def compound_with(*streams: str) -> Signature:
    """An older Office file is a compound file, and the names of its streams say which kind."""

    def holds(data: bytes) -> bool:
        if not data.startswith(COMPOUND):
            return False
        import olefile

        with olefile.OleFileIO(io.BytesIO(data)) as file:
            return any(map(file.exists, streams))

    return holds


def is_pdf_after_noise(data: bytes) -> bool:
    """Some servers write a few lines before the PDF, and every viewer puts up with them."""
    return bool(_PDF.search(data, 0, 1024)) and b"endobj" in data


def is_message(data: bytes) -> bool:
    """A letter may begin with From and To lines too, so a header that only a mail program writes is needed."""
    head = data[:65536].removeprefix(b"\xef\xbb\xbf").decode("latin-1").lstrip()
    position = head.find("\n") + 1 if head.startswith("From ") else 0
    names = set()
    while header := _HEADER.match(head, position):
        names.add(header[1].lower())
        position = header.end()
    return bool(names & _ONLY_IN_MAIL and names & {"from", "to", "subject", "mime-version"})


def is_text(data: bytes) -> bool:
    head = decode(data[:_HEAD])
    return len(_BINARY.findall(head)) <= 2 + len(head) / 20


def is_xml(data: bytes) -> bool:
    """It says that it is, names a namespace, or ends with its first tag; and that tag is not one of a web page."""
    root = _XML_ROOT.match(decode(data[:_HEAD]))
    if not root or root["name"].lower() == "html":
        return False
    if root["declared"]:
        return True
    is_whole = "xmlns" in root["attributes"] or decode(data).rstrip().endswith(f"</{root['name']}>")
    return is_whole and not _HTML_TAG.fullmatch(root["name"])


def is_json(data: bytes) -> bool:
    return bool(_JSON.match(decode(data[:_HEAD])))


def is_csv(data: bytes) -> bool:
    from extraction.documents.formats.sheets import csv

    return is_text(data) and csv.is_csv(data)


def is_html(data: bytes) -> bool:
    return is_text(data) and bool(_HTML.search(decode(data[:_HEAD])))
