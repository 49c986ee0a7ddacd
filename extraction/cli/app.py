"""Finds the commands, and turns errors into one line and an exit status."""

from __future__ import annotations

import atexit
import gc
import io
import signal
import sys
import threading
from collections.abc import Sequence
from contextlib import nullcontext
from importlib import import_module
from typing import Annotated

import typer

from extraction.cli.starting import ready_to_read
from extraction.core.errors import MetaviewsError, UsageError

_ROOMS = {
    "running": ("run", "watch", "import_", "doctor"),
    "defining": ("new", "compile"),
    "asking": ("status", "views", "query", "export", "search", "ask", "log"),
    "rows": (
        "explain",
        "history",
        "correct",
        "approve",
        "reject",
        "undo",
        "match",
        "split",
        "join",
        "re_extract",
        "forget",
    ),
    "measuring": ("eval", "audit"),
    "serving": ("review", "serve", "mcp", "keys", "webhooks"),
}
"""The modules that have a `command`: a function, or a `typer.Typer` for a group.

All of them are loaded for `metaviews --help`, so they import the rest of the package inside their functions.
"""


def build() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    # re_extract, as Python spells it, is re-extract.
    app.callback(context_settings={"token_normalize_func": lambda word: word.replace("_", "-")})(_root)
    for room, name in ((room, name) for room, names in _ROOMS.items() for name in names):
        module, typed = import_module(f"extraction.cli.{room}.{name}"), name.rstrip("_").replace("_", "-")
        if isinstance(module.command, typer.Typer):
            app.add_typer(module.command, name=typed)
        else:
            app.command(typed, context_settings=getattr(module, "CONTEXT", None))(module.command)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a legacy code page must not crash on a seller's name
    if arguments is None and threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop as cleanly as on Ctrl-C
        # Loading libraries and reading make many small objects, and searching them for cycles every 700 is slow.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)  # nor need they be searched once more as the process ends
    try:
        with ready_to_read() if arguments is None and _is_a_run(sys.argv[1:]) else nullcontext():
            build()(arguments, prog_name="metaviews")
    except MetaviewsError as error:
        from extraction.cli.terminal import complain

        complain(str(error))
        sys.exit(2 if isinstance(error, UsageError) else 1)


def _is_a_run(words: Sequence[str]) -> bool:
    return len(words) > 2 and words[0] == "run" and "--help" not in words


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"metaviews {version('metadata-views')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Turn a folder of documents into a typed table that can be trusted."""
