"""A Python process of our own, and the frames in which it and its owner talk."""

from __future__ import annotations

import gc
import json
import os
import signal
import struct
import subprocess
import sys
from contextlib import suppress
from typing import IO

# Not multiprocessing, which would import the caller's main script again in each process.
_START = "import json, sys; sys.path[:] = json.loads(sys.argv[1]); from MODULE import serve; serve()"
_LENGTH = struct.Struct("<Q")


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


def attach() -> tuple[IO[bytes], IO[bytes]]:
    """For a child, as it starts: the pipes for its requests and its replies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The work makes many small objects, and searching them for cycles every 700 is slow. A full search must then
    # follow fewer partial ones, or finished documents pile up.
    gc.set_threshold(50_000, 1, 2)
    gc.freeze()  # nor need the libraries ever be searched
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not land among the replies.
    return sys.stdin.buffer, replies


class Child:
    """Runs a module's `serve()`."""

    def __init__(self, module: str) -> None:
        paths = json.dumps([str(entry) for entry in sys.path])
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START.replace("MODULE", module), paths],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1", "POLARS_MAX_THREADS": "1"},
            # Ctrl-C is for the owner; a child that it killed would pass for a crash.
            start_new_session=True,
        )

    def exchange(self, payload: bytes) -> bytes:
        assert self.process.stdin and self.process.stdout
        send(self.process.stdin, payload)
        return receive(self.process.stdout)

    def end(self) -> int:
        for pipe in (self.process.stdin, self.process.stdout):
            with suppress(OSError):
                assert pipe
                pipe.close()
        with suppress(subprocess.TimeoutExpired):
            return self.process.wait(5)
        self.process.kill()
        return self.process.wait()


def cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
