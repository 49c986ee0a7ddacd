"""Headings and values as flat tables need them."""

from __future__ import annotations

import json

from extraction.core.records import Json
from extraction.schema.view import View


def own_name(view: View, name: str) -> str:
    """The heading for a column of ours, such as `status`. A user's column keeps its name, and ours gives way."""
    taken = {column.name.casefold() for column in view.columns}
    while name in taken:
        name = f"_{name}"
    return name


def plain(value: Json) -> str | None:
    """A value as text: itself if it is text already, else its JSON."""
    return value if value is None or isinstance(value, str) else json.dumps(value, ensure_ascii=False)
