"""metaviews forget"""

from typing import Annotated

import typer

from extraction.cli import flags
from extraction.cli.rows import row_flags


def command(
    file: row_flags.File,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first. Only a terminal is asked.")] = False,
    workspace: flags.Workspace = None,
) -> None:
    """Erase a document from the workspace for good: its bytes, cells, history, replies and all learned from it."""
    import sys

    from extraction.cli.progress import showing_progress
    from extraction.cli.terminal import safe, say
    from extraction.operations.files.forget import extent, forget
    from extraction.operations.session import local_user
    from extraction.store.database import Store

    with Store(workspace) as store:
        if not yes and sys.stdin.isatty():
            typer.confirm(f"Erase {safe(', '.join(extent(store, file).paths))}? It cannot be undone.", abort=True)
        with showing_progress() as progress:
            erasure = forget(store, file, local_user(), progress)
    say(f"Erased {erasure.paths[0]}.")
    for path in erasure.paths[1:]:
        say(f"Erased {path}, which had the same bytes.")
    if erasure.part:
        say("The other parts keep their rows and text. The copy of the file is erased, as it held this part too.")
    for path in erasure.kept:
        say(f"{path} has the bytes of an earlier version of it, and was kept. Forget it too if they must go.", "yellow")
    for original in erasure.originals:
        say(f"{original} is still there. Delete it, or the next run will read it again.", "yellow")
