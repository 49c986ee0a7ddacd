"""metaviews search"""

import json
from typing import Annotated, Literal

import typer

from extraction.cli import flags


def command(
    words: Annotated[
        list[str],
        typer.Argument(metavar="WORD...", help="All must occur. '\"a phrase\"' is exact, and begin* a prefix."),
    ],
    kind: Annotated[Literal["document", "critique", "note"] | None, typer.Option(help="Only such passages.")] = None,
    limit: Annotated[int, typer.Option(metavar="N", min=1, max=100_000, help="The most passages to show.")] = 10,
    as_json: flags.AsJson = False,
    workspace: flags.Workspace = None,
) -> None:
    """Find passages of documents, critiques and notes, with their file and page."""
    from extraction.cli.asking import passages
    from extraction.cli.terminal import say
    from extraction.operations.search.finding import search
    from extraction.operations.search.indexing import catch_up
    from extraction.store.database import Store

    with Store(workspace) as store:
        catch_up(store)
        found = search(store, " ".join(words), kind=kind, limit=limit)
    if as_json:
        print(json.dumps([passages.as_json(passage) | {"text": passage.text} for passage in found], indent=2))
    elif found:
        passages.show_passages(found)
    else:
        say("No passage holds all of these words. Try fewer.")
