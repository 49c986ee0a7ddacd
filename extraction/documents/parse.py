"""Bytes to a Document."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from extraction.core.errors import DocumentError, MetaviewsError
from extraction.documents import flow, limits
from extraction.documents.document import Document, Page
from extraction.documents.kinds import kind_of
from extraction.documents.text import decode

if TYPE_CHECKING:
    from extraction.documents.mail import Attachment

PARSER_VERSION = 1
"""Part of the parse cache's key: raise it when the same bytes would give a different Document."""


def parse(data: bytes, passwords: Sequence[str] = ()) -> Document:
    """Read a file of any supported kind, or raise DocumentError."""
    document = read(data, passwords)
    if not document.xml and not any(page.lines for page in document.pages):
        cause = " ".join(document.gaps) or "Check that it is the right file, and that a scan is sharp."
        raise DocumentError(f"The file shows no text that can be read. {cause}", "no_text")
    return document


@contextmanager
def as_document_error() -> Iterator[None]:
    """Libraries raise anything at all on a malformed file, and one such file must not end a batch."""
    try:
        yield
    except MetaviewsError:
        raise
    except (MemoryError, RecursionError) as error:
        raise DocumentError("The file is too complex to read. Print it to PDF and use that.", "too_large") from error
    except ImportError as error:
        raise DocumentError(f"A library could not be loaded ({error}). Reinstall the package.", "no_parser") from error
    except Exception as error:
        message = f"The file seems to be damaged ({type(error).__name__}: {str(error)[:200]}). Ask for it again."
        raise DocumentError(message, "damaged") from error


def read(data: bytes, passwords: Sequence[str], depth: int = 0) -> Document:
    """As `parse`, but a document may be blank. Each kind's libraries are loaded when it is first met."""
    with as_document_error():
        match kind_of(data):
            case "pdf":
                from extraction.documents.pdf import file

                return file.read(data, passwords)
            case "image":
                from extraction.documents import image

                return image.read(data)
            case "docx":
                from extraction.documents import docx

                return docx.read(data)
            case "html":
                from extraction.documents.html import decode_html, html_blocks

                return Document("html", flow.typeset([html_blocks(decode_html(data))]))
            case "email":
                return _message(data, passwords, depth)
            case _:
                return Document("text", flow.typeset(flow.plain(decode(data))))


def _message(data: bytes, passwords: Sequence[str], depth: int) -> Document:
    from extraction.documents import mail

    mail.check_depth(depth)
    message = mail.open_message(data)
    parts = [read_attachment(attachment, passwords, depth) for attachment in message.attachments]
    pages = [page for part in parts for page in part.pages]
    carries = any(page.lines for page in pages)
    pages += [replace(page, cover=carries) for page in message.body]
    limits.check(len(pages), limits.MAX_PAGES, "pages")
    return Document(
        "email",
        tuple(_renumbered(page, number) for number, page in enumerate(pages, 1)),
        tuple(file for part in parts for file in part.xml),
        tuple(gap for part in parts for gap in part.gaps),
    )


def read_attachment(attachment: Attachment, passwords: Sequence[str], depth: int) -> Document:
    """What an attachment adds to its message: pages, XML, or else a gap that names it."""
    from extraction.documents.xml import embedded_xml

    try:
        if attachment.damaged:
            raise DocumentError("It is cut off. Save the message again.", "truncated")
        if attachment.is_xml:
            return Document("email", (), (embedded_xml(attachment.data),))
        part = read(attachment.data, passwords, depth + 1)
    except DocumentError as error:
        return Document("email", (), gaps=(f"{attachment.name!r} in the message was not read. {error}",))
    return replace(part, gaps=tuple(f"In {attachment.name!r}: {gap}" for gap in part.gaps))


def _renumbered(page: Page, number: int) -> Page:
    return replace(page, number=number, lines=tuple(replace(line, page=number) for line in page.lines))
