"""metaviews history"""

from extraction.cli import flags
from extraction.cli.rows import row_flags


def command(
    file: row_flags.File,
    column: row_flags.ColumnOrRow = None,
    view: flags.ViewName = None,
    workspace: flags.Workspace = None,
    as_json: flags.AsJson = False,
) -> None:
    """List a row's versions: who changed what, when and why."""
    import json
    from dataclasses import asdict

    from extraction.cli.terminal import console, styled, table
    from extraction.operations.addressing import row_of
    from extraction.operations.review.history import history
    from extraction.store.database import Store

    with Store(workspace) as store, store.snapshot():
        entries = history(store, row_of(store, file, view)[1], column)
    if as_json:
        print(json.dumps([asdict(entry) for entry in entries], indent=2))
        return
    shown = table(["version", "when (UTC)", "who", "action", "status", "change", "note"])
    for entry in entries:
        lead = (entry.version, entry.at[:16].replace("T", " "), entry.actor, entry.action)
        status = styled(entry.status, entry.status)
        shown.add_row(*map(styled, lead), status, styled(entry.summary), styled(entry.note or ""))
    console().print(shown)
