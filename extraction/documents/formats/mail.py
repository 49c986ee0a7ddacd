"""An email message taken apart into its body and the files that it carries."""

from __future__ import annotations

import email
import email.policy
import io
from collections.abc import Iterator
from email.message import EmailMessage
from typing import cast

from extraction.documents import limits
from extraction.documents.formats.flow import SPACE, Block, Paragraph, plain, typeset
from extraction.documents.formats.message import File, Message
from extraction.documents.text import decode

_HEADERS = ("From", "To", "Date", "Subject")
_NOT_DOCUMENTS = ("signature", "pgp-keys", "vcard", "calendar", "/ics", "delivery-status")
_LOGO_PIXELS = 300_000


def read(data: bytes) -> Message:
    message = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=email.policy.default)
    blocks: list[Block] = [Paragraph(f"{name}: {message[name]}") for name in _HEADERS if message[name]]
    attachments = []
    for part in _leaves(message, 0):
        kind, content = part.get_content_type(), _content(part)
        if kind in ("text/plain", "text/html") and not part.is_attachment() and not part.get_filename():
            blocks += [SPACE, *_body(content, part)]
        elif not any(word in kind for word in _NOT_DOCUMENTS) and not _is_logo(part, content):
            attachments.append(File(part.get_filename() or kind, content, _cut_off(part)))
    if any(_cut_off(part) for part in message.walk() if part.is_multipart()):
        attachments.append(File("the end of the message", b"", damaged=True))
    return Message(typeset([blocks]), attachments)


def _leaves(part: EmailMessage, depth: int) -> Iterator[EmailMessage]:
    """The parts that a mail program shows: of alternatives, the last, which is the richest."""
    limits.check_depth(depth)
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
        return
    children = cast(list[EmailMessage], list(part.iter_parts()))
    if part.get_content_subtype() == "alternative":
        children = [child for child in children if child.get_content_type() != "text/calendar"][-1:]
    for child in children:
        yield from _leaves(child, depth + 1)


def _content(part: EmailMessage) -> bytes:
    if part.is_multipart():
        inner = cast(list[EmailMessage], part.get_payload())[0]
        # The added header marks even the barest message as one.
        return b"MIME-Version: 1.0\n" + inner.as_bytes()
    return cast(bytes, part.get_payload(decode=True) or b"")


def _cut_off(part: EmailMessage) -> bool:
    return any(type(defect).__name__.startswith(("CloseBoundary", "InvalidBase64Length")) for defect in part.defects)


def _body(content: bytes, part: EmailMessage) -> list[Block]:
    charset = part.get_content_charset() or "utf-8"
    try:
        text = content.decode("cp1252" if charset == "iso-8859-1" else charset)
    except (LookupError, UnicodeError):
        text = decode(content)
    if part.get_content_subtype() == "html":
        from extraction.documents.formats.html import html_blocks

        return html_blocks(text)
    return [block for section in plain(text) for block in section]


def _is_logo(part: EmailMessage, content: bytes) -> bool:
    if part.get_content_maintype() != "image" or (part.is_attachment() and not part["Content-ID"]):
        return False
    from PIL import Image

    try:
        width, height = Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")).size
    except (OSError, Image.DecompressionBombError):
        return part.get_content_subtype() == "svg+xml"
    return width * height < _LOGO_PIXELS or width > 3 * height
