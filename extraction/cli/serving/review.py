"""metaviews review"""

from typing import Annotated

import typer

from extraction.cli import flags
from extraction.cli.serving import start


def command(
    view: flags.ViewName = None,
    batch: flags.OfBatch = None,
    workspace: flags.Workspace = None,
    port: start.Port = None,
    browser: Annotated[bool, typer.Option(help="Open the page, or only print its link.")] = True,
    model: flags.Model = None,
    base_url: flags.BaseUrl = None,
    checker_model: flags.CheckerModel = None,
    config: flags.Config = None,
    no_pictures: flags.NoPictures = False,
    passwords: flags.Passwords = None,
) -> None:
    """Start the server, and open the review page in a browser, signed in. An empty folder will do."""
    import threading
    import webbrowser
    from urllib.parse import urlencode

    from extraction.cli.terminal import say
    from extraction.grid.choosing import chosen
    from extraction.operations.access import keys
    from extraction.operations.session import Options
    from extraction.store.database import Store

    def open_page(url: str) -> None:
        link = keys.link(url, "sign-in", token, query)
        say(f"This link signs one browser in, within {keys.SIGN_IN_LIFE.seconds // 60} minutes: {link}")
        if browser:  # a browser in the terminal returns only when it is closed
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

    start.require_extra()
    options = Options(model, base_url, checker_model, config, passwords=passwords or (), pictures=not no_pictures)
    with Store(workspace, create=not (view or batch)) as store:
        named = {"view": chosen(store, view, batch)[0].view.name, "batch": batch or ""} if view or batch else {}
        query = urlencode(named)
        token = keys.sign_in_link(store, keys.local_principal())
    start.serve(workspace, options, "127.0.0.1", port, on_ready=open_page)
