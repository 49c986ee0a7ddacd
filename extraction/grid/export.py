"""Writing rows to a file, in the format of its extension. The target is replaced whole, or not at all."""

from __future__ import annotations

import csv
import errno
import json
import os
import shutil
import uuid
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeAlias

from extraction.core.errors import MetaviewsError, UsageError
from extraction.grid.names import own_name, plain
from extraction.schema.view import ColumnType
from extraction.store import listing
from extraction.store.database import Store
from extraction.store.views import Edition

Writer: TypeAlias = Callable[[Store, Edition, Sequence[int], Path], None]
_NUMBERS = (ColumnType.DECIMAL, ColumnType.INTEGER)


def check_target(target: str | os.PathLike[str]) -> Path:
    """Find out before the work whether its result can be written."""
    path = Path(target).expanduser()
    if path.suffix.lower() not in WRITERS:
        raise UsageError(f"{path}: the extension says which format to write. Use one of {', '.join(WRITERS)}.")
    try:
        if path.is_dir():
            raise OSError(errno.EISDIR, "it is a folder")
        if not path.parent.is_dir():
            raise OSError(errno.ENOENT, f"there is no folder {path.parent}")
        if path.exists():
            path.open("ab").close()
        probe = _beside(path.resolve())
        probe.touch()
        probe.unlink()
    except OSError as error:
        raise UsageError(_cannot_write(path, error)) from error
    return path


def export(store: Store, edition: Edition, ids: Sequence[int], target: Path) -> None:
    final = target.resolve()
    draft = _beside(final)
    try:
        WRITERS[target.suffix.lower()](store, edition, ids, draft)
        if final.exists():
            shutil.copymode(final, draft)
        draft.replace(final)
    except OSError as error:
        raise MetaviewsError(f"{_cannot_write(target, error)} The rows are safe in the workspace.") from error
    finally:
        draft.unlink(missing_ok=True)


def inert(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    live = text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(tuple("=+-@＝＋－＠"))
    return f"'{text}" if live else text


def _beside(path: Path) -> Path:
    return path.with_name(f".{uuid.uuid4().hex}.part")


def _cannot_write(path: Path, error: OSError) -> str:
    return f"{path}: cannot be written ({error.strerror or error}). Close it if it is open, or choose another place."


def _jsonl(store: Store, edition: Edition, ids: Sequence[int], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for record in listing.records(store, edition, ids):
            # Escaped, a line means the same to a reader that assumes another encoding or splits at U+2028.
            file.write(json.dumps(record) + "\n")


def _csv(store: Store, edition: Edition, ids: Sequence[int], path: Path) -> None:
    view = edition.view
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([own_name(view, "file"), own_name(view, "status"), *(inert(c.name) for c in view.columns)])
        for record in listing.records(store, edition, ids):
            texts = ((column, plain(record["values"][column.name]) or "") for column in view.columns)
            cells = (text if column.type in _NUMBERS else inert(text) for column, text in texts)
            writer.writerow([inert(record["file"]), record["status"], *cells])


def _parquet(store: Store, edition: Edition, ids: Sequence[int], path: Path) -> None:
    from extraction.grid.frames import rows_frame

    with path.open("wb") as file:
        rows_frame(store, edition, ids).write_parquet(file)


WRITERS: dict[str, Writer] = {".jsonl": _jsonl, ".csv": _csv, ".parquet": _parquet}
