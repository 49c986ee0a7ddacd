"""Writing rows to a file, in the format of its extension. The target is replaced whole, or not at all."""

from __future__ import annotations

import csv
import errno
import json
import os
import re
import shutil
import uuid
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeAlias

from extraction.core.errors import MetaviewsError, UsageError
from extraction.core.records import Json
from extraction.grid.extract import Extract
from extraction.grid.names import own_name, plain
from extraction.schema.view import Column, ColumnType
from extraction.store.database import Store
from extraction.store.listing import as_line
from extraction.store.views import Edition

Writer: TypeAlias = Callable[[Extract, Path], None]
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


def export(
    store: Store,
    edition: Edition,
    ids: Sequence[int],
    target: Path,
    *,
    verified_only: bool = False,
    decimal_comma: bool = False,
) -> Extract:
    """Returns what was written."""
    if decimal_comma and target.suffix.lower() != ".csv":
        raise UsageError(f"{target}: the decimal comma is for .csv alone. An .xlsx file follows Excel's own settings.")
    extract = Extract(store, edition, ids, decimal_comma=decimal_comma)
    extract = extract.trusted() if verified_only else extract
    final = target.resolve()
    draft = _beside(final)
    try:
        WRITERS[target.suffix.lower()](extract, draft)
        if final.exists():
            shutil.copymode(final, draft)
        draft.replace(final)
    except OSError as error:
        raise MetaviewsError(f"{_cannot_write(target, error)} The rows are safe in the workspace.") from error
    finally:
        draft.unlink(missing_ok=True)
    return extract


def inert(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    live = text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(tuple("=+-@＝＋－＠"))
    return f"'{text}" if live else text


def _beside(path: Path) -> Path:
    return path.with_name(f".{uuid.uuid4().hex}.part")


def _cannot_write(path: Path, error: OSError) -> str:
    return f"{path}: cannot be written ({error.strerror or error}). Close it if it is open, or choose another place."


def _jsonl(extract: Extract, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for record in extract.records():
            # Escaped, a line means the same to a reader that assumes another encoding or splits at U+2028.
            file.write(json.dumps(as_line(record)) + "\n")


def _csv(extract: Extract, path: Path) -> None:
    view, comma = extract.view, extract.decimal_comma
    # Excel takes a file for UTF-8 only if it has a byte order mark.
    with path.open("w", encoding="utf-8-sig" if comma else "utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=";" if comma else ",")
        writer.writerow([own_name(view, "file"), own_name(view, "status"), *(inert(c.name) for c in view.columns)])
        for record in extract.records():
            fields = (_field(column, record["values"][column.name], comma) for column in view.columns)
            writer.writerow([inert(record["file"]), record["status"], *fields])


def _field(column: Column, value: Json, comma: bool) -> str:
    text = plain(value) or ""
    if column.type in _NUMBERS and re.fullmatch(r"-?\d+(\.\d+)?", text):
        return text.replace(".", ",") if comma else text
    return inert(text.replace("T", " ") if comma and column.type == ColumnType.DATETIME else text)


def _parquet(extract: Extract, path: Path) -> None:
    from extraction.grid.frames import rows_frame

    with path.open("wb") as file:
        rows_frame(extract.store, extract.edition, extract.ids).write_parquet(file)


def _xlsx(extract: Extract, path: Path) -> None:
    from extraction.grid.workbook import write_workbook

    write_workbook(extract, path)


def _html(extract: Extract, path: Path) -> None:
    from extraction.grid.drawing import whole_report

    with path.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
        file.writelines(whole_report(extract))


WRITERS: dict[str, Writer] = {".jsonl": _jsonl, ".csv": _csv, ".parquet": _parquet, ".xlsx": _xlsx, ".html": _html}
