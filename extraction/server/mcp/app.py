"""The three transports: Streamable HTTP and SSE behind the server's gate, and stdio for one local caller."""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, closing

from mcp.server.transport_security import TransportSecuritySettings
from starlette.concurrency import run_in_threadpool
from starlette.routing import BaseRoute

from extraction.models.embedded.process import kept_loaded
from extraction.operations.access.roles import Principal
from extraction.server.context import Context
from extraction.server.mcp.server import build

MAX_REQUEST_BYTES = 48 * 2**20
"""A file of 36 MB, as base64."""


def routes(context: Context) -> tuple[list[BaseRoute], Callable[[], AbstractAsyncContextManager[None]]]:
    """The routes for /mcp and /sse, and what must run for as long as they are served."""
    server = build(context)
    gated = TransportSecuritySettings(enable_dns_rebinding_protection=False)  # the gate checks Host and Origin
    # With no sessions, each request stands on its own key, and a restart cuts no client off.
    http = server.streamable_http_app(
        stateless_http=True, json_response=True, transport_security=gated, max_request_body_size=MAX_REQUEST_BYTES
    )
    sse = server.sse_app(transport_security=gated, max_request_body_size=MAX_REQUEST_BYTES)

    @asynccontextmanager
    async def lifespan() -> AsyncIterator[None]:
        await run_in_threadpool(context.background.submit_waiting, "server")
        async with server.session_manager.run():
            yield

    return [*http.routes, *sse.routes], lifespan


def serve_stdio(context: Context, principal: Principal) -> None:
    """Serve until the host closes standard input."""
    with kept_loaded(), closing(context):
        context.background.submit_waiting(principal.name)
        build(context, principal).run("stdio")
