"""The parser process."""

from __future__ import annotations

import faulthandler
import json
import sys
from contextlib import suppress
from importlib import import_module

from extraction.core.errors import DocumentError
from extraction.documents import codec, limits
from extraction.documents.child import attach, receive, send
from extraction.documents.parse import parse

DOCUMENT, ERROR = b"D", b"E"
TIMED_OUT = 1
"""The status with which faulthandler's watchdog ends a process."""
_MAX_MEMORY = 6 * 2**30
_FOR_PDFS = ("extraction.documents.pdf.file", "numpy")
"""Loaded at once: most files are PDFs, and the pool may not be ready yet."""


def serve() -> None:
    """Parse files from standard input until it closes, as it does when the pool's process dies."""
    requests, replies = attach()
    _limit_memory()
    with suppress(Exception):  # the first PDF will meet the same fault, and report it
        for module in _FOR_PDFS:
            import_module(module)
    passwords, timeout = json.loads(receive(requests))

    def wind_watchdog() -> None:
        # It is a thread in C, so it fires even while a library holds the interpreter, and outlives the pool.
        faulthandler.dump_traceback_later(timeout, exit=True)

    limits.on_page.set(wind_watchdog)
    send(replies, b"")
    with suppress(EOFError, BrokenPipeError):
        while True:
            data = receive(requests)
            wind_watchdog()
            try:
                reply = DOCUMENT + codec.dump(parse(data, passwords))
            except DocumentError as error:
                reply = ERROR + json.dumps([str(error), error.code]).encode()
            faulthandler.cancel_dump_traceback_later()
            send(replies, reply)


def _limit_memory() -> None:
    """A small file can unpack to any size; better that this process fails than the machine."""
    if sys.platform == "linux":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (_MAX_MEMORY, _MAX_MEMORY))
