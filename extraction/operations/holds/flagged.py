"""A validator's hold: the row waits for a person, whatever the loop makes of its cells."""

from __future__ import annotations

from extraction.core.records import Critique, Row
from extraction.core.status import DECIDED
from extraction.operations.holds import formulas
from extraction.operations.holds.marking import held
from extraction.store.database import Store
from extraction.store.review import versions
from extraction.store.rows import Head, overlap
from extraction.store.views import Edition

ACTION = "held"
"""Of the version that asks for a hold. Its note is the reason."""
CODE = "held"


def hold(store: Store, edition: Edition, head: Head, row: Row) -> Row:
    """It is in the history of these pages, so no run, move, split or rewriting of the same bytes lifts it."""
    if is_vouched_for(row):
        return row
    requests = (made for made in versions.of_content(store, head.view_id, head.hash) if made.action == ACTION)
    reasons = {made.actor: made.note for made in requests if overlap(made.pages, head.pages)}
    for actor, reason in reasons.items():
        row = held(edition.view, row, Critique(CODE, f"{actor} holds this row for a person: {reason}"))
    return row


def is_vouched_for(row: Row) -> bool:
    """Approving a row approves each cell, so a later correction does not bring the hold back; an undo does."""
    read = (cell for cell in row.cells.values() if cell.reader != formulas.READER)
    return row.status in DECIDED or all(cell.status in DECIDED for cell in read)
