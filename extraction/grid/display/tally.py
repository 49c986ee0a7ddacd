"""What the loop did to some rows, counted."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate

from extraction.core.records import Cell, Status, Usage
from extraction.grid.extract import Extract
from extraction.store import replies, rows


@dataclass(slots=True)
class Tally:
    cells: Counter[Status] = field(default_factory=Counter)
    verified_at: Counter[int] = field(default_factory=Counter)
    """Verified cells by the number of re-extractions that they took."""
    last_attempt: int = 0
    cleared: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By column and code: cells that met the failure and no longer have it."""
    standing: Counter[tuple[str, str]] = field(default_factory=Counter)
    tokens: dict[str, Usage] = field(default_factory=dict)
    """By the kind of question."""

    @property
    def passing(self) -> list[int]:
        """How many cells were verified after the first reading, and after each re-extraction."""
        return list(accumulate(self.verified_at[attempt] for attempt in range(self.last_attempt + 1)))

    @property
    def usage(self) -> Usage:
        return sum(self.tokens.values(), Usage())

    def add(self, name: str, cell: Cell) -> None:
        self.cells[cell.status] += 1
        self.last_attempt = max(self.last_attempt, cell.attempts)
        if cell.status == Status.VERIFIED:
            self.verified_at[cell.attempts] += 1
        standing = {problem.code for problem in cell.problems}
        met = {why.code for reading in cell.readings for why in (*reading.prompted_by, reading.flaw) if why}
        self.standing.update((name, code) for code in standing)
        self.cleared.update((name, code) for code in met - standing)


def tally(extract: Extract) -> Tally:
    """A duplicate is left out: the work was done for its original."""
    found, store, digests = Tally(), extract.store, set()
    for row_id in extract.ids:
        head = rows.head(store, row_id)
        if head and not head.duplicate_of:
            digests.add(head.subject)
            for name, cell in rows.load(store, head).cells.items():
                found.add(name, cell)
    found.tokens = replies.spent_by_purpose(store, extract.edition.view_id, digests)
    return found
