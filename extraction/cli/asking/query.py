"""metaviews query"""

from typing import Annotated

import typer

from extraction.cli import flags


def command(
    sql: Annotated[
        str, typer.Argument(metavar="SQL", help="Reads verified, rows, cells, files, or a list or lookup by name.")
    ],
    view: flags.ViewName = None,
    batch: flags.OfBatch = None,
    verified_only: Annotated[
        bool, typer.Option("--verified-only", help="Only verified and approved rows, in every table.")
    ] = False,
    as_json: flags.AsJson = False,
    workspace: flags.Workspace = None,
) -> None:
    """Query a view's rows with SQL."""
    from extraction.cli.asking.results import print_json, print_table
    from extraction.cli.terminal import complain
    from extraction.grid.choosing import chosen
    from extraction.grid.jsonable import to_records
    from extraction.grid.sql import run_query
    from extraction.grid.trust import trusted
    from extraction.operations.commit import catch_up
    from extraction.operations.session import local_user
    from extraction.store.database import Store

    with Store(workspace) as store:
        edition, selection = chosen(store, view, batch)
        if notice := catch_up(store, edition, local_user()):
            complain(notice)
        with store.snapshot():
            result = run_query(store, edition, sql, trusted(selection) if verified_only else selection)
    if as_json:
        print_json(to_records(result))
    else:
        print_table(result)
