"""The public names."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from pydantic import BaseModel

from extraction.core.errors import MetaviewsError
from extraction.grid.choosing import chosen
from extraction.grid.export import check_target
from extraction.grid.grid import Grid
from extraction.store.database import DEFAULT_FOLDER, Store
from extraction.store.listing import Selection

if TYPE_CHECKING:
    import pandera.polars as pa

    from extraction.schema.draft import Draft

__all__ = ["Grid", "MetaviewsError", "View", "Workspace", "run"]

StrPath: TypeAlias = str | os.PathLike[str]


class View:
    """A view made in Python: from a YAML file, a built-in view's name, a mapping or a pydantic model.

    `checks` gives a `pandera.Check`, or a list of them, for a column's name or a tuple of names. They drive
    re-extraction as rules do, and stay with the view in its workspace until it is run with other `checks`.
    """

    def __init__(
        self, source: StrPath | Mapping[str, Any] | type[BaseModel], *, checks: Mapping[Any, Any] | None = None
    ) -> None:
        from extraction.schema.load import load_view

        self._loaded, self._checks = load_view(Path(source) if isinstance(source, os.PathLike) else source), checks
        self._draft()

    def __repr__(self) -> str:
        return f"<View {self._loaded.name!r}: {', '.join(self._loaded.spec.columns)}>"

    def pydantic_model(self) -> type[BaseModel]:
        """A model of one row's values."""
        from extraction.schema.compile import compile_view
        from extraction.schema.pydantic_models import row_model

        return row_model(compile_view(self._draft()).view)

    def pandera_schema(self) -> pa.DataFrameSchema:
        """The constraints, rules and checks, for a polars frame such as `grid.verified()`."""
        from extraction.schema.compile import compile_view
        from extraction.verify.checks import pandera_schema

        return pandera_schema(compile_view(self._draft()).view)

    def _draft(self) -> Draft:
        # Afresh each time: a check may read a variable that has changed since.
        return self._loaded if self._checks is None else self._loaded.with_checks(self._checks)


class Workspace:
    """The folder that keeps documents, rows and their history: `.metaviews` unless another is named."""

    def __init__(self, path: StrPath | None = None) -> None:
        self.path = Path(path or DEFAULT_FOLDER).expanduser().resolve()

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"Workspace({str(self.path)!r})"

    def grid(self, name: str, *, batch: str | None = None) -> Grid:
        """The rows of the view with this name, or those of one batch. No model is needed."""
        with Store(self.path) as store:
            edition, selection = chosen(store, name, batch)
        return Grid(self.path, edition.view.name, selection)


def run(
    view: View | StrPath | Mapping[str, Any] | type[BaseModel],
    *paths: StrPath | Iterable[StrPath],
    out: StrPath | None = None,
    workspace: StrPath | None = None,
    model: str | None = None,
    base_url: str | None = None,
    checker_model: str | None = None,
    config: StrPath | None = None,
    pictures: bool = True,
    concurrency: int | None = None,
    max_attempts: int | None = None,
    budget_tokens: int | None = None,
    batch: str | None = None,
    password: str | Sequence[str] = (),
    scheduler: str | None = None,
    strict: bool = False,
    quiet: bool = False,
) -> Grid:
    """Run a view over files, folders, globs or URLs, and return the grid of their rows.

    The keywords are the flags of `metaviews run`. A run that stops early raises MetaviewsError, with its work kept
    and `out` written; a spent budget only warns. With `strict` it raises too, as do rows that failed or await review.
    """
    from extraction.cli.progress import showing_progress
    from extraction.core.records import Status
    from extraction.models.throttle import BudgetError
    from extraction.operations.files import sources
    from extraction.operations.run.batch import InterruptError, run_view
    from extraction.operations.session import Options

    draft = (view if isinstance(view, View) else View(view))._draft()
    names = sources.check(p for given in paths for p in ([given] if isinstance(given, str | os.PathLike) else given))
    target = check_target(out) if out else None
    options = Options(
        *(model, base_url, checker_model, Path(config) if config else None, concurrency, max_attempts, budget_tokens),
        batch=batch,
        passwords=(password,) if isinstance(password, str) else tuple(password),
        scheduler=scheduler,
        pictures=pictures,
    )
    options.endpoints()
    with Store(workspace, create=True) as store, showing_progress(quiet) as progress:
        inputs = sources.gather(store, names, skip=[Path(draft.places.origin), *filter(None, [target])])
        try:
            report = run_view(store, draft, inputs, options, progress=progress)
        except InterruptError:  # a script that handles our errors must not swallow Ctrl-C
            raise KeyboardInterrupt from None
    grid = Grid(store.root, draft.name, Selection(report.intake.row_ids), options)
    if target:
        grid.export(target)
    if isinstance(report.stopped, InterruptError):
        raise KeyboardInterrupt
    if report.stopped and (strict or not isinstance(report.stopped, BudgetError)):
        raise report.stopped
    for line in [*report.intake.warnings(), *filter(None, [report.stopped])]:
        warnings.warn(str(line), stacklevel=2)
    if strict and report.counts.keys() & {Status.REVIEW, Status.FAILED}:
        raise MetaviewsError(f"Some rows have failed or await review: {grid!r}. Open them with Workspace().grid(name).")
    return grid
