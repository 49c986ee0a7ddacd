"""Files and their versions. A file keeps its id when it is moved or changed."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import NamedTuple

from extraction.core.errors import UsageError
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


def by_id(store: Store, file_id: int) -> File | None:
    found = store.query(f"SELECT {_FIELDS} FROM files WHERE id = ?", file_id)
    return File(*found[0]) if found else None


def named(store: Store, file: str | os.PathLike[str], view_id: int | None = None) -> File | None:
    """By its path as shown, any other path to it, or the end of its path; among a view's files, if one is given."""
    typed = os.fspath(file).encode("utf-8", "backslashreplace").decode("utf-8")
    name = typed if "://" in typed else Path(typed).as_posix()
    among = f"""SELECT {_FIELDS} FROM files f
                WHERE (?1 IS NULL OR EXISTS (SELECT 1 FROM rows WHERE file_id = f.id AND view_id = ?1))"""
    found = (
        store.query(f"{among} AND path = ?2", view_id, name)
        or store.query(f"{among} AND location = ?2", view_id, store.locate(Path(typed).parent) + Path(typed).name)
        or store.query(f"{among} AND substr(path, -length(?2)) = ?2 ORDER BY path LIMIT 4", view_id, f"/{name}")
    )
    matches = [File(*fields) for fields in found]
    if len(matches) > 1:
        raise UsageError(f'"{name}" could be {" or ".join(match.path for match in matches)}. Give more of its path.')
    return matches[0] if matches else None


def named_with_part(
    store: Store, file: str | os.PathLike[str], view_id: int | None = None
) -> tuple[File | None, int | None]:
    """As `named`, for a name that may end in a part's number. A file that is really called `a.pdf#2` comes first."""
    if found := named(store, file, view_id):
        return found, None
    ending = re.fullmatch(r"(.+)#([0-9]{1,9})", os.fspath(file), re.DOTALL)
    return (named(store, ending[1], view_id), int(ending[2])) if ending else (None, None)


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


def versions(store: Store, file_id: int) -> list[tuple[int, str, str, int]]:
    """Each version's number, time, writer and size, oldest first."""
    return store.query("SELECT version, at, actor, size FROM file_versions WHERE file_id = ? ORDER BY version", file_id)


def hash_at(store: Store, file_id: int, version: int) -> str | None:
    digest: str | None = store.one("SELECT hash FROM file_versions WHERE file_id = ? AND version = ?", file_id, version)
    return digest


def last_import(store: Store, location: str) -> tuple[str | None, str | None]:
    """The signature and the hash that the file's source had when it was last imported."""
    found = store.query(
        "SELECT i.signature, i.hash FROM imports i JOIN files f ON f.id = i.file_id WHERE f.location = ?", location
    )
    return found[0] if found else (None, None)


def keep_import(store: Store, file_id: int, signature: str, digest: str) -> None:
    store.query("INSERT OR REPLACE INTO imports VALUES (?, ?, ?)", file_id, signature, digest)
