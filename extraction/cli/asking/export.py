"""metaviews export"""

from pathlib import Path
from typing import Annotated

import typer

from extraction.cli import flags


def command(
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="Ends in .xlsx, .html, .csv, .parquet or .jsonl.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="The same, as run takes it.")] = None,
    view: flags.ViewName = None,
    batch: flags.OfBatch = None,
    verified_only: Annotated[bool, typer.Option("--verified-only", help="Only verified and approved rows.")] = False,
    decimal_comma: Annotated[
        bool, typer.Option("--decimal-comma", help="A CSV for Excel where 1,5 is a number: semicolons, and a BOM.")
    ] = False,
    sql: Annotated[str | None, typer.Option("--sql", metavar="QUERY", help="Write this query's result.")] = None,
    layout: Annotated[str | None, typer.Option(metavar="NAME", help="One of the view's saved layouts.")] = None,
    new: Annotated[
        bool, typer.Option("--new", help="Only verified and approved rows that --new has not written in this layout.")
    ] = False,
    again: Annotated[
        list[str] | None, typer.Option(metavar="DOCUMENT", help="With --new: take this row for never exported.")
    ] = None,
    as_json: flags.AsJson = False,
    workspace: flags.Workspace = None,
) -> None:
    """Write a view's rows to a file: each with its status, in a saved layout, or as a query gives them."""
    import json

    from extraction.cli.terminal import count, say
    from extraction.core.errors import UsageError
    from extraction.grid.choosing import chosen
    from extraction.grid.delivery import Order, deliver
    from extraction.grid.export import check_target
    from extraction.store.database import Store

    if len(targets := [path for path in (file, out) if path]) != 1:
        raise UsageError("Name one file to write, as in: metaviews export grid.xlsx. A view is named with --view.")
    target = check_target(targets[0])
    with Store(workspace) as store:
        edition, selection = chosen(store, view, batch)
        order = Order(target, verified_only, decimal_comma, sql, layout, new, again or ())
        delivered = deliver(store, edition, selection, order)
        rows = delivered.rows
        statuses, left_out = rows.counts(), rows.counts(rows.left_out)
    if as_json:
        written = statuses.total() if delivered.lines is None else delivered.lines
        summary = {"file": str(target), "view": edition.view.name, "rows": written}
        notes = {"earlier": rows.earlier, "changed": rows.changed, "remarks": rows.remarks}
        print(json.dumps(summary | {"statuses": statuses, "left_out": left_out} | notes))
        return
    kept, dropped = (", ".join(f"{n:,} {status}" for status, n in found.items()) for found in (statuses, left_out))
    if delivered.lines is not None:
        say(f"Wrote {count(delivered.lines, 'line')} to {target}.")
    elif new and not rows.ids:
        say(f"No row is new, so {target} was not written.")
    else:
        say(f"Wrote {count(statuses.total(), 'row')} to {target}{f': {kept}' if kept else ''}.")
    if rows.earlier:
        say(f"Exported earlier: {count(rows.earlier, 'row')}.")
    for line in [*([f"Left out: {dropped}."] if dropped else []), *rows.remarks, *rows.changed]:
        say(line, "yellow")
    if rows.changed:
        say("Mend those where they were imported. --again DOCUMENT writes one anew, and ends its report.", "dim")
