"""metaviews import"""

from pathlib import Path
from typing import Annotated

import typer

from extraction.cli import flags


def command(
    source: Annotated[
        str, typer.Argument(metavar="SOURCE", help="A ZIP archive, a folder, an fsspec URL, or rclone's REMOTE:PATH.")
    ],
    into: Annotated[
        str | None, typer.Option(metavar="FOLDER", help="Its folder in the workspace.  [default: incoming/ITS-NAME]")
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="GLOB", help='Only such files, as in "*.pdf"; may be repeated.')
    ] = None,
    view: Annotated[
        str | None,
        typer.Option(
            "--view", metavar="VIEW", help="A YAML file or a built-in view.  [default: the views that watch the folder]"
        ),
    ] = None,
    extract: Annotated[bool, typer.Option(help="Run the views, or only keep the files.")] = True,
    workspace: flags.Workspace = None,
    model: flags.Model = None,
    base_url: flags.BaseUrl = None,
    checker_model: flags.CheckerModel = None,
    config: flags.Config = None,
    no_pictures: flags.NoPictures = False,
    concurrency: flags.Concurrency = None,
    budget_tokens: flags.BudgetTokens = None,
    batch: flags.Batch = None,
    passwords: flags.Passwords = None,
) -> None:
    """Bring in new and changed files from an archive or a drive, and extract them."""
    from extraction.cli.progress import showing_progress
    from extraction.cli.running.imported import extract_imported, show_imported
    from extraction.operations.files.importing import bring_in
    from extraction.operations.files.remotes import open_remote
    from extraction.operations.session import Options, local_user
    from extraction.schema.load import load_view
    from extraction.store.database import DEFAULT_FOLDER, Store

    options = Options(
        model,
        base_url,
        checker_model,
        config,
        concurrency,
        None,
        budget_tokens,
        batch,
        passwords or (),
        pictures=not no_pictures,
    )
    options.endpoints()
    draft = load_view(view) if view else None
    root = Path(workspace or DEFAULT_FOLDER).expanduser().resolve()
    with open_remote(source, root, options.passwords) as remote, Store(root, create=True) as store:
        with showing_progress() as progress:
            imported = bring_in(store, remote, into, only or (), local_user(), progress)
        show_imported(imported)
        all_read = extract_imported(store, imported, draft, options, workspace) if extract else True
    if imported.failed or not all_read:
        raise typer.Exit(1)
