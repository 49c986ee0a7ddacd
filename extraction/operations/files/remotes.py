"""Listing and fetching what an import names: a ZIP archive, anything that fsspec opens, or an rclone remote."""

from __future__ import annotations

import io
import os
import re
import stat
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any
from urllib.parse import unquote, urlsplit

from extraction.core.errors import DocumentError, MetaviewsError, UsageError
from extraction.documents import limits
from extraction.operations.files.sources import from_url

_RCLONE = re.compile(r":?[\w.+@][\w .+@-]*(,.*)?:")
_SIGNS_OF_CHANGE = ("etag", "md5hash", "mtime", "lastmodified", "last-modified", "last_modified", "updated", "created")
_UNPACKED_FLOOR, _UNPACKED_RATIO = 2**30, 100


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    """Its path below the source."""
    size: int
    signature: str | None
    """While this stays the same, the bytes are taken to. None where the source gives no sign of a change."""
    read: Callable[[], bytes]
    """Raises DocumentError."""


@dataclass(frozen=True, slots=True)
class Remote:
    name: str
    """What the source is called, for a folder to keep its files in; empty for a single file."""
    entries: list[Entry]
    prefetch: Callable[[Sequence[Entry]], None] = lambda entries: None
    """These are about to be read."""


@contextmanager
def open_remote(source: str, workspace: Path, passwords: Sequence[str] = ()) -> Iterator[Remote]:
    """A name that exists on this machine is never a remote's. The workspace's own folder is left out."""
    from extraction.operations.files.rclone import open_rclone

    if not source.strip():
        raise UsageError("Name what to import: a ZIP archive, a folder, an fsspec URL or an rclone remote.")
    is_local = os.path.lexists(os.path.expanduser(source)) or bool(os.path.splitdrive(source)[0])  # noqa: PTH111
    if not is_local and "://" not in source and _RCLONE.match(source):
        with open_rclone(source) as remote:
            yield _unpacked(remote, passwords)
    elif source.lower().startswith(("http://", "https://")):
        yield _unpacked(_from_the_web(source), passwords)
    elif is_local and source.lower().endswith(".zip") and Path(source).expanduser().is_file():
        with _trouble(source, UsageError):
            archive = Path(source).expanduser().open("rb")
        with archive:
            yield _archive(Path(source).name, archive, passwords)
    else:
        yield _unpacked(_through_fsspec(source, workspace), passwords)


def _unpacked(remote: Remote, passwords: Sequence[str]) -> Remote:
    if remote.name or not remote.entries or not (only := remote.entries[0]).name.lower().endswith(".zip"):
        return remote
    try:
        return _archive(only.name, io.BytesIO(only.read()), passwords)
    except DocumentError as error:
        raise MetaviewsError(f"{only.name}: {error}") from error


def _archive(name: str, file: IO[bytes], passwords: Sequence[str]) -> Remote:
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
        raise UsageError(f"{name}: this is not a ZIP archive, or it is cut short. Download it again.") from None
    members = [m for m in archive.infolist() if not m.is_dir() and not stat.S_ISLNK(m.external_attr >> 16)]
    unpacked = sum(member.file_size for member in members)
    if unpacked > _UNPACKED_FLOOR + _UNPACKED_RATIO * file.seek(0, io.SEEK_END):
        raise UsageError(f"{name}: it would unpack to {unpacked // 2**20:,} MB. If that is right, unpack it first.")
    entries = [
        Entry(_member_name(m), m.file_size, f"{m.CRC}:{m.date_time}", partial(_member, archive, m, passwords))
        for m in members
    ]
    return Remote(name[:-4], entries)


def _member_name(member: zipfile.ZipInfo) -> str:
    """macOS and Linux write UTF-8 without saying so."""
    with suppress(UnicodeError):
        return member.filename if member.flag_bits & 0x800 else member.filename.encode("cp437").decode("utf-8")
    return member.filename


def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, passwords: Sequence[str]) -> bytes:
    is_locked = member.flag_bits & 1
    for password in passwords if is_locked else [""]:
        # A wrong password can pass the first check and fail as damage. Each decompressor has errors of its own.
        with suppress(Exception), archive.open(member, pwd=password.encode()) as file:
            return file.read(limits.MAX_BYTES + 1)
    if is_locked:
        raise DocumentError("It is encrypted. Give its --password; if it uses AES, unpack it first.", "encrypted")
    raise DocumentError("It is damaged, or packed in a way that cannot be read. Unpack the archive first.")


def _from_the_web(url: str) -> Remote:
    """One file, with our own client: fsspec's needs another package. The query may be a secret, and is not kept."""
    read = from_url(url).read
    return Remote("", [Entry(PurePosixPath(unquote(urlsplit(url).path)).name or "download", 0, None, read)])


def _through_fsspec(source: str, workspace: Path) -> Remote:
    import fsspec

    with _trouble(source, UsageError):
        system, root = fsspec.core.url_to_fs(source)
    with _trouble(source, MetaviewsError):
        if re.search(r"[*?[]", root) and not system.exists(root):
            found, root = system.glob(root, detail=True), re.sub(r"(^|/)[^/]*[*?[].*", "", root)
        elif root and (info := system.info(root))["type"] != "directory":
            return Remote("", [_entry(system, root, info, PurePosixPath(root).name)])
        else:
            found = system.find(root, detail=True)
    entries = [
        _entry(system, path, info, path.removeprefix(root.rstrip("/")).lstrip("/"))
        for path, info in sorted(found.items())
        if info["type"] == "file" or info.get("islink")
        if not ("file" in system.protocol and Path(path).resolve().is_relative_to(workspace))
    ]
    return Remote(PurePosixPath(root).name or "import", entries)


def _entry(system: Any, path: str, info: dict[str, Any], name: str) -> Entry:
    def read() -> bytes:
        with _trouble(path, DocumentError), system.open(path, "rb") as file:
            data = bytearray()
            while len(data) <= limits.MAX_BYTES and (more := file.read(2**23)):
                data += more
            return bytes(data)

    signs = [str(value) for key, value in sorted(info.items()) if key.casefold() in _SIGNS_OF_CHANGE and value]
    return Entry(name, info.get("size") or 0, ":".join(signs) or None, read)


@contextmanager
def _trouble(source: str, kind: type[MetaviewsError]) -> Iterator[None]:
    """Each of fsspec's back ends raises errors of its own."""
    shown = re.sub(r"(?<=://)[^/]*@|\?.*", "", source)
    place = "" if kind is DocumentError else f"{shown}: "
    try:
        yield
    except FileNotFoundError as error:
        missing = DocumentError if kind is DocumentError else UsageError
        raise missing(f"{place}no such file or folder can be reached. Check the path.") from error
    except ImportError as error:
        raise UsageError(f"{place}a package is missing. {str(error).rstrip('.')}.") from error
    except Exception as error:
        cause = getattr(error, "strerror", None) or str(error).replace(source, shown) or type(error).__name__
        raise kind(f"{place}it cannot be read ({cause}). Check the address and your access to it.") from error
