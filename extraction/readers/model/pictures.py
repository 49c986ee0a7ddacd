"""The readers that show a model a scan and none of our text, so that it is a witness of the characters too."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from extraction.core.records import Box, Reading
from extraction.documents.document import Document
from extraction.models.question import Reply
from extraction.readers.base import Found, Inquiry, Request
from extraction.readers.model.grounding import inquiry, unusable
from extraction.readers.model.prompts import question, room

_MOST_PAGES = 4
"""A longer scan is read as text, and only its doubtful places are sent as pictures."""
_MARGIN_ACROSS, _MARGIN_DOWN = 220, 30
"""Points around a value, to take in its caption."""


def is_short_scan(document: Document) -> bool:
    pages = [page for page in document.pages if page.lines and not page.cover]
    return 0 < len(pages) <= _MOST_PAGES and all(page.picture for page in pages)


def has_picture(document: Document, reading: Reading) -> bool:
    return reading.evidence is not None and document.page(reading.evidence.page).picture is not None


def read_pictures(request: Request) -> list[Inquiry]:
    sheet = request.survey.sheet
    pictures = [page.picture for page in sheet.document.pages if page.picture and page.lines]
    notes = ["The document's pages follow as pictures."]
    if cover := "\n".join(line.text for line in sheet.lines if sheet.document.page(line.page).cover):
        notes.insert(0, f"<covering_message>\n{cover[: room(request)]}\n</covering_message>")
    asked = question(request, "picture", notes=notes, pictures=pictures)
    plain = inquiry(request, asked, [column.name for column in request.columns])

    def hear(reply: Reply) -> Iterator[Found]:
        """A model that cannot see, and does not say so, finds nothing. That must not pass for empty cells."""
        found = list(plain.hear(reply))
        if any(reading.spans for _, reading in found):
            yield from found
            return
        for column in request.columns:
            yield Found(column.name, unusable(asked, column, "the model made out nothing in the picture"))

    return [Inquiry(asked, hear)]


def read_crops(request: Request) -> list[Inquiry]:
    """Each doubtful value's surroundings, enlarged. The model is not told what we read there."""
    from extraction.documents.pictures import crop

    document, crops = request.survey.sheet.document, []
    for column in request.columns:
        for evidence in filter(None, (reading.evidence for reading in request.doubted[column.name])):
            left, top, right, bottom = evidence.box
            around = Box(left - _MARGIN_ACROSS, top - _MARGIN_DOWN, right + _MARGIN_ACROSS / 4, bottom + _MARGIN_DOWN)
            crops.append(crop(document.page(evidence.page), around))
    note = (
        "The pictures show the part of the page with each field, in the fields' order. Read each character with care."
    )
    asked = question(replace(request, critiques={}), "crop", notes=[note], pictures=crops)
    return [inquiry(request, asked, ())]
