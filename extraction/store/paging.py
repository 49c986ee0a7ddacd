"""One page of a large view: filtered and sorted through indexes, without reading the other rows' values."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from extraction.store.database import Store
from extraction.store.listing import Selection

Condition = Literal["has", "eq", "min", "max", "empty"]
_TESTS = {"has": "instr(sort, ?)", "eq": "sort = ?", "min": "sort >= ?", "max": "sort <= ?", "empty": "sort IS ?"}


class Filter(NamedTuple):
    column: str
    condition: Condition
    key: float | str | None
    """As `rows.sort_key` gives it."""


@dataclass(frozen=True, slots=True)
class Query:
    view_id: int
    statuses: Sequence[str] | None = None
    file: str = ""
    """Part of the file's path."""
    filters: Sequence[Filter] = ()
    sort: str | None = None
    """A column, with empty cells last; by default, the file's path."""
    descending: bool = False

    def where(self) -> tuple[str, list[object]]:
        """A condition on `rows r`, and its parameters."""
        where, parameters = Selection(statuses=self.statuses).where(self.view_id)
        if self.file:
            where += " AND r.file_id IN (SELECT id FROM files WHERE instr(lower(path), lower(?)))"
            parameters.append(self.file)
        for column, condition, key in self.filters:
            where += f" AND r.id IN (SELECT row_id FROM cells WHERE view_id = ? AND name = ? AND {_TESTS[condition]})"
            parameters += [self.view_id, column, key]
        return where, parameters


def page(store: Store, query: Query, limit: int = -1, offset: int = 0) -> tuple[list[int], int]:
    """The page's row ids, and how many rows match in all. Call it inside a snapshot."""
    where, parameters = query.where()
    total: int = store.one(f"SELECT count(*) FROM rows r WHERE {where}", *parameters)
    way = "DESC" if query.descending else "ASC"

    def select(tables: str, order: str, *first: object, test: str = "", limit: int, offset: int) -> list[int]:
        sql = f"SELECT r.id FROM {tables} WHERE {test} {where} ORDER BY {order} LIMIT ? OFFSET ?"
        return [row_id for (row_id,) in store.query(sql, *first, *parameters, limit, offset)]

    limit = total if limit < 0 else limit
    if query.sort is None:
        return select("rows r JOIN files f ON f.id = r.file_id", f"f.path {way}", limit=limit, offset=offset), total
    joined = "rows r LEFT JOIN cells c ON c.row_id = r.id AND c.name = ?"
    return select(joined, f"c.sort {way} NULLS LAST, r.id", query.sort, limit=limit, offset=offset), total
