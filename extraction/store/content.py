"""Documents by content hash: their bytes, and what the parser made of them."""

from __future__ import annotations

import hashlib
import uuid
from pathlib import Path

from extraction.core.errors import DocumentError
from extraction.store.database import Store


def put(store: Store, data: bytes) -> str:
    """Keep these bytes, and return their hash."""
    digest = hashlib.sha256(data).hexdigest()
    target = _path(store, digest)
    with store.reporting():
        if not target.exists():
            if store.one("SELECT 1 FROM parses WHERE hash = ?", digest):  # of what was left when a part was erased
                _drop_parse(store, digest)
            target.parent.mkdir(parents=True, exist_ok=True)
            draft = target.with_suffix(f".{uuid.uuid4().hex}.part")
            try:
                draft.write_bytes(data)
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
    return digest


def get(store: Store, digest: str) -> bytes:
    path = _path(store, digest)
    with store.reporting():
        if path.exists() and hashlib.sha256(data := path.read_bytes()).hexdigest() == digest:
            return data
        path.unlink(missing_ok=True)
    store.query("UPDATE files SET signature = NULL WHERE hash = ?", digest)
    raise DocumentError("The workspace's copy of this file is missing or damaged. Run the file again.", "copy_lost")


def is_parsed(store: Store, digest: str, parser: int) -> bool:
    return bool(store.one("SELECT 1 FROM parses WHERE hash = ? AND parser = ?", digest, parser))


def parsed(store: Store, digest: str, parser: int) -> bytes | None:
    found: bytes | None = store.one("SELECT document FROM parses WHERE hash = ? AND parser = ?", digest, parser)
    return found


def keep_parsed(store: Store, digest: str, parser: int, document: bytes) -> None:
    if not store.read_only:
        store.query("INSERT OR REPLACE INTO parses VALUES (?, ?, ?)", digest, parser, document)


def erase(store: Store, digest: str) -> None:
    """Remove a document's bytes and all that quotes it outside its rows: its parse, replies and lessons."""
    with store.transaction():
        store.query("DELETE FROM replies WHERE hash > ?1 || '#' AND hash < ?1 || '$'", digest)  # those of its parts
        for table in ("parses", "replies", "lessons", "stacks"):
            store.query(f"DELETE FROM {table} WHERE hash = ?", digest)
        erase_bytes(store, digest)


def erase_bytes(store: Store, digest: str) -> None:
    """A run that names a file with these bytes will read it again."""
    store.query("UPDATE files SET signature = NULL WHERE hash = ?", digest)
    for path in _path(store, digest).parent.glob(f"{digest}*"):
        path.unlink()


def is_kept(store: Store, digest: str) -> bool:
    return _path(store, digest).exists()


def _drop_parse(store: Store, digest: str) -> None:
    """Have the bytes parsed and indexed afresh."""
    for table in ("parses", "indexed"):
        store.query(f"DELETE FROM {table} WHERE hash = ?", digest)


def _path(store: Store, digest: str) -> Path:
    return store.root / "documents" / digest[:2] / digest
