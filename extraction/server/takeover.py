"""Taking over the rows that an outage made a command leave pending."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from starlette.concurrency import run_in_threadpool

from extraction.core.errors import MetaviewsError
from extraction.operations.run.unfinished import unfinished
from extraction.server.context import Context
from extraction.store import views
from extraction.store.runs import record

EVERY = 5.0
"""Seconds between looks at each view's last run."""


@asynccontextmanager
async def taking_over(context: Context) -> AsyncIterator[None]:
    async def watch() -> None:
        seen: set[tuple[str, str]] = set()
        while True:
            with suppress(MetaviewsError):  # the workspace may be usable at the next look
                await run_in_threadpool(look, context, seen)
            await asyncio.sleep(EVERY)

    watching = asyncio.create_task(watch())
    try:
        yield
    finally:
        watching.cancel()


def look(context: Context, seen: set[tuple[str, str]]) -> None:
    """Only where the command used this server's model: nobody has agreed to send those files to another.

    A run that was stopped on purpose, by Ctrl-C or by its budget, is left for a person to take up.
    """
    background = context.background
    with context.open() as store:
        for view in views.names(store):
            last = record.last(store, views.id_of(store, view))
            if not last or last["outcome"] != "failed" or (view, last["started"]) in seen:
                continue
            seen.add((view, last["started"]))
            ours = background.activity.view == view or view in (outage.view for outage in background.outages.standing())
            if ours or last["model"] not in (endpoint.name for endpoint in context.options.endpoints()[:1]):
                continue
            if left := [file.location for file in unfinished(store, view)]:
                background.outages.failed(
                    view, left, f"A run by {last['actor']} stopped before it had read everything."
                )
