"""metaviews join"""

from typing import Annotated

import typer

from extraction.cli import flags
from extraction.cli.rows import row_flags


def command(
    file: row_flags.File,
    page: Annotated[
        int | None, typer.Argument(metavar="[PAGE]", help="A doubted page of this row, which begins no new document.")
    ] = None,
    note: row_flags.Note = "",
    view: flags.ViewName = None,
    workspace: flags.Workspace = None,
) -> None:
    """Join one part of a file, such as stack.pdf#2, to the part before it."""
    from extraction.cli.rows.deciding import show_parts
    from extraction.operations.addressing import row_of
    from extraction.operations.review.parts import join
    from extraction.operations.session import local_user
    from extraction.store.database import Store

    with Store(workspace) as store:
        show_parts(store, join(store, row_of(store, file, view)[1], local_user(), note, page=page))
