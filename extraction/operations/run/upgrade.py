"""What changed when rows that another version of the engine had judged were judged again."""

from __future__ import annotations

from dataclasses import dataclass

from extraction.core.records import Row, Status


@dataclass
class Upgrade:
    rows: int = 0
    changed: int = 0
    """Cells with another status."""
    lost: int = 0
    """Of those, the ones that were verified."""
    gained: int = 0
    """And the ones that are now."""
    revalued: int = 0
    """Cells that were verified, and have another value now."""

    def count(self, before: Row, row: Row) -> None:
        self.rows += 1
        for name in before.cells.keys() & row.cells.keys():
            old, new = before.cells[name], row.cells[name]
            if old.status != new.status:
                self.changed += 1
                self.lost += old.status == Status.VERIFIED
                self.gained += new.status == Status.VERIFIED
            self.revalued += old.status == Status.VERIFIED and old.value != new.value

    def told(self) -> str:
        details = f" ({self.lost:,} no longer verified, {self.gained:,} newly verified)" if self.changed else ""
        revalued = f", and {_some(self.revalued, 'verified cell')} changed value" if self.revalued else ""
        return (
            f"This version of metaviews judged {_some(self.rows, 'row')} of an earlier one again: "
            f"{_some(self.changed, 'cell')} changed status{details}{revalued}. People's decisions are kept."
        )


def _some(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")
