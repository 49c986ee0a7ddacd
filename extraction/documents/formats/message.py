"""A message, whichever mail program saved it, and the one Document that it makes with its attachments."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from extraction.documents import limits
from extraction.documents.document import Attachment, Document, Page
from extraction.documents.formats.safe_xml import parse_xml

_MORE_THAN_A_LOGO = 3
"""Lines of text. A logo has a name and perhaps a motto."""
_TELLING = 5
"""Characters. A shorter value, such as a currency or a quantity, is printed in any document."""


@dataclass(frozen=True)
class File:
    """An attachment that has not been read yet."""

    name: str
    data: bytes
    damaged: bool = False
    in_the_text: bool = False
    """A small picture that the body shows: a logo, or a snippet that was pasted in."""


@dataclass(frozen=True)
class Message:
    body: tuple[Page, ...]
    files: list[File]
    gaps: tuple[str, ...] = ()


def keeps_its_place(file: File, content: Document) -> bool:
    """Whether its pages come first, in the order of the files. XML and the pictures in the text come later."""
    return not file.in_the_text and not _is_xml(content)


def joined(message: Message, contents: Sequence[Document]) -> Document:
    """The attachments' pages and then the body. `contents` is what each of the message's files was read as."""
    read = list(zip(message.files, contents, strict=True))
    attached = _with_their_xml(
        [(file.name, content) for file, content in read if keeps_its_place(file, content)],
        [(file.name, content) for file, content in read if _is_xml(content)],
    )
    pasted = [content for file, content in read if file.in_the_text and _says_something(content)]
    pages: list[Page] = []
    attachments: list[Attachment] = []
    for name, content in attached:
        pages += _marked(content, len(attachments))
        attachments += content.attachments or [Attachment(name, content.kind, content.xml, content.gaps)]
    carriers = {page.attachment for page in pages if page.lines and not page.cover}
    body = [*message.body, *(page for content in pasted for page in content.pages)]
    pages += [replace(page, cover=bool(carriers)) for page in body]
    limits.check(len(pages), limits.MAX_PAGES, "pages")
    parts = [*(content for _, content in attached), *pasted]
    return Document(
        "xml" if carriers == {1} and attachments[0].kind == "xml" else "email",
        tuple(_renumbered(page, number) for number, page in enumerate(pages, 1)),
        tuple(xml for part in parts for xml in part.xml),
        (*(gap for part in parts for gap in part.gaps), *message.gaps),
        tuple(attachments),
    )


def _is_xml(content: Document) -> bool:
    return content.kind == "xml" and not content.attachments


def _says_something(picture: Document) -> bool:
    """One that could not be read has no pages, and may have."""
    return not picture.pages or len(list(picture.lines())) >= _MORE_THAN_A_LOGO


def _with_their_xml(
    printed: list[tuple[str, Document]], loose: list[tuple[str, Document]]
) -> list[tuple[str, Document]]:
    """Give each XML file to the attachment that is its printed form. One that has none is a document of its own."""
    hosts = [at for at, (_, content) in enumerate(printed) if content.text and not content.attachments]
    pairs = [(_kinship(printed[host], xml), host, at) for host in hosts for at, xml in enumerate(loose)]
    result, unpaired, taken = list(printed), dict(enumerate(loose)), set()
    for kinship, host, at in sorted(pairs, key=lambda pair: pair[0], reverse=True):
        # A lone page and a lone XML file that share nothing contradict each other, which a person should see.
        if host not in taken and at in unpaired and (any(kinship) or len(pairs) == 1):
            name, content = printed[host]
            result[host] = name, replace(content, xml=content.xml + unpaired.pop(at)[1].xml)
            taken.add(host)
    return [*result, *unpaired.values()]


def _kinship(printed: tuple[str, Document], xml: tuple[str, Document]) -> tuple[bool, int]:
    """Whether two files have one name, and how many of the XML's values the other prints."""
    values = {text.strip() for text in parse_xml(xml[1].xml[0]).itertext()}
    shared = sum(len(value) >= _TELLING and value in printed[1].text for value in values)
    return PurePosixPath(printed[0]).stem.casefold() == PurePosixPath(xml[0]).stem.casefold(), shared


def _marked(content: Document, earlier: int) -> Iterator[Page]:
    """The attachments of a forwarded message count as the outer message's own, and its body as a cover."""
    for page in content.pages:
        if not content.attachments:
            yield replace(page, attachment=earlier + 1)
        else:
            yield replace(page, attachment=earlier + page.attachment) if page.attachment else page


def _renumbered(page: Page, number: int) -> Page:
    return replace(page, number=number, lines=tuple(replace(line, page=number) for line in page.lines))
