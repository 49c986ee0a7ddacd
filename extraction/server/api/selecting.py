"""From a request's filters and order to the rows that they mean."""

import re
from typing import Annotated, cast

from fastapi import Depends, Query

from extraction.core.errors import UsageError
from extraction.core.records import Status
from extraction.operations.addressing import column_named
from extraction.schema.view import ColumnType, View
from extraction.server.api.given import NamedView
from extraction.store import paging
from extraction.store.rows import sort_key
from extraction.verify.entered import enter

_FILTER = re.compile(r"(.+?):(has|eq|min|max|empty):(.*)", re.DOTALL)
_NUMBERS = (ColumnType.DECIMAL, ColumnType.INTEGER)
_WORDED = (ColumnType.TEXT, ColumnType.URL, ColumnType.DATETIME)


def _query(
    edition: NamedView,
    status: Annotated[list[Status] | None, Query()] = None,
    file: Annotated[str, Query(max_length=1000, description="Part of the file's path.")] = "",
    batch: Annotated[str, Query(description="A label given by `run --batch`, or with an upload.")] = "",
    where: Annotated[
        list[str] | None, Query(max_length=20, description="COLUMN:CONDITION:VALUE, with has, eq, min, max or empty.")
    ] = None,
    sort: Annotated[str | None, Query(description="A column; by default, the file's path.")] = None,
    descending: bool = False,
) -> paging.Query:
    view = edition.view
    filters = [_filter(view, text) for text in where or ()]
    sort = column_named(view, sort).name if sort else None
    return paging.Query(edition.view_id, status, file, filters, sort, descending, batch or None)


Selected = Annotated[paging.Query, Depends(_query)]


def _filter(view: View, text: str) -> paging.Filter:
    if not (match := _FILTER.fullmatch(text)):
        raise UsageError(f'"{text}" is not a filter. Write it like total:min:100, with has, eq, min, max or empty.')
    column, condition, typed = column_named(view, match[1]), cast(paging.Condition, match[2]), match[3].strip()
    if column.type is ColumnType.JSON:
        raise UsageError(f"{column.name} holds JSON, which only SQL can filter.")
    if condition == "empty":
        return paging.Filter(column.name, condition, None)
    if not typed:
        raise UsageError(f"The filter on {column.name} needs a value.")
    if condition == "has" and column.type in _WORDED:
        return paging.Filter(column.name, condition, typed.casefold())
    if condition == "has" and column.type in _NUMBERS:
        digits = typed if re.fullmatch(r"-?[0-9.]+", typed) else str(enter(view, column.name, typed)[0])
        return paging.Filter(column.name, "has_digits", digits)
    key = sort_key(column, enter(view, column.name, typed)[0])
    return paging.Filter(column.name, "eq" if condition == "has" else condition, key)
