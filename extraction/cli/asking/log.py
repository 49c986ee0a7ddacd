"""metaviews log"""

from datetime import datetime
from typing import Annotated

import typer

from extraction.cli import flags


def command(
    file: Annotated[str | None, typer.Argument(metavar="[FILE]", help="Only what happened to this file.")] = None,
    view: Annotated[str | None, typer.Option("--view", metavar="NAME", help="Only what happened in this view.")] = None,
    actor: Annotated[str | None, typer.Option(metavar="NAME", help="Only what this key or user did.")] = None,
    since: Annotated[datetime | None, typer.Option(metavar="DATE", help="Only from this date or time, in UTC.")] = None,
    limit: Annotated[int, typer.Option(metavar="N", min=0, max=10**9, help="The newest N entries; 0 for all.")] = 50,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each entry.")] = False,
    workspace: flags.Workspace = None,
) -> None:
    """Read the audit log: who did what, and when."""
    import json
    from dataclasses import asdict

    from extraction.cli.terminal import brief, console, styled, table
    from extraction.operations.addressing import rows_of
    from extraction.store import feed, views
    from extraction.store.database import Store

    with Store(workspace) as store:
        entries = feed.audit_log(
            store,
            view_id=views.current(store, view).view_id if view else None,
            file_id=rows_of(store, file, view)[0][1].file_id if file else None,
            actor=actor,
            since=since.isoformat() if since else None,
            limit=limit or -1,
        )[::-1]
    if as_json:
        for entry in entries:
            print(json.dumps(asdict(entry)))
        return
    shown = table(["when (UTC)", "who", "what", "view", "file", "detail"])
    for entry in entries:
        detail = {name: value for name, value in entry.detail.items() if value and name != "hash"}
        fields = (entry.at[:19].replace("T", " "), entry.actor, entry.action, entry.view, entry.file, brief(detail))
        shown.add_row(*(styled(field or "") for field in fields))
    console().print(shown)
