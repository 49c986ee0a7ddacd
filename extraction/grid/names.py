"""Headings and values as flat tables need them."""

from __future__ import annotations

import json
from dataclasses import replace

from extraction.core.records import Json
from extraction.schema.view import Column, Shape, View


def own_name(owner: View | Column, name: str) -> str:
    """The heading for a column of ours, such as `status`. A user's column keeps its name, and ours gives way."""
    taken = {column.name.casefold() for column in (owner.columns if isinstance(owner, View) else fields_of(owner))}
    while name in taken:
        name = f"_{name}"
    return name


def list_columns(view: View) -> list[Column]:
    return [column for column in view.columns if column.shape in (Shape.LIST, Shape.RECORDS)]


def fields_of(column: Column) -> tuple[Column, ...]:
    """The columns of the table that a list unfolds into."""
    return column.parts if column.shape == Shape.RECORDS else (replace(column.parts[0], name="value"),)


def plain(value: Json) -> str | None:
    """A value as text: itself if it is text already, else its JSON."""
    return value if value is None or isinstance(value, str) else json.dumps(value, ensure_ascii=False)
