"""A PDF as a whole: opening it, its pages, and what is attached to it."""

from __future__ import annotations

import io
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any

import pypdfium2
from pypdfium2 import raw

from extraction.core.errors import DocumentError
from extraction.documents import limits
from extraction.documents.document import Document, Page
from extraction.documents.formats.safe_xml import embedded_xml
from extraction.documents.frame import drawable
from extraction.documents.pdf.page import PdfPage
from extraction.documents.pdf.units import to_points

if TYPE_CHECKING:
    from PIL.Image import Image

_lock = threading.RLock()
"""pdfium crashes if two threads are in it at once."""
_A4 = (595.0, 842.0)


def read(data: bytes, passwords: Sequence[str]) -> Document:
    pages: list[Page] = []
    with _opened(data, passwords) as (pdf, password):
        xml, gaps = _attachments(pdf)
        if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
            gaps.append("The PDF is a dynamic (XFA) form, whose content only Adobe Reader shows. Print it to PDF.")
        blank = []
        for number in range(1, len(pdf) + 1):
            limits.on_page.get()()
            try:
                with closing(PdfPage(pdf, number)) as source:
                    page, lost = source.read()
                    blank += [number] if source.is_blank else []
            except pypdfium2.PdfiumError:
                page, lost = Page(number, *_A4, ()), [f"Page {number} is damaged."]
            pages.append(page)
            gaps += lost
    gaps += [f"Page {number} is damaged." for number in _lost_content(data, password, blank)]
    return Document("pdf", tuple(pages), tuple(xml), tuple(gaps))


def count_pages(data: bytes, passwords: Sequence[str]) -> int:
    with _opened(data, passwords) as (pdf, _):
        return len(pdf)


def draw(data: bytes, number: int, passwords: Sequence[str], scale: float) -> Image:
    with _opened(data, passwords) as (pdf, _), closing(PdfPage(pdf, number)) as page:
        frame = page.frame()
    # Reading a page alters it, so the picture is made from a fresh copy.
    with _opened(data, passwords) as (pdf, _), closing(pdf[number - 1]) as fresh:
        image = fresh.render(scale=drawable(scale, frame.width, frame.height)).to_pil().convert("RGB")
    return frame.upright_image(image)


@contextmanager
def _opened(data: bytes, passwords: Sequence[str]) -> Iterator[tuple[Any, str]]:
    end = data.rfind(b"%%EOF")
    # pdfium would open what there is of a cut-off file, and say nothing of the rest.
    if data.find(b" obj", max(end, 0)) > data.rfind(b"startxref"):
        raise DocumentError("The PDF is cut off before its end. Download or copy it again.", "truncated")
    with _lock:
        pdf, password = _unlock(data, passwords)
        with closing(pdf):
            limits.check(len(pdf), limits.MAX_PAGES, "pages")
            to_points(pdf, data, password)
            if pdf.get_formtype() != raw.FORMTYPE_NONE:
                pdf.init_forms(raw.FPDF_FORMFILLINFO(version=2))
                raw.FPDF_RemoveFormFieldHighlight(pdf.formenv)
            yield pdf, password


def _unlock(data: bytes, passwords: Sequence[str]) -> tuple[Any, str]:
    for password in ("", *passwords):
        try:
            return pypdfium2.PdfDocument(data, password=password or None), password
        except pypdfium2.PdfiumError as error:
            if error.err_code == raw.FPDF_ERR_SECURITY:
                message = "The PDF is locked by a certificate or rights management. Ask for an unlocked copy."
                raise DocumentError(message, "encrypted") from error
            if error.err_code != raw.FPDF_ERR_PASSWORD:
                raise DocumentError("The PDF is damaged or has no pages. Ask for the file again.", "damaged") from error
    cause = "none of the passwords given opens it" if passwords else "no password was given"
    raise DocumentError(f"The PDF is encrypted, and {cause}. Give its password with --password.", "encrypted")


def _attachments(pdf: Any) -> tuple[list[bytes], list[str]]:
    xml, gaps = [], []
    limits.check(pdf.count_attachments(), limits.MAX_ATTACHMENTS, "attachments")
    for index in range(pdf.count_attachments()):
        try:
            attachment = pdf.get_attachment(index)
            name = attachment.get_name()
            if name.lower().endswith(".pdf") and len(pdf) == 1:
                # A portfolio: its one page is a cover, and the documents are inside.
                gaps.append(f"The PDF holds another, {name!r}, which was not read. Save that as a file of its own.")
            elif name.lower().endswith(".xml"):
                xml.append(embedded_xml(bytes(attachment.get_data())))
        except (pypdfium2.PdfiumError, DocumentError) as error:
            gaps.append(f"Attachment {index + 1} could not be read. {error}")
    return xml, gaps


def _lost_content(data: bytes, password: str, blank: list[int]) -> list[int]:
    """The blank pages that should not be: pdfium shows a page as empty when it cannot unpack its content."""
    if not blank:
        return []
    import pypdf

    def damaged(page: Any) -> bool:
        content = page.get("/Contents")
        if content is None:
            return False
        content = content.get_object()
        streams = [part.get_object() for part in content] if isinstance(content, list) else [content]
        # An empty stream packs into a few bytes. A longer one that unpacks to nothing, or to noise, was lost.
        return any(len(part._data) > 64 and not (part.get_data() and part.get_data().isascii()) for part in streams)

    try:
        reader = pypdf.PdfReader(io.BytesIO(data))
        if reader.is_encrypted:
            reader.decrypt(password)
        return [number for number in blank if damaged(reader.pages[number - 1])]
    except Exception:  # pypdf raises anything at all on a damaged file
        return blank
