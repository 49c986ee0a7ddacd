"""metaviews correct"""

from typing import Annotated

import typer

from extraction.cli import flags
from extraction.cli.rows import row_flags


def command(
    file: row_flags.File,
    column: row_flags.Column,
    value: Annotated[
        str, typer.Argument(metavar="VALUE", help='The right value; "" empties the cell; a list is JSON.')
    ],
    note: row_flags.Note = "",
    view: flags.ViewName = None,
    workspace: flags.Workspace = None,
) -> None:
    """Put the right value in a cell."""
    from extraction.cli.rows.deciding import changing
    from extraction.core.errors import UsageError
    from extraction.operations.review.decide import correct
    from extraction.operations.session import local_user

    if value.startswith("--"):
        raise UsageError(f"{value} is neither an option of this command nor a value. See: metaviews correct --help")
    with changing(workspace, file, view) as (store, head):
        correct(store, head, column, value, local_user(), note)


CONTEXT = {"ignore_unknown_options": True}
"""So that -119.00 is an amount."""
