"""metaviews webhooks"""

from typing import Annotated

import typer

from extraction.cli import flags

command = typer.Typer(help="Send events to other programs.", no_args_is_help=True, rich_markup_mode=None)


@command.command()
def add(
    url: Annotated[str, typer.Argument(metavar="URL", help="Where to post each event.")],
    events: Annotated[
        list[str] | None,
        typer.Option("--event", metavar="TYPE", help="Only this type, such as row.needs_review; may be repeated."),
    ] = None,
    workspace: flags.Workspace = None,
) -> None:
    """Add a webhook, and print its signing secret."""
    from extraction.cli.terminal import console
    from extraction.core.errors import UsageError
    from extraction.operations.notify import webhooks
    from extraction.operations.session import local_user
    from extraction.store.database import Store
    from extraction.store.log import EventKind

    if unknown := [name for name in events or () if name not in list(EventKind)]:
        raise UsageError(f'"{unknown[0]}" is not a type of event. They are {", ".join(EventKind)}.')
    with Store(workspace, create=True) as store:
        number, secret = webhooks.add(store, url, local_user(), [EventKind(name) for name in events or ()])
    console(stderr=True).print(f"Added webhook {number}. Give the receiver its signing secret:")
    print(secret)


@command.command("list")
def list_(workspace: flags.Workspace = None) -> None:
    """Show the webhooks, and the messages that wait for each."""
    from extraction.cli.terminal import console, styled, table
    from extraction.operations.notify import webhooks
    from extraction.store.database import Store

    shown = table(["id", "url", "events", "waiting", "given up", "last error"])
    with Store(workspace) as store:
        for hook in webhooks.listed(store):
            fields = (hook.id, hook.url, ", ".join(hook.events), hook.waiting, hook.given_up, hook.last_error or "")
            shown.add_row(*map(styled, fields))
    console().print(shown)


@command.command()
def remove(number: Annotated[int, typer.Argument(metavar="ID")], workspace: flags.Workspace = None) -> None:
    """Remove a webhook, and drop the messages that wait for it."""
    from extraction.operations.notify import webhooks
    from extraction.operations.session import local_user
    from extraction.store.database import Store

    with Store(workspace) as store:
        webhooks.remove(store, number, local_user())
    print(f"Removed webhook {number}.")


@command.command()
def send(workspace: flags.Workspace = None) -> None:
    """Send every waiting message now, even those that were given up."""
    from extraction.core.errors import MetaviewsError
    from extraction.operations.notify.outbox import flush
    from extraction.store.database import Store

    with Store(workspace) as store:
        if behind := flush(store, everything=True):
            raise MetaviewsError("\n".join(behind))
    print("No message is waiting.")
