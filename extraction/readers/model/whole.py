"""The readers that show a model the whole document, or as much as fits: the first reading, and two more."""

from __future__ import annotations

from dataclasses import replace

from extraction.readers.base import Request
from extraction.readers.model.inquiry import Inquiry
from extraction.readers.model.prompts import COPY, complaints, inquiry, room

_SMALL_BUDGET = 200
_SMALL_MOST = 420


def first_reading(request: Request) -> list[Inquiry]:
    """Every unsettled column at once. A small model takes each list apart, so that one runaway spoils nothing else."""
    system = f"Read the document and fill in the fields. {COPY}"
    if not request.model.small:
        return [inquiry(request, "model", system, room(request))]
    plain = tuple(column for column in request.columns if not column.shape)
    groups = [plain] * bool(plain) + [(column,) for column in request.columns if column.shape]

    return [inquiry(replace(request, columns=group), "model", system, _SMALL_BUDGET) for group in groups]


def second_reading(request: Request) -> list[Inquiry]:
    """A blind check: the earlier answers are not shown, and the question is framed and ordered differently."""
    system = (
        "You audit a document. For each field, find the words that label it, rule out similar values nearby, "
        f"and give the one that is left. {COPY}"
    )
    budget = _SMALL_MOST if request.model.small else room(request)
    return [inquiry(replace(request, columns=request.columns[::-1]), "second", system, budget)]


def wide_reading(request: Request) -> list[Inquiry]:
    """The flagged columns alone, with their critiques and all of the document."""
    system = f"Look through the whole document again for these fields. {COPY}"
    budget = 2 * _SMALL_MOST if request.model.small else room(request)
    return [inquiry(request, "wide", system, budget, complaints(request))]
