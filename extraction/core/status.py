"""The one place that says what status a cell or a row has."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from extraction.core.records import Cell, Critique, Status

DECIDED = (Status.APPROVED, Status.REJECTED)
"""A person's, which nothing but a person changes."""
PASSING = (Status.VERIFIED, Status.APPROVED, Status.UNCHECKED)


def has_error(problems: Iterable[Critique]) -> bool:
    """Whether any of the problems holds what it is about. A warning does not."""
    return any(problem.level == "error" for problem in problems)


def row_status(
    before: Status,
    cells: Mapping[str, Cell],
    blocking: Iterable[str],
    problems: Iterable[Critique],
    unfinished: bool = False,
) -> Status:
    """A row is verified when each of its `blocking` columns passes and nothing holds the row itself.

    `unfinished` says that a model still has to be asked about it.
    """
    if before in DECIDED:
        return before
    if unfinished:
        return Status.PENDING
    passes = all(name in cells and cells[name].status in PASSING for name in blocking)
    return Status.VERIFIED if passes and not has_error(problems) else Status.REVIEW
