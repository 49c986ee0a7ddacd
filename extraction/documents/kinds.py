"""What a file is, told from its first bytes and never from its name."""

from __future__ import annotations

import re

from extraction.core.errors import DocumentError
from extraction.documents import limits
from extraction.documents.text import decode

_IMAGE = re.compile(rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0", re.DOTALL)
_PDF = re.compile(rb"%PDF-\d")
_HEADER = re.compile(r"([!-9;-~]+):.*(?:\n[ \t].*)*\n")
_ONLY_IN_MAIL = {"mime-version", "message-id", "received", "return-path", "content-type"}
_HTML = re.compile(
    r"<!doctype\s+html|<(html|head|body)[\s>]|\A\s*(<!--.*?-->\s*)?<(div|table|p|h[1-6]|meta|style|span|section|center)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_BINARY = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f\ufffd]")
_REFUSED = (
    (rb"\xd0\xcf\x11\xe0", "an older or encrypted Office file (.doc, .xls, .msg). Save it as PDF, .docx or .eml"),
    (rb"\{\\rtf", "in Rich Text Format. Save it as PDF or .docx"),
    (rb"%!PS", "PostScript. Save it as PDF"),
    (rb"(?s)....ftyp(hei|mif|avif)", "a HEIC or AVIF photo. Export it as JPEG"),
    (rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a", "an archive. Unpack it first"),
)


def kind_of(data: bytes) -> str:
    """pdf, image, docx, email, html or text. Anything else is refused, with the reason."""
    limits.check(len(data), limits.MAX_BYTES, "bytes")
    if not data:
        raise DocumentError("The file is empty. Download or copy it again.", "empty")
    if _PDF.match(data):
        return "pdf"
    if _IMAGE.match(data):
        return "image"
    if data.startswith(b"PK\x03\x04"):
        return "docx"
    for signature, what in _REFUSED:
        if re.match(signature, data):
            raise DocumentError(f"The file is {what}.", "unsupported")
    if _is_message(data[:65536].removeprefix(b"\xef\xbb\xbf").decode("latin-1")):
        return "email"
    if _PDF.search(data, 0, 1024) and b"endobj" in data:
        return "pdf"
    head = decode(data[:8192])
    if len(_BINARY.findall(head)) > 2 + len(head) / 20:
        message = "The file is not a PDF, picture, .docx, email, HTML or text file. Save it as one of those."
        raise DocumentError(message, "unsupported")
    limits.check(len(data), limits.MAX_TEXT_BYTES, "bytes of text")
    return "html" if _HTML.search(head) else "text"


def _is_message(head: str) -> bool:
    """A letter may begin with From and To lines too, so a header that only a mail program writes is needed."""
    head = head.lstrip()
    position = head.find("\n") + 1 if head.startswith("From ") else 0
    names = set()
    while header := _HEADER.match(head, position):
        names.add(header[1].lower())
        position = header.end()
    return bool(names & _ONLY_IN_MAIL and names & {"from", "to", "subject", "mime-version"})
