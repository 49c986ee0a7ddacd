"""Writing rows to a file, in the format of its extension. The target is replaced whole, or not at all."""

from __future__ import annotations

import errno
import json
import os
import re
import shutil
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from extraction.core.errors import MetaviewsError, UsageError
from extraction.core.records import Json
from extraction.grid.extract import Extract
from extraction.grid.names import own_name, plain
from extraction.grid.writing.table import TABLE_WRITERS, csv_writer, inert, write_parquet
from extraction.schema.view import Column, ColumnType
from extraction.store.database import Store
from extraction.store.listing import as_line
from extraction.store.views import Edition

if TYPE_CHECKING:
    import polars as pl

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
    layout: str | None = None,
) -> Extract:
    """Returns what was written."""
    extract = chosen_rows(Extract(store, edition, ids, decimal_comma=decimal_comma), verified_only, layout)
    write(extract, target)
    return extract


def chosen_rows(extract: Extract, verified_only: bool, layout: str | None) -> Extract:
    if layout is None:
        return extract.trusted() if verified_only else extract
    from extraction.grid.writing.layouts import layout_named, ready

    named = layout_named(extract.view, layout)
    return replace(ready(extract, named), layout=named)


def write(extract: Extract, target: Path) -> None:
    if extract.layout:
        from extraction.grid.writing.layouts import frame_of

        write_table(frame_of(extract, extract.layout), target, extract.decimal_comma)
        return
    with _replacing(target, extract.decimal_comma) as draft:
        WRITERS[target.suffix.lower()](extract, draft)


def write_table(frame: pl.DataFrame, target: Path, decimal_comma: bool) -> None:
    if target.suffix.lower() not in TABLE_WRITERS:
        raise UsageError(f"{target}: a query or a layout can be written as {', '.join(TABLE_WRITERS)}.")
    with _replacing(target, decimal_comma) as draft:
        TABLE_WRITERS[target.suffix.lower()](frame, draft, decimal_comma)


@contextmanager
def _replacing(target: Path, decimal_comma: bool) -> Iterator[Path]:
    """A file to write, which takes the target's place once it is whole."""
    if decimal_comma and target.suffix.lower() != ".csv":
        raise UsageError(f"{target}: the decimal comma is for .csv alone. An .xlsx file follows Excel's own settings.")
    final = target.resolve()
    draft = _beside(final)
    try:
        yield draft
        if final.exists():
            shutil.copymode(final, draft)
        draft.replace(final)
    except OSError as error:
        raise MetaviewsError(f"{_cannot_write(target, error)} The rows are safe in the workspace.") from error
    finally:
        draft.unlink(missing_ok=True)


def _beside(path: Path) -> Path:
    return path.with_name(f".{uuid.uuid4().hex}.part")


def _cannot_write(path: Path, error: OSError) -> str:
    is_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
    advice = "Free some space there, and in the temporary folder" if is_full else "Close it if it is open"
    return f"{path}: cannot be written ({error.strerror or error}). {advice}, or choose another place."


def _jsonl(extract: Extract, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for record in extract.records():
            # Escaped, a line means the same to a reader that assumes another encoding or splits at U+2028.
            file.write(json.dumps(as_line(record)) + "\n")


def _csv(extract: Extract, path: Path) -> None:
    view, comma = extract.view, extract.decimal_comma
    with csv_writer(path, comma) as writer:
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

    write_parquet(rows_frame(extract.store, extract.edition, extract.ids), path)


def _xlsx(extract: Extract, path: Path) -> None:
    from extraction.grid.writing.workbook import write_workbook

    write_workbook(extract, path)


def _html(extract: Extract, path: Path) -> None:
    from extraction.grid.display.drawing import whole_report

    with path.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
        file.writelines(whole_report(extract))


WRITERS: dict[str, Writer] = {".jsonl": _jsonl, ".csv": _csv, ".parquet": _parquet, ".xlsx": _xlsx, ".html": _html}
