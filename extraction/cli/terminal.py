"""Printing. Text from documents goes through `safe`, and the consoles here read no markup."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
import unicodedata
from collections.abc import Iterable

from rich.console import Console
from rich.table import Table
from rich.text import Text

from extraction.core.records import Json
from extraction.grid.wording import count as count

STYLES = {
    "verified": "green",
    "approved": "green",
    "review": "yellow",
    "failed": "red",
    "rejected": "red",
    "unchecked": "cyan",
    "duplicate": "dim",
    "pending": "dim",
}
_UNSEEN = {"Cc", "Cf", "Cs", "Zl", "Zp"}
_PIPE_WIDTH = 160


def safe(text: object) -> str:
    """One line, with no character that a terminal would obey."""
    flat = str(text).replace("\n", " ").replace("\t", " ")
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) in _UNSEEN else c for c in flat)


def console(stderr: bool = False) -> Console:
    # A notebook's kernel sets FORCE_COLOR, but cannot move the cursor: a bar would print a line at each refresh.
    forced = False if type(sys.stderr).__module__.startswith("ipykernel") else None
    made = Console(
        stderr=stderr, markup=False, highlight=False, emoji=False, force_jupyter=False, force_terminal=forced
    )
    if not made.is_terminal and "COLUMNS" not in os.environ:
        made.width = _PIPE_WIDTH
    return made


def say(line: str | Text = "", style: str = "") -> None:
    """Print one line. A Text must have been made with `styled`."""
    console().print(styled(line, style) if isinstance(line, str) else line, soft_wrap=True)


def complain(message: str) -> None:
    for line in message.split("\n"):
        console(stderr=True).print(styled(line, "red"), soft_wrap=True)


def styled(text: object, style: str = "") -> Text:
    """`style` is a status, or one of rich's styles."""
    return Text(safe(text), style=STYLES.get(style, style))


def table(headings: Iterable[str]) -> Table:
    made = Table(box=None, pad_edge=False, header_style="bold")
    for heading in headings:
        made.add_column(styled(heading), overflow="fold")
    return made


def brief(value: Json) -> str:
    """A value, short enough for a table."""
    if isinstance(value, list):
        if any(isinstance(entry, dict | list) for entry in value):
            return count(len(value), "record")
        return "; ".join(map(brief, value)) or "-"
    if isinstance(value, dict):
        return ", ".join(f"{name}: {brief(part)}" for name, part in value.items())
    return "-" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def command_line(*words: str) -> str:
    """A command that can be pasted into this system's shell."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
