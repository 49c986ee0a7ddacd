"""A run's progress on standard error: a bar in a terminal, an occasional line in a log or a notebook."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

import rich.progress

from extraction.cli.terminal import console, safe, styled
from extraction.operations.progress import Progress

_LINE_SECONDS = 15


@contextmanager
def showing_progress(quiet: bool = False) -> Iterator[Progress]:
    if quiet:
        yield Progress()
    elif not console(stderr=True).is_terminal:
        yield _Lines()
    else:
        with rich.progress.Progress(
            rich.progress.TextColumn("{task.description}", markup=False),
            rich.progress.BarColumn(),
            rich.progress.TextColumn("{task.fields[state]}", markup=False),
            rich.progress.TimeElapsedColumn(),
            console=console(stderr=True),
            transient=True,
        ) as bars:
            yield _Bars(bars)


class _Lines(Progress):
    def __init__(self) -> None:
        self._console = console(stderr=True)
        self._lock = threading.Lock()
        self._began: dict[str, float] = {}
        self._printed = time.monotonic()

    def notice(self, message: str) -> None:
        self._console.print(styled(message), soft_wrap=True)

    def update(self, stage: str, done: float, total: float) -> None:
        with self._lock:
            spent = time.monotonic() - self._began.setdefault(stage, time.monotonic())
            state = f"{done / total:.0%}" if total > 10**6 else f"{done:,.0f} of {total:,.0f}"
            if 0 < done < total:
                state += f", about {timedelta(seconds=round(spent * (total - done) / done))} left"
            self._show(safe(stage), done, total, state)

    def _show(self, stage: str, done: float, total: float, state: str) -> None:
        if time.monotonic() - self._printed > _LINE_SECONDS:
            self._printed = time.monotonic()
            self.notice(f"{stage}: {state}")


class _Bars(_Lines):
    def __init__(self, bars: rich.progress.Progress) -> None:
        super().__init__()
        self._bars, self._console = bars, bars.console
        self._tasks: dict[str, rich.progress.TaskID] = {}

    def _show(self, stage: str, done: float, total: float, state: str) -> None:
        if stage not in self._tasks:
            self._tasks[stage] = self._bars.add_task(stage, state=state)
        self._bars.update(self._tasks[stage], completed=done, total=total, state=state, visible=done < total)
