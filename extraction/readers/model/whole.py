"""The readers that show a model the whole document, or as much of it as fits."""

from __future__ import annotations

from extraction.readers.base import Inquiry, Request
from extraction.readers.model.grounding import inquiry
from extraction.readers.model.passages import abridged, excerpt
from extraction.readers.model.prompts import complaints, question, room


def read_blind(request: Request, reader: str = "model") -> list[Inquiry]:
    """Every unsettled column at once, with no word of what any other reader found."""
    shown = abridged(request.survey, request.columns, room(request))
    return [inquiry(request, question(request, reader, shown.text), shown.complete)]


def read_second(request: Request) -> list[Inquiry]:
    """The same for another model, on the columns that the first has left in doubt."""
    return read_blind(request, "second")


def read_again(request: Request) -> list[Inquiry]:
    """The doubted columns alone, with what is wrong with them."""
    shown = excerpt(request.survey, request.columns, room(request))
    notes = [*complaints(request), "Go through all of it: the value may stand somewhere unexpected."]
    return [inquiry(request, question(request, "wide", shown.text, notes), shown.complete)]
