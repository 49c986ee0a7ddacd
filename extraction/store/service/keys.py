"""Keys, sessions and links, each by the hash of its secret."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Literal, NamedTuple

from extraction.store.database import Store, now, to_json

SecretKind = Literal["key", "session", "sign_in", "claim"]


class Stored(NamedTuple):
    id: int
    kind: SecretKind
    name: str
    role: str
    created: str
    created_by: str
    revoked: str | None
    scopes: list[str]


_FIELDS = ", ".join(f"k.{name}" for name in Stored._fields)


def add(
    store: Store,
    kind: SecretKind,
    digest: str,
    *,
    name: str,
    role: str,
    scopes: Sequence[str],
    parent: int | None,
    by: str,
    expires: str | None,
) -> None:
    store.query(
        "INSERT INTO keys VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
        *(kind, digest, name, role, to_json(scopes), parent, now(), by, expires),
    )


def listed(store: Store) -> list[Stored]:
    return _found(store, "keys k WHERE kind = 'key'")


def named(store: Store, name: str) -> Stored | None:
    return next(iter(_found(store, "keys k WHERE kind = 'key' AND name = ? COLLATE NOCASE", name)), None)


def behind(store: Store, digest: str, kinds: Sequence[SecretKind]) -> Stored | None:
    """The key on which a live secret of one of these kinds rests; itself, where no key made it."""
    found = _found(
        store,
        """keys given JOIN keys k ON k.id = coalesce(given.parent, given.id)
           WHERE given.hash = ? AND given.kind IN (SELECT value FROM json_each(?))
           AND k.revoked IS NULL AND (given.expires IS NULL OR given.expires > ?)""",
        *(digest, to_json(kinds), now()),
    )
    return found[0] if found else None


def revoke(store: Store, key_id: int) -> bool:
    """Returns whether the key was still live."""
    return bool(store.query("UPDATE keys SET revoked = ? WHERE id = ? AND revoked IS NULL RETURNING id", now(), key_id))


def drop(store: Store, kind: SecretKind, digest: str | None = None) -> None:
    """One secret of this kind, or all of them."""
    store.query("DELETE FROM keys WHERE kind = ? AND hash = coalesce(?, hash)", kind, digest)


def drop_expired(store: Store) -> None:
    store.query("DELETE FROM keys WHERE expires < ?", now())


def change_role(store: Store, old: str, new: str) -> None:
    store.query("UPDATE keys SET role = ? WHERE role = ?", new, old)


def _found(store: Store, source: str, *parameters: object) -> list[Stored]:
    found = store.query(f"SELECT {_FIELDS} FROM {source}", *parameters)
    return [Stored(*(*fields, json.loads(scopes))) for *fields, scopes in found]
