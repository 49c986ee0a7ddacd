"""metaviews compile"""

from extraction.cli import flags


def command(
    view: flags.ViewSource,
    as_json: flags.AsJson = False,
    workspace: flags.Workspace = None,
    model: flags.Model = None,
    base_url: flags.BaseUrl = None,
    config: flags.Config = None,
) -> None:
    """Show what a view's columns were taken to mean, and why."""
    import json

    from extraction.cli.defining.compiled import describe, show
    from extraction.cli.progress import showing_progress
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
        compiled = compile_pinned(store, draft, session)
        if stopped := session.caller.stopped or session.caller.postponed:
            raise stopped
    if as_json:
        print(json.dumps(describe(compiled), indent=2))
    else:
        show(compiled)
