"""Making and changing views. Nothing that is sent here can name a file on the server, or a URL."""

import asyncio
from functools import cache, partial
from typing import Annotated, Any

from fastapi import APIRouter, Response
from pydantic import Base64Bytes, BaseModel, Field, StringConstraints
from starlette.concurrency import run_in_threadpool

from extraction.core.errors import UsageError
from extraction.core.records import Json
from extraction.operations.access.roles import Action
from extraction.operations.files import drafting
from extraction.operations.files.define import load_given
from extraction.operations.files.sources import from_stored
from extraction.operations.run.unfinished import all_files
from extraction.schema.compile import compile_view
from extraction.schema.load import built_in_views, load_view
from extraction.server.api import shapes
from extraction.server.api.given import Caller, NamedView, Shared, Workspace, needs
from extraction.store import views

router = APIRouter(tags=["Making views"], dependencies=[needs(Action.DEFINE)])
trials = APIRouter(tags=["Making views"], dependencies=[needs(Action.DEFINE)])
"""Apart, as its requests carry a document."""
_PATIENCE = 30
"""Seconds to wait for a view to be made. It waits its turn behind any run, and proxies give up after a minute."""

Given = Annotated[str | dict[str, Any], Field(description="A built-in view's name, or a view as YAML or an object.")]
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]


class NewView(shapes.Asked):
    view: Given
    replace: bool = Field(False, description="Allow it to take the place of a view of the same name.")


class Made(BaseModel):
    name: str
    done: bool = Field(description="False, with 202, while it waits its turn behind a run.")
    notes: list[str] = Field(description="Lines that may not have been read as their author meant.")


class BuiltIn(BaseModel):
    key: str
    name: str
    columns: list[shapes.Column]


class Wish(shapes.Asked):
    wanted: Annotated[str, Field(max_length=20_000, description="What to extract, in words.")] | None = None
    view: Given | None = None


class Understood(BaseModel):
    columns: list[shapes.Column]
    specs: dict[str, Any] = Field(description="For `wanted`: the columns as a view has them.")


class Trial(shapes.Asked):
    view: Given
    name: str = Field("document", description="The file's name.")
    content: Base64Bytes


class NewColumn(shapes.Asked):
    name: Words
    description: Words
    type: str | None = Field(None, description="As a view spells it; by default, it follows from the description.")


class Definition(BaseModel):
    source: str = Field(description="YAML.")
    from_file: bool = Field(description="Running that file again would undo what is changed here.")


@router.get("/built-in-views")
def list_built_in_views() -> list[BuiltIn]:
    return [_built_in(key) for key in built_in_views()]


@router.post("/views", status_code=201)
async def create_view(store: Workspace, context: Shared, caller: Caller, asked: NewView, response: Response) -> Made:
    """Make a view, and queue the files that are already in the folders that it watches."""
    draft = await run_in_threadpool(load_given, store, asked.view, asked.replace)
    made = asyncio.wrap_future(context.background.define(draft, caller.name))
    done, _ = await asyncio.wait([made], timeout=_PATIENCE)
    if done:
        made.result()
    else:
        response.status_code = 202
    return Made(name=draft.name, done=bool(done), notes=draft.notes)


@router.post("/drafts")
def understand(store: Workspace, asked: Wish) -> Understood:
    """The columns and types that some words or a view come to. No model is asked, and nothing is kept."""
    if (asked.wanted is None) == (asked.view is None):
        raise UsageError('Give either "wanted" or "view".')
    proposal = {} if asked.wanted is None else drafting.proposed(asked.wanted)
    view = compile_view(load_given(store, asked.view or proposal, replace=True)).view
    return Understood(columns=list(map(shapes.Column.of, view.columns)), specs=proposal.get("columns", {}))


@trials.post("/trials", response_model=shapes.Tried)
async def try_view(store: Workspace, context: Shared, asked: Trial) -> Json:
    """The row that a view would give one document. Neither is kept. It waits its turn behind any run."""
    draft = await run_in_threadpool(load_given, store, asked.view, replace=True)
    work = partial(drafting.tried, draft=draft, name=asked.name, data=asked.content, options=context.options)
    return await asyncio.wrap_future(context.background.call(work))


@router.get("/views/{view:path}/definition")
def read_definition(store: Workspace, edition: NamedView) -> Definition:
    draft = views.draft(store, edition.view.name)
    return Definition(source=draft.source, from_file=draft.folder is not None)


@router.post("/views/{view:path}/columns", status_code=202)
def add_column(
    store: Workspace, edition: NamedView, context: Shared, caller: Caller, asked: NewColumn
) -> dict[str, int]:
    """Add a column, and queue the view's `files` to have it read. Other cells, and decisions on them, stay."""
    view, column = edition.view.name, asked.model_dump(exclude={"name"}, exclude_none=True)
    # It is checked now, and added in its turn to the view as it then is: another column may be waiting too.
    revise = partial(drafting.with_column, view=view, name=asked.name, column=column)
    revise(store)
    found = all_files(store, view)
    context.background.submit(view, [from_stored(store, file) for file in found], caller.name, revise)
    return {"files": len(found)}


@cache
def _built_in(key: str) -> BuiltIn:
    view = compile_view(load_view(built_in_views()[key])).view
    return BuiltIn(key=key, name=view.name, columns=list(map(shapes.Column.of, view.columns)))
