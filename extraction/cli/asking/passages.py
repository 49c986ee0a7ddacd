"""Passages and answers, for `search` and `ask`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rich.text import Text

from extraction.cli.terminal import say, styled
from extraction.core.records import Json
from extraction.operations.search.finding import Passage
from extraction.store.passages import MARK, UNMARK


def place_of(passage: Passage) -> str:
    kind = None if passage.kind == "document" else " in ".join(filter(None, [passage.kind, passage.view]))
    return ", ".join(filter(None, [passage.file, f"page {passage.page}" if passage.page else None, kind]))


def as_json(passage: Passage) -> dict[str, Json]:
    return {"kind": passage.kind, "file": passage.file, "page": passage.page, "view": passage.view}


def show_passages(passages: Sequence[Passage]) -> None:
    for passage in passages:
        say(place_of(passage), "bold")
        pieces = re.split(f"[{MARK}{UNMARK}]", " ".join(passage.marked.split()))
        say(Text.assemble("  ", *(styled(piece, "bold cyan" if at % 2 else "") for at, piece in enumerate(pieces))))
