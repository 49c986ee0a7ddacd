"""metaviews keys"""

from typing import Annotated

import typer

from extraction.cli import flags
from extraction.cli.serving import start
from extraction.operations.access.roles import Role

command = typer.Typer(help="Make and revoke the server's keys.", no_args_is_help=True, rich_markup_mode=None)


@command.command()
def create(
    role: Annotated[Role, typer.Option(case_sensitive=False, help="What the key may do.")],
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="What the audit log calls it.  [default: ROLE-N]")
    ] = None,
    scopes: Annotated[
        list[str] | None, typer.Option("--scope", metavar="FOLDER", help="Hold it to this folder; may be repeated.")
    ] = None,
    workspace: flags.Workspace = None,
) -> None:
    """Make a key, and print it once."""
    from extraction.cli.terminal import console
    from extraction.operations.access import keys
    from extraction.store.database import Store

    with Store(workspace, create=True) as store:
        token = keys.create(store, keys.local_principal(), role, name, scopes or ())
        made = keys.authenticate(store, token)
    console(stderr=True).print(f'Made the {made.role} key "{made.name}". It is shown only this once:')
    print(token)


@command.command("list")
def list_(workspace: flags.Workspace = None) -> None:
    """Show the keys' names and roles."""
    from extraction.cli.terminal import console, styled, table
    from extraction.operations.access import keys
    from extraction.store.database import Store

    shown = table(["name", "role", "scopes", "made", "by", "revoked"])
    with Store(workspace) as store:
        for key in keys.listed(store):
            fields = (key.name, key.role, ", ".join(key.scopes), key.created[:10], key.created_by)
            shown.add_row(*map(styled, fields), styled((key.revoked or "")[:10], "red"))
    console().print(shown)


@command.command()
def revoke(name: Annotated[str, typer.Argument(metavar="NAME")], workspace: flags.Workspace = None) -> None:
    """End a key at once, and sign out the browsers that used it."""
    from extraction.cli.terminal import say
    from extraction.operations.access import keys
    from extraction.store.database import Store

    with Store(workspace) as store:
        keys.revoke(store, keys.local_principal(), name)
    say(f'Revoked the key "{name}".')


@command.command()
def claim(
    url: Annotated[
        str, typer.Option("--url", metavar="URL", help="Where the new owner will reach the server.")
    ] = f"http://127.0.0.1:{start.USUAL_PORT}",
    hours: Annotated[float, typer.Option(metavar="N", min=0, max=720, help="How long the link lasts.")] = 24,
    workspace: flags.Workspace = None,
) -> None:
    """Print a link that makes one person the workspace's owner."""
    from datetime import timedelta

    from extraction.cli.terminal import console
    from extraction.operations.access import keys
    from extraction.store.database import Store

    with Store(workspace, create=True) as store:
        token = keys.offer_claim(store, keys.local_principal(), timedelta(hours=hours))
    console(stderr=True).print(f"This link works once, within {hours:g} hours, while `metaviews serve` runs:")
    print(keys.link(url, "claim", token))
