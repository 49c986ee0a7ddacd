"""Finds the commands, and turns errors into one line and an exit status."""

from __future__ import annotations

import io
import pkgutil
import signal
import sys
import threading
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from extraction.cli import commands
from extraction.core.errors import MetaviewsError, UsageError


def build() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    # re_extract, as Python spells it, is re-extract.
    app.callback(context_settings={"token_normalize_func": lambda word: word.replace("_", "-")})(_root)
    for name in sorted((module.name for module in pkgutil.iter_modules(commands.__path__)), key=lambda n: n != "run"):
        module, typed = import_module(f"{commands.__name__}.{name}"), name.rstrip("_").replace("_", "-")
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
    try:
        build()(arguments, prog_name="metaviews")
    except MetaviewsError as error:
        from extraction.cli.terminal import complain

        complain(str(error))
        sys.exit(2 if isinstance(error, UsageError) else 1)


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
