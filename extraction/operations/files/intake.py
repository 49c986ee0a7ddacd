"""Taking sources in: each becomes a file with a version, and a row that is pending, a duplicate, or failed."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from extraction.core.errors import DocumentError
from extraction.core.records import Critique, Row, Status
from extraction.operations.commit import Change, commit
from extraction.operations.files.contents import give_content
from extraction.operations.files.sources import Inputs, Source
from extraction.operations.progress import Progress
from extraction.store import content, files, log, rows
from extraction.store.database import Store
from extraction.store.files import File
from extraction.store.rows import Cause
from extraction.store.views import Edition

_CHUNK = 200


@dataclass
class Intake:
    file_ids: list[int] = field(default_factory=list)
    """One for each source, in their order."""
    row_ids: list[int] = field(default_factory=list)
    """One for each document that those files are known to hold."""
    moved: list[tuple[str, str]] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    vanished: list[str] = field(default_factory=list)
    unread: list[tuple[str, str]] = field(default_factory=list)
    """Files that could not be opened this time, and why. Their rows show the last version that could."""

    def warnings(self) -> list[str]:
        lines = [f"{path}: {why} Its row shows the last version that was read." for path, why in self.unread]
        if self.vanished:
            more = f" and {len(self.vanished) - 5} more" if len(self.vanished) > 5 else ""
            lines.append(f"Vanished since an earlier run (rows are kept): {', '.join(self.vanished[:5])}{more}.")
        return lines


@dataclass(frozen=True, slots=True)
class _Content:
    hash: str
    size: int


def write_file(store: Store, source: Source, actor: str) -> File:
    """Keep a source as a new version of its path, even if the bytes are the same. No view reads it yet."""
    data = source.read()
    digest = content.put(store, data)
    with store.transaction():
        file = _placed(store, source, files.at(store, source.location))
        return files.add_version(store, file._replace(signature=source.signature), digest, len(data), actor)


def take_in(
    store: Store, edition: Edition, inputs: Inputs, cause: Cause, batch: str | None, progress: Progress
) -> Intake:
    intake = Intake()
    present = {source.location for source in inputs.sources}
    for start in range(0, len(inputs.sources), _CHUNK):
        progress.update("Checking files", start, len(inputs.sources))
        # Reading may be slow, so it is done before the workspace is locked.
        chunk = [(source, _read(store, source)) for source in inputs.sources[start : start + _CHUNK]]
        with store.transaction():
            for source, found in chunk:
                file = _file_for(store, source, found, present, cause.actor, intake)
                head = rows.of_file(store, edition.view_id, file.id)
                if batch and head.batch is None:
                    rows.label(store, head.id, batch)
                if head.hash != file.hash:
                    intake.changed += [file.path] if head.hash else []
                    give_content(store, edition, file.id, file.hash, cause)
                elif head.pages and isinstance(found, _Content):  # a part that was forgotten comes back with its file
                    give_content(store, edition, file.id, file.hash, cause)
                if isinstance(found, DocumentError) and file.hash:
                    intake.unread.append((file.path, str(found)))
                elif isinstance(found, DocumentError):
                    failed = Row(Status.FAILED, problems=(Critique(found.code, str(found)),))
                    commit(store, edition, [Change(head, failed)], cause)
                intake.file_ids.append(file.id)
    progress.update("Checking files", len(inputs.sources), len(inputs.sources))
    intake.row_ids = rows.of_files(store, edition.view_id, intake.file_ids)
    intake.vanished = _vanished(store, edition, inputs.folders, present, cause.actor)
    return intake


def _read(store: Store, source: Source) -> _Content | DocumentError | None:
    """None where the file is as it was."""
    if source.signature and (known := files.at(store, source.location)) and known.signature == source.signature:
        return None
    try:
        data = source.read()
    except DocumentError as error:
        return error
    return _Content(content.put(store, data), len(data))


def _file_for(
    store: Store,
    source: Source,
    found: _Content | DocumentError | None,
    present: Collection[str],
    actor: str,
    intake: Intake,
) -> File:
    known = files.at(store, source.location)
    if known is None and isinstance(found, _Content) and store.local_path(source.location):
        gone = (file for file in files.holding(store, found.hash) if _is_gone(store, file, present))
        if known := next(gone, None):
            intake.moved.append((known.path, source.path))
            log.audit(store, actor, "file.moved", file_id=known.id)
    file = _placed(store, source, known)
    if not isinstance(found, _Content):
        return file
    if file.signature != source.signature:
        file = files.update(store, file._replace(signature=source.signature))
    return file if file.hash == found.hash else files.add_version(store, file, found.hash, found.size, actor)


def _placed(store: Store, source: Source, known: File | None) -> File:
    """The file, at the source's location and under its name; under a longer one if another file has that."""
    if known and (known.location, known.path, known.missing) == (source.location, source.path, False):
        return known
    local = store.local_path(source.location)
    names = (source.path, local.as_posix() if local else source.location)
    path = next(
        (name for name in names if not files.is_taken(store, name, known.id if known else None)), source.location
    )
    if known is None:
        return files.add(store, source.location, path)
    return files.update(store, known._replace(location=source.location, path=path, missing=False))


def _is_gone(store: Store, file: File, present: Collection[str]) -> bool:
    if file.location in present or (path := store.local_path(file.location)) is None:
        return False
    return not os.path.lexists(path)


def _vanished(
    store: Store, edition: Edition, folders: Sequence[str], present: Collection[str], actor: str
) -> list[str]:
    """Files of this view that have left these folders. Their rows stay."""
    gone = {
        file
        for folder in folders
        for file in files.under(store, folder)
        if _is_gone(store, file, present) and rows.exists_for(store, edition.view_id, file.id)
    }
    with store.transaction():
        for file in sorted(gone):
            if not file.missing:
                files.update(store, file._replace(missing=True))
                log.audit(store, actor, "file.vanished", file_id=file.id)
    return sorted(file.path for file in gone)
