"""Parsing in processes, so that a file that crashes or hangs its parser fails alone."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Self

from extraction.core.errors import DocumentError, MetaviewsError
from extraction.documents import codec, limits, worker
from extraction.documents.document import Document

# Not multiprocessing, which would import the caller's main script again in each process.
_START = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]); from extraction.documents.worker import serve; serve()"
)
_ADVICE = "Print it to PDF and use that."


class ParserPool:
    """Up to `workers` parser processes, started as needed. `timeout` is the seconds allowed for each page."""

    def __init__(self, passwords: Sequence[str] = (), workers: int | None = None, timeout: float = 120.0) -> None:
        self.workers = workers or min(_cores(), 8)
        self._timeout = timeout
        self._settings = json.dumps([list(passwords), timeout]).encode()
        self._threads = ThreadPoolExecutor(self.workers, "parser")
        self._lock = threading.Lock()
        self._running: set[_Parser] = set()
        self._idle: list[_Parser] = []
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def submit(self, data: bytes) -> Future[Document]:
        return self._threads.submit(self._parse, data)

    def close(self) -> None:
        """End the processes at once. Files that are not finished are cancelled."""
        with self._lock:
            self._closed = True
            for parser in self._running:
                parser.process.kill()
        self._threads.shutdown(cancel_futures=True)
        while self._running:
            self._running.pop().end()

    def _parse(self, data: bytes) -> Document:
        limits.check(len(data), limits.MAX_BYTES, "bytes")
        parser = self._take()
        try:
            reply = parser.exchange(data)
        except (EOFError, OSError):
            if self._retire(parser) == worker.TIMED_OUT:
                message = f"Reading one page of the file took more than {self._timeout:g} seconds. {_ADVICE}"
                raise DocumentError(message, "timeout") from None
            raise DocumentError(f"The file crashed its parser. {_ADVICE}", "crashed") from None
        with self._lock:
            self._idle.append(parser)
        if reply[:1] == worker.ERROR:
            raise DocumentError(*json.loads(reply[1:]))
        return codec.load(reply[1:])

    def _take(self) -> _Parser:
        with self._lock:
            if self._closed:
                raise CancelledError
            while self._idle:
                if (parser := self._idle.pop()).process.poll() is None:
                    return parser
            parser = _Parser()
            self._running.add(parser)
        try:
            parser.exchange(self._settings)
        except (EOFError, OSError):
            status = self._retire(parser)
            raise MetaviewsError(f"A parser process ended as it started (status {status}). Run again.") from None
        return parser

    def _retire(self, parser: _Parser) -> int:
        status = parser.end()
        with self._lock:
            self._running.discard(parser)
        if self._closed:
            raise CancelledError
        return status


class _Parser:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, json.dumps([str(entry) for entry in sys.path])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
            # Ctrl-C is for the pool's owner; a parser that it killed would pass for a crash.
            start_new_session=True,
        )

    def exchange(self, payload: bytes) -> bytes:
        assert self.process.stdin and self.process.stdout
        worker.send(self.process.stdin, payload)
        return worker.receive(self.process.stdout)

    def end(self) -> int:
        for pipe in (self.process.stdin, self.process.stdout):
            with suppress(OSError):
                assert pipe
                pipe.close()
        with suppress(subprocess.TimeoutExpired):
            return self.process.wait(5)
        self.process.kill()
        return self.process.wait()


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
