"""What routes are given: a connection, the caller, and the view or row that the path names."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path as Folder
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Path
from starlette.requests import HTTPConnection

from extraction.core.errors import UsageError
from extraction.operations.access.roles import Action, Principal
from extraction.server.access import principal_of
from extraction.server.context import Context
from extraction.store import rows, views
from extraction.store.database import Store
from extraction.store.rows import Head
from extraction.store.views import Edition

LARGEST = 2**53
"""Of a number in a request: what both JavaScript and SQLite can hold."""


async def _context(connection: HTTPConnection) -> Context:
    context: Context = connection.app.state.context
    return context


async def _caller(connection: HTTPConnection) -> Principal:
    return principal_of(connection.scope)


Shared = Annotated[Context, Depends(_context)]
Caller = Annotated[Principal, Depends(_caller)]
Id = Annotated[int, Path(ge=1, le=LARGEST)]


def needs(action: Action) -> Any:
    """Every route behind the gate says with this what its caller must be allowed."""

    async def check(caller: Caller) -> None:
        caller.require(action)

    return Depends(check)


def _store(context: Shared) -> Iterator[Store]:
    with context.open() as store:
        yield store


Workspace = Annotated[Store, Depends(_store)]


def edition_named(store: Workspace, view: str) -> Edition:
    try:
        name = views.spelled(store, view)
    except UsageError as error:
        raise HTTPException(404, str(error).removeprefix(f"{store.root}: ")) from None
    definition = views.definition(store, name)
    edition = _compiled(store.root, name, definition)
    if edition.id != definition[0]:  # the view changed in between
        _compiled.cache_clear()
    return edition


@lru_cache(maxsize=64)
def _compiled(root: Folder, name: str, definition: tuple[object, ...]) -> Edition:
    """Compiling a view takes longer than reading a page of it."""
    with Store(root) as store:
        return views.current(store, name)


def edition_of(store: Store, head: Head) -> Edition:
    return edition_named(store, views.name_of(store, head.view_id))


def _head(store: Workspace, row: Id) -> Head:
    if head := rows.head(store, row):
        return head
    raise HTTPException(404, f"There is no row {row}. Its file may have been forgotten.")


NamedView = Annotated[Edition, Depends(edition_named)]
NamedRow = Annotated[Head, Depends(_head)]
