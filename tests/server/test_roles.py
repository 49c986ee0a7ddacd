"""Every role against every route."""

import pytest
from fastapi.routing import iter_route_contexts
from starlette.routing import WebSocketRoute
from websockets.exceptions import InvalidStatus

from tests.conftest import bill

MANAGING = {"owner", "admin"}
REVIEWING = MANAGING | {"reviewer"}
READING = REVIEWING | {"viewer"}
SCOPED = {"viewer in incoming/acme", "reviewer in incoming/acme"}
EVERY_KEY = READING | SCOPED | {"executor", "validator"}
ANYONE = EVERY_KEY | {"no key", "wrong key", "revoked key"}

WHO = {
    "GET /": ANYONE,
    "GET /assets/{name}": ANYONE,
    "POST /api/session": ANYONE,
    "POST /api/claim": ANYONE,
    "DELETE /api/session": EVERY_KEY,
    "GET /api/me": EVERY_KEY,
    "GET /api/openapi.json": EVERY_KEY,
    "GET /api/views": EVERY_KEY,
    "POST /api/views": MANAGING,
    "GET /api/built-in-views": MANAGING,
    "POST /api/drafts": MANAGING,
    "POST /api/trials": MANAGING,
    "GET /api/views/{view}/definition": MANAGING,
    "POST /api/views/{view}/columns": MANAGING,
    "GET /api/views/{view}/rows": READING,
    "GET /api/views/{view}/export": READING,
    "POST /api/views/{view}/retry": REVIEWING,
    "POST /api/views/{view}/sql": READING,
    "GET /api/views/{view}/usage": READING,
    "POST /api/views/{view}/runs": MANAGING | {"executor"},
    "GET /api/views/{view}/audit": READING,
    "POST /api/views/{view}/audit": REVIEWING,
    "POST /api/audit/{item}": REVIEWING,
    "GET /api/rows/{row}": READING,
    "GET /api/rows/{row}/pages/{page}/image": READING,
    "GET /api/rows/{row}/pages/{page}/words": READING,
    "GET /api/rows/{row}/pages/{page}/text": READING,
    "GET /api/rows/{row}/candidates": READING,
    "GET /api/rows/{row}/lines": READING,
    "GET /api/rows/{row}/history": READING,
    "POST /api/rows/{row}/preview": REVIEWING,
    "POST /api/rows/{row}/corrections": REVIEWING,
    "POST /api/rows/{row}/approve": REVIEWING,
    "POST /api/rows/{row}/reject": REVIEWING,
    "POST /api/rows/{row}/notes": REVIEWING,
    "POST /api/rows/{row}/restore": REVIEWING,
    "POST /api/rows/{row}/matches": REVIEWING,
    "POST /api/rows/{row}/split": REVIEWING,
    "POST /api/rows/{row}/join": REVIEWING,
    "POST /api/rows/{row}/undo": REVIEWING,
    "POST /api/rows/{row}/re-extract": REVIEWING,
    "PUT /api/files/{path}": REVIEWING | {"executor", "reviewer in incoming/acme"},
    "GET /api/events": READING,
    "SOCKET /api/events/live": READING,
    "GET /api/activity": READING,
    "GET /api/keys": MANAGING,
    "POST /api/keys": MANAGING,
    "DELETE /api/keys/{name}": MANAGING,
    "POST /api/claim-links": MANAGING,  # and where there is an owner, only the owner: see test_keys.py
    "GET /api/webhooks": MANAGING,
    "DELETE /api/webhooks/{webhook}": MANAGING,
    "GET /api/log": MANAGING,
    # MCP lets any key in, and then judges each tool; tests/mcp has that table.
    "POST /mcp": EVERY_KEY,
    "GET /sse": EVERY_KEY,
    "POST /messages/{path}": EVERY_KEY,
}
FILLED = {"view": "Bills", "row": 1, "page": 1, "item": 1, "webhook": 1, "name": "main.js", "path": "incoming/acme/a"}


def routes_of(app):
    for route in iter_route_contexts(app.routes):
        methods = ["SOCKET"] if isinstance(route.original_route, WebSocketRoute) else route.methods or ["POST"]
        yield from (f"{method} {route.path_format}" for method in methods if method != "HEAD")


def answer(served, key, route):
    """The status and the text. Requests have no body, so that those which are let in change little."""
    method, path = route.format(**FILLED).split()
    if method == "SOCKET":
        try:
            with served.feed(key):
                return 101, ""
        except InvalidStatus as refusal:
            return refusal.response.status_code, ""
    with served.http.stream(method, path, headers={"authorization": f"Bearer {key}"} if key else {}) as response:
        is_endless = "event-stream" in response.headers.get("content-type", "")
        return response.status_code, "" if is_endless else response.read().decode("latin-1")


@pytest.fixture
def holders(served):
    made = {name: served.key(name.split()[0], scopes=name.split()[2:]) for name in EVERY_KEY}
    made |= {"no key": None, "wrong key": "mv_wrong", "revoked key": served.key("admin", "gone")}
    assert served.ask(served.admin, "DELETE", "/api/keys/gone").status_code == 204
    return made


def test_every_route_lets_in_exactly_the_roles_that_it_should(served, holders):
    assert sorted(routes_of(served.app)) == sorted(WHO), "A new route needs a line in WHO."
    for route, allowed in WHO.items():
        statuses = {name: answer(served, key, route)[0] for name, key in holders.items()}
        assert {name for name, status in statuses.items() if status not in (401, 403)} == allowed, route
        assert max(statuses.values()) < 500, route


def test_no_route_shows_results_to_an_executor_a_validator_or_a_scoped_key(served, holders):
    assert "B-1000" in answer(served, holders["viewer"], "GET /api/rows/{row}")[1]
    for name in EVERY_KEY - READING:
        for route in WHO:
            text = answer(served, holders[name], route)[1]
            assert "B-100" not in text and "000.txt" not in text, (name, route)
        assert served.ask(holders[name], "GET", "/api/views").json()[0]["rows"] is None


@pytest.mark.parametrize(
    ("holder", "writable"),
    [
        ("executor", {"incoming/a.txt", "incoming/acme/a.txt", "incoming/acmeco/a.txt"}),
        ("validator", {"critique/a.txt", "approved/a.txt", "APPROVED/a.txt", "/approved/b.txt"}),
        ("reviewer in incoming/acme", {"incoming/acme/a.txt"}),
    ],
)
def test_a_key_writes_only_its_own_folders(serve, holder, writable):
    served = serve()
    key = served.key(holder.split()[0], scopes=holder.split()[2:])
    paths = ["incoming/a.txt", "incoming/acme/a.txt", "incoming/acmeco/a.txt", "critique/a.txt", "review/a.txt"]
    paths += ["approved/a.txt", "APPROVED/a.txt", "/approved/b.txt", "incoming/acme/%2E%2E/%2E%2E/approved/c.txt"]
    assert {
        path for path in paths if served.ask(key, "PUT", f"/api/files/{path}", content=bill(1)).is_success
    } == writable
