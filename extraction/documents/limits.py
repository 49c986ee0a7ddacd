"""How much one file may ask of the parser. Each limit is well above what real documents need."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar

from extraction.core.errors import DocumentError

MAX_BYTES = 256 * 2**20
MAX_TEXT_BYTES = 32 * 2**20
"""Of a text or HTML file, or one XML part once it is unpacked."""
MAX_PAGES = 2_000
MAX_CELLS = 500_000
MAX_COLUMNS = 256
"""Filled ones, in one sheet."""
MAX_PIXELS = 120_000_000
MAX_MARKUP_DEPTH = 150
MAX_MESSAGE_DEPTH = 8
MAX_ATTACHMENTS = 200
SAVE_APART = "Save the attachments as files of their own."

on_page: ContextVar[Callable[[], None]] = ContextVar("on_page", default=lambda: None)
"""Called as each page is begun, so that a watchdog can tell a long document from a stuck one."""


def check(amount: int, limit: int, unit: str, advice: str = "Split it into smaller files.") -> None:
    if amount > limit:
        raise DocumentError(f"The file has {amount:,} {unit}; the limit is {limit:,}. {advice}", "too_large")


def check_message_depth(depth: int) -> None:
    check(depth, MAX_MESSAGE_DEPTH, "or more levels of messages within messages", SAVE_APART)


def check_depth(depth: int) -> None:
    check(depth, MAX_MARKUP_DEPTH, "or more levels of nested markup", "Print it to PDF and use that.")
