"""What users' checks from Python have said of each row's values."""

from __future__ import annotations

import json
from collections.abc import Sequence

from extraction.core.records import Level
from extraction.store.database import Store, to_json


def failures(store: Store, row_id: int, key: str) -> list[tuple[str, Level]] | None:
    """Each failure's message and level. None where the check has not seen these values."""
    said = store.one("SELECT failures FROM checked WHERE row_id = ? AND key = ?", row_id, key)
    return None if said is None else [(message, level) for message, level in json.loads(said)]


def keep(store: Store, row_id: int, key: str, found: Sequence[tuple[str, Level]]) -> None:
    store.query("INSERT OR REPLACE INTO checked VALUES (?, ?, ?)", row_id, key, to_json(found))


def reopen_those_with(store: Store, view_id: int, code: str) -> None:
    """Set back to pending each undecided row that has a problem of this code on one of its cells."""
    store.query(
        """UPDATE rows SET status = 'pending' WHERE view_id = ? AND status IN ('review', 'verified') AND EXISTS (
               SELECT 1 FROM verdicts, json_each(verdict, '$.cells') c, json_each(c.value, '$.problems') p
               WHERE row_id = rows.id AND json_extract(p.value, '$.code') = ?)""",
        *(view_id, code),
    )
