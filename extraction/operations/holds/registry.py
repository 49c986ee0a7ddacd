"""Reasons to hold a row that the loop cannot see, because they lie outside its document. Judged at every commit.

They never call for a re-extraction, and `recheck` lifts them when their cause has gone.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from extraction.core.records import Critique, Row, Status
from extraction.operations.holds import approvals, flagged, formulas, lookups, parts, python_checks, unique
from extraction.operations.holds.marking import cells_held, held, released
from extraction.readers.registry import CRITIC
from extraction.store.database import Store
from extraction.store.rows import DECIDED, Head
from extraction.store.views import Edition
from extraction.verify.validate import needs_sign_off

Hold: TypeAlias = Callable[[Store, Edition, Head, Row], Row]
"""Returns the row, held or not. It runs inside the transaction, and sees every row committed before this one."""

_CODES = (
    "file_changed",
    "decision_unfit",
    *parts.CODES,
    flagged.CODE,
    "not_unique",
    *lookups.CODES,
    *formulas.CODES,
    "sign_off",
    "approved_cell_fails",
    "escalated",
)
ALLOWANCE = 2
"""How often a cell is read again on request, beside the re-extractions that the view allows."""


def foreseen(store: Store, edition: Edition, head: Head, row: Row) -> Row:
    """The row with the holds that a commit would put on it, and no others. Nothing is written."""
    row = released(edition.view, formulas.without_formulas(edition.view, row), _CODES)
    for hold in _JUDGES:
        row = hold(store, edition, head, row)
    return row


def _sign_off(store: Store, edition: Edition, head: Head, row: Row) -> Row:
    rule = edition.view.sign_off
    if rule is None or row.status in DECIDED:
        return row
    if not needs_sign_off(edition.view, [{name: cell.value for name, cell in row.cells.items()}])[0]:
        return row
    which = "every row" if rule == "always" else f"rows where {rule.text}"
    return held(edition.view, row, Critique("sign_off", f"A person must approve {which}."))


def _escalated(store: Store, edition: Edition, head: Head, row: Row) -> Row:
    """A cell that was doubted past its allowance waits for a person, whatever a later run reads in it."""
    names = [
        name
        for name, cell in row.cells.items()
        if cell.status == Status.VERIFIED and sum(r.reader == CRITIC.name for r in cell.readings) > ALLOWANCE
    ]
    reason = Critique("escalated", "it is still doubted after its re-extractions, so a person must decide")
    return cells_held(edition.view, row, names, reason) if names else row


_JUDGES: tuple[Hold, ...] = (
    approvals.file_changed,
    approvals.decision_unfit,
    parts.hold,
    python_checks.hold,
    formulas.work_out,
    unique.hold,
    _escalated,
    formulas.follow_operands,
    approvals.approved_cell_fails,
    approvals.still_approved,
    flagged.hold,
    _sign_off,
)
HOLDS: tuple[Hold, ...] = (foreseen, unique.claim, lookups.note, python_checks.remember)
"""The verdict, then the records that later verdicts rest on."""
