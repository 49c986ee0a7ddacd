"""What `import` says, and the runs that follow it."""

from __future__ import annotations

from pathlib import Path

from extraction.cli.progress import showing_progress
from extraction.cli.running.summary import show_run
from extraction.cli.terminal import complain, say
from extraction.core.records import Status
from extraction.operations.files import folders
from extraction.operations.files.importing import Imported
from extraction.operations.files.sources import Inputs, from_stored
from extraction.operations.run.batch import run_view
from extraction.operations.session import Options
from extraction.schema.draft import Draft
from extraction.store import views
from extraction.store.database import Store

_NAMED = 10


def show_imported(imported: Imported) -> None:
    for name, why in imported.failed:
        complain(f"{name}: {why}")
    for path in imported.changed[:_NAMED]:
        say(f"{path} has changed, and got a new version.")
    counts = {name: len(getattr(imported, name)) for name in ("new", "changed", "unchanged", "failed")}
    say(f"Imported into {imported.folder}/: {', '.join(f'{number:,} {name}' for name, number in counts.items())}.")


def extract_imported(
    store: Store, imported: Imported, only: Draft | None, options: Options, workspace: Path | None
) -> bool:
    """Whether every file was read. Unchanged files are run too: that is free, and finishes an earlier import."""
    paths = sorted([*imported.new, *imported.changed, *imported.unchanged])
    watchers = {path: [only.name] if only else folders.watchers(store, path) for path in paths}
    names = sorted({name for found in watchers.values() for name in found})
    if paths and not names:
        say("No view watches that folder yet. To extract its files, repeat the command with --view VIEW.")
    all_read = True
    for name in names:
        sources = [from_stored(store, folders.find(store, path)) for path in paths if name in watchers[path]]
        with showing_progress() as progress:
            report = run_view(store, only or views.draft(store, name), Inputs(sources), options, progress=progress)
        say()
        say(name, "bold")
        show_run(store, report, None, workspace)
        if report.stopped:
            raise report.stopped
        all_read &= not report.counts.keys() & {Status.FAILED, Status.PENDING}
    return all_read
