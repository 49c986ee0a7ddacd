"""A remark on a row, with no decision."""

from __future__ import annotations

from extraction.core.errors import UsageError
from extraction.operations.addressing import edition_of, path_of
from extraction.operations.commit import Change, commit
from extraction.operations.revise import latest
from extraction.store import lessons, rows
from extraction.store.database import Store
from extraction.store.rows import Cause, Head


def add_note(store: Store, head: Head, actor: str, note: str, seen: int | None = None) -> None:
    """Keep the row as a new version that carries the note."""
    if not note.strip():
        raise UsageError("The note is empty.")
    with store.transaction():
        head = latest(store, head, seen)
        edition, row = edition_of(store, head), rows.load(store, head)
        # Writing such a row again would pass its old verdict off as one under today's view.
        if (head.edition_id, head.status) != (edition.id, row.status):
            raise UsageError(f"{path_of(store, head.id)} is waiting to be read. Add the note once it has been.")
        commit(
            store, edition, [Change(head, row, *lessons.of_row(store, head.id))], Cause(actor, "noted", note.strip())
        )
