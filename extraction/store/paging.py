"""One page of a large view: filtered and sorted through indexes, without reading the other rows' values."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from extraction.store.database import Store, to_json
from extraction.store.listing import Selection

Condition = Literal["has", "has_digits", "eq", "min", "max", "empty"]
_TESTS = {"has": "instr(sort, ?)", "eq": "sort = ?", "min": "sort >= ?", "max": "sort <= ?"}
_SHOWN = "coalesce(r.duplicate_of, r.id)"
"""The row whose cells `r` shows: a duplicate has none of its own."""
_LUCK = 5
"""How many times the expected length of an index is walked, before the matches are sorted instead."""


class Filter(NamedTuple):
    column: str
    condition: Condition
    key: float | str | None
    """As `rows.sort_key` gives it; for `has_digits`, part of a number as it is written."""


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

    def where(self, shown: str, one_by_one: bool = False) -> tuple[str, list[object]]:
        """A condition on `rows r`, and its parameters: to find all the rows, or to test a few `one_by_one`."""

        def among(own: str, table: str, key: str, test: str) -> str:
            if one_by_one:
                return f"EXISTS (SELECT 1 FROM {table} WHERE {key} = {own} AND {test})"
            return f"{own} IN (SELECT {key} FROM {table} WHERE {test})"

        where, parameters = Selection(statuses=self.statuses, batch=self.batch).where(self.view_id)
        if self.file:
            test, patterns = _path_holds(self.file)
            where += " AND " + among("r.file_id", "files", "id", test)
            parameters += patterns
        for column, condition, key in self.filters:
            if condition == "has_digits":  # the index has numbers as floats, which have lost their zeros
                where += f""" AND EXISTS (SELECT 1 FROM rows s, json_each(s.data) v
                                          WHERE s.id = {shown} AND v.key = ? AND instr(v.value, ?))"""
                parameters += [column, key]
            elif condition == "empty":  # a row that has failed, or is not read yet, has no cell at all
                where += " AND NOT " + among(shown, "cells", "row_id", "view_id = ? AND name = ? AND sort NOT NULL")
                parameters += [self.view_id, column]
            else:
                where += " AND " + among(shown, "cells", "row_id", f"view_id = ? AND name = ? AND {_TESTS[condition]}")
                parameters += [self.view_id, column, key]
        return where, parameters


def _path_holds(part: str) -> tuple[str, list[str]]:
    """A test of `path`, and its parameters. LIKE is three times as fast, but knows the cases of ASCII letters alone."""
    if part.isascii():
        return "path LIKE ? ESCAPE '!'", ["%{}%".format(re.sub("[%_!]", r"!\g<0>", part))]
    # macOS writes an accent as a character of its own.
    return "(path GLOB ? OR path GLOB ?)", [_in_any_case(unicodedata.normalize(form, part)) for form in ("NFC", "NFD")]


def _in_any_case(part: str) -> str:
    """A GLOB pattern for paths that hold this text."""

    def either(character: str) -> str:
        cases = "".join({case for case in (character, character.lower(), character.upper()) if len(case) == 1})
        return f"[{cases}]" if len(cases) > 1 or character in "*?[" else character

    return f"*{''.join(map(either, part))}*"


def page(store: Store, query: Query, limit: int = -1, offset: int = 0) -> tuple[list[int], int]:
    """The page's row ids, and how many rows match in all. Call it inside a snapshot."""
    has_duplicates = store.one(
        "SELECT 1 FROM rows INDEXED BY rows_by_original WHERE duplicate_of NOT NULL AND view_id = ?", query.view_id
    )
    shown = _SHOWN if has_duplicates else "r.id"  # which the indexes serve better
    where, parameters = query.where(shown)
    total: int = store.one(f"SELECT count(*) FROM rows r WHERE {where}", *parameters)
    if total <= offset:
        return [], total
    way = "DESC" if query.descending else "ASC"
    if limit > 0:
        ids = _from_index(store, query, shown, way, limit, offset, total)
        if len(ids) == min(limit, total - offset):
            return ids, total
    if query.sort is None:
        join, order = "JOIN files f ON f.id = r.file_id", f"f.path {way}, r.part {way}"
    else:
        join, order = (
            f"LEFT JOIN cells c ON c.row_id = {shown} AND c.name = ?",
            f"c.sort {way} NULLS LAST, {shown} {way}",
        )
        parameters = [query.sort, *parameters]
    sql = f"SELECT r.id FROM rows r {join} WHERE {where} ORDER BY {order}, r.id {way} LIMIT ? OFFSET ?"
    return [row_id for (row_id,) in store.query(sql, *parameters, limit, offset)], total


def _from_index(store: Store, query: Query, shown: str, way: str, limit: int, offset: int, total: int) -> list[int]:
    """An index has the rows in order, up to the empty cells. Where matches are common, a page is near its start."""
    if query.sort is None:
        sql = f"""SELECT r.id FROM files f CROSS JOIN rows r ON r.file_id = f.id AND r.view_id = ?1
                  ORDER BY f.path {way}, r.part {way} LIMIT ?2 OFFSET ?3"""
    elif shown == _SHOWN:
        sql = f"""SELECT id FROM (
                      SELECT sort, row_id, row_id AS id FROM cells WHERE view_id = ?1 AND name = ?4 AND sort NOT NULL
                      UNION ALL
                      SELECT sort, row_id, r.id FROM rows r INDEXED BY rows_by_original
                      CROSS JOIN cells c ON c.row_id = r.duplicate_of AND c.name = ?4
                      WHERE r.duplicate_of NOT NULL AND r.view_id = ?1 AND sort NOT NULL
                      ORDER BY 1 {way}, 2 {way}, 3 {way} LIMIT ?2 OFFSET ?3
                  )"""
    else:
        sql = f"""SELECT row_id FROM cells WHERE view_id = ?1 AND name = ?4 AND sort NOT NULL
                  ORDER BY sort {way}, row_id {way} LIMIT ?2 OFFSET ?3"""

    def walk(length: int, start: int) -> list[int]:
        return [row_id for (row_id,) in store.query(sql, query.view_id, length, start, *filter(None, [query.sort]))]

    if not (query.statuses or query.file or query.filters or query.batch):
        return walk(limit, offset)
    length = _LUCK * (offset + limit) * store.one("SELECT max(id) FROM rows") // total
    if length > total:
        return []
    where, parameters = query.where(shown, one_by_one=True)
    matching = f"""SELECT r.id FROM json_each(?) walked CROSS JOIN rows r ON r.id = walked.value WHERE {where}
                   ORDER BY walked.key LIMIT ? OFFSET ?"""
    return [row_id for (row_id,) in store.query(matching, to_json(walk(length, 0)), *parameters, limit, offset)]
