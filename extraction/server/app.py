"""The application: the review page, the JSON API and MCP, all behind one gate."""

from __future__ import annotations

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI
from starlette.concurrency import run_in_threadpool

from extraction.operations.session import Options
from extraction.server.access import Gate
from extraction.server.context import Context


def create_app(workspace: Path | str | None, options: Options, hosts: Collection[str] = ()) -> FastAPI:
    from extraction.server.mcp.app import routes

    context = Context.of(workspace, options)
    mcp_routes, mcp_lifespan = routes(context)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        try:
            async with mcp_lifespan():
                yield
        finally:
            await run_in_threadpool(context.background.close)

    app = FastAPI(title="Metadata Views", lifespan=lifespan, docs_url=None, redoc_url=None, openapi_url=None)
    app.state.context = context
    app.router.routes.extend(mcp_routes)
    app.add_middleware(Gate, root=context.root, hosts=hosts)
    return app
