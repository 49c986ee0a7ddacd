"""The workspace's own files, by path. A path is only a name: nothing on disk is made from it."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from extraction.core.errors import UsageError
from extraction.documents import limits
from extraction.operations.access.roles import Action, Principal, is_legible
from extraction.operations.files.intake import write_file
from extraction.operations.files.sources import Source
from extraction.operations.search.indexing import index_note
from extraction.schema.load import load_text
from extraction.schema.spec import ViewSpec
from extraction.store import content, files, listing, log, views
from extraction.store.database import Store
from extraction.store.files import File
from extraction.store.log import EventKind

INCOMING, CRITIQUE, REVIEW, APPROVED = "incoming", "critique", "review", "approved"
OUTGOING = (CRITIQUE, REVIEW, APPROVED)
"""No view reads from these, so nothing that is written to them can become a row."""
BY_THE_LOOP = "views"
"""Within each outgoing folder, the one that shows the rows. Nobody can write to it."""
INSIDE = "workspace:"
_LONGEST_PATH = 1000
_STORED = "stored"
"""Every version has this signature, so a run that was queued for an older one reads the newest, and adds none."""


class FileVersion(NamedTuple):
    version: int
    at: str
    actor: str
    size: int | None


def clean(path: str, *, folder: bool = False) -> str:
    """The one spelling of a path; judge access by this. A leading slash means the root, which as a folder is ""."""
    parts = [part for part in unicodedata.normalize("NFC", path).replace("\\", "/").split("/") if part not in ("", ".")]
    outside = ".." in parts or (parts and parts[0].endswith(":"))
    if outside or not (parts or folder) or not is_legible(path) or len(path) > _LONGEST_PATH:
        raise UsageError(f"{path[:200]!r} is not a path inside the workspace. Write it like incoming/invoice.pdf.")
    if parts and parts[0].casefold() in (INCOMING, *OUTGOING):
        parts[0] = parts[0].casefold()
    return "/".join(parts)


def within(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")


def is_outgoing(path: str) -> bool:
    return path.split("/")[0] in OUTGOING


def is_the_loops(path: str) -> bool:
    second = path.split("/")[1:2]
    return is_outgoing(path) and [unicodedata.normalize("NFKC", s).strip().casefold() for s in second] == [BY_THE_LOOP]


def path_of(file: File) -> str:
    """`file.path` is another where a local file had the name first."""
    return file.location.removeprefix(INSIDE)


def path_by_id(store: Store, file_id: int) -> str | None:
    file = files.by_id(store, file_id)
    return path_of(file) if file and file.location.startswith(INSIDE) else None


def check_writable(store: Store, principal: Principal, path: str) -> None:
    if not principal.may_write(path):
        raise principal.denied(f"write {path}")
    if not principal.may(Action.DEFINE) and looking_up(store, path):
        raise principal.denied(f"write {path}, against which a view checks its rows")


def write(store: Store, path: str, data: bytes, actor: str) -> File:
    """Keep a new version of a path, even if the bytes are the same. It is for the caller to run the `watchers`."""
    path = clean(path)
    if is_the_loops(path):
        raise UsageError(f"{path}: this folder shows what the loop found, and cannot be written. Write beside it.")
    if path in (INCOMING, *OUTGOING):
        raise UsageError(f"{path} is a folder. Give the file a name, such as {path}/invoice.pdf.")
    limits.check(len(data), limits.MAX_BYTES, "bytes")
    is_note = not watchers(store, path) and not within(path, INCOMING)
    with store.transaction():
        file = write_file(store, Source(INSIDE + path, path, lambda: data, _STORED), actor)
        if is_note:
            index_note(store, file.id, file.hash, data)
        log.emit(store, EventKind.FILE_WRITTEN, None, file_id=file.id, version=file.version)
    return file


def find(store: Store, path: str) -> File:
    path = clean(path)
    if file := files.at(store, INSIDE + path):
        return file
    raise UsageError(f"{path}: the workspace has no such file. List its folder to see what is there.")


def under(store: Store, folder: str) -> list[File]:
    folder = clean(folder, folder=True)
    return files.under(store, f"{INSIDE}{folder}/" if folder else INSIDE)


def documents(store: Store, paths: Iterable[str]) -> list[File]:
    """The files at and below these paths that a view may read."""
    found = {file for path in paths for file in (files.at(store, INSIDE + path), *under(store, path)) if file}
    return sorted(file for file in found if not is_outgoing(path_of(file)))


def read(store: Store, path: str, version: int | None = None) -> bytes:
    file = find(store, path)
    wanted = file.version if version is None else version
    if digest := files.hash_at(store, file.id, wanted):
        return content.get(store, digest)
    raise UsageError(f"{path_of(file)} has no version {version}. Its newest is {file.version}.")


def versions(store: Store, path: str) -> list[FileVersion]:
    return [FileVersion(*found) for found in files.versions(store, find(store, path).id)]


def restore(store: Store, path: str, version: int, actor: str) -> File:
    """Write an old version again, as the newest."""
    return write(store, path, read(store, path, version), actor)


def watched(store: Store) -> dict[str, list[str]]:
    """The folders that each view watches."""
    return {name: [clean(folder, folder=True) for folder in spec.watch] for name, spec in _specs(store).items()}


def looking_up(store: Store, path: str) -> list[str]:
    """The views that check their rows against a file. Whoever may write it can let a row pass."""
    named = ((view, lookup.file) for view, spec in _specs(store).items() for lookup in spec.lookups)
    return sorted({view for view, name in named if name.startswith(INSIDE) and clean(name[len(INSIDE) :]) == path})


def waiting(store: Store, view: str) -> list[File]:
    """The files that a view watches and has not finished with."""
    known = listing.finished(store, view)
    return [file for file in documents(store, watched(store)[view]) if (file.id, file.hash) not in known]


def watchers(store: Store, path: str) -> list[str]:
    """The views that should extract a path: those that watch its folder, and those that have a row for it."""
    path = clean(path)
    if is_outgoing(path):
        return []
    watching = (name for name, folders in watched(store).items() if any(within(path, folder) for folder in folders))
    return sorted({*watching, *views.reading(store, INSIDE + path)})


def _specs(store: Store) -> dict[str, ViewSpec]:
    return {name: _spec(text) for name, text in views.sources(store).items()}


@lru_cache(maxsize=256)
def _spec(view_text: str) -> ViewSpec:
    return load_text(view_text, "view").spec
