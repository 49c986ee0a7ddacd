"""Starting the server, for `serve` and `review`."""

from __future__ import annotations

import errno
import ipaddress
import logging
import os
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from extraction.core.errors import MetaviewsError, UsageError

if TYPE_CHECKING:
    from extraction.operations.session import Options

USUAL_PORT = 8642
Port = Annotated[
    int | None, Option(metavar="N", min=0, max=65535, help=f"The port; 0 for any free one.  [default: {USUAL_PORT}]")
]


def require_extra() -> None:
    if not all(map(find_spec, ("fastapi", "uvicorn", "websockets", "mcp"))):
        raise MetaviewsError('The server is an extra. Install it with: pip install "metadata-views[server]"')


def serve(
    workspace: Path | None,
    options: Options,
    host: str,
    port: int | None,
    allowed: Sequence[str] = (),
    on_ready: Callable[[str], None] | None = None,
) -> None:
    """Serve until Ctrl-C. Without `on_ready` the port is a promise to other programs, so no other is taken."""
    require_extra()
    import uvicorn

    from extraction.cli.terminal import say
    from extraction.server.app import create_app

    where = " and to ".join(dict.fromkeys(endpoint.destination for endpoint in options.endpoints()))
    with _listen(host, USUAL_PORT if port is None else port, or_any=bool(on_ready) and port is None) as listener:
        app = create_app(workspace, options, [host, *allowed])
        address, port = listener.getsockname()[:2]
        url = f"http://{f'[{address}]' if ':' in address else address}:{port}"
        say(f"Serving {app.state.context.root} at {url} until Ctrl-C.")
        say(f"Documents that it extracts go to {where}." if where else "No model is used.")
        if not ipaddress.ip_address(address).is_loopback:
            say("Other machines can reach it, and it speaks plain HTTP. Put it behind a proxy with TLS.", "yellow")
        if on_ready:
            on_ready(url)
        else:
            say("Every request needs a key: `metaviews keys create --role reviewer` makes one.")
        logging.basicConfig(format="%(message)s")
        config = uvicorn.Config(app, log_level="warning", server_header=False, timeout_graceful_shutdown=3)
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listen(host: str, port: int, or_any: bool) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if or_any and error.errno == errno.EADDRINUSE:
            return _listen(host, 0, or_any=False)
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "Unknown address"
        raise UsageError(f"Cannot listen on {host}, port {port}: {cause}. Choose another --port or --host.") from None
    # asyncio sets this only on sockets of its own making; without it every reply waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
