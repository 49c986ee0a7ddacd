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
from extraction.documents.text import decode_declared

_HEADERS = ("From", "To", "Date", "Subject")
_NOT_DOCUMENTS = ("signature", "pgp-keys", "vcard", "calendar", "/ics", "delivery-status")
_LOGO_PIXELS = 300_000
_ICON_SIDE = 64
"""In pixels. A picture that is narrower or lower has no room for three lines of text."""
_ENCODED_MESSAGE = "application/x-message"
_AS_IT_CAME = email.policy.default.clone(refold_source="none")
_MARK = b"MIME-Version: 1.0\n"
"""Makes even the barest message known as one."""


class _Part(EmailMessage):
    def get_content_type(self) -> str:
        """The parser takes any inner message for plain text. Under another type, one that is encoded is decoded."""
        kind, encoding = super().get_content_type(), str(self["Content-Transfer-Encoding"]).strip().lower()
        is_encoded = kind in ("message/rfc822", "message/global") and encoding in ("base64", "quoted-printable")
        return _ENCODED_MESSAGE if is_encoded else kind


def read(data: bytes) -> Message:
    source = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    return taken_apart(email.message_from_bytes(source, _Part, policy=email.policy.default))


def taken_apart(message: EmailMessage) -> Message:
    blocks: list[Block] = [Paragraph(line) for line in _headers(message)]
    parts = list(_leaves(message, 0))
    markup = b"".join(_content(part) for part in parts if _is_body(part))
    files = []
    for part in parts:
        kind, content = part.get_content_type(), _content(part)
        name = part.get_filename() or kind
        if _is_body(part):
            blocks += [SPACE, *_body(content, part)]
        elif any(word in kind for word in _NOT_DOCUMENTS):
            continue
        elif not (_is_shown(part, markup) and (size := _small_size(part, content))):
            files.append(File(name, content, _cut_off(part)))
        elif min(size) >= _ICON_SIDE:
            files.append(File(name, content, _cut_off(part), in_the_text=True))
    if any(_cut_off(part) for part in message.walk() if part.is_multipart()):
        files.append(File("the end of the message", b"", damaged=True))
    return Message(typeset([blocks]), files)


def _headers(message: EmailMessage) -> Iterator[str]:
    """Each is decoded as a subject is: parsing one as addresses would lose the names that have none."""
    raw = {name.title(): text for name, text in message.raw_items()}
    for name in _HEADERS:
        if text := email.policy.default.header_fetch_parse("Subject", raw.get(name, "")):
            yield f"{name}: {text}"


def _is_body(part: EmailMessage) -> bool:
    is_text = part.get_content_type() in ("text/plain", "text/html")
    return is_text and not part.is_attachment() and not part.get_filename()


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
        return _MARK + cast(list[EmailMessage], part.get_payload())[0].as_bytes(policy=_AS_IT_CAME)
    content = cast(bytes, part.get_payload(decode=True) or b"")
    return _MARK + content.lstrip() if part.get_content_type() == _ENCODED_MESSAGE else content


def _cut_off(part: EmailMessage) -> bool:
    return any(type(defect).__name__.startswith(("CloseBoundary", "InvalidBase64Length")) for defect in part.defects)


def _body(content: bytes, part: EmailMessage) -> list[Block]:
    text = decode_declared(content, part.get_content_charset())
    if part.get_content_subtype() == "html":
        from extraction.documents.formats.html import html_blocks

        return html_blocks(text)
    return [block for section in plain(text) for block in section]


def _is_shown(part: EmailMessage, markup: bytes) -> bool:
    """Whether a part is a picture within the text. Some programs give every attachment a Content-ID."""
    identity = str(part["Content-ID"] or "").strip("<> ")
    is_cited = bool(identity) and f"cid:{identity}".encode(errors="replace") in markup
    return part.get_content_maintype() == "image" and (is_cited or not part.is_attachment())


def _small_size(part: EmailMessage, content: bytes) -> tuple[int, int] | None:
    """The size of a picture that is too small, or too wide, to be a page."""
    from PIL import Image

    try:
        width, height = Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")).size
    except (OSError, Image.DecompressionBombError):
        return (0, 0) if part.get_content_subtype() == "svg+xml" else None
    return (width, height) if width * height < _LOGO_PIXELS or width > 3 * height else None
