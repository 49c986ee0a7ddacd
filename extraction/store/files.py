"""Files and their versions. A file keeps its id when it is moved or changed."""

from __future__ import annotations

from typing import NamedTuple

from extraction.store import log
from extraction.store.database import Store, now


class File(NamedTuple):
    id: int
    location: str
    path: str
    version: int
    hash: str | None
    signature: str | None
    missing: bool


_FIELDS = ", ".join(File._fields)


def at(store: Store, location: str) -> File | None:
    found = store.query(f"SELECT {_FIELDS} FROM files WHERE location = ?", location)
    return File(*found[0]) if found else None


def holding(store: Store, digest: str) -> list[File]:
    return [File(*found) for found in store.query(f"SELECT {_FIELDS} FROM files WHERE hash = ? ORDER BY id", digest)]


def under(store: Store, prefix: str) -> list[File]:
    found = store.query(f"SELECT {_FIELDS} FROM files WHERE location >= ?1 AND location < ?1 || char(1114111)", prefix)
    return [File(*file) for file in found]


def is_taken(store: Store, path: str, by_other_than: int | None) -> bool:
    return bool(store.one("SELECT 1 FROM files WHERE path = ? AND id IS NOT ?", path, by_other_than))


def add(store: Store, location: str, path: str) -> File:
    return File(
        *store.query(f"INSERT INTO files (location, path) VALUES (?, ?) RETURNING {_FIELDS}", location, path)[0]
    )


def update(store: Store, file: File) -> File:
    store.query(
        f"UPDATE files SET ({_FIELDS}) = (?1, ?2, ?3, ?4, ?5, ?6, ?7) WHERE id = ?1",
        *file,
    )
    return file


def add_version(store: Store, file: File, digest: str, size: int, actor: str) -> File:
    file = update(store, file._replace(version=file.version + 1, hash=digest))
    store.query(
        "INSERT INTO file_versions VALUES (?, ?, ?, ?, ?, ?)", file.id, file.version, digest, size, now(), actor
    )
    log.audit(store, actor, "file.written", file_id=file.id, version=file.version, hash=digest)
    return file
