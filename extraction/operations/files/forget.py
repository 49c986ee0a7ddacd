"""Erasing a document for good."""

from __future__ import annotations

import os
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from extraction.core.errors import UsageError, WorkspaceError
from extraction.core.records import Json
from extraction.documents import codec
from extraction.documents.parse import PARSER_VERSION
from extraction.operations.commit import recheck
from extraction.operations.progress import Progress
from extraction.operations.run.batch import taking_turns
from extraction.page.excerpt import without
from extraction.store import content, erasure, files, listing, log, rows, views
from extraction.store.database import Store
from extraction.store.files import File
from extraction.store.rows import Head


@dataclass(frozen=True, slots=True)
class Erasure:
    file_ids: list[int]
    paths: list[str]
    """The file, then its copies: the same bytes under other names."""
    kept: list[str]
    """Other files that hold the bytes of one of its earlier versions. They are documents in their own right."""
    originals: list[Path]
    """Where these files still lie outside the workspace. A later run would read them again."""
    part: Head | None = None
    """The one row to erase, where the file's other documents are to stay."""


def extent(store: Store, file: str | os.PathLike[str]) -> Erasure:
    """What `forget` would erase."""
    named, number = files.named_with_part(store, file)
    if named is None:
        raise UsageError(f'{store.root}: this workspace has no file "{os.fspath(file)}". Check the name.')
    others = (other for other in files.holding(store, named.hash or "") if other.id != named.id)
    copies = [named, *sorted(others, key=lambda other: other.path)]
    part = None if number is None else _part(store, named, number)
    places = (store.local_path(copy.location) for copy in copies)
    return Erasure(
        file_ids=[copy.id for copy in copies],
        paths=[f"{copy.path}#{part.part}" if part else copy.path for copy in copies],
        kept=[] if part else erasure.sharing_earlier_versions(store, copies),
        originals=[place for place in places if place and os.path.lexists(place)],
        part=part,
    )


def _part(store: Store, file: File, number: int) -> Head | None:
    """None where it is all that is left of the file."""
    divided = [heads for view in views.ids(store) if (heads := rows.parts_of(store, view, file.id)) and heads[0].pages]
    found = {head.pages: head for heads in divided for head in heads if head.part == number}
    if not divided:
        raise UsageError(f"{file.path} is one document. Name it without a part.")
    if not found:
        raise listing.no_such_part(file.path, divided[0])
    if len(found) > 1:
        raise UsageError(
            f"{file.path}#{number} is other pages in each view. Divide them alike, or forget the whole file."
        )
    return next(iter(found.values())) if any(len(heads) > 1 for heads in divided) else None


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
            if erased.part:
                _erase_part(store, erased.part)
            else:
                erasure.erase(store, erased.file_ids)
            pages: dict[str, Json] = {"pages": erased.part.pages} if erased.part else {}
            for file_id in erased.file_ids:
                log.audit(store, actor, "file.forgotten", file_id=file_id, **pages)
            for name in views.names(store):
                recheck(store, views.current(store, name), actor)
        _scrub(store)
    return erased


def _erase_part(store: Store, part: Head) -> None:
    parsed = content.parsed(store, part.hash or "", PARSER_VERSION)
    blanked = without(codec.load(parsed), part.span) if parsed else None
    erasure.erase_pages(store, part.hash or "", part.pages or "", blanked)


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
