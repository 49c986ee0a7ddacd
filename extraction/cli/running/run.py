"""metaviews run"""

from pathlib import Path
from typing import Annotated

import typer

from extraction.cli import flags


def command(
    view: flags.ViewSource,
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Files, folders, globs or URLs.")],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write these files' rows, in the format of the extension.")
    ] = None,
    workspace: flags.Workspace = None,
    model: flags.Model = None,
    base_url: flags.BaseUrl = None,
    checker_model: flags.CheckerModel = None,
    config: flags.Config = None,
    no_pictures: flags.NoPictures = False,
    concurrency: flags.Concurrency = None,
    max_attempts: flags.MaxAttempts = None,
    budget_tokens: flags.BudgetTokens = None,
    batch: flags.Batch = None,
    passwords: flags.Passwords = None,
    scheduler: flags.Scheduler = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would be done, and estimate the tokens. Changes nothing.")
    ] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Exit with 3 where rows await review.")] = False,
) -> None:
    """Extract a view's columns from documents, and verify each cell."""
    from extraction.cli.progress import showing_progress
    from extraction.cli.running.summary import show_run
    from extraction.core.records import Status
    from extraction.grid.export import check_target, export
    from extraction.operations.files import sources
    from extraction.operations.run.batch import run_view
    from extraction.operations.session import Options
    from extraction.schema.load import load_view
    from extraction.store import listing
    from extraction.store.database import Store

    draft = load_view(view)
    sources.check(paths)
    target = check_target(out) if out else None
    options = Options(
        *(model, base_url, checker_model, config, concurrency, max_attempts, budget_tokens, batch),
        passwords=passwords or (),
        scheduler=scheduler,
        pictures=not no_pictures,
    )
    options.endpoints()
    skip = [Path(draft.places.origin), *filter(None, [target])]
    if dry_run:
        from extraction.cli.running.forecast import show_forecast

        show_forecast(draft, paths, skip, workspace, options)
        return
    with Store(workspace, create=True) as store:
        with showing_progress() as progress:
            inputs = sources.gather(store, paths, skip)
            report = run_view(store, draft, inputs, options, progress=progress)
        if target:
            ids = listing.select(store, report.edition.view_id, listing.Selection(report.intake.row_ids))
            export(store, report.edition, ids, target)
        show_run(store, report, target, workspace)
    if report.stopped:
        raise report.stopped
    if report.intake.unread or report.counts.keys() & {Status.FAILED, Status.PENDING}:
        raise typer.Exit(1)
    if strict and Status.REVIEW in report.counts:
        raise typer.Exit(3)
