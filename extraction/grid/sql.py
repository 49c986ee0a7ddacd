"""SQL over a selection of a view's rows. No table holds anything of a row outside the selection."""

from __future__ import annotations

import io
import os
import re
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeAlias

import polars as pl

from extraction.core.errors import UsageError
from extraction.core.records import Json
from extraction.grid import engine, frames
from extraction.grid.jsonable import to_records
from extraction.grid.names import list_columns
from extraction.grid.trust import trusted
from extraction.schema.view import View
from extraction.store import listing
from extraction.store.database import Store
from extraction.store.listing import EVERY_ROW, Selection
from extraction.store.views import Edition

_Build: TypeAlias = Callable[[Store, Edition, Sequence[int]], pl.DataFrame]


@dataclass(frozen=True, slots=True)
class Limits:
    """What a query from a stranger may take. `memory` holds on Linux alone."""

    rows: int = 1000
    seconds: float = 20.0
    memory: int = 2 * 2**30
    result_bytes: int = 8 * 2**20


class Capped(NamedTuple):
    frame: pl.DataFrame
    truncated: bool

    @property
    def records(self) -> list[dict[str, Json]]:
        return to_records(self.frame)


def run_query(store: Store, edition: Edition, query: str, selection: Selection = EVERY_ROW) -> pl.DataFrame:
    """For the workspace's own user: in this process, with no cap. Raises UsageError."""
    try:
        return engine.execute(query, _tables(store, edition, query, selection))
    except UsageError as error:
        raise _advised(str(error), edition.view) from None


def run_capped(
    store: Store, edition: Edition, query: str, selection: Selection = EVERY_ROW, limits: Limits | None = None
) -> Capped:
    """For a server's callers: in a process of its own, as one line of SQL can take all the memory or never end."""
    limits = limits or Limits()
    tables = _tables(store, edition, query, selection)
    memory = limits.memory + 2 * sum(table.estimated_size() for table in tables.values())
    request = {"query": query, "limit": limits.rows + 1, "memory": int(memory), "result_bytes": limits.result_bytes}
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", engine.__name__],
            input=engine.pack(request, tables),
            capture_output=True,
            timeout=limits.seconds,
            env=os.environ | {"POLARS_MAX_THREADS": "2"},
        )
    except subprocess.TimeoutExpired:
        raise UsageError(f"The query was stopped after {limits.seconds:g} seconds. Narrow it.") from None
    if done.returncode == 2:
        raise _advised(done.stdout.decode(), edition.view)
    if done.returncode:
        raise UsageError("The query was stopped, most likely for the memory that it needs. Narrow it.")
    frame = pl.read_ipc(io.BytesIO(done.stdout))
    return Capped(frame.head(limits.rows), frame.height > limits.rows)


def schemas(store: Store, edition: Edition) -> dict[str, pl.Schema]:
    """Each table's columns."""
    found = {}
    for name, build in _builders(edition.view).items():
        with suppress(UsageError):  # a lookup's table that is away; a query of it says so
            found[name] = build(store, edition, []).schema
    return found


def _builders(view: View) -> dict[str, _Build]:
    builders: dict[str, _Build] = {
        "verified": frames.rows_frame,
        "rows": frames.rows_frame,
        "cells": frames.cells_frame,
        "files": frames.files_frame,
    }
    for column in list_columns(view):
        name = column.name
        while name.casefold() in map(str.casefold, builders):
            name += "_list"
        builders[name] = partial(frames.list_frame, column)
    for lookup in view.lookups:
        if lookup.line:
            builders.setdefault(lookup.line.name, partial(frames.lookup_frame, lookup))
    return builders


def _tables(store: Store, edition: Edition, query: str, selection: Selection) -> dict[str, pl.DataFrame]:
    """Only the tables whose names occur in the query: `cells` alone costs more than all the others."""
    text, builders, quote = query.casefold(), _builders(edition.view), '"'
    if text.split()[:1] == ["show"]:
        return dict.fromkeys(builders, pl.DataFrame())
    return {
        name: build(store, edition, listing.select(store, edition.view_id, chosen))
        for name, build in builders.items()
        if re.search(rf"(?<!\w){re.escape(name.casefold().replace(quote, 2 * quote))}(?!\w)", text)
        for chosen in [trusted(selection) if name == "verified" else selection]
    }


def _advised(message: str, view: View) -> UsageError:
    about_tables = "was not found" in message or "files is disabled" in message
    return UsageError(f"{message} The tables are {', '.join(_builders(view))}." if about_tables else message)
