"""What `run --dry-run` says."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from extraction.cli.progress import showing_progress
from extraction.cli.terminal import count, say
from extraction.operations.files import sources
from extraction.operations.holds import lookups
from extraction.operations.run.forecast import forecast
from extraction.operations.session import Options, destination
from extraction.schema.compile import compile_view
from extraction.schema.draft import Draft
from extraction.store import views
from extraction.store.database import DATABASE, DEFAULT_FOLDER, Store


def show_forecast(
    draft: Draft, paths: Sequence[str], skip: Collection[Path], workspace: Path | None, options: Options
) -> None:
    with ExitStack() as stack:
        if not (Path(workspace or DEFAULT_FOLDER).expanduser() / DATABASE).is_file():
            workspace = Path(stack.enter_context(TemporaryDirectory()))
        store, progress = stack.enter_context(Store(workspace, create=True)), stack.enter_context(showing_progress())
        if draft.spec.lookups:  # a table that would stop the run
            lookups.stamp(store, compile_view(draft, views.known_as(store, draft.name)[2]).view)
        made = forecast(store, draft, sources.gather(store, paths, skip), options, progress)
    states = ", ".join(f"{number:,} {state}" for state, number in made.files.most_common())
    say(f"Dry run of {draft.name} on {count(made.files.total(), 'file')}: {states}.")
    say(destination(options.endpoints(), options.scheduler))
    if usage := made.usage if made.usage.calls else None:
        cost = "" if made.cost is None else f", cost {made.cost:.4f}"
        tokens = f"{usage.prompt_tokens:,} prompt and {usage.completion_tokens:,} completion tokens"
        say(f"About {count(usage.calls, 'model call')}, {tokens}{cost}, judging by {count(made.sampled, 'file')}.")
        say("That is one reading of each. Re-reading doubted cells adds to it; layouts learned on the way save on it.")
    else:
        say("No model call is expected.")
    say("Nothing was sent or changed.")
