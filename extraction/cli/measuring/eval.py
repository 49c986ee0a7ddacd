"""metaviews eval"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from extraction.cli import flags


def command(
    view: flags.ViewSource,
    paths: Annotated[list[str], Argument(metavar="PATH...", help="Files, folders, globs or URLs.")],
    truth: Annotated[Path, Option(metavar="FILE", help="Their right values, as CSV or JSON Lines.")],
    as_json: flags.AsJson = False,
    workspace: flags.Workspace = None,
    model: flags.Model = None,
    base_url: flags.BaseUrl = None,
    checker_model: flags.CheckerModel = None,
    config: flags.Config = None,
    no_pictures: flags.NoPictures = False,
    concurrency: flags.Concurrency = None,
    max_attempts: flags.MaxAttempts = None,
    budget_tokens: flags.BudgetTokens = None,
    passwords: flags.Passwords = None,
) -> None:
    """Measure a view on files that you have labelled, and list its mistakes."""
    from extraction.cli.measuring import scores
    from extraction.cli.progress import showing_progress
    from extraction.core.records import Status
    from extraction.operations.files import sources
    from extraction.operations.quality.evaluate import evaluate
    from extraction.operations.session import Options
    from extraction.schema.load import load_view
    from extraction.store.database import Store

    draft = load_view(view)
    sources.check(paths)
    options = Options(
        model,
        base_url,
        checker_model,
        config,
        concurrency,
        max_attempts,
        budget_tokens,
        passwords=passwords or (),
        pictures=not no_pictures,
    )
    options.endpoints()
    with Store(workspace, create=True) as store, showing_progress() as progress:
        made = evaluate(store, draft, sources.gather(store, paths), truth.expanduser(), options, progress)
    if made.report.stopped:  # figures for half a run would mislead
        raise made.report.stopped
    (scores.print_json if as_json else scores.show)(made)
    if Status.FAILED in made.report.counts:
        raise Exit(1)
