"""Tools for standing in the loop: reading its critiques, and doubting a cell. None can set a value or a status."""

from concurrent.futures import wait
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from extraction.core.errors import UsageError
from extraction.core.records import Status
from extraction.operations.access.roles import Action
from extraction.operations.addressing import column_named
from extraction.operations.files import results
from extraction.operations.files.folders import CRITIQUE
from extraction.operations.files.results import Place
from extraction.operations.review.re_extract import re_extract
from extraction.server.mcp.call import (
    USUAL_WAIT,
    Call,
    FileId,
    Limit,
    Offset,
    Result,
    SomeView,
    WaitSeconds,
    page,
    tool,
)
from extraction.server.mcp.rows import as_numbers
from extraction.store import rows, views
from extraction.store.database import Store

ColumnName = Annotated[str, Field(description="The column's name.")]
_LONGEST_MESSAGE = 2000


@tool(Action.LOOK)
def get_critiques(
    call: Call, fileId: FileId | None = None, viewName: SomeView = None, offset: Offset = 0, limit: Limit = 20
) -> Result:
    """Read the latest critiques, newest first: one file's, or those of every row that is in doubt or has been doubted.

    Each entry is what its `path` under critique/ holds: `critiques` that stand, and those `answered` by a re-reading.
    """
    may_read, view = call.principal.may_read, viewName and call.view_named(viewName)
    with call.store.snapshot():
        found = _places(call, fileId, view) if fileId else results.doubted(call.store, view)
        found = [place for place in found if may_read(place.path(CRITIQUE))]
        entries = (
            {"path": place.path(CRITIQUE)} | results.critique(call.store, place, may_read)
            for place in found[offset : offset + limit]
        )
        return page("files", entries, offset, len(found))


@tool(Action.RE_EXTRACT)
def re_extract_file(
    call: Call,
    fileId: FileId,
    column: ColumnName,
    viewName: SomeView = None,
    reason: Annotated[str, Field(max_length=_LONGEST_MESSAGE, description="Why the cell is in doubt.")] = "",
    waitSeconds: WaitSeconds = USUAL_WAIT,
) -> Result:
    """Read one cell again with a strategy that has not been tried, and return it.

    Each cell has a small allowance. Past it, `escalated` is true and the row waits for a person: do not ask again.
    """
    return _reopened(call, fileId, column, viewName, reason, waitSeconds)


@tool(Action.CRITIQUE)
def submit_critique(
    call: Call,
    fileId: FileId,
    column: ColumnName,
    message: Annotated[str, Field(min_length=1, max_length=_LONGEST_MESSAGE, description="What is wrong, and why.")],
    viewName: SomeView = None,
    waitSeconds: WaitSeconds = USUAL_WAIT,
) -> Result:
    """Flag a cell. Your message is kept in its critique, and the loop reads it again and returns what is on the page.

    This uses the same allowance as re_extract_file. Past it, `escalated` is true and the row waits for a person.
    """
    return _reopened(call, fileId, column, viewName, message, waitSeconds)


def _reopened(call: Call, file_id: int, column: str, view: str | None, reason: str, seconds: float) -> Result:
    place = _one_place(call, file_id, view and call.view_named(view), column)
    name = column_named(views.current(call.store, place.view).view, column).name
    if place.status != Status.PENDING:
        _require_open(call, place)

    def in_its_turn(store: Store) -> Result:
        return _reread(replace(call, store=store), place, name, reason)

    work = call.context.background.call(in_its_turn)
    asked = {"view": place.view, "fileId": file_id, "file": place.file, "column": name}
    if wait([work], seconds).not_done:
        return asked | {
            "done": False,
            "message": "The cell will be read in its turn. Do not ask again: wait_for_events.",
        }
    return asked | {"done": True} | work.result()


def _reread(call: Call, place: Place, name: str, reason: str) -> Result:
    """The row may have passed while this waited, and may pass now, so what the key may see is judged each time."""
    store = call.store
    (place,) = _places(call, place.file_id, place.view)
    _require_open(call, place)
    head = rows.head(store, place.row_id)
    if head is None or place.stale:
        raise UsageError(f"{place.file} has changed, and waits to be extracted. Use run_view, then ask again.")
    outcome = re_extract(store, head, name, call.context.options, call.principal.name, reason)
    (place,) = _places(call, place.file_id, place.view)
    told = {"status": place.status, "escalated": outcome.escalated}
    if not place.shows_values_to(call.principal.may_read):
        return told | {"cell": None, "message": "The row has left review, and this key may not read its values."}
    cell, column = outcome.row.cells[name], views.current(store, place.view).view.column(name)
    shown = {"value": as_numbers(column, cell.value), "exact": cell.value} | rows.cell_verdict(cell)
    return told | {"cell": shown, "message": outcome.message}


def _require_open(call: Call, place: Place) -> None:
    if not place.shows_values_to(call.principal.may_read):
        raise call.principal.denied(f"reopen {place.file}, whose row is {place.status}")


def _places(call: Call, file_id: int, view: str | None) -> list[Place]:
    found = results.places(call.store, file_id=file_id, view=view or None)
    if known := [place for place in found if place.is_known_to(call.principal.may_read)]:
        return known
    raise UsageError(f"This key sees no row with fileId {file_id}. If the file is new, wait until it is extracted.")


def _one_place(call: Call, file_id: int, view: str | None, column: str) -> Place:
    found = _places(call, file_id, view)
    if len(found) > 1:
        found = [place for place in found if column in views.current(call.store, place.view).keys.readings] or found
    if len(found) > 1:
        raise UsageError(f"{found[0].file} has rows in {' and '.join(place.view for place in found)}. Give viewName.")
    return found[0]
