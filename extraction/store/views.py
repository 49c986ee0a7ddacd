"""Views by name, their pins, and each edition of a view that has been run."""

from __future__ import annotations

import difflib
import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import PurePath
from typing import TYPE_CHECKING

from extraction.core.errors import UsageError
from extraction.core.records import Json
from extraction.schema.view import Column, View
from extraction.store import log
from extraction.store.database import Store, to_json

if TYPE_CHECKING:
    from extraction.schema.draft import Draft


@dataclass(frozen=True, slots=True)
class Keys:
    """What must stay the same for work that was done under one edition to hold under another."""

    verdict: str
    about: str
    readings: dict[str, str]
    types: dict[str, str]

    @classmethod
    def of(cls, view: View) -> Keys:
        from extraction.schema.keys import reading_key, verdict_key

        return cls(
            verdict_key(view),
            view.about.description if view.about else "",
            {column.name: reading_key(column) for column in view.as_read.columns},
            {column.name: _type_of(column) for column in view.as_read.columns},
        )


def _type_of(column: Column) -> str:
    return to_json([column.type, column.day_only, column.shape, [[part.name, _type_of(part)] for part in column.parts]])


@dataclass(frozen=True, slots=True)
class Edition:
    """A compiled view, as a workspace knows it."""

    id: int
    view_id: int
    view: View
    keys: Keys


def names(store: Store) -> list[str]:
    return [name for (name,) in store.query("SELECT name FROM views WHERE edition_id IS NOT NULL ORDER BY name")]


def register(store: Store, name: str) -> tuple[int, dict[str, Json]]:
    """The view's id and its pins."""
    with store.transaction():
        store.query("INSERT INTO views (name) SELECT ?1 WHERE ?1 NOT IN (SELECT name FROM views)", name)
        ((view_id, pins),) = store.query("SELECT id, pins FROM views WHERE name = ?", name)
    return view_id, json.loads(pins)


def pin(store: Store, view_id: int, pins: Mapping[str, Json]) -> None:
    store.query("UPDATE views SET pins = ? WHERE id = ?", to_json(dict(pins)), view_id)


def adopt(store: Store, view: View, draft: Draft, pins: Mapping[str, Json], actor: str) -> Edition:
    """Make this the view's current edition. Verdicts given under another no longer vouch for anything."""
    keys = Keys.of(view)
    key = hashlib.sha256(json.dumps(asdict(keys), sort_keys=True).encode()).hexdigest()
    with store.transaction():
        view_id, _ = register(store, view.name)
        edition_id = store.one(
            """INSERT INTO editions VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT (view_id, key)
               DO UPDATE SET source = ?3, origin = ?4, folder = ?5, pins = ?6 RETURNING id""",
            *(view_id, key, draft.source, draft.places.origin, draft.folder and store.locate(draft.folder)),
            *(to_json(dict(pins)), to_json(asdict(keys))),
        )
        if store.one("SELECT edition_id FROM views WHERE id = ?", view_id) != edition_id:
            store.query("UPDATE views SET edition_id = ? WHERE id = ?", edition_id, view_id)
            store.query(
                "UPDATE rows SET status = 'pending' WHERE view_id = ? AND status IN ('verified', 'review')", view_id
            )
            log.audit(store, actor, "view.changed", view_id=view_id, edition=edition_id)
    return Edition(edition_id, view_id, view, keys)


def current(store: Store, name: str) -> Edition:
    """The view as it was last run, compiled from its pins with no model."""
    from extraction.schema.compile import compile_view
    from extraction.schema.load import load_text

    edition_id, view_id, source, origin, folder, pins = store.query(
        """SELECT e.id, v.id, source, origin, folder, e.pins FROM views v JOIN editions e ON e.id = v.edition_id
           WHERE name = ?""",
        spelled(store, name),
    )[0]
    view = compile_view(load_text(source, origin, folder and store.local_path(folder)), json.loads(pins)).view
    return Edition(edition_id, view_id, view, keys_of(store, edition_id))


def draft(store: Store, name: str) -> Draft:
    """The view as it was last run, to be run again."""
    from extraction.schema.load import load_text

    ((source, origin, folder),) = store.query(
        "SELECT source, origin, folder FROM views v JOIN editions e ON e.id = v.edition_id WHERE name = ?",
        spelled(store, name),
    )
    return load_text(source, origin, folder and store.local_path(folder))


def keys_of(store: Store, edition_id: int) -> Keys:
    return Keys(**json.loads(store.one("SELECT keys FROM editions WHERE id = ?", edition_id)))


def meant(store: Store, name: str) -> str | None:
    """The one view with this name, in any case, or else the one that was run from this file or built-in view."""
    known = names(store)
    if name in known:
        return name
    alike = [other for other in known if other.casefold() == name.casefold()]
    if not alike:
        origins = store.query("SELECT name, origin FROM views v JOIN editions e ON e.id = v.edition_id")
        alike = [other for other, origin in origins if _is_called(PurePath(origin), name)]
    return alike[0] if len(alike) == 1 else None


def _is_called(origin: PurePath, name: str) -> bool:
    return name in (origin.stem, origin.name) or PurePath(name) == origin


def spelled(store: Store, name: str) -> str:
    if found := meant(store, name):
        return found
    known = names(store)
    listed = ", ".join(f'"{other}"' for other in difflib.get_close_matches(name, known, n=10, cutoff=0))
    advice = f"It has {listed}." if known else "Run a view first."
    raise UsageError(f'{store.root}: this workspace has no view called "{name}". {advice}')


def ids(store: Store) -> list[int]:
    return [view_id for (view_id,) in store.query("SELECT id FROM views ORDER BY id")]


def id_of(store: Store, name: str) -> int:
    return int(store.one("SELECT id FROM views WHERE name = ?", name))


def name_of(store: Store, view_id: int) -> str:
    return str(store.one("SELECT name FROM views WHERE id = ?", view_id))


def known_as(store: Store, name: str) -> tuple[int, int | None, dict[str, Json]]:
    """The view's id, its current edition's, and its pins, without registering it. An unknown view's id is 0."""
    found = store.query("SELECT id, edition_id, pins FROM views WHERE name = ?", name)
    view_id, edition_id, pins = found[0] if found else (0, None, "{}")
    return view_id, edition_id, json.loads(pins)


def definition(store: Store, name: str) -> tuple[object, ...]:
    """The current edition's id, then all that it is compiled from: a key under which to cache it."""
    return tuple(store.query("SELECT e.* FROM views v JOIN editions e ON e.id = v.edition_id WHERE name = ?", name)[0])


def sources(store: Store) -> dict[str, str]:
    """The text of each view as it was last run, in the order of their names."""
    return dict(store.query("SELECT name, source FROM views v JOIN editions e ON e.id = v.edition_id ORDER BY name"))


def origin_of(store: Store, edition_id: int) -> str:
    return str(store.one("SELECT origin FROM editions WHERE id = ?", edition_id))


def reading(store: Store, location: str) -> list[str]:
    """The views that have a row for the file at this location."""
    found = store.query(
        """SELECT DISTINCT v.name FROM files f JOIN rows r ON r.file_id = f.id JOIN views v ON v.id = r.view_id
           WHERE f.location = ?""",
        location,
    )
    return [name for (name,) in found]
