"""metaviews explain"""

from typing import Annotated

import typer

from extraction.cli import flags


def command(
    file: Annotated[str, typer.Argument(metavar="FILE", help="The file's path, or the end of it.")],
    column: Annotated[str | None, typer.Argument(metavar="[COLUMN]", help="One column; all by default.")] = None,
    view: flags.ViewName = None,
    workspace: flags.Workspace = None,
) -> None:
    """Tell a cell's story, attempt by attempt."""
    from extraction.cli.rows.story import tell
    from extraction.operations.addressing import column_named, rows_of
    from extraction.store.database import Store

    with Store(workspace) as store, store.snapshot():
        found = rows_of(store, file, view)
        having = [(edition, head) for edition, head in found if column is None or column in edition.keys.readings]
        for edition, head in having or found[:1]:
            tell(store, edition, head, column_named(edition.view, column).name if column else None)
