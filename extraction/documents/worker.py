"""The parser process, and the frames in which it talks to its pool."""

from __future__ import annotations

import faulthandler
import json
import os
import signal
import struct
import sys
from contextlib import suppress
from typing import IO

from extraction.core.errors import DocumentError
from extraction.documents import codec, limits
from extraction.documents.parse import parse

DOCUMENT, ERROR = b"D", b"E"
TIMED_OUT = 1
"""The status with which faulthandler's watchdog ends a process."""
_LENGTH = struct.Struct("<Q")
_MAX_MEMORY = 6 * 2**30


def send(pipe: IO[bytes], payload: bytes) -> None:
    pipe.write(_LENGTH.pack(len(payload)))
    pipe.write(payload)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    header = pipe.read(_LENGTH.size)
    if len(header) == _LENGTH.size:
        (length,) = _LENGTH.unpack(header)
        if len(payload := pipe.read(length)) == length:
            return payload
    raise EOFError


def serve() -> None:
    """Parse files from standard input until it closes, as it does when the pool's process dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not land among the replies.
    _limit_memory()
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
