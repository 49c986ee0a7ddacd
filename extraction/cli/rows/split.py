"""metaviews split"""

from typing import Annotated

import typer

from extraction.cli import flags
from extraction.cli.rows import row_flags


def command(
    file: row_flags.File,
    page: Annotated[int, typer.Argument(metavar="PAGE", help="The page of the file on which a new document begins.")],
    note: row_flags.Note = "",
    view: flags.ViewName = None,
    workspace: flags.Workspace = None,
) -> None:
    """Split a row in two, where its file holds several documents."""
    from extraction.cli.rows.deciding import show_parts
    from extraction.operations.addressing import row_of
    from extraction.operations.review.parts import split
    from extraction.operations.session import local_user
    from extraction.store.database import Store

    with Store(workspace) as store:
        show_parts(store, split(store, row_of(store, file, view)[1], page, local_user(), note))
