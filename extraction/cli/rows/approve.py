"""metaviews approve"""

from extraction.cli import flags
from extraction.cli.rows import row_flags


def command(
    file: row_flags.File,
    column: row_flags.ColumnOrRow = None,
    note: row_flags.Note = "",
    view: flags.ViewName = None,
    workspace: flags.Workspace = None,
) -> None:
    """Vouch for a row or a cell. Past a failing rule, it takes a note."""
    from extraction.cli.rows.deciding import changing
    from extraction.operations.review.decide import approve
    from extraction.operations.session import local_user

    with changing(workspace, file, view) as (store, head):
        approve(store, head, column, local_user(), note)
