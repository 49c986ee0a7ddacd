"""Where documents come from. The driver knows a Source, and not whether it is a file, a URL or an upload."""

from __future__ import annotations

import glob
import os
import stat
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from extraction.core.errors import DocumentError, UsageError
from extraction.documents.limits import MAX_BYTES
from extraction.operations.access.roles import is_legible
from extraction.operations.web import client
from extraction.store import content
from extraction.store.database import Store
from extraction.store.files import File

_CLUTTER = {"thumbs.db", "desktop.ini", "__macosx"}
_CLOCK_TICK_NS = 2 * 10**9


@dataclass(frozen=True, slots=True)
class Source:
    location: str
    """What makes it the same file next time: `file:...`, `workspace:...` or a URL."""
    path: str
    """What its row is called."""
    read: Callable[[], bytes]
    """Raises DocumentError."""
    signature: str | None = None
    """While this stays the same, the bytes are taken to; with None they are read on every run."""


@dataclass(frozen=True, slots=True)
class Inputs:
    sources: list[Source]
    folders: tuple[str, ...] = ()
    """Locations that were listed whole, so that a file known there and not among the sources has vanished."""


def from_bytes(path: str, data: bytes) -> Source:
    """Bytes written to a path inside the workspace. The path is only a name: nothing on disk is made from it."""
    parts = [part for part in path.replace("\\", "/").split("/") if part not in ("", ".")]
    if not parts or ".." in parts or not is_legible(path):
        raise UsageError(f"{path!r} is not a path inside the workspace. Write it like incoming/invoice.pdf.")
    return Source("workspace:" + "/".join(parts), "/".join(parts), lambda: _within_limit(data))


def from_stored(store: Store, file: File) -> Source:
    """A file as the workspace last saw it, so that it can be run without touching its origin."""
    return Source(file.location, file.path, partial(content.get, store, file.hash or "0"), file.signature)


def check(paths: Iterable[str | os.PathLike[str]]) -> list[str]:
    """Refuse a mistyped PATH before anything is made."""
    names = [os.fspath(path) for path in paths]
    if not names or not all(names):
        raise UsageError("No documents were named. Give a file, folder, glob or URL.")
    for name in names:
        if not _is_url(name) and next(_matches(name), None) is None:
            hint = "Only http and https URLs can be read." if "://" in name else "Check the path."
            raise UsageError(f"{name}: no such file or folder. {hint}")
    return names


def gather(store: Store, paths: Iterable[str | os.PathLike[str]], skip: Collection[Path] = ()) -> Inputs:
    """The documents that PATHs name: files, folders with all below them, globs and URLs. Never call it for a key."""
    names = check(paths)
    skipped = _locations(store, skip)
    found: dict[str, Source] = {}
    folders: list[str] = []
    for name in names:
        for source in [from_url(name)] if _is_url(name) else _local(store, name, folders):
            if source.location not in skipped:
                found.setdefault(source.location, source)
    if not found:
        raise UsageError(f"{', '.join(names)}: there are no files here. Hidden files are read only when named.")
    return Inputs(sorted(found.values(), key=lambda source: source.path), tuple(folders))


def below(store: Store, folder: Path, skip: Collection[Path] = ()) -> list[Source]:
    """The documents in a folder and all below it, of which there may be none."""
    skipped, found = _locations(store, skip), _walk(store, folder, {store.root})
    return sorted((source for source in found if source.location not in skipped), key=lambda source: source.path)


def signature(path: Path) -> str | None:
    try:
        info = path.stat()
    except OSError:
        return None
    # A file written a moment ago could be written again without its time changing.
    settled = abs(time.time_ns() - max(info.st_mtime_ns, info.st_ctime_ns)) > _CLOCK_TICK_NS
    return f"{info.st_size}:{info.st_mtime_ns}:{info.st_ctime_ns}" if settled else None


def _locations(store: Store, paths: Collection[Path]) -> set[str]:
    return {_storable(store.locate(path.parent) + path.name) for path in paths}


def is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _CLUTTER


def _is_url(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def _matches(name: str) -> Iterator[Path]:
    """A name that exists is never a pattern, so `scan [1].pdf` is safe."""
    name = os.path.expanduser(name)  # noqa: PTH111 (Path's raises on "~$lock.docx")
    if os.path.lexists(name):
        return iter([Path(name)])
    return map(Path, glob.iglob(name, recursive=True))  # noqa: PTH207 (Path.glob takes no absolute pattern)


def _local(store: Store, name: str, folders: list[str]) -> Iterator[Source]:
    visited = {store.root}
    for path in sorted(_matches(name)):
        if path.resolve().is_relative_to(store.root):
            continue
        if path.is_dir():
            folders.append(_storable(store.locate(path)))
            yield from _walk(store, path, visited)
        else:
            yield _file(store.locate(path.parent), path)


def _walk(store: Store, folder: Path, visited: set[Path]) -> Iterator[Source]:
    if folder.resolve() in visited:
        return
    visited.add(folder.resolve())
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError:
        yield _file(store.locate(folder.parent), folder)
        return
    prefix = store.locate(folder)
    for entry in entries:
        if is_clutter(entry.name):
            continue
        if os.path.isdir(entry):  # noqa: PTH112 (never raises)
            yield from _walk(store, folder / entry.name, visited)
        else:
            yield _file(prefix, folder / entry.name)


def _file(prefix: str, path: Path) -> Source:
    return Source(_storable(prefix + path.name), _storable(path.as_posix()), partial(_read, str(path)), signature(path))


def _read(name: str) -> bytes:
    path = Path(name)
    try:
        info = path.stat()
        if not stat.S_ISREG(info.st_mode):
            raise DocumentError("It is not a regular file, or is a folder that cannot be listed.", "inaccessible")
        if info.st_size > MAX_BYTES:
            raise _too_large()
        return path.read_bytes()
    except OSError as error:
        raise DocumentError(f"The file cannot be opened: {error.strerror}.", "inaccessible") from error


def from_url(url: str) -> Source:
    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise UsageError(f"{url}: this is not a valid URL ({error}).") from error
    if "@" in parts.netloc:
        raise UsageError("A URL with a password in it would be kept in the workspace. Download the file first.")
    return Source(_storable(url), _storable(url), partial(_fetch, url))


def _fetch(url: str) -> bytes:
    import httpx2

    data = bytearray()
    try:
        with client() as web, web.stream("GET", url, timeout=60, follow_redirects=True) as reply:
            if not reply.is_success:
                cause = f"HTTP Error {reply.status_code}: {reply.reason_phrase}"
                raise DocumentError(f"The URL cannot be fetched: {cause}.", "inaccessible")
            for chunk in reply.iter_bytes():
                data += chunk
                if len(data) > MAX_BYTES:
                    raise _too_large()
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
        raise DocumentError(f"The URL cannot be fetched: {error}.", "inaccessible") from error
    return bytes(data)


def _within_limit(data: bytes) -> bytes:
    if len(data) > MAX_BYTES:
        raise _too_large()
    return data


def _too_large() -> DocumentError:
    return DocumentError(f"The file is larger than the limit of {MAX_BYTES // 2**20} MB. Split it.", "too_large")


def _storable(name: str) -> str:
    """A file name need not be valid Unicode."""
    return name.encode("utf-8", "backslashreplace").decode("utf-8")
