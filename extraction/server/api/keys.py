"""Signing in, and what admins manage: keys, the claim link, webhooks and the audit log."""

from datetime import timedelta
from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field

from extraction.operations.access import keys
from extraction.operations.access.roles import Action, Role
from extraction.operations.notify import webhooks
from extraction.server.access import token_of
from extraction.server.api.given import LARGEST, Caller, Id, Workspace, needs
from extraction.server.api.shapes import Asked
from extraction.store import feed
from extraction.store.service.webhooks import Webhook

signing = APIRouter(tags=["Signing in"])
managing = APIRouter(tags=["Managing"], dependencies=[needs(Action.MANAGE)])


class Secret(Asked):
    secret: str


class Claim(Secret):
    name: str


class NewKey(Asked):
    role: Role
    name: str | None = None
    scopes: list[str] = Field([], max_length=100)


class Offer(Asked):
    hours: float = Field(24, gt=0, le=720)


class Me(BaseModel):
    name: str
    role: Role
    scopes: list[str]
    may: list[str]


@signing.post("/session", status_code=201)
def sign_in(store: Workspace, asked: Secret) -> dict[str, str]:
    """Exchange a key or a sign-in link's secret for a `session`, which works as a key for 12 hours."""
    return {"session": keys.sign_in(store, asked.secret)}


@signing.delete("/session", dependencies=[needs(Action.LOOK)], status_code=204)
def sign_out(request: Request, store: Workspace) -> None:
    keys.sign_out(store, token_of(request.scope) or "")


@signing.post("/claim", status_code=201)
def claim(store: Workspace, asked: Claim) -> dict[str, str]:
    """Spend a claim link's secret, and get the owner's `key`."""
    return {"key": keys.claim(store, asked.secret, asked.name)}


@signing.get("/me", dependencies=[needs(Action.LOOK)])
def me(caller: Caller) -> Me:
    allowed = [action.name.lower() for action in Action if caller.may(action)]
    return Me(name=caller.name, role=caller.role, scopes=list(caller.scopes), may=allowed)


@managing.get("/keys")
def list_keys(store: Workspace) -> list[keys.Key]:
    return keys.listed(store)


@managing.post("/keys", status_code=201)
def create_key(store: Workspace, caller: Caller, asked: NewKey) -> dict[str, str]:
    """Make a key, and get its `name` and, only this once, the `key`."""
    token = keys.create(store, caller, asked.role, asked.name, asked.scopes)
    return {"name": keys.authenticate(store, token).name, "key": token}


@managing.delete("/keys/{name}", status_code=204)
def revoke_key(store: Workspace, caller: Caller, name: str) -> None:
    keys.revoke(store, caller, name)


@managing.post("/claim-links", status_code=201)
def offer_claim(request: Request, store: Workspace, caller: Caller, asked: Offer) -> dict[str, str]:
    """A `link` that makes one person the owner. Where there is an owner already, only the owner can make one."""
    token = keys.offer_claim(store, caller, timedelta(hours=asked.hours))
    return {"link": keys.link(str(request.base_url), "claim", token)}


@managing.get("/webhooks")
def list_webhooks(store: Workspace) -> list[Webhook]:
    """Webhooks are added only from the command line, so that no key can make the server call a URL."""
    return webhooks.listed(store)


@managing.delete("/webhooks/{webhook}", status_code=204)
def remove_webhook(store: Workspace, caller: Caller, webhook: Id) -> None:
    webhooks.remove(store, webhook, caller.name)


@managing.get("/log")
def audit_log(
    store: Workspace,
    actor: str | None = None,
    before: Annotated[int | None, Query(ge=0, le=LARGEST, description="An entry's id, to page back.")] = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
) -> list[feed.Entry]:
    """The audit log, newest first."""
    return feed.audit_log(store, actor=actor, before=before, limit=limit)
