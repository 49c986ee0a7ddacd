"""Finding passages of documents, critiques and notes. Call `indexing.catch_up` first, to miss no file."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from extraction.core.errors import UsageError
from extraction.operations.files import results
from extraction.operations.files.folders import INCOMING, INSIDE
from extraction.operations.files.results import MayRead
from extraction.store import passages
from extraction.store.database import Store
from extraction.store.passages import MARK, UNMARK, Match, PassageKind

_MOST_TERMS = 64


@dataclass(frozen=True, slots=True)
class Passage:
    kind: PassageKind
    file_id: int
    file: str
    page: int | None
    view: str | None
    """For a critique or a reviewer's note, the view of its row."""
    text: str
    marked: str
    """The best stretch of `text`, with MARK and UNMARK around each match."""

    @property
    def excerpt(self) -> str:
        return self.marked.replace(MARK, "").replace(UNMARK, "")


def search(
    store: Store, words: str, *, kind: PassageKind | None = None, limit: int = 10, may_read: MayRead | None = None
) -> list[Passage]:
    """The passages that hold every word and "quoted phrase", best first."""
    terms = [phrase or word for phrase, word in re.findall(r'"([^"]+)"|(\S+)', words)]
    if len(terms) > _MOST_TERMS or not (query := passages.expression(terms, "AND")):
        raise UsageError(f"Give between 1 and {_MOST_TERMS} words or numbers to search for.")
    return _best(store, query, [kind] if kind else get_args(PassageKind), limit, may_read)


def related(store: Store, terms: Sequence[str], limit: int) -> list[Passage]:
    """The passages that best fit a question's terms. None is a critique, which quotes doubted values.

    The rarest term is most likely the subject, so passages that have it come first, whatever else they lack.
    """
    queries = filter(None, (passages.expression([term], "OR") for term in terms[:_MOST_TERMS]))
    counts = {query: count for query in queries if (count := passages.count(store, query))}
    if not counts:
        return []
    anywhere, kinds = " OR ".join(counts), ("document", "note")
    first = _best(store, f"{min(counts, key=counts.__getitem__)} AND ({anywhere})", kinds, (limit + 1) // 2, None)
    rest = _best(store, anywhere, kinds, limit, None)
    return list({(p.file_id, p.page, p.text): p for p in (*first, *rest)}.values())[:limit]


def _best(store: Store, query: str, kinds: Sequence[str], limit: int, may_read: MayRead | None) -> list[Passage]:
    with store.snapshot():
        matches = (match for match in passages.matching(store, query) if match.kind in kinds)
        placed = ((m, results.places(store, row_id=m.row_id)[0] if m.row_id else None) for m in matches)
        allowed = (pair for pair in placed if may_read is None or _is_allowed(*pair, may_read))
        return [
            Passage(
                m.kind, m.file_id, m.path, m.page, place.view if place else None, *passages.texts(store, query, m.id)
            )
            for m, place in itertools.islice(allowed, limit)
        ]


def _is_allowed(match: Match, place: results.Place | None, may_read: MayRead) -> bool:
    if place:
        return place.shows_values_to(may_read)
    # A document that was run from a disk or a URL is in no folder. It is for those who may read all that comes in.
    return may_read(match.location.removeprefix(INSIDE) if match.location.startswith(INSIDE) else INCOMING)
