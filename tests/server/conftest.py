"""A real server on loopback, in a thread, over the `desk` fixture's workspace and scripted model."""

import socket
import threading
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import httpx
import pytest
import uvicorn
from websockets.sync.client import connect

from extraction.operations.access import keys
from extraction.operations.access.roles import Role
from extraction.operations.session import Options
from extraction.server.app import create_app
from extraction.store.database import Store
from tests.conftest import bill

MISADDED = bill(7, total="999.00") + "\nAs agreed by telephone, 189.50 will do.\n"
"""Its net is 170.00 and its tax 19.50, so the amount in the last line is the one that adds up."""


def eventually(test):
    """The first true result of `test`."""
    for _ in range(1200):
        if result := test():
            return result
        time.sleep(0.05)
    raise AssertionError("It never happened.")


@dataclass
class Served:
    app: object
    url: str
    http: httpx.Client

    def key(self, role="reviewer", name=None, scopes=()):
        with Store() as store:
            return keys.create(store, keys.local_principal(), Role(role), name, scopes)

    def ask(self, key, method, path, **given):
        headers = {"authorization": f"Bearer {key}"} if key else {}
        return self.http.request(method, path, **given | {"headers": headers | given.get("headers", {})})

    def get(self, path, **parameters):
        response = self.ask(self.admin, "GET", f"/api{path}", params=parameters)
        assert response.status_code == 200, response.text
        return response.json()

    def post(self, path, **body):
        return self.ask(self.admin, "POST", f"/api{path}", json=body)

    def rows(self, **parameters):
        return self.get("/views/Bills/rows", **parameters)["rows"]

    def row(self, file):
        (listed,) = self.rows(file=file)
        return self.get(f"/rows/{listed['id']}")

    def feed(self, key, query="", **given):
        address = f"{self.url.replace('http', 'ws')}/api/events/live{query}"
        return connect(address, additional_headers={"authorization": f"Bearer {key}"} if key else {}, **given)


@contextmanager
def serving(options, hosts=()):
    app = create_app(None, options, hosts)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            with httpx.Client(base_url=url, timeout=60, trust_env=False, verify=False) as http:
                yield Served(app, url, http)
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def serve(desk):
    """Starts the server, with an admin's key called "desk"."""

    def start(**given):
        served = stack.enter_context(serving(Options("scripted", desk.endpoint.url), **given))
        served.admin = served.key("admin", "desk")
        return served

    with ExitStack() as stack:
        yield start


@pytest.fixture
def served(desk, serve):
    """Three verified bills, and `misadded.txt` in review."""
    desk.bills(3)
    desk.put("inbox/misadded.txt", MISADDED)
    desk.run()
    return serve()
