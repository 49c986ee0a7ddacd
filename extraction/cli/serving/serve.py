"""metaviews serve"""

from typing import Annotated

import typer

from extraction.cli import flags
from extraction.cli.serving import start


def command(
    workspace: flags.Workspace = None,
    port: start.Port = None,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
    allowed: Annotated[
        list[str] | None,
        typer.Option("--allow-host", metavar="NAME", help="A host name by which clients reach it; may be repeated."),
    ] = None,
    model: flags.Model = None,
    base_url: flags.BaseUrl = None,
    checker_model: flags.CheckerModel = None,
    config: flags.Config = None,
    no_pictures: flags.NoPictures = False,
    concurrency: flags.Concurrency = None,
    budget_tokens: flags.BudgetTokens = None,
    passwords: flags.Passwords = None,
) -> None:
    """Serve the review page, the JSON API and MCP, and extract what is uploaded."""
    from extraction.operations.session import Options

    options = Options(
        model,
        base_url,
        checker_model,
        config,
        concurrency,
        budget_tokens=budget_tokens,
        passwords=passwords or (),
        pictures=not no_pictures,
    )
    start.serve(workspace, options, host, port, allowed or ())
