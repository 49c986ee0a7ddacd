"""Uploads. A path is only a name inside the workspace, and the bytes come in the request."""

import hashlib
from itertools import count
from pathlib import PurePosixPath
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from extraction.documents import limits
from extraction.operations.access.roles import Action, Principal
from extraction.operations.files import folders
from extraction.operations.files.sources import from_stored
from extraction.operations.run.unfinished import announce
from extraction.server.api.given import Caller, Shared, edition_named, needs
from extraction.server.context import Context
from extraction.store import files
from extraction.store.database import Store
from extraction.store.files import File

router = APIRouter(tags=["Files"])
_BYTES = {"requestBody": {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}}


class Kept(BaseModel):
    path: str
    version: int
    new: bool
    views: list[str] = Field(description="The views that will extract it.")


@router.put("/files/{path:path}", dependencies=[needs(Action.WRITE)], status_code=201, openapi_extra=_BYTES)
async def upload(
    request: Request,
    context: Shared,
    caller: Caller,
    path: str,
    keep_both: Annotated[bool, Query(description="If other bytes have this path, take a numbered one.")] = False,
    batch: Annotated[str, Query(max_length=200, description="A label for its rows, if they have none.")] = "",
) -> Kept:
    """Keep the body as a new version of a path, such as `incoming/a.pdf`, for the views that watch its folder."""
    path = folders.clean(path)
    _check(caller, path)
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > limits.MAX_BYTES:
            raise HTTPException(413, f"The file is larger than {limits.MAX_BYTES // 2**20} MB. Split it.")
    if not data:
        raise HTTPException(400, f"{path} is empty. Send the file's bytes as the body of the request.")
    return await run_in_threadpool(_keep, context, caller, path, bytes(data), keep_both, batch.strip())


def _keep(context: Context, caller: Principal, path: str, data: bytes, keep_both: bool, batch: str) -> Kept:
    with context.open() as store:
        with store.transaction():
            path, same = _place_for(store, path, data) if keep_both else (path, None)
            folders.check_writable(store, caller, path)
            file = same or folders.write(store, path, data, caller.name)
            watchers = folders.watchers(store, path)
            for view in watchers:
                announce(store, edition_named(store, view), file, batch, caller.name)
        for view in watchers:
            context.background.submit(view, [from_stored(store, file)], caller.name)
    return Kept(path=path, version=file.version, new=not same, views=watchers)


def _place_for(store: Store, path: str, data: bytes) -> tuple[str, File | None]:
    """Two senders may both call their file invoice.pdf, and the second must not take the first one's row."""
    digest, given = hashlib.sha256(data).hexdigest(), PurePosixPath(path)
    numbers = count(2)
    while (file := files.at(store, folders.INSIDE + path)) and file.hash != digest:
        path = str(given.with_name(f"{given.stem} ({next(numbers)}){given.suffix}"))
    return path, file


def _check(caller: Principal, path: str) -> None:
    if not caller.may_write(path):
        raise caller.denied(f"write {path}")
