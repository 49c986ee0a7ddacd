"""Drawing pages in a process of their own: pdfium cannot be shared by threads, and a bad file can crash or hang it."""

from __future__ import annotations

import faulthandler
import io
import json
import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress

from extraction.core.errors import DocumentError
from extraction.documents.worker import DOCUMENT, ERROR, receive, send

SCALE = 2.2
"""Pixels a point: sharp on a dense screen, with the page at half its width."""
_SECONDS = 60


class Painter:
    """Starts its process when first asked, and again after a crash."""

    def __init__(self, passwords: Sequence[str] = ()) -> None:
        self._passwords = list(passwords)
        self._turn = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def jpeg(self, data: bytes, page: int) -> bytes:
        """Raises DocumentError."""
        with self._turn:
            process = self._process = self._process or _start()
            assert process.stdin and process.stdout
            try:
                send(process.stdin, json.dumps([page, self._passwords]).encode())
                send(process.stdin, data)
                reply = receive(process.stdout)
            except (EOFError, OSError):
                self.close()
                raise DocumentError("Drawing this page crashed or took too long. Open the file itself.") from None
        if reply[:1] == ERROR:
            raise DocumentError(*json.loads(reply[1:]))
        return reply[1:]

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()


def _start() -> subprocess.Popen[bytes]:
    pipe = subprocess.PIPE
    command = [sys.executable, "-P", "-m", __name__]
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, start_new_session=True)


def _serve() -> None:
    from extraction.documents.render import render_page

    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not land among the replies.
    with suppress(EOFError, BrokenPipeError):
        while True:
            (page, passwords), data, picture = json.loads(receive(requests)), receive(requests), io.BytesIO()
            faulthandler.dump_traceback_later(_SECONDS, exit=True)
            try:
                render_page(data, page, passwords, SCALE).convert("RGB").save(picture, "jpeg", quality=90)
                reply = DOCUMENT + picture.getvalue()
            except DocumentError as error:
                reply = ERROR + json.dumps([str(error), error.code]).encode()
            faulthandler.cancel_dump_traceback_later()
            send(replies, reply)


if __name__ == "__main__":
    _serve()
