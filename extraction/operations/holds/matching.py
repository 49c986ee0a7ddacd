"""Finding a row's values among the lines of a lookup's table. No workspace is needed."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from rapidfuzz import fuzz, process

from extraction.core.errors import UsageError
from extraction.core.records import Json
from extraction.operations.holds.conventions import enter_among, examples
from extraction.operations.holds.tables import Record, Table
from extraction.page.kinds import identity, kind_of
from extraction.schema.view import Column, ColumnType, Lookup, View
from extraction.values.companies import company
from extraction.values.mention import Kind

MOST_OFFERED = 5
_ALIKE = 70
"""Of 100. It lets a word more or less through, as in Fern Paper and Fern Paper Mills. A person does the choosing."""
_END = 3
"""Only names that share this many first or last letters are compared, so a miss costs little in a long table."""


def headers_of(lookup: Lookup) -> list[str]:
    """Those that the table must have."""
    fields = [field.name for field in lookup.line.parts] if lookup.line else []
    return list(dict.fromkeys([*(header for _, header in lookup.columns), *fields]))


def name_column(view: View, lookup: Lookup) -> str | None:
    """The column that `match: name` is about: the one that is described as a name, or else the first of text."""
    texts = [name for name in lookup.operands if lookup.by_name and view.column(name).type == ColumnType.TEXT]
    return next((name for name in texts if kind_of(view.column(name)) is Kind.NAME), texts[0] if texts else None)


class Index:
    def __init__(self, view: View, lookup: Lookup, table: Table) -> None:
        """Raises UsageError for a line whose value is not of its column's type."""
        self.table, self.name = table, name_column(view, lookup)
        self._view, self._lookup, self._header_of = view, lookup, dict(lookup.columns)
        self._columns = [view.column(name) for name in lookup.operands]
        self._examples: dict[str, list[str]] = {}
        self._lines: dict[tuple[Hashable, ...], list[Record]] = {}
        for record in table.records:
            listed = {c.name: self._typed(view, c, record, self._header_of[c.name]) for c in self._columns}
            self._lines.setdefault(self._key(listed), []).append(record)
        self.headers = headers_of(lookup)
        content = [[record.cells[header] for header in self.headers] for record in table.records]
        self.digest = hashlib.sha256(repr(content).encode()).hexdigest()[:16]

    def find(self, values: Mapping[str, Json]) -> list[Record]:
        """The lines that have these values. Of several with the name, those that spell its legal form too."""
        found = self._lines.get(self._key(values), [])
        if self.name is None:
            return found
        wanted = company(values[self.name])
        listed = [(record, company(self.name_in(record))) for record in found]
        exact = [record for record, name in listed if name == wanted]
        return exact or [record for record, name in listed if name.is_same_as(wanted)]

    def namesakes(self, values: Mapping[str, Json]) -> list[Record]:
        """The lines that have the name, or else the first of the values, whatever else they have."""
        found = self._by_lead.get(self._key(values)[self._lead], [])
        if self.name is None:
            return found
        wanted = company(values[self.name])
        return [record for record in found if company(self.name_in(record)).is_same_as(wanted)]

    def near(self, text: str) -> list[Record]:
        """The lines whose names are most like this one, best first."""
        name = company(text).name
        pool = [*self._by_end.get(f"{name[:_END]}<", ()), *self._by_end.get(f">{name[-_END:]}", ())]
        best = process.extract(name, pool, scorer=fuzz.ratio, score_cutoff=_ALIKE, limit=2 * MOST_OFFERED)
        names = dict.fromkeys(other for other, _, _ in best)
        return [record for other in names for record in self._by_lead[other]][:MOST_OFFERED]

    def name_in(self, record: Record) -> str:
        return record.cells[self._header_of[self.name or self._columns[0].name]]

    def agree(self, lines: Sequence[Record]) -> bool:
        """There is a line, and no other that would give something else back."""
        return len({tuple(line.cells[field.name] for field in self._fields) for line in lines}) == 1

    def fields_of(self, record: Record) -> dict[str, Json]:
        """What formulas and rules read of a line, typed. Raises UsageError."""
        line = replace(self._view, columns=tuple(self._fields))
        return {field.name: self._typed(line, field, record, field.name) for field in self._fields}

    @property
    def _fields(self) -> Sequence[Column]:
        return self._lookup.line.parts if self._lookup.line else ()

    @property
    def _lead(self) -> int:
        return self._lookup.operands.index(self.name) if self.name else 0

    @cached_property
    def _by_lead(self) -> dict[Hashable, list[Record]]:
        found: defaultdict[Hashable, list[Record]] = defaultdict(list)
        lead = self._lead
        for key, records in self._lines.items():
            found[key[lead]] += records
        return dict(found)

    @cached_property
    def _by_end(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for name in map(str, filter(None, self._by_lead)):
            found[f"{name[:_END]}<"].append(name)
            found[f">{name[-_END:]}"].append(name)
        return dict(found)

    def _key(self, values: Mapping[str, Json]) -> tuple[Hashable, ...]:
        return tuple(self._comparable(column, values[column.name]) for column in self._columns)

    def _comparable(self, column: Column, value: Json) -> Hashable:
        """Case, spaces and punctuation count for nothing, except in an address: acme-pay.com is not acmepay.com."""
        if value and column.name == self.name:
            return company(value).name
        if value and column.format == "email":
            return str(value).casefold()
        return identity(column, value)

    def _typed(self, view: View, column: Column, record: Record, header: str) -> Json:
        text = record.cells[header]
        if column.type in (ColumnType.TEXT, ColumnType.URL):
            return text or None
        if header not in self._examples:
            self._examples[header] = examples(column.type, [line.cells[header] for line in self.table.records])
        try:
            return enter_among(view, column.name, text, self._examples[header])
        except UsageError as error:
            raise UsageError(f"{self._lookup.file}:{record.line}: {error}") from None
