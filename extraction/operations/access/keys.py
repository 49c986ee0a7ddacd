"""Keys, browsers' sessions, and links that work once. Only a hash of each secret is kept."""

from __future__ import annotations

import hashlib
import re
import secrets
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Literal

from extraction.core.errors import MetaviewsError, UsageError
from extraction.operations.access.roles import Action, Principal, Role, is_legible, parts_of
from extraction.store import log
from extraction.store.database import Store
from extraction.store.service import keys
from extraction.store.service.keys import SecretKind

SESSION_LIFE = timedelta(hours=12)
SIGN_IN_LIFE = timedelta(minutes=10)
CLAIM_LIFE = timedelta(hours=24)
_LONGEST_CLAIM = timedelta(days=30)
_NAME = re.compile(r"\w([\w .@+'’-]{0,62}\w)?")


class BadKeyError(MetaviewsError):
    """The secret is missing, unknown, spent, expired or revoked."""


@dataclass(frozen=True, slots=True)
class Key:
    name: str
    role: Role
    scopes: list[str]
    created: str
    created_by: str
    revoked: str | None


def local_principal() -> Principal:
    """Whoever can open the workspace's folder can do anything to it."""
    from extraction.operations.session import local_user

    return Principal(local_user(), Role.OWNER)


def create(store: Store, by: Principal, role: Role, name: str | None = None, scopes: Sequence[str] = ()) -> str:
    """Make a key, and return its secret, which cannot be had again."""
    by.require(Action.OWN if role == Role.OWNER else Action.MANAGE)
    with store.transaction():
        holder = Principal(_free_name(store, name, role), role, _folders(role, scopes))
        log.audit(store, by.name, "key.created", name=holder.name, role=role, scopes=holder.scopes)
        return _issue(store, "key", holder, by.name)


def listed(store: Store) -> list[Key]:
    return [Key(k.name, Role(k.role), k.scopes, k.created, k.created_by, k.revoked) for k in keys.listed(store)]


def revoke(store: Store, by: Principal, name: str) -> None:
    """End a key, and with it the sessions and links that it made."""
    by.require(Action.MANAGE)
    with store.transaction():
        key = keys.named(store, name)
        if key is None:
            raise UsageError(f'There is no key called "{name}". `metaviews keys list` shows them.')
        if key.role == Role.OWNER:
            by.require(Action.OWN)
        if keys.revoke(store, key.id):
            log.audit(store, by.name, "key.revoked", name=key.name)


def authenticate(store: Store, token: str | None) -> Principal:
    """Who holds this key or session. Raises BadKeyError."""
    if not token:
        raise BadKeyError('Send a key as "Authorization: Bearer KEY". `metaviews keys create` makes one.')
    if holder := _holder(store, token, "key", "session"):
        return holder
    raise BadKeyError("This key is unknown, expired or revoked. Sign in again, or ask an admin for a key.")


def link(server: str, kind: Literal["sign-in", "claim"], token: str, query: str = "") -> str:
    """The secret is in the fragment: it reaches no log, and a program that previews links cannot spend it."""
    return f"{server.rstrip('/')}/{'?' + query if query else ''}#{kind}={token}"


def sign_in_link(store: Store, holder: Principal) -> str:
    """A secret that signs one browser in, soon."""
    return _issue(store, "sign_in", holder, holder.name, SIGN_IN_LIFE)


def sign_in(store: Store, token: str) -> str:
    """Exchange a key or a sign-in link for a session, so that a browser never keeps a lasting secret."""
    with store.transaction():
        holder = _holder(store, token, "key", "sign_in")
        if holder is None:
            raise BadKeyError("This key or link is unknown, used, expired or revoked. `metaviews review` makes a link.")
        keys.drop_expired(store)
        keys.drop(store, "sign_in", _hash(token))
        log.audit(store, holder.name, "key.signed_in")
        return _issue(store, "session", holder, holder.name, SESSION_LIFE)


