"""Tools that define and run views, and hand the workspace over."""

import time
from collections import Counter
from concurrent.futures import wait
from datetime import timedelta
from typing import Annotated, Any

from pydantic import Field

from extraction.core.errors import UsageError
from extraction.operations.access import keys
from extraction.operations.access.roles import Action
from extraction.operations.files import folders, results
from extraction.operations.files.define import load_given
from extraction.operations.files.sources import from_stored
from extraction.schema.view import Column
from extraction.server.mcp.call import USUAL_WAIT, Call, Result, ViewName, WaitSeconds, awaited, tool
from extraction.store import feed, views


@tool(Action.LOOK)
def list_views(call: Call) -> Result:
    """List the views, with their columns, the folders that they watch, and how many rows have each status.

    `cursor` is for wait_for_events: it stands for now.
    """
    with call.store.snapshot():
        return {
            "views": [_described(call, name) for name in views.names(call.store)],
            "cursor": feed.newest(call.store),
        }


@tool(Action.DEFINE)
def create_view(
    call: Call,
    view: Annotated[str | dict[str, Any], Field(description="The view as YAML or an object, or a built-in's name.")],
    replace: Annotated[bool, Field(description="Allow it to take the place of a view of the same name.")] = False,
    waitSeconds: WaitSeconds = USUAL_WAIT,
) -> Result:
    """Create a view: a table to extract from each file in incoming/, those already there included. For example:

    name: Bills
    columns:
      number: The number that the seller gave this invoice
      net: The amount before tax
      tax: The total tax
      total: {description: The grand total, type: decimal, required: true}
    rules:
      - net + tax = total

    The built-in views include invoices, payables, receipts and contracts. A lookup's `file` is workspace:PATH.
    """
    context, actor = call.context, call.principal.name
    draft = load_given(call.store, view, replace)
    deadline = time.monotonic() + waitSeconds
    created = context.background.define(draft, actor)
    if wait([created], waitSeconds).not_done:
        return {"name": draft.name, "done": False, "stopped": None}
    created.result()
    reading = context.background.submit_waiting(actor, draft.name)  # to wait for; what is queued twice is read once
    outcome = awaited([created, *reading], max(deadline - time.monotonic(), 0))
    return _described(call, draft.name) | {"notes": draft.notes} | outcome


@tool(Action.RUN)
def run_view(
    call: Call,
    viewName: ViewName,
    path: Annotated[
        str | None, Field(description="A file or folder in the workspace; by default, the folders that it watches.")
    ] = None,
    waitSeconds: WaitSeconds = USUAL_WAIT,
) -> Result:
    """Run a view over files in the workspace. Finished rows cost nothing, so this also serves to wait for the rest."""
    name, store = call.view_named(viewName), call.store
    if path is not None and not call.principal.may_read(path := folders.clean(path, folder=True)):
        raise call.principal.denied(f"read {path}")
    found = folders.documents(store, folders.watched(store)[name] if path is None else [path])
    found = [file for file in found if call.principal.may_read(folders.path_of(file))]
    if path is not None and not found:
        raise UsageError(f"/{path}: the workspace has no document there. Write one with write_file, under incoming/.")
    run = call.context.background.submit(name, [from_stored(store, file) for file in found], call.principal.name)
    return {"view": name, "files": len(found)} | awaited([run], waitSeconds) | {"counts": _counts(call, name)}


@tool(Action.MANAGE)
def create_claim_link(call: Call, hours: Annotated[float, Field(gt=0, le=720)] = 24) -> Result:
    """Make a link that gives the workspace to the person who opens it. It works once, until it expires, and you stay
    an admin. Over stdio the link has no address: it follows that of `metaviews serve`."""
    token = keys.offer_claim(call.store, call.principal, timedelta(hours=hours))
    return {"link": keys.link(call.server_url or "", "claim", token), "hours": hours}


def _described(call: Call, name: str) -> Result:
    view = views.current(call.store, name).view
    columns = [_column(column) for column in view.columns]
    return {"name": name, "columns": columns, "watch": list(view.watch), "counts": _counts(call, name)}


def _column(column: Column) -> Result:
    parts = {"fields": [_column(part) for part in column.parts]} if column.parts else {}
    return {"name": column.name, "type": column.type, "description": column.description} | parts


def _counts(call: Call, name: str) -> dict[str, int]:
    principal, found = call.principal, results.places(call.store, view=name)
    return dict(Counter(p.status for p in found if principal.may(Action.READ) or p.is_known_to(principal.may_read)))
