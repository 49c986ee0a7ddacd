"""metaviews match"""

from typing import Annotated

import typer

from extraction.cli import flags
from extraction.cli.rows import row_flags


def command(
    file: row_flags.File,
    line: Annotated[int | None, typer.Argument(metavar="[LINE]", help="The table's line to take.")] = None,
    table: Annotated[str | None, typer.Option(metavar="NAME", help="The lookup, if several match names.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take the choice back.")] = False,
    view: flags.ViewName = None,
    workspace: flags.Workspace = None,
) -> None:
    """Show the lines of a table that are like a row's name, or choose one for all the rows with that name."""
    from extraction.cli.rows.deciding import changing
    from extraction.cli.terminal import say
    from extraction.operations.addressing import row_of
    from extraction.operations.review.matches import choose, matches, unchoose
    from extraction.operations.session import local_user
    from extraction.store.database import Store

    if undo or line is not None:
        with changing(workspace, file, view) as (store, head):
            if line is None or undo:
                unchoose(store, head, table, local_user())
            else:
                choose(store, head, table, line, local_user())
        return
    with Store(workspace) as store:
        found = matches(store, row_of(store, file, view)[1])
    for match in found:
        say(f'{match.column} "{match.value}" in {match.table}', "bold")
        if match.chosen:
            say(f'  {match.chosen_by} chose "{match.chosen}".')
        for offer in match.offers:
            say(f"  line {offer.line}: {', '.join(f'{header} {text}' for header, text in offer.cells.items())}")
    if any(match.offers for match in found):
        say(f"To take one: metaviews match {file} LINE", "dim")
    elif not found:
        say(f"{file} has no name with a near miss in a table.")
        say(f"If a table has it under quite another name, give that line: metaviews match {file} LINE", "dim")
