"""Parsing in processes, so that a file that crashes or hangs its parser fails alone."""

from __future__ import annotations

import json
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Self

from extraction.core.errors import DocumentError, MetaviewsError
from extraction.documents import codec, limits, worker
from extraction.documents.child import Child, cores
from extraction.documents.document import Document

_ADVICE = "Print it to PDF and use that."
_early: list[Child] = []


@contextmanager
def head_start() -> Iterator[None]:
    """Start a parser now, for the first pool that needs one. It loads its libraries while we load ours."""
    with suppress(OSError):  # a pool will try again, and say why it cannot
        _early.append(Child(worker.__name__))
    try:
        yield
    finally:
        while _early:
            unused = _early.pop()
            unused.process.kill()
            unused.end()


class ParserPool:
    """Up to `workers` parser processes, started as needed. `timeout` is the seconds allowed for each page."""

    def __init__(self, passwords: Sequence[str] = (), workers: int | None = None, timeout: float = 120.0) -> None:
        self.workers = workers or min(cores(), 8)
        self._timeout = timeout
        self._settings = json.dumps([list(passwords), timeout]).encode()
        self._threads = ThreadPoolExecutor(self.workers, "parser")
        self._lock = threading.Lock()
        self._running: set[Child] = set()
        self._idle: list[Child] = []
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

    def _take(self) -> Child:
        with self._lock:
            if self._closed:
                raise CancelledError
            while self._idle:
                if (parser := self._idle.pop()).process.poll() is None:
                    return parser
            parser = _early.pop() if _early else Child(worker.__name__)
            self._running.add(parser)
        try:
            parser.exchange(self._settings)
        except (EOFError, OSError):
            status = self._retire(parser)
            raise MetaviewsError(f"A parser process ended as it started (status {status}). Run again.") from None
        return parser

    def _retire(self, parser: Child) -> int:
        status = parser.end()
        with self._lock:
            self._running.discard(parser)
        if self._closed:
            raise CancelledError
        return status
