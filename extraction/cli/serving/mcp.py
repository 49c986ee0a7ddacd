"""metaviews mcp"""

from contextlib import suppress
from dataclasses import replace
from typing import Annotated

import typer

from extraction.cli import flags
from extraction.cli.serving import start
from extraction.operations.access.roles import Role


def command(
    workspace: flags.Workspace = None,
    role: Annotated[Role, typer.Option(help="What the agent may do.")] = Role.ADMIN,
    model: flags.Model = None,
    base_url: flags.BaseUrl = None,
    checker_model: flags.CheckerModel = None,
    config: flags.Config = None,
    no_pictures: flags.NoPictures = False,
    concurrency: flags.Concurrency = None,
    budget_tokens: flags.BudgetTokens = None,
    passwords: flags.Passwords = None,
) -> None:
    """Serve the workspace to one agent, over MCP on standard input and output."""
    start.require_extra()
    from extraction.operations.access.keys import local_principal
    from extraction.operations.session import Options
    from extraction.server.context import Context
    from extraction.server.mcp.app import serve_stdio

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
    options.endpoints()
    user = local_principal()
    with suppress(KeyboardInterrupt):
        serve_stdio(Context.of(workspace, options), replace(user, name=f"agent of {user.name}", role=role))
