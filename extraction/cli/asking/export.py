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
    as_json: flags.AsJson = False,
    workspace: flags.Workspace = None,
) -> None:
    """Write a view's rows to a file, each with its status."""
    import json

    from extraction.cli.terminal import count, say
    from extraction.core.errors import UsageError
    from extraction.grid.choosing import chosen
    from extraction.grid.export import check_target, export
    from extraction.store import listing
    from extraction.store.database import Store

    if len(targets := [path for path in (file, out) if path]) != 1:
        raise UsageError("Name one file to write, as in: metaviews export grid.xlsx. A view is named with --view.")
    target = check_target(targets[0])
    with Store(workspace) as store, store.snapshot():
        edition, selection = chosen(store, view, batch)
        ids = listing.select(store, edition.view_id, selection)
        written = export(store, edition, ids, target, verified_only=verified_only, decimal_comma=decimal_comma)
        statuses, left_out = written.counts(), written.counts(written.left_out)
    if as_json:
        summary = {"file": str(target), "view": edition.view.name, "rows": statuses.total()}
        print(json.dumps(summary | {"statuses": statuses, "left_out": left_out}))
        return
    kept, dropped = (", ".join(f"{n:,} {status}" for status, n in found.items()) for found in (statuses, left_out))
    say(f"Wrote {count(statuses.total(), 'row')} to {target}{f': {kept}' if kept else ''}.")
    if dropped:
        say(f"Left out: {dropped}.", "yellow")
