"""The application: the review page, the JSON API and MCP, all behind one gate."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, closing
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import APIRouter, FastAPI, HTTPException, Request, Response

from extraction.models.embedded.process import kept_loaded
from extraction.operations.access.roles import Action
from extraction.operations.notify import outbox
from extraction.operations.session import Options
from extraction.server.access import ASSETS, OPEN, Gate
from extraction.server.api import audit, decisions, defining, errors, events, exports, files, keys, rows, views
from extraction.server.api.given import needs
from extraction.server.context import Context
from extraction.server.mcp.app import MAX_REQUEST_BYTES
from extraction.server.mcp.app import routes as mcp_of
from extraction.server.takeover import taking_over

_FOLDER = Path(__file__).parent / "page"
_PAGE = {path.relative_to(_FOLDER).as_posix(): path for path in _FOLDER.rglob("*")}
# Not from `mimetypes`: Windows' registry can call a script plain text, which a browser then refuses to run.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_API = (
    views.router,
    defining.router,
    exports.router,
    rows.router,
    decisions.router,
    audit.router,
    events.router,
    keys.signing,
    keys.managing,
)
_JSON_BYTES = 4 * 2**20
_own = APIRouter(include_in_schema=False)


def create_app(workspace: Path | str | None, options: Options, hosts: Collection[str] = ()) -> FastAPI:
    """`hosts` are the names, beside localhost and addresses, by which clients may reach it."""
    context = Context.of(workspace, options)
    mcp_routes, mcp_lifespan = mcp_of(context)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with kept_loaded(), outbox.in_background(context.root), closing(context):
            async with mcp_lifespan(), taking_over(context):
                yield

    app = FastAPI(title="Metadata Views", version=version("metadata-views"), lifespan=lifespan, openapi_url=None)
    app.state.context = context
    for router in _API:
        app.include_router(router, prefix="/api", max_body_size=_JSON_BYTES)
    app.include_router(defining.trials, prefix="/api", max_body_size=MAX_REQUEST_BYTES)
    app.include_router(files.router, prefix="/api")
    app.include_router(_own)
    app.router.routes.extend(mcp_routes)
    errors.install(app)
    app.add_middleware(Gate, root=context.root, hosts=hosts)
    return app


@_own.get("/")
def _page() -> Response:
    return _asset("index.html")


@_own.get(ASSETS + "{name:path}")
def _asset(name: str) -> Response:
    if name not in _PAGE or _PAGE[name].suffix not in _TYPES:
        raise HTTPException(404, "There is no such file.")
    return Response(_PAGE[name].read_bytes(), media_type=_TYPES[_PAGE[name].suffix])


@_own.get("/api/openapi.json", dependencies=[needs(Action.LOOK)])
def _openapi(request: Request) -> dict[str, Any]:
    """FastAPI cannot see the gate or the shape of our errors, so they are added here."""
    described: dict[str, Any] = request.app.openapi()
    schemas = described["components"]["schemas"]
    schemas["HTTPValidationError"] = {"type": "object", "properties": {"detail": {"type": "string"}}}
    schemas.pop("ValidationError", None)
    described["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    for method, path in OPEN:
        described["paths"].get(path, {}).get(method.lower(), {})["security"] = []
    return described | {"security": [{"key": []}]}
