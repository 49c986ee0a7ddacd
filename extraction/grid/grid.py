"""A view's rows, as users hold them."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from extraction.grid.export import check_target
from extraction.grid.extract import Extract
from extraction.grid.trust import trusted
from extraction.operations.addressing import column_named, row_of
from extraction.store import listing, views
from extraction.store.database import Store
from extraction.store.listing import Selection

if TYPE_CHECKING:
    import polars as pl

    from extraction.grid.display.drawing import Drawing
    from extraction.operations.session import Options

StrPath: TypeAlias = str | os.PathLike[str]


class Grid:
    """A window on a workspace, from `run` or `Workspace.grid`. It holds no file open, and each call reads afresh.

    A `file` is its path as shown, any other path to it, or the end of its path. Each method that changes a row
    returns the grid of that row.
    """

    def __init__(self, root: Path, name: str, selection: Selection, options: Options | None = None) -> None:
        self._root, self._name, self._selection, self._options = root, name, selection, options

    def verified(self) -> pl.DataFrame:
        """Verified and approved rows only."""
        return self._narrowed(trusted(self._selection)).frame()

    def frame(self) -> pl.DataFrame:
        """Every row, with its `file` and `status`: `_file` and `_status` if the view has columns of those names."""
        from extraction.grid.frames import rows_frame

        with self._open() as rows:
            return rows_frame(rows.store, rows.edition, rows.ids)

    def cells(self) -> pl.DataFrame:
        """One row a cell: its value as text, status, confidence, evidence and problems."""
        from extraction.grid.frames import cells_frame

        with self._open() as rows:
            return cells_frame(rows.store, rows.edition, rows.ids)

    def sql(self, query: str) -> pl.DataFrame:
        """Query `verified`, `rows`, `cells`, `files` and each list column and named lookup. It writes nothing."""
        from extraction.grid.sql import run_query

        with self._open() as rows:
            return run_query(rows.store, rows.edition, query, self._selection)

    def export(
        self,
        path: StrPath,
        *,
        verified_only: bool = False,
        decimal_comma: bool = False,
        sql: str | None = None,
        layout: str | None = None,
        new: bool = False,
        again: Sequence[StrPath] = (),
    ) -> None:
        """Write the rows in the format of the path's extension. The keywords are the flags of `metaviews export`.

        Warns of rows that a layout leaves out, and of those that have changed since `new` wrote them.
        """
        from extraction.grid.delivery import Order, deliver

        files = [os.fspath(file) for file in ([again] if isinstance(again, str) else again)]
        order = Order(check_target(path), verified_only, decimal_comma, sql, layout, new, files)
        with Store(self._root) as store:
            rows = deliver(store, views.current(store, self._name), self._selection, order).rows
        for line in (*rows.remarks, *rows.changed):
            warnings.warn(line, stacklevel=2)

    def show(self, file: StrPath, column: str | None = None, *, password: str | Sequence[str] = ()) -> Drawing:
        """The page, with the value marked; with no column, every value."""
        from extraction.grid.display.drawing import show

        passwords = [password] if isinstance(password, str) else password
        with Store(self._root) as store, store.snapshot():
            edition, head = row_of(store, file, self._name)
            name = column_named(edition.view, column).name if column else None
            return show(Extract(store, edition, [head.id]), name, passwords or self._run_options().passwords)

    def report(self) -> Drawing:
        """Charts of what the loop did: cells passing by attempt, failures by column and code, and tokens."""
        from extraction.grid.display.drawing import report

        with self._open() as rows:
            return report(rows)

    def history(self, file: StrPath, column: str | None = None) -> pl.DataFrame:
        """A row's versions, oldest first, with who, when and why; for a column, those in which it changed."""
        from extraction.grid.frames import history_frame
        from extraction.operations.review.history import history

        with Store(self._root) as store, store.snapshot():
            return history_frame(history(store, row_of(store, file, self._name)[1], column), bool(column))

    def correct(self, file: StrPath, column: str, value: object, note: str = "") -> Grid:
        """Put your value in a cell; None empties it. It is typed and checked, and no later run overwrites it."""
        from extraction.operations.review.decide import correct

        return self._change(file, partial(correct, column=column, value=value, note=note))

    def approve(self, file: StrPath, column: str | None = None, note: str = "") -> Grid:
        """Vouch for a cell, or the whole row, as it stands. Past a failing rule, it takes a note."""
        from extraction.operations.review.decide import approve

        return self._change(file, partial(approve, column=column, note=note))

    def reject(self, file: StrPath, column: str | None = None, note: str = "") -> Grid:
        """Mark a cell as wrong, or set the whole row aside."""
        from extraction.operations.review.decide import reject

        return self._change(file, partial(reject, column=column, note=note))

    def undo(self, file: StrPath, column: str | None = None, note: str = "") -> Grid:
        """Take back the row's last correction, approval or rejection, which must be on `column` if one is named."""
        from extraction.operations.review.decide import undo

        return self._change(file, partial(undo, column=column, note=note))

    def matches(self, file: StrPath) -> pl.DataFrame:
        """The near misses of a row's names in the view's tables, best first, each with its `line`."""
        from extraction.grid.frames import offers_frame
        from extraction.operations.review.matches import matches

        with Store(self._root) as store, store.snapshot():
            return offers_frame(matches(store, row_of(store, file, self._name)[1]))

    def match(self, file: StrPath, line: int | None, table: str | None = None) -> Grid:
        """Take a table's line for this row's name, in every row that prints it so. None takes the choice back."""
        from extraction.operations.review.matches import choose, unchoose

        operation = partial(unchoose, table=table) if line is None else partial(choose, table=table, line=line)
        return self._change(file, operation)

    def re_extract(
        self,
        file: StrPath,
        column: str,
        note: str = "",
        *,
        model: str | None = None,
        base_url: str | None = None,
        checker_model: str | None = None,
        config: StrPath | None = None,
        pictures: bool | None = None,
    ) -> Grid:
        """Read a cell again in a new way, with the model named here, or that of the run that gave this grid.

        `note` tells the model what you doubt. Warns if no way is left: the cell is then in review.
        """
        from extraction.operations.review.re_extract import re_extract
        from extraction.operations.session import Options, local_user

        options = replace(self._run_options(), batch=None)
        if model or base_url or checker_model or config:
            options = Options(model, base_url, checker_model, Path(config) if config else None)
        options = replace(options, pictures=self._run_options().pictures if pictures is None else pictures)
        with Store(self._root) as store:
            _, head = row_of(store, file, self._name)
            reopened = re_extract(store, head, column, options, local_user(), note)
        if reopened.escalated:
            warnings.warn(reopened.message, stacklevel=2)
        return self._narrowed(Selection([head.id]))

    def __repr__(self) -> str:
        with Store(self._root) as store:
            counts = listing.counts(store, views.current(store, self._name).view_id, self._selection)
        return f"<Grid {self._name!r}: {', '.join(f'{n} {status}' for status, n in counts.items()) or 'no rows'}>"

    def _repr_html_(self) -> str:
        from extraction.grid.display.drawing import grid_html

        with self._open() as rows:
            return grid_html(rows)

    def _change(self, file: StrPath, operation: Callable[..., object]) -> Grid:
        from extraction.operations.session import local_user

        with Store(self._root) as store:
            _, head = row_of(store, file, self._name)
            operation(store, head, actor=local_user())
        return self._narrowed(Selection([head.id]))

    def _run_options(self) -> Options:
        from extraction.operations.session import Options

        return self._options or Options()

    def _narrowed(self, selection: Selection) -> Grid:
        return Grid(self._root, self._name, selection, self._options)

    @contextmanager
    def _open(self) -> Iterator[Extract]:
        from extraction.operations.commit import catch_up
        from extraction.operations.session import local_user

        with Store(self._root) as store:
            edition = views.current(store, self._name)
            if notice := catch_up(store, edition, local_user()):
                warnings.warn(notice, stacklevel=4)
            with store.snapshot():
                yield Extract(store, edition, listing.select(store, edition.view_id, self._selection))
