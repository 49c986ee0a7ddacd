"""Which rows look alike, so that a reviewer can take one sender's documents together."""

from __future__ import annotations

import json
import time
from collections.abc import Sequence

from extraction.documents import codec
from extraction.documents.parse import PARSER_VERSION
from extraction.page.sheet import Sheet
from extraction.readers.base import Marks
from extraction.readers.free.layout import fingerprint
from extraction.store import content
from extraction.store.database import Store, to_json

_ALIKE = 0.5
_SECONDS = 2.0
"""How long one call may spend on rows that it has not seen before. The next call goes on from there."""


def layouts_of(store: Store, view_id: int, row_ids: Sequence[int]) -> dict[int, int]:
    """A number for each row's layout. Rows that were not reached, or were never parsed, are left out."""
    found = store.query(
        """SELECT r.id, r.hash, l.layout FROM json_each(?) wanted CROSS JOIN rows r ON r.id = wanted.value
           LEFT JOIN layouts l ON l.row_id = r.id AND l.hash = r.hash""",
        to_json(list(row_ids)),
    )
    layouts = {row_id: layout for row_id, _, layout in found if layout}
    if unseen := [(row_id, digest) for row_id, digest, layout in found if not layout]:
        layouts |= _assign(store, view_id, unseen)
    return layouts


def _assign(store: Store, view_id: int, unseen: Sequence[tuple[int, str]]) -> dict[int, int]:
    kept = store.query(
        "SELECT layout, marks FROM layouts JOIN rows r ON r.id = row_id WHERE marks NOT NULL AND view_id = ?", view_id
    )
    known = {layout: frozenset(json.loads(marks)) for layout, marks in kept}
    assigned, until = {}, time.monotonic() + _SECONDS
    for row_id, digest in unseen:
        if time.monotonic() > until:
            break
        if parsed := content.parsed(store, digest, PARSER_VERSION):
            marks = fingerprint(Sheet(codec.load(parsed)))
            alike = _most_alike(marks, known)
            assigned[row_id] = layout = alike or row_id
            known.setdefault(layout, marks)
            store.query(
                "INSERT OR REPLACE INTO layouts SELECT id, ?, ?, ? FROM rows WHERE id = ?",
                *(digest, layout, None if alike else to_json(sorted(marks)), row_id),
            )
    return assigned


def _most_alike(marks: Marks, known: dict[int, Marks]) -> int | None:
    scores = ((len(marks & other) / max(len(marks), len(other), 1), layout) for layout, other in known.items())
    score, layout = max(scores, default=(0, 0))
    return layout if score >= _ALIKE else None
