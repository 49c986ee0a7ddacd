"""Running one SQL query over frames. Run as a program, it does so in a process that can be killed."""

from __future__ import annotations

import io
import json
import re
import sys
from collections.abc import Mapping
from contextlib import suppress

import polars as pl

from extraction.core.errors import UsageError

# polars accepts these and changes only its own copy, which would look like success.
_CHANGE = re.compile(r"\s*(alter|create|delete|drop|insert|merge|truncate|update)\b", re.IGNORECASE)
_TOO_LONG = "The query's result is too large. Select fewer or shorter columns."


def execute(query: str, tables: Mapping[str, pl.DataFrame], limit: int | None = None) -> pl.DataFrame:
    if change := _CHANGE.match(query):
        raise UsageError(f"A query can only read, so {change[1].upper()} is refused. To change a cell, correct it.")
    context = pl.SQLContext(tables, allow_file_reads=False, allow_file_writes=False)
    try:
        plan = context.execute(query, eager=False)
        return (plan if limit is None else plan.head(limit)).collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OverflowError, UnicodeError) as error:
        cause = re.split(r"\n+(?:In the SQL statement|This error occurred|SQL at line|Resolved plan)", str(error))[0]
        raise UsageError(f"The query failed: {' '.join(cause.split()).rstrip('.')}.".replace("?.", "?")) from None


def pack(request: Mapping[str, object], tables: Mapping[str, pl.DataFrame]) -> bytes:
    """What the program reads: a line of JSON, then each table as Arrow."""
    packed = {name: _arrow(table) for name, table in tables.items()}
    header = json.dumps({**request, "sizes": {name: len(data) for name, data in packed.items()}})
    return b"".join([header.encode(), b"\n", *packed.values()])


def _arrow(frame: pl.DataFrame) -> bytes:
    buffer = io.BytesIO()
    frame.write_ipc(buffer)
    return buffer.getvalue()


def _main() -> int:
    """Writes the result as Arrow and exits with 0, or a message and 2."""
    source = sys.stdin.buffer
    request = json.loads(source.readline())
    tables = {name: pl.read_ipc(io.BytesIO(source.read(size))) for name, size in request["sizes"].items()}
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError, OSError):  # macOS refuses, and a lower limit may be in force already
            resource.setrlimit(resource.RLIMIT_DATA, (request["memory"], request["memory"]))
    try:
        result = execute(request["query"], tables, request["limit"])
        if len(data := _arrow(result)) > request["result_bytes"] or result.estimated_size() > request["result_bytes"]:
            raise UsageError(_TOO_LONG)
    except UsageError as error:
        sys.stdout.buffer.write(str(error).encode("utf-8", "replace"))
        return 2
    sys.stdout.buffer.write(data)
    return 0


if __name__ == "__main__":
    sys.exit(_main())
