"""A query's result on standard output."""

from __future__ import annotations

import json
from collections.abc import Sequence

import polars as pl

from extraction.cli.terminal import brief, console, count, say, styled, table
from extraction.core.records import Json
from extraction.grid.jsonable import to_records

_ROWS = 1000


def print_json(records: Sequence[dict[str, Json]]) -> None:
    """An array, one row a line. It is all ASCII, so that it holds nothing that a terminal would obey."""
    print("[" + ",\n ".join(map(json.dumps, records)) + "]")


def print_table(result: pl.DataFrame) -> None:
    lines = [[styled(brief(value)) for value in row.values()] for row in to_records(result[:_ROWS])]
    shown, out = table(result.columns), console()
    for column, dtype in zip(shown.columns, result.dtypes, strict=True):
        column.justify = "right" if dtype.is_numeric() else "left"
    for line in lines:
        shown.add_row(*line)
    # Squeezed to fit, a number would be folded over two lines, or a column dropped.
    out.width = max(out.width, out.measure(shown, options=out.options.update(width=10**6)).maximum)
    out.print(shown)
    more = f", of which the first {_ROWS:,} are shown; --json prints all" if result.height > _ROWS else ""
    say(f"{count(result.height, 'row')}{more}.", "dim")
