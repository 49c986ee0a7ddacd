"""A view's rows, as users hold them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from extraction.grid.export import check_target, export
from extraction.grid.trust import trusted
from extraction.store import listing, views
from extraction.store.database import Store
from extraction.store.listing import Selection
from extraction.store.views import Edition

if TYPE_CHECKING:
    import polars as pl


class Grid:
    """A window on a workspace, from `run` or `Workspace.grid`. It holds no file open, and each call reads afresh."""

    def __init__(self, root: Path, name: str, selection: Selection) -> None:
        self._root, self._name, self._selection = root, name, selection

    def verified(self) -> pl.DataFrame:
        """Verified and approved rows only."""
        return self._frame(trusted(self._selection))

    def frame(self) -> pl.DataFrame:
        """Every row, with its `file` and `status`: `_file` and `_status` if the view has columns of those names."""
        return self._frame(self._selection)

    def cells(self) -> pl.DataFrame:
        """One row a cell: its value as text, status, confidence, evidence and problems."""
        from extraction.grid.frames import cells_frame

        with self._open() as (store, edition):
            return cells_frame(store, edition, listing.select(store, edition.view_id, self._selection))

    def sql(self, query: str) -> pl.DataFrame:
        """Query `verified`, `rows`, `cells`, `files` and a table for each list column. It cannot touch the disk."""
        from extraction.grid.sql import run_query

        with self._open() as (store, edition):
            return run_query(store, edition, query, self._selection)

    def export(self, path: str | os.PathLike[str]) -> None:
        """Write every row, in the format of the path's extension."""
        target = check_target(path)
        with self._open() as (store, edition):
            export(store, edition, listing.select(store, edition.view_id, self._selection), target)

    def __repr__(self) -> str:
        with self._open() as (store, edition):
            counts = listing.counts(store, edition.view_id, self._selection)
        return f"<Grid {self._name!r}: {', '.join(f'{n} {status}' for status, n in counts.items()) or 'no rows'}>"

    def _frame(self, selection: Selection) -> pl.DataFrame:
        from extraction.grid.frames import rows_frame

        with self._open() as (store, edition):
            return rows_frame(store, edition, listing.select(store, edition.view_id, selection))

    @contextmanager
    def _open(self) -> Iterator[tuple[Store, Edition]]:
        with Store(self._root) as store, store.snapshot():
            yield store, views.current(store, self._name)
