"""Users' pandera checks live in their Python process. Elsewhere, what a check said of the same values stands in for it.

A workspace never stores code. Values that a check has not seen are held until the view is run from Python again.
"""

from __future__ import annotations

from extraction.core.records import Critique, Row
from extraction.operations.holds.marking import cells_held
from extraction.schema.keys import fingerprint
from extraction.schema.view import UserCheck
from extraction.store.database import Store
from extraction.store.holds import checked
from extraction.store.rows import Head
from extraction.store.views import Edition

FAILED, NOT_RUN = "check_failed", "check_not_run"


def hold(store: Store, edition: Edition, head: Head, row: Row) -> Row:
    for check in edition.view.absent_checks:
        if (key := _values_key(check, row)) is None:
            continue
        said = checked.failures(store, head.id, key)
        unseen = f"a check from Python has not seen this {' and '.join(check.columns)}. Run the view from Python again"
        reasons = [Critique(FAILED, message, level=level) for message, level in said or ()]
        for reason in reasons if said is not None else [Critique(NOT_RUN, unseen, level=check.level)]:
            row = cells_held(edition.view, row, check.columns, reason)
    return row


def remember(store: Store, edition: Edition, head: Head, row: Row) -> Row:
    for check in edition.view.checks:
        if (key := _values_key(check, row)) is None:
            continue
        each = [{(p.code, p.message, p.level) for p in row.cells[name].problems} for name in check.columns]
        common = sorted(set.intersection(*each))
        if all(code != NOT_RUN for code, _, _ in common):  # it is only being rechecked, and the loop did not see it
            failures = [(message, level) for code, message, level in common if code == FAILED]
            checked.keep(store, head.id, key, failures)
    return row


def reopen_unseen(store: Store, edition: Edition) -> None:
    """With every check at hand again, have the run judge the rows that waited for one."""
    if edition.view.checks and not edition.view.absent_checks:
        checked.reopen_those_with(store, edition.view_id, NOT_RUN)


def _values_key(check: UserCheck, row: Row) -> str | None:
    values = [row.cells[name].value if name in row.cells else None for name in check.columns]
    return None if None in values else fingerprint([check.key, values])
