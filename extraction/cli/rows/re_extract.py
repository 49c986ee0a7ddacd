"""metaviews re-extract"""

from typing import Annotated

import typer

from extraction.cli import flags
from extraction.cli.rows import row_flags


def command(
    file: row_flags.File,
    column: row_flags.Column,
    reason: Annotated[
        str, typer.Option("--reason", "--note", metavar="TEXT", help="What is wrong; the model is told.")
    ] = "",
    view: flags.ViewName = None,
    workspace: flags.Workspace = None,
    model: flags.Model = None,
    base_url: flags.BaseUrl = None,
    checker_model: flags.CheckerModel = None,
    config: flags.Config = None,
    no_pictures: flags.NoPictures = False,
) -> None:
    """Have the model read one cell again, in a way that it has not tried."""
    from extraction.cli.progress import showing_progress
    from extraction.cli.rows.deciding import changing
    from extraction.cli.terminal import say
    from extraction.operations.review.re_extract import re_extract
    from extraction.operations.session import Options, local_user

    options = Options(model, base_url, checker_model, config, pictures=not no_pictures)
    with changing(workspace, file, view) as (store, head):
        with showing_progress() as progress:
            reopened = re_extract(store, head, column, options, local_user(), reason, progress=progress)
        say(reopened.message)
