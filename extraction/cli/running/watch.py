"""metaviews watch"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from extraction.cli import flags

_POLL_SECONDS = 1.0


def command(
    view: flags.ViewSource,
    folder: Annotated[Path, Argument(metavar="FOLDER", help="Watched with everything below it.")],
    out: Annotated[Path | None, Option(metavar="FILE", help="Kept up to date with the rows of these files.")] = None,
    settle: Annotated[
        float, Option(metavar="SECONDS", min=0, help="How long a file must stay unchanged before it is read.")
    ] = 2.0,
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
) -> None:
    """Extract files as they land in a folder, until Ctrl-C."""
    import time
    from contextlib import suppress

    from extraction.cli.progress import showing_progress
    from extraction.cli.running.summary import show_round
    from extraction.cli.terminal import complain, say
    from extraction.core.errors import MetaviewsError
    from extraction.grid.export import check_target, export
    from extraction.models.throttle import BudgetError
    from extraction.operations.run.batch import InterruptError
    from extraction.operations.run.watch import RETRY_SECONDS, Watcher, check_folder
    from extraction.operations.session import Options
    from extraction.schema.load import load_view
    from extraction.store import listing
    from extraction.store.database import Store

    draft, folder, target = load_view(view), check_folder(folder), check_target(out) if out else None
    options = Options(
        model,
        base_url,
        checker_model,
        config,
        concurrency,
        max_attempts,
        budget_tokens,
        batch,
        passwords or (),
        pictures=not no_pictures,
    )
    options.endpoints()
    with Store(workspace, create=True) as store, suppress(KeyboardInterrupt, InterruptError):
        watcher = Watcher(store, draft, folder, options, settle, [Path(draft.places.origin), *filter(None, [target])])
        say(f"Watching {folder} for {draft.name}. Press Ctrl-C to stop.")
        while True:
            with showing_progress() as progress:
                report = watcher.poll(progress)
            if report:
                show_round(store, report)
            if report and target:
                view_id = report.edition.view_id
                ids = listing.select(store, view_id, listing.Selection(watcher.row_ids(view_id)))
                try:
                    export(store, report.edition, ids, target)
                except MetaviewsError as error:  # open in a spreadsheet, most likely
                    complain(f"{error} It is tried again when the next file lands.")
            if report and isinstance(report.stopped, BudgetError | InterruptError):
                raise report.stopped
            if report and report.stopped:
                complain(f"{report.stopped}\nStill watching: pending rows are tried again in {RETRY_SECONDS:.0f} s.")
            time.sleep(_POLL_SECONDS)
    say("Stopped. The same command takes up what is left.")
