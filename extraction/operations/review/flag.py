"""Holding a row for a person."""

from __future__ import annotations

from extraction.core.errors import UsageError
from extraction.core.records import Row, Status
from extraction.operations.addressing import edition_of, path_of
from extraction.operations.commit import Change, commit
from extraction.operations.holds import flagged
from extraction.operations.revise import latest
from extraction.store import lessons, rows
from extraction.store.database import Store
from extraction.store.rows import Cause, Head


def hold_for_a_person(store: Store, head: Head, actor: str, reason: str) -> None:
    """Send a row to review until a person approves or rejects it. A later reason replaces the same actor's last."""
    if not reason.strip():
        raise UsageError("A hold needs a reason, for the person who will look at the row.")
    with store.transaction():
        head = latest(store, head)
        edition, row = edition_of(store, head), rows.load(store, head)
        if head.status in (Status.PENDING, Status.FAILED) or head.edition_id != edition.id:
            raise UsageError(f"{path_of(store, head.id)} has not been read, so it has no result to hold.")
        if flagged.is_vouched_for(row):
            raise UsageError(f"{path_of(store, head.id)}: a person has decided on this row, and has the last word.")

        def keep(head: Head, row: Row, cause: Cause) -> None:
            commit(store, edition, [Change(head, row, *lessons.of_row(store, head.id))], cause)

        # Holds are judged from the history, so the request must be in it before the row is judged again.
        keep(head, row, Cause(actor, flagged.ACTION, reason.strip()))
        keep(latest(store, head), row, Cause(actor, "rechecked"))
