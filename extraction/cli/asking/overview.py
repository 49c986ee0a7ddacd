"""What `status` and `views` print."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from rich.text import Text

from extraction.cli.terminal import command_line, console, count, say, styled, table
from extraction.core.records import Status
from extraction.operations.review.overview import Listed, Standing

_BATCHES = 12


def show_standing(standings: Sequence[Standing], workspace: Path | None) -> None:
    if not standings:
        say("No view has been run in this workspace. Next: metaviews run VIEW FOLDER")
    for index, standing in enumerate(standings):
        if index:
            say()
        _show(standing)
        where = ["--workspace", str(workspace)] if workspace else []
        if Status.PENDING in standing.statuses:
            say("  Next: run the view again to finish the pending rows.")
        elif standing.waiting:
            file = standing.waiting[0]
            named = ["--view", standing.name] if len(standings) > 1 else []
            explain = command_line(
                "metaviews", "explain", f"./{file}" if file.startswith("-") else file, *named, *where
            )
            say(f"  Next: {explain}")


def _show(standing: Standing) -> None:
    statuses = Text(", ").join(styled(f"{number:,} {status}", status) for status, number in standing.statuses.items())
    rows = f": {count(standing.rows, 'row')}{': ' if standing.rows else ''}"
    say(Text.assemble(styled(standing.name, "bold"), rows, statuses))
    for reason in standing.reasons:
        say(f"  {reason.rows:>5,}  {reason.code}{f' ({names})' if (names := ', '.join(reason.columns)) else ''}")
    if batches := [f"{label} ({number:,})" for label, number in standing.batches.items()]:
        say(f"  Batches: {'..., ' if batches[_BATCHES:] else ''}{', '.join(batches[-_BATCHES:])}")
    if run := standing.last_run:
        outcome = (run["outcome"] or "under way, or killed").replace("_", " ")
        when = run["started"][:16].replace("T", " ")
        say(f"  Last run: {when} UTC by {run['actor']}, with {run['model'] or 'no model'}: {outcome}")
    tokens = standing.usage.prompt_tokens + standing.usage.completion_tokens
    say(f"  Spent so far: {count(standing.usage.calls, 'model call')}, {count(tokens, 'token')}")


def show_views(own: Sequence[Listed], built_in: Sequence[Listed]) -> None:
    if own:
        shown = table(["in this workspace", "rows", "columns"])
        for view in own:
            shown.add_row(styled(view.name), styled(f"{view.rows:,}"), styled(", ".join(view.columns)))
        console().print(shown)
        say()
    shown = table(["built in", "name", "columns"])
    for view in built_in:
        shown.add_row(styled(view.source), styled(view.name), styled(", ".join(view.columns)))
    console().print(shown)
