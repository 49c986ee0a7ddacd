"""The file formats that can be read. To add one, write a module with a `read` function and give it a line here."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module

from extraction.core.errors import DocumentError
from extraction.documents import limits
from extraction.documents.document import Document
from extraction.documents.formats import signatures
from extraction.documents.formats.message import Message
from extraction.documents.formats.signatures import Signature, begins, compound_with, open_document, zip_with


@dataclass(frozen=True)
class Format:
    kind: str
    signature: Signature
    module: str
    """Under `extraction.documents`. It is loaded, with its libraries, when the first such file is met."""
    takes_passwords: bool = False

    def read(self, data: bytes, passwords: Sequence[str]) -> Document | Message:
        read = import_module(f"extraction.documents.{self.module}").read
        content: Document | Message = read(data, passwords) if self.takes_passwords else read(data)
        return content


_PICTURE = rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0|....ftyp(hei|mif1)"

BINARY_FORMATS = (
    Format("pdf", begins(rb"%PDF-\d"), "pdf.file", takes_passwords=True),
    Format("image", begins(_PICTURE), "image"),
    Format("docx", zip_with(r"word/document\d?\.xml"), "formats.word.docx"),
    Format("xlsx", zip_with(r"xl/workbook\.xml"), "formats.sheets.xlsx"),
    Format("ods", open_document("spreadsheet"), "formats.sheets.ods"),
    Format("xls", compound_with("Workbook", "Book"), "formats.sheets.xls"),
    Format("email", compound_with("__properties_version1.0"), "formats.outlook"),
    Format("email", signatures.is_message, "formats.mail"),
    Format("pdf", signatures.is_pdf_after_noise, "pdf.file", takes_passwords=True),
)
"""The first whose signature fits is taken."""

TEXT_FORMATS = (
    Format("xml", signatures.is_xml, "formats.data.xml"),
    Format("json", signatures.is_json, "formats.data.json"),
    Format("html", signatures.is_html, "formats.html"),
    Format("csv", signatures.is_csv, "formats.sheets.csv"),
    Format("text", signatures.is_text, "formats.plain"),
)
"""Tried after the others, and held to a lower limit on size."""

_REFUSED = (
    (compound_with("EncryptedPackage"), "an Office file with a password. Save a copy without one"),
    (begins(signatures.COMPOUND), "an older Office file, such as a .doc. Save it as PDF or .docx"),
    (begins(signatures.ZIP), "an archive, or an office file of a kind that is not read. Unpack it, or save it as PDF"),
    (begins(rb"\{\\rtf"), "in Rich Text Format. Save it as PDF or .docx"),
    (begins(rb"%!PS"), "PostScript. Save it as PDF"),
    (begins(rb"....ftypavi[fs]"), "an AVIF photo. Export it as JPEG"),
    (begins(rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a"), "an archive. Unpack it first"),
)


def format_of(data: bytes) -> Format:
    """The file's format. A file that has none of them is refused, with the reason."""
    limits.check(len(data), limits.MAX_BYTES, "bytes")
    if not data:
        raise DocumentError("The file is empty. Download or copy it again.", "empty")
    for known in BINARY_FORMATS:
        if known.signature(data):
            return known
    for signature, what in _REFUSED:
        if signature(data):
            raise DocumentError(f"The file is {what}.", "unsupported")
    for known in TEXT_FORMATS:
        if known.signature(data):
            limits.check(len(data), limits.MAX_TEXT_BYTES, "bytes of text")
            return known
    message = "The file is not a PDF, picture, .docx, workbook, email, HTML, XML or text file. Save it as one of those."
    raise DocumentError(message, "unsupported")
