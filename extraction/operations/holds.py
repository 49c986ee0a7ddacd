"""Reasons to hold a row that the loop cannot see, because they lie outside its document. Judged at every commit."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

from extraction.core.records import Critique, Row, Status
from extraction.store.database import Store
from extraction.store.rows import Head, is_decided
from extraction.store.views import Edition

Hold: TypeAlias = Callable[[Store, Edition, Head, Row], Row]
"""Returns the row, held or not. It runs inside the transaction, and sees every row committed before this one."""


def held(row: Row, reason: Critique) -> Row:
    """The row with one more problem of its own. A person's decision on the whole row stands."""
    problems = (*(problem for problem in row.problems if problem != reason), reason)
    return replace(row, status=Status.REVIEW if row.status == Status.VERIFIED else row.status, problems=problems)


def _changed_after_decision(store: Store, edition: Edition, head: Head, row: Row) -> Row:
    """A decision cannot vouch for other bytes, and must not be dropped unnoticed."""
    decided_on = store.one(
        "SELECT hash FROM row_versions WHERE row_id = ? AND decided ORDER BY version DESC LIMIT 1", head.id
    )
    if decided_on in (None, head.hash) or is_decided(row):
        return row
    message = "The file has changed since a person decided on this row. The decision is in its history; decide again."
    return held(row, Critique("file_changed", message))


HOLDS: tuple[Hold, ...] = (_changed_after_decision,)
