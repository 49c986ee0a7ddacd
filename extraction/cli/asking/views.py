"""metaviews views"""

from extraction.cli import flags


def command(workspace: flags.Workspace = None, as_json: flags.AsJson = False) -> None:
    """List the workspace's views, and the built-in ones."""
    import json
    from dataclasses import asdict
    from pathlib import Path

    from extraction.cli.asking.overview import show_views
    from extraction.operations.review.overview import built_in, in_workspace
    from extraction.store.database import DATABASE, DEFAULT_FOLDER, Store

    own = []
    if workspace or Path(DEFAULT_FOLDER, DATABASE).exists():
        with Store(workspace) as store, store.snapshot():
            own = in_workspace(store)
    lists = {"views": own, "built_in": built_in()}
    if as_json:
        print(json.dumps({key: list(map(asdict, listed)) for key, listed in lists.items()}, indent=2))
    else:
        show_views(*lists.values())