def sign_out(store: Store, token: str) -> None:
    keys.drop(store, "session", _hash(token))


def offer_claim(store: Store, by: Principal, life: timedelta = CLAIM_LIFE) -> str:
    """A secret that makes whoever uses it the owner. It replaces any earlier offer."""
    if not timedelta(0) < life <= _LONGEST_CLAIM:
        raise UsageError(f"A claim link must last some time, and {_LONGEST_CLAIM.days} days at most.")
    with store.transaction():
        by.require(_to_hand_over(store))
        keys.drop(store, "claim")
        log.audit(store, by.name, "claim.offered")
        return _issue(store, "claim", by, by.name, life)


def claim(store: Store, token: str, name: str) -> str:
    """Become the owner, and get the owner's key. Earlier owners stay as admins."""
    with store.transaction():
        maker = _holder(store, token, "claim")
        if maker is None or not maker.may(_to_hand_over(store)):
            raise BadKeyError("This claim link is unknown, used or expired. Ask its maker for a new one.")
        owner = Principal(_free_name(store, name, Role.OWNER), Role.OWNER)
        keys.drop(store, "claim")
        keys.change_role(store, Role.OWNER, Role.ADMIN)
        log.audit(store, owner.name, "claim.accepted", offered_by=maker.name)
        return _issue(store, "key", owner, maker.name)


def _to_hand_over(store: Store) -> Action:
    """An admin may give away only a workspace that has no owner."""
    owned = any(key.role == Role.OWNER and not key.revoked for key in listed(store))
    return Action.OWN if owned else Action.MANAGE


def _issue(store: Store, kind: SecretKind, holder: Principal, by: str, life: timedelta | None = None) -> str:
    token = f"mv_{secrets.token_hex(24)}"
    expires = (datetime.now(UTC) + life).isoformat(timespec="milliseconds") if life else None
    keys.add(
        store,
        kind,
        _hash(token),
        name=holder.name,
        role=holder.role,
        scopes=holder.scopes,
        parent=holder.key_id,
        by=by,
        expires=expires,
    )
    return token


def _holder(store: Store, token: str, *kinds: SecretKind) -> Principal | None:
    key = keys.behind(store, _hash(token), kinds)
    if key is None:
        return None
    return Principal(key.name, Role(key.role), tuple(key.scopes), key.id if key.kind == "key" else None)


def _hash(token: str) -> str:
    """The secrets are long and random, so a fast hash is enough."""
    return hashlib.sha256(token.strip().encode("utf-8", "replace")).hexdigest()


def _free_name(store: Store, name: str | None, role: Role) -> str:
    taken = {key.name.casefold() for key in listed(store)}
    if name is None:
        return next(made for number in range(1, len(taken) + 2) if (made := f"{role}-{number}") not in taken)
    name = unicodedata.normalize("NFC", name)
    # To a pattern, the vowel signs of Hindi or Thai are not letters.
    if not _NAME.fullmatch("".join(c for c in name if not unicodedata.category(c).startswith("M"))):
        raise UsageError(f"{name!r} cannot name a key. Use 64 letters and digits at most, with . @ + ' - or spaces.")
    if name.casefold() in taken:
        raise UsageError(f'A key called "{name}" exists or once did, and the audit log knows it so. Use another name.')
    return name


def _folders(role: Role, scopes: Sequence[str]) -> tuple[str, ...]:
    if scopes and role in (Role.ADMIN, Role.OWNER):
        raise UsageError(f"An {role} can make any key, so a scope would not hold one. Use another role.")
    unscoped = Principal("", role)
    for scope in scopes:
        if not (parts_of(scope) and is_legible(scope) and (unscoped.may_read(scope) or unscoped.may_write(scope))):
            raise UsageError(f"{scope!r} is not a folder that the role {role} can reach. Write it like incoming/acme.")
    return tuple(dict.fromkeys("/".join(parts_of(scope)) for scope in scopes))
