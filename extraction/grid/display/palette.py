"""One colour for each status, the same in notebooks, reports, spreadsheets and on pages."""

from __future__ import annotations

from typing import NamedTuple

from extraction.core.records import Status


class Colour(NamedTuple):
    ink: str
    paper: str


PALETTE: dict[str, Colour] = {
    Status.VERIFIED: Colour("#166534", "#e9f7ee"),
    Status.APPROVED: Colour("#1d4ed8", "#e3edfd"),
    Status.REVIEW: Colour("#b45309", "#fdedc0"),
    Status.UNCHECKED: Colour("#6d28d9", "#f1ebfd"),
    Status.REJECTED: Colour("#b91c1c", "#fde3e3"),
    Status.FAILED: Colour("#b91c1c", "#fde3e3"),
    Status.DUPLICATE: Colour("#57606a", "#eef0f2"),
    Status.PENDING: Colour("#57606a", "#eef0f2"),
}
