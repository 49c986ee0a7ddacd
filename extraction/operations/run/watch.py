"""Extracting files as they land in a folder. It looks rather than listens, so that network shares work too."""

from __future__ import annotations

import math
import os
import stat
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from extraction.core.errors import DocumentError, UsageError
from extraction.operations.addressing import original_of
from extraction.operations.files import sources
from extraction.operations.files.sources import Inputs, Source
from extraction.operations.progress import Progress
from extraction.operations.run.batch import Report, run_view
from extraction.operations.session import Options
from extraction.schema.draft import Draft
from extraction.store import files, rows
from extraction.store.database import Store
from extraction.store.rows import Head

RETRY_SECONDS = 30.0
_PATIENCE_SECONDS = 600.0
"""How long a file that lacks its ending may stay as it is before it is taken for finished, and damaged."""
_UNFINISHED = (".part", ".partial", ".crdownload", ".download", ".filepart", ".tmp", ".temp", ".swp", "~")
_ENDINGS = {b"%PDF-": b"%%EOF", b"PK\x03\x04": b"PK\x05\x06", b"\x89PNG": b"IEND"}


class Watcher:
    """Call `poll` now and then."""

    def __init__(
        self, store: Store, draft: Draft, folder: Path, options: Options, quiet: float, skip: Collection[Path] = ()
    ) -> None:
        self._store, self._draft, self._folder, self._options = store, draft, folder, options
        self._quiet, self._skip = quiet, skip
        self._since: dict[tuple[str, str | None], float] = {}
        """When each file was first seen as it is now."""
        self._due: dict[tuple[str, str | None], float] = {}
        """When a file that has been run is to be run again."""
        self._file_ids: dict[str, int] = {}

    def row_ids(self, view_id: int) -> list[int]:
        """The rows of every file that has been run so far."""
        return rows.of_files(self._store, view_id, list(self._file_ids.values()))

    def poll(self, progress: Progress) -> Report | None:
        """Run the view on the files that have become ready, if there are any."""
        if not (ready := self._ready()):
            return None
        guarded = [replace(source, read=partial(self._read_unchanged, source)) for source in ready]
        report = run_view(self._store, self._draft, Inputs(guarded), self._options, progress=progress)
        for source, file_id in zip(ready, report.intake.file_ids, strict=True):
            self._file_ids[source.location] = file_id
            heads = rows.parts_of(self._store, report.edition.view_id, file_id)
            self._due[_state(source)] = time.monotonic() + self._wait(source, heads)
        if (budget := self._options.budget_tokens) is not None:
            spent = report.usage.prompt_tokens + report.usage.completion_tokens
            self._options = replace(self._options, budget_tokens=max(budget - spent, 0))
        return report

    def _wait(self, source: Source, heads: Collection[Head]) -> float:
        """Seconds until a file is run again, in case an outage or a lock on it kept its row from being finished."""
        shown = (original_of(self._store, head) for head in heads)
        known = files.at(self._store, source.location)
        if any(head.hash and head.effort is None for head in shown):
            return RETRY_SECONDS
        locked = known is None or known.signature != source.signature
        return max(RETRY_SECONDS, time.monotonic() - self._since[_state(source)]) if locked else math.inf

    def _ready(self) -> list[Source]:
        now, found = time.monotonic(), sources.below(self._store, self._folder, self._skip)
        self._since = {state: self._since.get(state, now) for state in map(_state, found)}
        self._due = {state: due for state, due in self._due.items() if state in self._since}
        still = {
            source: waited
            for source in found
            if source.signature and self._due.get(_state(source), now) <= now
            if (waited := now - self._since[_state(source)]) >= self._quiet
            if not source.path.lower().endswith(_UNFINISHED)
        }
        writing = _open_for_writing() if still else set()
        return [
            source
            for source, waited in still.items()
            if os.path.realpath(source.path) not in writing
            if waited >= _PATIENCE_SECONDS or _has_its_ending(Path(source.path))
        ]

    def _read_unchanged(self, source: Source) -> bytes:
        data = source.read()
        if sources.signature(Path(source.path)) != source.signature and os.path.lexists(source.path):
            raise DocumentError("The file was being written. It is read again once it is still.", "inaccessible")
        return data


def check_folder(folder: Path) -> Path:
    if not (folder := folder.expanduser()).is_dir():
        raise UsageError(f"{folder}: there is no such folder. Make it first; for a single file, use `metaviews run`.")
    return folder


def _state(source: Source) -> tuple[str, str | None]:
    return source.location, source.signature


def _has_its_ending(path: Path) -> bool:
    """A copy that has stalled is as still as one that is finished, but some formats say where they end."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                start = file.read(8)
                file.seek(max(file.seek(0, os.SEEK_END) - 4096, 0))
                tail = file.read()
            return bool(start) and all(end in tail for magic, end in _ENDINGS.items() if start.startswith(magic))
    return True


def _open_for_writing() -> set[str]:
    """Linux lists the open files of the user's programs; a link's mode says how each was opened."""
    found = set()
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            for link in (process / "fd").iterdir():
                with suppress(OSError):
                    if link.lstat().st_mode & stat.S_IWUSR:
                        found.add(str(link.readlink()))
    return found
