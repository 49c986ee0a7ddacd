"""Erasing a document for good."""

from __future__ import annotations

import os
from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from extraction.core.errors import UsageError, WorkspaceError
from extraction.operations.holds.recheck import recheck
from extraction.operations.progress import Progress
from extraction.operations.run.batch import taking_turns
from extraction.store import content, log, views
from extraction.store.database import Store, to_json

_AMONG = "(SELECT value FROM json_each(?))"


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
    file_id = _file_id(store, file)
    found = store.query(
        """SELECT id, path, location FROM files WHERE id = ?1 OR hash = (SELECT hash FROM files WHERE id = ?1)
           ORDER BY id != ?1, path""",
        file_id,
    )
    ids = [id_ for id_, _, _ in found]
    kept = store.query(
        f"""SELECT DISTINCT path FROM files f JOIN file_versions v ON v.file_id = f.id
            WHERE v.hash IN {_AMONG} AND f.id NOT IN {_AMONG} ORDER BY path""",
        *(to_json(sorted(_hashes(store, ids) - {_hash(store, file_id)})), to_json(ids)),
    )
    places = (store.local_path(location) for _, _, location in found)
    originals = [place for place in places if place and os.path.lexists(place)]
    return Erasure(ids, [path for _, path, _ in found], [path for (path,) in kept], originals)


def forget(store: Store, file: str | os.PathLike[str], actor: str, progress: Progress | None = None) -> Erasure:
    """Erase every version of a file, its copies, and all that was made of them. Call it outside any transaction."""
    with ExitStack() as locks:
        # A run that is under way would write the document's replies and parse back.
        for (view_id,) in store.query("SELECT id FROM views ORDER BY id"):
            locks.enter_context(taking_turns(store, view_id, progress or Progress()))
        with store.transaction():
            erasure = extent(store, file)
            _erase(store, erasure.file_ids, actor)
            for name in views.names(store):
                recheck(store, views.current(store, name), actor)
        _scrub(store)
    return erasure


def _erase(store: Store, ids: list[int], actor: str) -> None:
    hashes, latest = _hashes(store, ids), _hash(store, ids[0])
    # Another file may once have held these very bytes.
    store.query("DELETE FROM row_versions WHERE hash = ?", latest)
    store.query("DELETE FROM file_versions WHERE hash = ?", latest)
    store.query(
        "DELETE FROM passages WHERE row_id IS NULL AND file_id IN (SELECT file_id FROM indexed WHERE hash = ?)", latest
    )
    behind = store.query(f"SELECT id FROM rows WHERE hash = ? OR file_id IN {_AMONG}", latest, to_json(ids))
    row_ids = to_json([row_id for (row_id,) in behind])
    _free_duplicates(store, row_ids)
    store.query(f"DELETE FROM rows WHERE id IN {_AMONG}", row_ids)
    store.query(f"DELETE FROM files WHERE id IN {_AMONG}", to_json(ids))
    for file_id in ids:
        log.audit(store, actor, "file.forgotten", file_id=file_id)
    for digest in hashes:
        if not store.one("SELECT 1 FROM file_versions WHERE hash = ?", digest):
            content.erase(store, digest)


def _free_duplicates(store: Store, row_ids: str) -> None:
    """A row that showed an erased one's cells is read for itself by the next run."""
    store.query(
        f"UPDATE rows SET duplicate_of = NULL, hash = NULL, status = 'pending' WHERE duplicate_of IN {_AMONG}", row_ids
    )


def _scrub(store: Store) -> None:
    """Deleted rows are overwritten, but older copies of them can linger in moved pages and in the write-ahead log."""
    store.query("VACUUM")
    if store.one("PRAGMA wal_checkpoint(TRUNCATE)"):
        raise WorkspaceError(
            f"{store.root}: the document is erased, but another program is still reading the workspace, so its journal "
            "keeps old text. Close every program that uses the workspace; the journal goes with the last one."
        )


def _hash(store: Store, file_id: int) -> str | None:
    digest: str | None = store.one("SELECT hash FROM files WHERE id = ?", file_id)
    return digest


def _hashes(store: Store, ids: Collection[int]) -> set[str]:
    return {
        digest for (digest,) in store.query(f"SELECT hash FROM file_versions WHERE file_id IN {_AMONG}", to_json(ids))
    }


def _file_id(store: Store, file: str | os.PathLike[str]) -> int:
    """As a row is found, but also for a file that no view has read."""
    typed = os.fspath(file).encode("utf-8", "backslashreplace").decode("utf-8")
    name = typed if "://" in typed else Path(typed).as_posix()
    select = "SELECT id, path FROM files WHERE"
    found = (
        store.query(f"{select} path = ?", name)
        or store.query(f"{select} location = ?", store.locate(Path(typed).parent) + Path(typed).name)
        or store.query(f"{select} substr(path, -length(?1)) = ?1 ORDER BY path LIMIT 4", f"/{name}")
    )
    if len(found) > 1:
        raise UsageError(f'"{name}" could be {" or ".join(path for _, path in found)}. Give more of its path.')
    if not found:
        raise UsageError(f'{store.root}: this workspace has no file "{name}". Check the name.')
    return int(found[0][0])
