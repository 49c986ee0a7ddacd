"""metaviews ask"""

import json
from typing import Annotated

import typer

from extraction.cli import flags


def command(
    question: Annotated[list[str], typer.Argument(metavar="QUESTION", help="In the words that the documents use.")],
    as_json: flags.AsJson = False,
    workspace: flags.Workspace = None,
    model: flags.Model = None,
    base_url: flags.BaseUrl = None,
    config: flags.Config = None,
) -> None:
    """Answer a question from the documents, with citations that are checked, or say that it cannot."""
    from extraction.cli.asking import passages
    from extraction.cli.progress import showing_progress
    from extraction.cli.terminal import say
    from extraction.operations.search.answering import answer
    from extraction.operations.session import Options
    from extraction.store.database import Store

    with Store(workspace) as store, showing_progress() as progress:
        found = answer(store, " ".join(question), Options(model, base_url, config=config), progress)
    if as_json:
        cited = [passages.as_json(citation.passage) | {"quote": citation.quote} for citation in found.citations]
        print(json.dumps({"answer": found.text, "citations": cited, "reason": found.why_not}, indent=2))
    elif found.text:
        say(found.text, "bold")
        for citation in found.citations:
            say(f'  {passages.place_of(citation.passage)}: "{citation.quote}"')
    else:
        say(f"This cannot be answered from the documents. {found.why_not}", "yellow")
        if found.nearest:
            say("The nearest passages:")
            passages.show_passages(found.nearest[:3])
