"""A server on loopback, and agents that reach it with the official client."""

import asyncio
import socket
import threading
from contextlib import ExitStack, asynccontextmanager

import httpx2
import uvicorn
from anyio.from_thread import start_blocking_portal
from mcp import Client
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from extraction.operations.access import keys
from extraction.operations.access.roles import Role
from extraction.server.app import create_app
from extraction.store.database import Store


class Refused(Exception):
    """The tool answered with an error."""


class Agent:
    """Call it with a tool's name and arguments."""

    def __init__(self, stack, connecting):
        self._portal = stack.enter_context(start_blocking_portal())
        self._client = stack.enter_context(self._portal.wrap_async_context_manager(connecting))

    def __call__(self, tool, /, **arguments):
        result = self._portal.call(self._client.call_tool, tool, arguments)
        if result.is_error:
            raise Refused(result.content[0].text)
        return result.structured_content

    def content(self, tool, /, **arguments):
        return self._portal.call(self._client.call_tool, tool, arguments).content

    def tools(self):
        return self._portal.call(self._client.list_tools).tools


@asynccontextmanager
async def over_http(url, key, **settings):
    headers = {"Authorization": f"Bearer {key}"}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=120, verify=False, trust_env=False) as http,
        Client(streamable_http_client(f"{url}/mcp", http_client=http), **settings) as client,
    ):
        yield client


def over_sse(url, key, **settings):
    return Client(sse_client(f"{url}/sse", headers={"Authorization": f"Bearer {key}"}), **settings)


class Served(ExitStack):
    def __init__(self, root, options):
        super().__init__()
        self.root = root
        listener = self.enter_context(socket.create_server(("127.0.0.1", 0)))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        server = uvicorn.Server(uvicorn.Config(create_app(root, options), log_config=None, timeout_graceful_shutdown=1))
        thread = threading.Thread(target=lambda: asyncio.run(server.serve([listener])), daemon=True)
        thread.start()
        self.callback(thread.join)
        self.callback(setattr, server, "should_exit", True)
        self.admin = self.agent("admin")

    def key(self, role, *scopes):
        with Store(self.root) as store:
            return keys.create(store, keys.local_principal(), Role(role), scopes=scopes)

    def agent(self, role, *scopes, over=over_http, **settings):
        return Agent(self, over(self.url, self.key(role, *scopes), **settings))
