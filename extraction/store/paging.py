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
    batch: str | None = None

    def where(self) -> tuple[str, list[object]]:
        """A condition on `rows r`, and its parameters."""
        where, parameters = Selection(statuses=self.statuses, batch=self.batch).where(self.view_id)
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
    if limit > 0 and not (query.statuses or query.file or query.filters or query.batch):
        ids = _from_index(store, query, way, limit, offset)
        if len(ids) == min(limit, max(total - offset, 0)):
            return ids, total
    if query.sort is None:
        join, order = "JOIN files f ON f.id = r.file_id", f"f.path {way}"
    else:
        join, order = "LEFT JOIN cells c ON c.row_id = r.id AND c.name = ?", f"c.sort {way} NULLS LAST"
        parameters = [query.sort, *parameters]
    sql = f"SELECT r.id FROM rows r {join} WHERE {where} ORDER BY {order}, r.id {way} LIMIT ? OFFSET ?"
    return [row_id for (row_id,) in store.query(sql, *parameters, limit, offset)], total


def _from_index(store: Store, query: Query, way: str, limit: int, offset: int) -> list[int]:
    """With no filter, an index already has the rows in order, as far as the empty cells."""
    if query.sort is None:
        sql = f"""SELECT r.id FROM files f CROSS JOIN rows r ON r.file_id = f.id AND r.view_id = ?1
                  ORDER BY f.path {way} LIMIT ?2 OFFSET ?3"""
    else:
        sql = f"""SELECT row_id FROM cells WHERE view_id = ?1 AND name = ?4 AND sort NOT NULL
                  ORDER BY sort {way}, row_id {way} LIMIT ?2 OFFSET ?3"""
    return [row_id for (row_id,) in store.query(sql, query.view_id, limit, offset, *filter(None, [query.sort]))]
