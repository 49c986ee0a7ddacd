"""metaviews reject"""

from extraction.cli import flags
from extraction.cli.rows import row_flags


def command(
    file: row_flags.File,
    column: row_flags.ColumnOrRow = None,
    note: row_flags.Note = "",
    view: flags.ViewName = None,
    workspace: flags.Workspace = None,
) -> None:
    """Set a row aside, or mark a cell as wrong."""
    from extraction.cli.rows.deciding import changing
    from extraction.operations.review.decide import reject
    from extraction.operations.session import local_user

    with changing(workspace, file, view) as (store, head):
        reject(store, head, column, local_user(), note)
