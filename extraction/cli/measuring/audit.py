"""metaviews audit"""

from typing import Annotated

from typer import Argument, Option

from extraction.cli import flags

_USUAL_SIZE = 100


def command(
    view: Annotated[str | None, Argument(metavar="[VIEW]", help="The view's name, where there are several.")] = None,
    size: Annotated[
        int | None, Option(metavar="N", help=f"Draw a new sample of N cells.  [first time: {_USUAL_SIZE}]")
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Draw a new sample that can be drawn again.")] = None,
    right: Annotated[list[str] | None, Option(metavar="CELLS", help="Cells found right, as in 1-7,9.")] = None,
    wrong: Annotated[list[str] | None, Option(metavar="CELLS", help="Cells found wrong.")] = None,
    as_json: flags.AsJson = False,
    workspace: flags.Workspace = None,
) -> None:
    """Check a random sample of verified cells, and get a bound on the errors among the rest."""
    import sys

    from extraction.cli.measuring import auditing
    from extraction.core.errors import UsageError
    from extraction.operations.quality import audit
    from extraction.operations.session import local_user
    from extraction.store.database import Store

    with Store(workspace) as store:
        name, fresh = auditing.view_name(store, view), size is not None or seed is not None
        latest = None if fresh else audit.report(store, name)
        if latest is None and (right or wrong):
            raise UsageError("--right and --wrong are for a sample that you have seen. Draw one first, without them.")
        latest = latest or audit.draw(store, name, _USUAL_SIZE if size is None else size, seed, local_user())
        if right or wrong:
            auditing.mark(store, latest, right or (), wrong or ())
        elif sys.stdin.isatty() and sys.stdout.isatty() and not as_json:
            auditing.interview(store, latest)
        (auditing.print_json if as_json else auditing.show)(audit.report(store, name) or latest)
