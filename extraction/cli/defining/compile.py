"""metaviews compile"""

from pathlib import Path
from typing import Annotated

import typer

from extraction.cli import flags


def command(
    view: flags.ViewSource,
    as_json: flags.AsJson = False,
    workspace: flags.Workspace = None,
    model: flags.Model = None,
    base_url: flags.BaseUrl = None,
    config: flags.Config = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the view to this new file, with learned captions as labels."),
    ] = None,
) -> None:
    """Show what a view's columns were taken to mean, and why."""
    import json

    from extraction.cli.defining.compiled import describe, show
    from extraction.cli.progress import showing_progress
    from extraction.cli.terminal import say
    from extraction.core.errors import UsageError
    from extraction.operations.learned import labelled_text, with_learned
    from extraction.operations.session import Options, compile_pinned, open_session
    from extraction.schema.load import load_view
    from extraction.store.database import Store

    draft = load_view(view)
    options = Options(model, base_url, config=config)
    options.endpoints()
    with (
        Store(workspace, create=True) as store,
        showing_progress() as progress,
        open_session(store, draft.name, options, progress) as session,
    ):
        for note in draft.notes:
            progress.notice(note)
        compiled = with_learned(store, session.view_id, compile_pinned(store, draft, session))
        if stopped := session.caller.stopped or session.caller.postponed:
            raise stopped
    if out:
        try:
            with out.open("x", encoding="utf-8") as file:
                file.write(labelled_text(draft, compiled.view))
        except OSError as error:
            raise UsageError(f"{out}: cannot write the view: {error.strerror}. Name another file.") from None
    if as_json:
        print(json.dumps(describe(compiled), indent=2))
    else:
        show(compiled)
        if out:
            say(f"\nWrote {out}.")
