"""Which rows can be relied on."""

from __future__ import annotations

from dataclasses import replace

from extraction.core.records import Status
from extraction.store.listing import Selection

TRUSTED = (Status.VERIFIED, Status.APPROVED)


def trusted(selection: Selection) -> Selection:
    """The verified and approved rows among these."""
    allowed = selection.statuses
    return replace(selection, statuses=[status for status in TRUSTED if allowed is None or status in allowed])
