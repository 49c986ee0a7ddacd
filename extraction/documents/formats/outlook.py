"""Outlook's .msg files, through python-oxmsg. Each is rebuilt as ordinary mail, and read as that is."""

from __future__ import annotations

import io
from dataclasses import replace
from email.message import EmailMessage

import olefile
import oxmsg
from oxmsg.attachment import Attachment
from oxmsg.domain import constants as tags
from oxmsg.storage import Storage

from extraction.documents import limits
from extraction.documents.formats import mail
from extraction.documents.formats.message import Message

_FORWARDED = "__substg1.0_3701000D"
_PROPERTIES = "__properties_version1.0"
_INNER_HEADER = 24
"""In bytes. A message within another has a shorter header, by eight, than the library expects."""


def read(data: bytes) -> Message:
    with olefile.OleFileIO(io.BytesIO(data)) as file:
        root = Storage.from_ole(file)
    gaps: list[str] = []
    return replace(mail.taken_apart(_rebuilt(root, gaps, 0)), gaps=tuple(gaps))


def _rebuilt(storage: Storage, gaps: list[str], depth: int) -> EmailMessage:
    limits.check_message_depth(depth)
    source, message = oxmsg.Message(storage), EmailMessage()
    sent = source.sent_date and source.sent_date.strftime("%d %b %Y %H:%M:%S +0000")
    recipients = source.properties.str_prop_value(tags.PID_DISPLAY_TO)
    for name, text in (("From", source.sender), ("To", recipients), ("Date", sent), ("Subject", source.subject)):
        if text:
            # Set raw, as a parser would have it: Outlook's names need not be valid addresses.
            message.set_raw(name, _one_line(text).encode().decode("ascii", "surrogateescape"))
    message.set_content(source.html_body or source.body or "", subtype="html" if source.html_body else "plain")
    if not (source.html_body or source.body) and source.properties.binary_prop_value(tags.PID_RTF_COMPRESSED):
        gaps.append("The message's text is in Rich Text Format only, and was not read. Save the message as .eml.")
    for attached in storage.iter_attachment_storages():
        inner = next((inner for inner in attached.storages if inner.name == _FORWARDED), None)
        if inner and any(stream.name == _PROPERTIES for stream in inner.streams):
            message.add_attachment(_rebuilt(_as_a_file(inner), gaps, depth + 1))
        else:
            _attach(message, Attachment(attached), gaps)
    return message


def _attach(message: EmailMessage, file: Attachment, gaps: list[str]) -> None:
    text = file.properties.str_prop_value
    name = _one_line(file.file_name or text(tags.PID_ATTACH_FILENAME) or text(tags.PID_DISPLAY_NAME) or "attachment")
    data, kind = file.file_bytes, _one_line(file.mime_type or "").lower()
    if data is None:
        gaps.append(f"{name!r} in the message is a link or an embedded object, and was not read. Save it as a file.")
        return
    if kind == "multipart/signed":  # the whole of a signed message
        data = b"MIME-Version: 1.0\n" + data
    if kind.count("/") != 1 or kind.startswith(("multipart", "message")):
        kind = "application/octet-stream"
    main, sub = kind.split("/")
    identity = _one_line(text(tags.PID_ATTACH_CONTENT_ID) or "")
    shown = "inline" if identity and _is_hidden(file) else "attachment"
    message.add_attachment(data, main, sub, filename=name, cid=identity or None, disposition=shown)


def _is_hidden(file: Attachment) -> bool:
    """Outlook leaves the pictures in a message's text out of its list of attachments."""
    return any(found.pid == tags.PID_ATTACHMENT_HIDDEN and found.value for found in file.properties)


def _as_a_file(inner: Storage) -> Storage:
    streams = (
        replace(stream, bytes_=stream.bytes_[:_INNER_HEADER] + bytes(8) + stream.bytes_[_INNER_HEADER:])
        if stream.name == _PROPERTIES
        else stream
        for stream in inner.streams
    )
    return replace(inner, streams=tuple(streams))


def _one_line(text: str) -> str:
    return " ".join(text.replace("\0", "").split())
