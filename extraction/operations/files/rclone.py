"""A remote of the user's own rclone, which holds the sign-in to their drive. Nothing is ever written to it."""

from __future__ import annotations

import json
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from extraction.core.errors import DocumentError, MetaviewsError, UsageError
from extraction.documents.limits import MAX_BYTES
from extraction.operations.files.remotes import Entry, Remote

_LOG_PREFIX = re.compile(r"^[\d/]+ [\d:]+ (?:[A-Z]+ ?: )*")


@contextmanager
def open_rclone(source: str) -> Iterator[Remote]:
    if shutil.which("rclone") is None:
        raise UsageError(f"{source}: this names an rclone remote, and rclone is not installed. See rclone.org/install.")
    top = _listed(source, "--stat")
    if not top["IsDir"]:
        yield Remote("", [_entry(top, top["Name"], partial(_cat, source))])
        return
    with tempfile.TemporaryDirectory(prefix="metaviews-") as scratch:
        fetched = Path(scratch) / "files"

        def prefetch(entries: Sequence[Entry]) -> None:
            """One sign-in and parallel transfers for many files. Any that it misses is fetched alone, and says why."""
            shutil.rmtree(fetched, ignore_errors=True)
            (names := Path(scratch) / "names").write_bytes("".join(f"{e.name}\n" for e in entries).encode())
            with suppress(DocumentError):
                _rclone("copy", "--retries=1", f"--files-from-raw={names}", "--", source, str(fetched))

        def read(item: dict[str, Any]) -> bytes:
            with suppress(OSError):
                if (copy := fetched / str(item["Path"]).lstrip("/")).stat().st_size == item["Size"]:
                    return copy.read_bytes()
            return _cat(source + ("" if source.endswith((":", "/")) else "/") + item["Path"])

        found = _listed(source, "--recursive", "--files-only")
        name = source.rstrip(":/").rpartition("/")[2].rpartition(":")[2].partition(",")[0]
        yield Remote(name or "import", [_entry(item, item["Path"], partial(read, item)) for item in found], prefetch)


def _entry(item: dict[str, Any], name: str, read: partial[bytes]) -> Entry:
    """A Google Doc is exported as it is fetched, and has the size -1."""
    return Entry(name, max(item["Size"], 0), item.get("ModTime") or None, read)


def _listed(source: str, *flags: str) -> Any:
    try:
        return json.loads(_rclone("lsjson", "--no-mimetype", *flags, "--", source))
    except DocumentError as error:
        kind = UsageError if re.search("not found|didn't find|couldn't find", str(error)) else MetaviewsError
        raise kind(f"{source}: {error} `rclone listremotes` shows your remotes; `rclone config` mends one.") from None


def _cat(source: str) -> bytes:
    return _rclone("cat", f"--count={MAX_BYTES + 1}", "--", source)


def _rclone(command: str, *arguments: str) -> bytes:
    done = subprocess.run(
        [shutil.which("rclone") or "rclone", command, "--ask-password=false", *arguments],
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    if done.returncode:
        last = [f"exit status {done.returncode}", *done.stderr.decode("utf-8", "replace").strip().splitlines()][-1]
        raise DocumentError(f"rclone says: {_LOG_PREFIX.sub('', last).rstrip('.')}.", "inaccessible")
    return done.stdout
