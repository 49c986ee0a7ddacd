"""Which rows look alike, so that a reviewer can take one sender's documents together."""

from __future__ import annotations

import time
from collections.abc import Sequence

from extraction.documents import codec
from extraction.documents.parse import PARSER_VERSION
from extraction.operations.files.parsing import pages_of
from extraction.page.excerpt import from_one
from extraction.page.sheet import Sheet
from extraction.readers.base import Marks
from extraction.readers.free.layout import fingerprint
from extraction.store import content, rows
from extraction.store.database import Store
from extraction.store.review import layouts

_ALIKE = 0.5
_SECONDS = 2.0
"""How long one call may spend on rows that it has not seen before. The next call goes on from there."""


def layouts_of(store: Store, view_id: int, row_ids: Sequence[int], seconds: float = _SECONDS) -> dict[int, int]:
    """A number for each row's layout. Rows that were not reached, or were never parsed, are left out."""
    found = layouts.of_rows(store, row_ids)
    numbers = {row_id: layout for row_id, layout in found if layout}
    if unseen := [row_id for row_id, layout in found if not layout]:
        numbers |= _assign(store, view_id, unseen, seconds)
    return numbers


def _assign(store: Store, view_id: int, unseen: Sequence[int], seconds: float) -> dict[int, int]:
    known = layouts.known(store, view_id)
    assigned, until = {}, time.monotonic() + seconds
    for row_id in unseen:
        if time.monotonic() > until:
            break
        head = rows.head(store, row_id)
        if head and head.hash and (parsed := content.parsed(store, head.hash, PARSER_VERSION)):
            marks = fingerprint(Sheet(from_one(pages_of(head, codec.load(parsed)))))
            alike = _most_alike(marks, known)
            assigned[row_id] = layout = alike or row_id
            known.setdefault(layout, marks)
            layouts.keep(store, row_id, head.hash, layout, None if alike else marks)
    return assigned


def _most_alike(marks: Marks, known: dict[int, Marks]) -> int | None:
    scores = ((len(marks & other) / max(len(marks), len(other), 1), layout) for layout, other in known.items())
    score, layout = max(scores, default=(0, 0))
    return layout if score >= _ALIKE else None
