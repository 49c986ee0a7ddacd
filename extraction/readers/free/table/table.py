"""A table as it is cut from the page."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from extraction.page.kinds import kind_of
from extraction.readers.free.table.header import Header
from extraction.readers.free.table.rows import TableLine
from extraction.schema.view import Column
from extraction.values.mention import Kind


@dataclass(slots=True, eq=False)
class Table:
    header: Header | None
    key: Column
    """The rightmost field of figures, which may add up."""
    records: list[TableLine] = field(default_factory=list)
    sum: Decimal = Decimal(0)
    closed: bool = False
    sectioned: bool = False
    """It opens with a heading of its own, so a lone line of text above a record is another."""
    sections: set[int] = field(default_factory=set)
    """The lines that were taken for such headings."""
    accounted_for: bool = True
    """Every line between its records is plainly a record, more of one's text, a heading or a note."""
    has_asides: bool = False
    """Details such as "Serial no.: 17" stand apart under a record, and were left out of its text."""
    parts: Sequence[Table] = ()
    """Those that it was joined from. Each has a header of its own, whose columns may stand elsewhere."""

    @property
    def fields(self) -> list[Column]:
        return self.header.fields if self.header else []

    def amount_of(self, record: TableLine) -> Decimal:
        adds_up = kind_of(self.key) is Kind.NUMBER and self.key.name in record.figures
        return Decimal(record.figures[self.key.name].value if adds_up else 0)

    def add(self, *records: TableLine) -> Table:
        self.records += records
        self.sum += sum(map(self.amount_of, records))
        return self


def joined(parts: Sequence[Table]) -> Table:
    whole = Table(parts[0].header, parts[0].key, accounted_for=all(part.accounted_for for part in parts))
    whole.parts, whole.sections = parts, {line for part in parts for line in part.sections}
    whole.has_asides = any(part.has_asides for part in parts)
    return whole.add(*(record for part in parts for record in part.records))
