"""Tools for standing in the loop: reading critiques, doubting a cell, offering a value and holding a row.

None can set a value or pass a row.
"""

from collections.abc import Callable
from concurrent.futures import wait
from dataclasses import replace
from typing import Annotated, Any, TypeAlias

from pydantic import Field

from extraction.core.errors import UsageError
from extraction.core.records import Status
from extraction.operations.access.roles import Action
from extraction.operations.addressing import column_named
from extraction.operations.files import results
from extraction.operations.files.folders import CRITIQUE
from extraction.operations.files.results import Place
from extraction.operations.review.flag import hold_for_a_person
from extraction.operations.review.offered import weigh_offer
from extraction.operations.review.re_extract import Reopened, re_extract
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
from extraction.store.rows import Head

ColumnName = Annotated[str, Field(description="The column's name.")]
PartNumber = Annotated[int | None, Field(ge=1, description="Where the file holds several documents: which one's row.")]
_LONGEST_MESSAGE = 2000
Message = Annotated[str, Field(min_length=1, max_length=_LONGEST_MESSAGE, description="What is wrong, and why.")]
Quote = Annotated[str, Field(min_length=1, max_length=_LONGEST_MESSAGE)]
Reread: TypeAlias = Callable[[Store, Head, str], Reopened]
"""Given the row and the column's name, when its turn has come."""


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
    part: PartNumber = None,
) -> Result:
    """Read one cell again with a strategy that has not been tried, and return it.

    Each cell has a small allowance. Past it, `escalated` is true and the row waits for a person: do not ask again.
    """
    place = _one_place(call, fileId, viewName, part, column)
    return _reopened(call, place, column, _doubting(call, reason), waitSeconds)


@tool(Action.CRITIQUE)
def submit_critique(
    call: Call,
    fileId: FileId,
    column: ColumnName,
    message: Message,
    viewName: SomeView = None,
    waitSeconds: WaitSeconds = USUAL_WAIT,
    part: PartNumber = None,
) -> Result:
    """Flag a cell. Your message is kept in its critique, and the loop reads it again and returns what is on the page.

    This uses the same allowance as re_extract_file. Past it, `escalated` is true and the row waits for a person.
    If the loop comes to the same value and you still doubt it, use hold_row.
    """
    place = _one_place(call, fileId, viewName, part, column)
    answer = _reopened(call, place, column, _doubting(call, message), waitSeconds)
    if answer.get("status") == Status.VERIFIED:
        answer["message"] += " If you still doubt it, hold_row keeps the row for a person."
    return answer


@tool(Action.RE_EXTRACT)
def offer_value(
    call: Call,
    fileId: FileId,
    column: ColumnName,
    value: Annotated[Any, Field(description='In the column\'s type: "1234.50", "2026-03-31", text, or a list.')],
    quotes: Annotated[
        list[Quote], Field(min_length=1, max_length=200, description="The printed words, copied exactly.")
    ],
    caption: Annotated[str, Field(max_length=200, description="The printed words that make it this column's.")] = "",
    viewName: SomeView = None,
    waitSeconds: WaitSeconds = USUAL_WAIT,
    part: PartNumber = None,
) -> Result:
    """Offer a value for a cell that is in review, with the words that it rests on, as get_page_text gives them.

    The loop finds and checks it like any reading, and your word counts for nothing: the cell is verified only if the
    page, the rules or a model bear it out. Otherwise a person sees it among the candidates. The allowance is small.
    """
    said = {"value": value, "quotes": quotes, "caption": caption}

    def offering(store: Store, head: Head, name: str) -> Reopened:
        return weigh_offer(store, head, name, said, call.context.options, call.principal.name)

    return _reopened(call, _one_place(call, fileId, viewName, part, column), column, offering, waitSeconds)


@tool(Action.CRITIQUE)
def hold_row(call: Call, fileId: FileId, reason: Message, viewName: SomeView = None, part: PartNumber = None) -> Result:
    """Keep a row for a person, who sees your reason. It leaves approved/ at once, and only a person can release it."""
    place = _one_place(call, fileId, viewName, part)
    _require_open(call, place)
    hold_for_a_person(call.store, _head(call.store, place), call.principal.name, reason)
    place = _now(call, place)
    paths = list(filter(call.principal.may_read, place.paths()))
    return {"view": place.view, "fileId": fileId, "file": place.file, "status": place.status, "paths": paths}


def _doubting(call: Call, reason: str) -> Reread:
    return lambda store, head, name: re_extract(store, head, name, call.context.options, call.principal.name, reason)


def _reopened(call: Call, place: Place, column: str, reread: Reread, seconds: float) -> Result:
    name = column_named(views.current(call.store, place.view).view, column).name
    if place.status != Status.PENDING:
        _require_open(call, place)

    def in_its_turn(store: Store) -> Result:
        return _reread(replace(call, store=store), place, name, reread)

    work = call.context.background.call(in_its_turn)
    asked = {"view": place.view, "fileId": place.file_id, "file": place.file, "column": name}
    if wait([work], seconds).not_done:
        return asked | {
            "done": False,
            "message": "The cell will be read in its turn. Do not ask again: wait_for_events.",
        }
    return asked | {"done": True} | work.result()


def _reread(call: Call, place: Place, name: str, reread: Reread) -> Result:
    """The row may have passed while this waited, and may pass now, so what the key may see is judged each time."""
    store = call.store
    place = _now(call, place)
    _require_open(call, place)
    outcome = reread(store, _head(store, place), name)
    place = _now(call, place)
    told = {"status": place.status, "escalated": outcome.escalated}
    if not place.shows_values_to(call.principal.may_read):
        return told | {"cell": None, "message": "The row has left review, and this key may not read its values."}
    cell, column = outcome.row.cells[name], views.current(store, place.view).view.column(name)
    shown = {"value": as_numbers(column, cell.value), "exact": cell.value} | rows.cell_verdict(cell)
    return told | {"cell": shown, "message": outcome.message}


def _head(store: Store, place: Place) -> Head:
    head = rows.head(store, place.row_id)
    if head is None or place.stale:
        raise UsageError(f"{place.file} has changed, and waits to be extracted. Use run_view, then ask again.")
    return head


def _now(call: Call, place: Place) -> Place:
    for other in _places(call, place.file_id, place.view):
        if other.row_id == place.row_id:
            return other
    raise UsageError(f"{place.file} has been joined to another document. Read the view's rows again.")


def _require_open(call: Call, place: Place) -> None:
    if not place.shows_values_to(call.principal.may_read):
        raise call.principal.denied(f"reopen {place.file}, whose row is {place.status}")


def _places(call: Call, file_id: int, view: str | None) -> list[Place]:
    found = results.places(call.store, file_id=file_id, view=view or None)
    if known := [place for place in found if place.is_known_to(call.principal.may_read)]:
        return known
    raise UsageError(f"This key sees no row with fileId {file_id}. If the file is new, wait until it is extracted.")


def _one_place(call: Call, file_id: int, view: str | None, part: int | None, column: str | None = None) -> Place:
    found = _places(call, file_id, view and call.view_named(view))
    if len(found) > 1:
        found = [place for place in found if column in views.current(call.store, place.view).keys.readings] or found
    if len(names := dict.fromkeys(place.view for place in found)) > 1:
        raise UsageError(f"{found[0].file} has rows in {' and '.join(names)}. Give viewName.")
    meant = [place for place in found if part in (None, place.part or 1)]
    if len(meant) != 1:
        raise UsageError(f"The file has the rows {', '.join(place.file for place in found)}. Give the part of one.")
    return meant[0]
