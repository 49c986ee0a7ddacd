"""metaviews undo"""

from typing import Annotated

import typer

from extraction.cli import flags
from extraction.cli.rows import row_flags


def command(
    file: row_flags.File,
    column: Annotated[
        str | None, typer.Argument(metavar="[COLUMN]", help="Undo only if the last decision was on this cell.")
    ] = None,
    to: Annotated[int | None, typer.Option(metavar="VERSION", min=1, help="Go back to this version instead.")] = None,
    note: row_flags.Note = "",
    view: flags.ViewName = None,
    workspace: flags.Workspace = None,
) -> None:
    """Take back the last correction, approval or rejection of a row."""
    from extraction.cli.rows.deciding import changing
    from extraction.operations.review.decide import restore, undo
    from extraction.operations.session import local_user

    if column and to is not None:
        raise typer.BadParameter("--to restores the whole row. Leave out COLUMN.")
    with changing(workspace, file, view) as (store, head):
        if to is None:
            undo(store, head, local_user(), note, column=column)
        else:
            restore(store, head, to, local_user(), note)
