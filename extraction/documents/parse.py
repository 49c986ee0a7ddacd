"""Bytes to a Document."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from extraction.core.errors import DocumentError, MetaviewsError
from extraction.documents import limits
from extraction.documents.document import Document
from extraction.documents.formats.message import File, Message, joined
from extraction.documents.formats.registry import format_of

PARSER_VERSION = 2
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
    """As `parse`, but a document may be blank. `depth` counts the messages that the file lies within."""
    with as_document_error():
        content = format_of(data).read(data, passwords)
        if not isinstance(content, Message):
            return content
        limits.check_message_depth(depth)
        limits.check(len(content.files), limits.MAX_ATTACHMENTS, "attachments", limits.SAVE_APART)
        return joined(content, [read_attachment(file, passwords, depth) for file in content.files])


def read_attachment(file: File, passwords: Sequence[str], depth: int) -> Document:
    """What an attachment adds to its message: pages, or else a gap that names it."""
    try:
        if file.damaged:
            raise DocumentError("It is cut off. Save the message again.", "truncated")
        part = read(file.data, passwords, depth + 1)
    except DocumentError as error:
        return Document("email", (), gaps=(f"{file.name!r} in the message was not read. {error}",))
    return replace(part, gaps=tuple(f"In {file.name!r}: {gap}" for gap in part.gaps))
