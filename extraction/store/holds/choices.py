"""People's choices of a table's line for a name that documents spell otherwise."""

from __future__ import annotations

import json
from typing import NamedTuple

from extraction.store.database import Store, now, to_json


class Printed(NamedTuple):
    place: str
    """The table and its header."""
    key: str
    """A hash of the name, so that nothing of a document outlives its being forgotten."""


class Choice(NamedTuple):
    name: str
    """As the table spells it."""
    cells: dict[str, str]
    """The whole line as it then stood, which tells it from another of the same name."""
    actor: str


def find(store: Store, view_id: int, printed: Printed) -> Choice | None:
    sql = "SELECT name, cells, actor FROM lookup_choices WHERE view_id = ? AND place = ? AND key = ?"
    found = store.query(sql, view_id, *printed)
    return next((Choice(name, json.loads(cells), actor) for name, cells, actor in found), None)


def keep(store: Store, view_id: int, printed: Printed, choice: Choice) -> None:
    store.query(
        "INSERT OR REPLACE INTO lookup_choices VALUES (?, ?, ?, ?, ?, ?, ?)",
        *(view_id, *printed, choice.name, to_json(choice.cells), choice.actor, now()),
    )


def drop(store: Store, view_id: int, printed: Printed) -> None:
    store.query("DELETE FROM lookup_choices WHERE view_id = ? AND place = ? AND key = ?", view_id, *printed)
