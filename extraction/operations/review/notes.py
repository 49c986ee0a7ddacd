"""A remark on a row, with no decision."""

from __future__ import annotations

import json

from extraction.core.errors import UsageError
from extraction.operations.addressing import edition_of, path_of
from extraction.operations.commit import Change, commit
from extraction.operations.review.rejudge import latest
from extraction.store import rows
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
        lesson, step = (store.query("SELECT lesson, step FROM lessons WHERE row_id = ?", head.id) or [("null", 0)])[0]
        commit(store, edition, [Change(head, row, json.loads(lesson), step)], Cause(actor, "noted", note.strip()))
