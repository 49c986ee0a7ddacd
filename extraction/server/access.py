"""The gate that every request passes: Host and Origin checks, then its key.

Mounted applications are behind it too, and find who is asking with `principal_of(scope)`.
"""

from __future__ import annotations

import ipaddress
from collections.abc import Collection
from pathlib import Path
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from extraction.core.errors import MetaviewsError
from extraction.operations.access.keys import BadKeyError, authenticate
from extraction.operations.access.roles import Action, DeniedError, Principal, Role
from extraction.store.database import Store

__all__ = ["Action", "BadKeyError", "DeniedError", "Gate", "Principal", "Role", "authenticate", "principal_of"]

OPEN = {("GET", "/"), ("POST", "/api/session"), ("POST", "/api/claim")}
"""The empty page, and the two routes that take their secret in the body."""
ASSETS = "/assets/"
KEY_PROTOCOL = "key."
"""A browser cannot set a WebSocket's headers, so it offers `key.SECRET` as a subprotocol."""
_OPEN_BODY_BYTES = 4096
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-store",
}


def principal_of(scope: Scope) -> Principal:
    principal: Principal = scope["principal"]
    return principal


def token_of(scope: Scope) -> str | None:
    scheme, _, token = Headers(scope=scope).get("authorization", "").partition(" ")
    offered = (
        name.removeprefix(KEY_PROTOCOL) for name in scope.get("subprotocols", ()) if name.startswith(KEY_PROTOCOL)
    )
    return token if scheme.lower() == "bearer" else next(offered, None)


class Gate:
    def __init__(self, app: ASGIApp, root: Path, hosts: Collection[str] = ()) -> None:
        self._app, self._root = app, root
        self._hosts = {"localhost", *(host.lower() for host in hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message.setdefault("headers", [])
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app
        if scope["type"] != "lifespan":
            try:
                await self._admit(scope)
            except MetaviewsError as error:
                app = refusal(error) if scope["type"] == "http" else WebSocketClose(1008)
        await app(scope, receive, send_guarded)

    async def _admit(self, scope: Scope) -> None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._is_ours(host):
            raise DeniedError("This server does not answer to that host name. Start it with --allow-host NAME.")
        if origin is not None and origin.lower().partition("://")[2] != host.lower():
            raise DeniedError("Requests from another site's pages are refused.")
        method, path = scope.get("method"), scope["path"]
        if (method, path) not in OPEN and not (method == "GET" and path.startswith(ASSETS)):
            scope["principal"] = await run_in_threadpool(self._identify, token_of(scope))
        elif "transfer-encoding" in headers or int(headers.get("content-length", 0)) > _OPEN_BODY_BYTES:
            raise DeniedError("This request must be small, and must state its length.")

    def _identify(self, token: str | None) -> Principal:
        with Store(self._root) as store:
            return authenticate(store, token)

    def _is_ours(self, host: str) -> bool:
        """Another site can point a name of its own at this machine, but not an address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._hosts or bool(ipaddress.ip_address(name))
        except ValueError:
            return False


def refusal(error: MetaviewsError) -> JSONResponse:
    if isinstance(error, BadKeyError):
        return JSONResponse({"detail": str(error)}, 401, {"www-authenticate": "Bearer"})
    return JSONResponse({"detail": str(error)}, 403 if isinstance(error, DeniedError) else 503)
