"""Some pages of a file as a document of their own.

An excerpt keeps the file's page numbers, which are those that people see. Readers expect a document to begin at page
1, so they are given it `from_one`, and what they find is `shifted` back.
"""

from __future__ import annotations

from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from extraction.core.records import Critique, Evidence
from extraction.documents.document import Attachment, Document, Page

T = TypeVar("T")


def excerpt(document: Document, first: int, last: int) -> Document:
    """Pages `first` to `last`. What could not be read counts against it, unless that is of another attachment."""
    pages = tuple(page for page in document.pages if first <= page.number <= last)
    if not document.attachments:
        return replace(document, pages=pages)
    own = [document.attachments[index - 1] for index in sorted({page.attachment for page in pages}) if index]
    others = [document.attachments[page.attachment - 1] for page in document.pages if page.attachment]
    elsewhere = {gap for attachment in others if attachment not in own for gap in attachment.gaps}
    return replace(
        document,
        kind=own[0].kind if len(own) == 1 else document.kind,
        pages=pages,
        xml=tuple(xml for attachment in own for xml in attachment.xml),
        gaps=tuple(gap for gap in document.gaps if gap not in elsewhere),
    )


def without(document: Document, numbers: range) -> Document:
    """The file with these pages blank, and nothing left of the attachments that they came from."""
    gone = {page.attachment for page in document.pages if page.number in numbers}
    attachments = tuple(
        Attachment("", attachment.kind) if index in gone else attachment
        for index, attachment in enumerate(document.attachments, 1)
    )
    pages = tuple(Page(p.number, p.width, p.height, ()) if p.number in numbers else p for p in document.pages)
    xml = tuple(xml for attachment in attachments for xml in attachment.xml)
    return replace(document, pages=pages, xml=xml, attachments=attachments)


def offset(document: Document) -> int:
    """How many of the file's pages come before the excerpt."""
    return document.pages[0].number - 1 if document.pages else 0


def from_one(document: Document) -> Document:
    if not (before := offset(document)):
        return document
    pages = []
    for page in document.pages:
        number = page.number - before
        pages.append(replace(page, number=number, lines=tuple(replace(line, page=number) for line in page.lines)))
    return replace(document, pages=tuple(pages))


def shifted(record: T, by: int) -> T:
    """A row, or any record within one, with each page number that it holds raised `by`."""
    moved: T = _shifted(record, by) if by else record
    return moved


def _shifted(value: Any, by: int) -> Any:
    if isinstance(value, Evidence | Critique):
        return value if value.page is None else replace(value, page=value.page + by)
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{field.name: _shifted(getattr(value, field.name), by) for field in fields(value)})
    if isinstance(value, dict):
        return {key: _shifted(inner, by) for key, inner in value.items()}
    return tuple(_shifted(inner, by) for inner in value) if type(value) is tuple else value
