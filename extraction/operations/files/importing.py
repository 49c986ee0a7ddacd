"""Bringing a source's new and changed files into the workspace."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from extraction.core.errors import DocumentError, UsageError
from extraction.documents import limits
from extraction.operations.files import folders
from extraction.operations.files.remotes import Entry, Remote
from extraction.operations.files.sources import is_clutter
from extraction.operations.progress import Progress
from extraction.store import files
from extraction.store.database import Store

_BATCH_FILES = 200
_BATCH_BYTES = 512 * 2**20


@dataclass
class Imported:
    """Paths in the workspace, but for `failed`, which has each file's name in the source and the reason."""

    folder: str
    new: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    failed: list[tuple[str, str]] = field(default_factory=list)


def bring_in(
    store: Store, remote: Remote, into: str | None, only: Sequence[str], actor: str, progress: Progress
) -> Imported:
    """Each file is committed as it arrives, so an import that is cut short goes on where it stopped."""
    folder = folders.clean(f"{folders.INCOMING}/{remote.name}" if into is None else into, folder=True)
    if folders.is_outgoing(folder):
        raise UsageError(f"--into {into}: no view reads from there. Name a folder such as incoming/acme.")
    report = Imported(folder)
    wanted = _wanted(store, [entry for entry in remote.entries if _is_chosen(entry.name, only)], report)
    done = 0
    for batch in _batches(wanted):
        progress.update("Importing", done, len(wanted))
        remote.prefetch([entry for _, entry in batch])
        for path, entry in batch:
            try:
                _keep(store, path, entry, actor, report)
            except (DocumentError, UsageError) as error:
                report.failed.append((entry.name, str(error)))
            progress.update("Importing", done := done + 1, len(wanted))
    return report


def _is_chosen(name: str, patterns: Sequence[str]) -> bool:
    parts = [part for part in name.replace("\\", "/").split("/") if part not in (".", "..")]
    matches = (fnmatchcase(name.casefold(), pattern.casefold()) for pattern in patterns)
    return not any(map(is_clutter, parts)) and (not patterns or any(matches))


def _wanted(store: Store, entries: Sequence[Entry], report: Imported) -> list[tuple[str, Entry]]:
    """The entries that must be fetched, each with its path."""
    placed = []
    for entry in entries:
        try:
            limits.check(entry.size, limits.MAX_BYTES, "bytes")
            placed.append((folders.clean(f"{report.folder}/{entry.name}"), entry))
        except DocumentError as error:
            report.failed.append((entry.name, str(error)))
        except UsageError:
            report.failed.append((entry.name, "Its name cannot be a path in the workspace. Rename it."))
    shared = Counter(path for path, _ in placed)
    wanted = []
    for path, entry in placed:
        if shared[path] > 1:  # an archive or a drive allows it, and neither file should pass for a version of the other
            report.failed.append((entry.name, "Several files have this name. Rename all but one."))
        elif entry.signature and files.last_import(store, folders.INSIDE + path)[0] == _signature(entry):
            report.unchanged.append(path)
        else:
            wanted.append((path, entry))
    return wanted


def _keep(store: Store, path: str, entry: Entry, actor: str, report: Imported) -> None:
    """What someone has written to the path since the last import stays, unless the source has changed too."""
    data = entry.read()
    digest = hashlib.sha256(data).hexdigest()
    with store.transaction():
        file = files.at(store, folders.INSIDE + path)
        if file and digest in (file.hash, files.last_import(store, folders.INSIDE + path)[1]):
            outcome = report.unchanged
        else:
            outcome = report.changed if file else report.new
            file = folders.write(store, path, data, actor)
        files.keep_import(store, file.id, _signature(entry), digest)
    outcome.append(path)


def _signature(entry: Entry) -> str:
    return f"{entry.size}:{entry.signature}"


def _batches(wanted: Sequence[tuple[str, Entry]]) -> Iterator[list[tuple[str, Entry]]]:
    batch: list[tuple[str, Entry]] = []
    for item in wanted:
        batch.append(item)
        if len(batch) == _BATCH_FILES or sum(entry.size for _, entry in batch) > _BATCH_BYTES:
            yield batch
            batch = []
    if batch:
        yield batch
