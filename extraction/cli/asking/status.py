"""metaviews status"""

from typing import Annotated

import typer

from extraction.cli import flags


def command(
    name: Annotated[str | None, typer.Argument(metavar="[VIEW]", help="One view's name; all by default.")] = None,
    batch: Annotated[str | None, typer.Option(metavar="LABEL", help="Only the rows with this label.")] = None,
    view: flags.ViewName = None,
    workspace: flags.Workspace = None,
    as_json: flags.AsJson = False,
) -> None:
    """Count each view's rows by status, and say what holds those in review."""
    import json
    from dataclasses import asdict

    from extraction.cli.asking.overview import show_standing
    from extraction.operations.review.overview import standings
    from extraction.store.database import Store

    with Store(workspace) as store, store.snapshot():
        found = standings(store, name or view, batch)
    if as_json:
        print(json.dumps({"workspace": str(store.root), "views": [asdict(standing) for standing in found]}, indent=2))
    else:
        show_standing(found, workspace)
