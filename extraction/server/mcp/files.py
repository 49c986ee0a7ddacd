"""Tools for the workspace's folders."""

import base64
import json
import re
from typing import Annotated, Literal

from pydantic import Field

from extraction.core.errors import UsageError
from extraction.operations.access.roles import Action
from extraction.operations.files import folders, results
from extraction.operations.files.sources import from_stored
from extraction.server.mcp.call import USUAL_WAIT, Call, Limit, Offset, Result, WaitSeconds, awaited, page, tool
from extraction.store import feed
from extraction.store.files import File

Path = Annotated[str, Field(description="A path in the workspace, such as incoming/acme-17.pdf.")]
Version = Annotated[int, Field(ge=1, description="Versions count from 1.")]

_CHARACTERS = {"text": 60_000, "base64": 300_000}
_BASE64_OF_A_DOCUMENT = re.compile(
    r"(JVBERi0|iVBORw0KGgo|/9j/|UEsDB|0M8R4KGx|SUkqA|TU0AK|UklGR|AAAA..Z0eX)[A-Za-z0-9+/\s]{16,}={0,2}\s*"
)
"""PDF, PNG, JPEG, new and old Office files, TIFF, WebP and HEIC."""


@tool(Action.WRITE)
def write_file(
    call: Call,
    path: Path,
    content: str,
    encoding: Annotated[
        Literal["text", "base64"] | None,
        Field(
            description="If it is left out: text, unless the content is the base64 of a PDF, picture or Office file."
        ),
    ] = None,
    waitSeconds: WaitSeconds = USUAL_WAIT,
) -> Result:
    """Write a new version of a file. Under incoming/, the views that watch it extract it, and `rows` says how it fared.

    Other paths keep your own notes and state. A file under critique/ or approved/ changes no row: use submit_critique.
    """
    path, cursor = _writable(call, path), feed.newest(call.store)
    file = folders.write(call.store, path, _decoded(content, encoding), call.principal.name)
    return _extracted(call, file, waitSeconds) | {"cursor": cursor}


@tool(Action.WRITE)
def restore_version(call: Call, path: Path, version: Version, waitSeconds: WaitSeconds = USUAL_WAIT) -> Result:
    """Write an earlier version of a file again, as its newest. No version is lost."""
    path, cursor = _writable(call, _readable(call, path)), feed.newest(call.store)
    file = folders.restore(call.store, path, version, call.principal.name)
    return _extracted(call, file, waitSeconds) | {"cursor": cursor}


@tool(Action.LOOK)
def read_file(call: Call, path: Path, version: Version | None = None, offset: Offset = 0) -> Result:
    """Read a file, or an earlier version of it. A long one comes in pieces: join each `content`, then decode.

    `origin` is "loop" for a row's critique or result, and "written" for what `actor` wrote, which nothing checked.
    """
    path = _readable(call, path)
    with call.store.snapshot():
        history = _history(call, path)
        chosen = history[-1] if version is None else next((v for v in history if v.version == version), None)
        if chosen is None:
            raise UsageError(f"{path} has no version {version}. Its newest is {history[-1].version}.")
        data = _shown(call, path, chosen.version) if folders.is_the_loops(path) else None
    content, encoding = _encoded(data or folders.read(call.store, path, chosen.version))
    end = offset + _CHARACTERS[encoding]
    piece = {"encoding": encoding, "content": content[offset:end], "nextOffset": end if end < len(content) else None}
    return _entry(path) | chosen._asdict() | piece


@tool(Action.LOOK)
def list_files(
    call: Call,
    path: Annotated[str, Field(description="A folder; the whole workspace if it is left out.")] = "/",
    offset: Offset = 0,
    limit: Limit = 200,
) -> Result:
    """List the files in a folder and below it that this key may read."""
    folder, principal = folders.clean(path, folder=True), call.principal
    if folder and not principal.may_read(folder) and not any(folders.within(s, folder) for s in principal.scopes):
        raise principal.denied(f"read {folder}/")
    with call.store.snapshot():
        found = {folders.path_of(file): (file.id, file.version) for file in folders.under(call.store, folder)}
        if not folder or folders.is_outgoing(folder):
            found |= {p: (row.file_id, row.version) for row in results.places(call.store) for p in row.paths()}
    paths = sorted(path for path in found if folders.within(path, folder) and principal.may_read(path))
    entries = (_entry(p) | {"fileId": found[p][0], "version": found[p][1]} for p in paths[offset : offset + limit])
    return page("files", entries, offset, len(paths))


@tool(Action.LOOK)
def list_versions(call: Call, path: Path, offset: Offset = 0, limit: Limit = 200) -> Result:
    """List a file's versions, oldest first, with who wrote each and when."""
    path = _readable(call, path)
    history = _history(call, path)
    return _entry(path) | page(
        "versions", (v._asdict() for v in history[offset : offset + limit]), offset, len(history)
    )


def _readable(call: Call, path: str) -> str:
    if not call.principal.may_read(path := folders.clean(path)):
        raise call.principal.denied(f"read {path}")
    return path


def _writable(call: Call, path: str) -> str:
    folders.check_writable(call.store, call.principal, path := folders.clean(path))
    return path


def _entry(path: str) -> Result:
    return {"path": path, "origin": "loop" if folders.is_the_loops(path) else "written"}


def _history(call: Call, path: str) -> list[folders.FileVersion]:
    if folders.is_the_loops(path):
        return results.versions(call.store, results.at(call.store, path), path.split("/")[0])
    return folders.versions(call.store, path)


def _shown(call: Call, path: str, version: int) -> bytes:
    place = results.at(call.store, path)
    if folders.within(path, folders.CRITIQUE):
        shown = results.critique(call.store, place, call.principal.may_read, version)
    else:
        shown = results.result(call.store, place)
    return json.dumps(shown, ensure_ascii=False, indent=1).encode("utf-8", "replace")


def _extracted(call: Call, file: File, seconds: float) -> Result:
    path, principal = folders.path_of(file), call.principal
    watchers = folders.watchers(call.store, path)
    runs = [call.context.background.submit(view, [from_stored(call.store, file)], principal.name) for view in watchers]
    runs += [call.context.background.submit(view, (), principal.name) for view in folders.looking_up(call.store, path)]
    outcome = awaited(runs, seconds)
    rows = [
        {"view": row.view, "status": row.status, "paths": list(filter(principal.may_read, row.paths()))}
        | ({"part": row.part} if row.part else {})
        for row in results.places(call.store, file_id=file.id)
        if row.is_known_to(principal.may_read)
    ]
    return {"path": path, "fileId": file.id, "version": file.version, "views": watchers, "rows": rows} | outcome


def _decoded(content: str, encoding: str | None) -> bytes:
    if encoding == "text" or (encoding is None and not _BASE64_OF_A_DOCUMENT.fullmatch(content)):
        return content.encode("utf-8", "replace")
    packed = "".join(content.split())
    try:
        return base64.b64decode(packed + "=" * (-len(packed) % 4), validate=True)
    except ValueError:
        raise UsageError('The content is not valid base64. Encode it again, or give encoding: "text".') from None


def _encoded(data: bytes) -> tuple[str, str]:
    try:
        if b"\0" not in data and not data.startswith(b"%PDF"):
            return data.decode("utf-8"), "text"
    except UnicodeDecodeError:
        pass
    return base64.b64encode(data).decode("ascii"), "base64"
