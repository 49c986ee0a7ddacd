"""What a tool is given, and the arguments and limits that tools share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass
from typing import Annotated, TypeAlias, TypeVar

from pydantic import Field

from extraction.core.errors import MetaviewsError, UsageError
from extraction.core.records import Json
from extraction.operations.access.roles import Action, Principal
from extraction.operations.run.batch import Report
from extraction.server.context import Context
from extraction.store import views
from extraction.store.database import Store, to_json

LARGEST_ID = 2**53
PAGE_BYTES = 250_000
"""Clients refuse a message over 1 MiB, and a result is sent twice: as data, and as indented text."""

Result: TypeAlias = dict[str, Json]
ViewName = Annotated[str, Field(description="The view's name, as list_views gives it.")]
SomeView = Annotated[str | None, Field(description="The view's name; needed only where there are several.")]
FileId = Annotated[int, Field(ge=1, le=LARGEST_ID, description="From write_file or get_metadata_view.")]
Offset = Annotated[int, Field(ge=0, le=LARGEST_ID, description="The nextOffset of the page before.")]
Limit = Annotated[int, Field(ge=1, le=1000, description="The most entries in one page.")]
WaitSeconds = Annotated[
    float, Field(ge=0, le=600, description="How long to wait for the work. It goes on afterwards, with done: false.")
]
USUAL_WAIT = 45.0
"""Many hosts give up on a tool after a minute."""


@dataclass(frozen=True, slots=True)
class Pictured:
    """A result with a picture beside it."""

    result: Result
    jpeg: bytes


ToolFunction: TypeAlias = Callable[..., Result | Pictured]
Tool = TypeVar("Tool", bound=ToolFunction)
TOOLS: dict[ToolFunction, Action] = {}


@dataclass(frozen=True, slots=True)
class Call:
    context: Context
    store: Store
    principal: Principal
    server_url: str | None
    """None over stdio."""

    def view_named(self, name: str | None) -> str:
        known = views.names(self.store)
        if name is None and len(known) == 1:
            return known[0]
        if found := name and views.meant(self.store, name):
            return found
        listed = f"The views are {', '.join(map(to_json, known))}." if known else "There is none yet: use create_view."
        raise UsageError(f'There is no view called "{name}". {listed}' if name else f"Give viewName. {listed}")


def tool(needs: Action) -> Callable[[Tool], Tool]:
    """Offer a function of a Call as a tool. Its docstring is what the agent is told."""

    def register(function: Tool) -> Tool:
        TOOLS[function] = needs
        return function

    return register


def fitting(entries: Iterable[Json]) -> list[Json]:
    """As many entries as one message can hold, and at least one."""
    kept: list[Json] = []
    room = PAGE_BYTES
    for entry in entries:
        room -= len(to_json(entry).encode())
        if room < 0 and kept:
            break
        kept.append(entry)
    return kept


def page(name: str, entries: Iterable[Json], offset: int, total: int) -> Result:
    """`entries` begin at `offset`."""
    kept = fitting(entries)
    end = offset + len(kept)
    return {name: kept, "total": total, "nextOffset": end if end < total else None}


def awaited(runs: Sequence[Future[Report]], seconds: float) -> Result:
    """Whether the runs are done after this long, and why any stopped early."""
    ended, going = wait(runs, seconds)
    stops = [run.exception() or run.result().stopped for run in ended]
    reasons = {
        str(s) if isinstance(s, MetaviewsError) else "The run crashed; see the server's log." for s in stops if s
    }
    return {"done": not (going or reasons), "stopped": " ".join(sorted(reasons)) or None}
