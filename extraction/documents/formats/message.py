"""A message, whichever mail program saved it, and the one Document that it makes with its attachments."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from extraction.documents import limits
from extraction.documents.document import Attachment, Document, Page


@dataclass(frozen=True)
class File:
    """An attachment that has not been read yet."""

    name: str
    data: bytes
    damaged: bool = False

    @property
    def is_xml(self) -> bool:
        return self.name.lower().endswith((".xml", "/xml"))


@dataclass(frozen=True)
class Message:
    body: tuple[Page, ...]
    files: list[File]


def joined(message: Message, contents: Sequence[Document]) -> Document:
    """The attachments' pages and then the body. `contents` is what each of the message's files was read as."""
    pages: list[Page] = []
    attachments: list[Attachment] = []
    for file, content in zip(message.files, contents, strict=True):
        pages += _marked(content, len(attachments))
        attachments += content.attachments or [Attachment(file.name, content.kind, content.xml, content.gaps)]
    carries = any(page.lines for page in pages)
    pages += [replace(page, cover=carries) for page in message.body]
    limits.check(len(pages), limits.MAX_PAGES, "pages")
    return Document(
        "email",
        tuple(_renumbered(page, number) for number, page in enumerate(pages, 1)),
        tuple(xml for content in contents for xml in content.xml),
        tuple(gap for content in contents for gap in content.gaps),
        tuple(attachments),
    )


def _marked(content: Document, earlier: int) -> Iterator[Page]:
    """The attachments of a forwarded message count as the outer message's own, and its body as a cover."""
    for page in content.pages:
        if not content.attachments:
            yield replace(page, attachment=earlier + 1)
        else:
            yield replace(page, attachment=earlier + page.attachment) if page.attachment else page


def _renumbered(page: Page, number: int) -> Page:
    return replace(page, number=number, lines=tuple(replace(line, page=number) for line in page.lines))
