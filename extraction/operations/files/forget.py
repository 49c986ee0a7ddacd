"""Erasing a document for good."""

from __future__ import annotations

import os
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from extraction.core.errors import UsageError, WorkspaceError
from extraction.operations.commit import recheck
from extraction.operations.progress import Progress
from extraction.operations.run.batch import taking_turns
from extraction.store import erasure, files, log, views
from extraction.store.database import Store


@dataclass(frozen=True, slots=True)
class Erasure:
    file_ids: list[int]
    paths: list[str]
    """The file, then its copies: the same bytes under other names."""
    kept: list[str]
    """Other files that hold the bytes of one of its earlier versions. They are documents in their own right."""
    originals: list[Path]
    """Where these files still lie outside the workspace. A later run would read them again."""


def extent(store: Store, file: str | os.PathLike[str]) -> Erasure:
    """What `forget` would erase."""
    named = files.named(store, file)
    if named is None:
        raise UsageError(f'{store.root}: this workspace has no file "{os.fspath(file)}". Check the name.')
    others = (other for other in files.holding(store, named.hash or "") if other.id != named.id)
    copies = [named, *sorted(others, key=lambda other: other.path)]
    places = (store.local_path(copy.location) for copy in copies)
    return Erasure(
        file_ids=[copy.id for copy in copies],
        paths=[copy.path for copy in copies],
        kept=erasure.sharing_earlier_versions(store, copies),
        originals=[place for place in places if place and os.path.lexists(place)],
    )


def forget(store: Store, file: str | os.PathLike[str], actor: str, progress: Progress | None = None) -> Erasure:
    """Erase every version of a file, its copies, and all that was made of them. Call it outside any transaction."""
    with ExitStack() as locks:
        # A run that is under way would write the document's replies and parse back.
        for view_id in views.ids(store):
            locks.enter_context(taking_turns(store, view_id, progress or Progress()))
        if erasure.needs_scrubbing(store):
            _scrub(store)
        with store.transaction():
            erased = extent(store, file)
            erasure.erase(store, erased.file_ids)
            for file_id in erased.file_ids:
                log.audit(store, actor, "file.forgotten", file_id=file_id)
            for name in views.names(store):
                recheck(store, views.current(store, name), actor)
        _scrub(store)
    return erased


def _scrub(store: Store) -> None:
    try:
        emptied = erasure.scrub(store)
    except WorkspaceError as error:
        raise WorkspaceError(
            f"{store.root}: the document is erased, but the database could not be rewritten ({error.__cause__}), so "
            "old copies of its text may linger there. Free as much space as the database takes; the next `forget` "
            "rewrites it, even of this same name."
        ) from error
    if not emptied:
        raise WorkspaceError(
            f"{store.root}: the document is erased, but another program is still reading the workspace, so its journal "
            "keeps old text. Close every program that uses the workspace; the journal goes with the last one."
        )
