"""Nested data as an indented list of captions and values, for people and readers alike."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from extraction.documents.document import Page
from extraction.documents.formats.flow import Paragraph, broken, typeset
from extraction.documents.text import clean

_WIDTH = 80
"""Of a value, in characters, before it is wrapped."""
_LONGEST_CAPTION = 80
_DEEPEST_INDENT = 20
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_")
_BASE64 = re.compile(r"(data:[\w/+.;=-]+,)?[\w+/-]{60}[\w+/ -]{200,}={0,2}", re.ASCII)


@dataclass(frozen=True)
class Entry:
    """One name, with its value or with none where it only heads others."""

    depth: int
    name: str
    value: str = ""
    aside: str = ""
    """Said after the value, such as its unit."""

    @cached_property
    def rows(self) -> list[str]:
        """The lines that it takes, none of them blank. Two spaces part a caption from its value."""
        caption = "  " * min(self.depth, _DEEPEST_INDENT) + _caption(self.name)
        wrapped = textwrap.wrap(_shown(self.value), _WIDTH, break_long_words=False, break_on_hyphens=False)
        if not wrapped:
            return [caption]
        first, *others = wrapped
        rows = [f"{caption}:  {first}", *(" " * (len(caption) + 3) + other for other in others)]
        rows[-1] += f"  {tidy(self.aside)}"
        return rows


def pages(entries: Iterable[Entry]) -> tuple[Page, ...]:
    return typeset([[Paragraph(row, wraps=False) for entry in entries for row in entry.rows]])


def tidy(text: str) -> str:
    return " ".join(clean(text).split())


def _caption(name: str) -> str:
    """`IssueDate` and `issue_date` as the words that a label would be."""
    return tidy(_WORD_BREAK.sub(" ", name))[:_LONGEST_CAPTION].rstrip() or "-"


def _shown(value: str) -> str:
    value = tidy(value)
    if _BASE64.fullmatch(value):
        return f"(an embedded file of {len(value) * 3 // 4:,} bytes, which is not read)"
    return broken(value)
