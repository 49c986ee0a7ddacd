"""What is happening: the feed of events, and the background queue."""

import asyncio
from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Query, WebSocket, WebSocketDisconnect
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from extraction.core.records import Json
from extraction.operations.access.keys import BadKeyError, authenticate
from extraction.operations.access.roles import Action
from extraction.operations.run.unfinished import is_running
from extraction.server.access import token_of
from extraction.server.api.given import LARGEST, Shared, Workspace, needs
from extraction.store import feed, views
from extraction.store.database import Store

router = APIRouter(tags=["Events"], dependencies=[needs(Action.READ)])
PROTOCOL = "metaviews"
_POLL = 0.25
"""Seconds between looks. Events are read from the workspace, so those of other processes arrive too."""
After = Annotated[int | None, Query(ge=0, le=LARGEST, description="The last cursor seen; by default, now.")]


class Event(BaseModel):
    type: str
    timestamp: str
    cursor: int
    data: dict[str, Any]


class Events(BaseModel):
    events: list[Event]
    cursor: int = Field(description="Send it as `after` to go on.")


class Outage(BaseModel):
    view: str
    cause: str


class Activity(BaseModel):
    view: str | None = Field(description="The view being extracted, if one is.")
    stage: str
    done: float
    total: float
    waiting: int = Field(description="Files whose run has not begun.")
    error: str | None = Field(description="Why the last run stopped early.")
    outages: list[Outage] = Field(description="The views whose files wait for a model, and will be tried again.")
    running: list[str] = Field(description="The views that any process is running, this one or a command.")


@router.get("/events", response_model=Events)
def list_events(store: Workspace, after: After = None) -> Json:
    """Up to 500 events. The WebSocket `/api/events/live` takes the same `after`, and sends one event a message."""
    after = feed.newest(store) if after is None else after
    events = feed.events(store, after)
    return {"events": events, "cursor": events[-1]["cursor"] if events else after}


@router.get("/activity")
def activity(store: Workspace, context: Shared) -> Activity:
    background = context.background
    return Activity(
        **vars(background.activity),
        waiting=background.waiting,
        outages=[Outage(view=outage.view, cause=outage.cause) for outage in background.outages.standing()],
        running=[view for view in views.names(store) if is_running(store, view)],
    )


@router.websocket("/events/live")
async def live_events(socket: WebSocket, store: Workspace, after: After = None) -> None:
    cursor = await run_in_threadpool(feed.newest, store) if after is None else after
    await socket.accept(PROTOCOL if PROTOCOL in socket.scope.get("subprotocols", ()) else None)
    with suppress(WebSocketDisconnect):
        try:
            while True:
                events = await run_in_threadpool(_next_events, store, token_of(socket.scope), cursor)
                for event in events:
                    await socket.send_json(event)
                    cursor = event["cursor"]
                if not events and await _has_left(socket):
                    return
        except BadKeyError:
            await socket.close(1008, "The key has expired or been revoked.")


def _next_events(store: Store, token: str | None, cursor: int) -> list[dict[str, Json]]:
    authenticate(store, token)
    return feed.events(store, cursor)


async def _has_left(socket: WebSocket) -> bool:
    with suppress(TimeoutError):
        return bool((await asyncio.wait_for(socket.receive(), _POLL))["type"] == "websocket.disconnect")
    return False
