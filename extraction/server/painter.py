"""Drawing pages in a process of their own: pdfium cannot be shared by threads, and a bad file can crash or hang it."""

from __future__ import annotations

import faulthandler
import io
import json
import threading
from collections.abc import Sequence
from contextlib import suppress

from extraction.core.errors import DocumentError
from extraction.documents.child import Child, attach, receive, send
from extraction.documents.worker import DOCUMENT, ERROR

SCALE = 2.2
"""Pixels a point: sharp on a dense screen, with the page at half its width."""
_SECONDS = 60


class Painter:
    """Starts its process when first asked, and again after a crash."""

    def __init__(self, passwords: Sequence[str] = ()) -> None:
        self._passwords = list(passwords)
        self._turn = threading.Lock()
        self._child: Child | None = None

    def jpeg(self, data: bytes, page: int) -> bytes:
        """Raises DocumentError."""
        with self._turn:
            child = self._child = self._child or Child(__name__)
            try:
                reply = child.exchange(json.dumps([page, self._passwords]).encode() + b"\n" + data)
            except (EOFError, OSError):
                self.close()
                raise DocumentError("Drawing this page crashed or took too long. Open the file itself.") from None
        if reply[:1] == ERROR:
            raise DocumentError(*json.loads(reply[1:]))
        return reply[1:]

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.process.kill()
            child.end()


def serve() -> None:
    from extraction.documents.render import render_page

    requests, replies = attach()
    with suppress(EOFError, BrokenPipeError):
        while True:
            settings, _, data = receive(requests).partition(b"\n")
            (page, passwords), picture = json.loads(settings), io.BytesIO()
            faulthandler.dump_traceback_later(_SECONDS, exit=True)
            try:
                render_page(data, page, passwords, SCALE).convert("RGB").save(picture, "jpeg", quality=90)
                reply = DOCUMENT + picture.getvalue()
            except DocumentError as error:
                reply = ERROR + json.dumps([str(error), error.code]).encode()
            faulthandler.cancel_dump_traceback_later()
            send(replies, reply)
