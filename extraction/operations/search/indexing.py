"""Keeping the search index in step: as each row or note lands, and before a search for files that no view has read."""

from __future__ import annotations

import math
import textwrap
import time
from collections.abc import Iterable, Iterator

from extraction.core.errors import DocumentError
from extraction.core.records import Critique, Row
from extraction.documents import codec, limits
from extraction.documents.parse import PARSER_VERSION
from extraction.operations.files.parsing import Documents
from extraction.store import content, erasure, passages
from extraction.store.database import Store
from extraction.store.rows import Cause, Head

_PASSAGE_CHARACTERS = 1500
"""A page of an invoice is one passage, and a page of a contract two or three."""
_UNPARSED = 0


def index_row(store: Store, head: Head, before: Row, row: Row, cause: Cause) -> None:
    """Called inside the transaction that commits the row."""
    _index_document(store, head.file_id, head.hash)
    if (doubts := _doubts(row)) != _doubts(before):
        passages.drop_critiques(store, head.id)
        passages.add(store, head.file_id, head.id, "critique", doubts)
    passages.add(store, head.file_id, head.id, "note", [(None, cause.note or "")])


def index_note(store: Store, file_id: int, digest: str | None, data: bytes) -> None:
    """Index a written file that no view will read, if it is plain text. Any other waits for `catch_up`."""
    if len(data) > limits.MAX_TEXT_BYTES or b"\0" in data or data.startswith(b"%PDF"):
        return
    try:
        lines = data.decode("utf-8-sig").splitlines()
    except UnicodeDecodeError:
        return
    passages.index_file(store, file_id, digest, _UNPARSED, "note", [(None, text) for text in _cut(lines)])


def catch_up(store: Store, seconds: float = math.inf) -> bool:
    """Parse and index the files that have not been, such as those in a folder that no view watches.

    Returns whether that was done in the time given.
    """
    deadline = time.monotonic() + seconds
    waiting = passages.unindexed(store)
    if not waiting or store.read_only:
        return True
    with Documents(store) as documents:
        documents.expect(digest for _, digest in waiting)
        for file_id, digest in waiting:
            if time.monotonic() > deadline:
                return False
            try:
                documents.get(digest)
            except DocumentError:
                passages.index_file(store, file_id, digest, _UNPARSED, "document", [])
            else:
                _index_document(store, file_id, digest)
                erasure.drop_orphaned_parse(store, file_id, digest)
    return True


def _index_document(store: Store, file_id: int, digest: str | None) -> None:
    if digest is None or passages.is_indexed(store, file_id, digest, PARSER_VERSION):
        return
    if parsed := content.parsed(store, digest, PARSER_VERSION):
        texts = [(number, text) for number, lines in codec.page_texts(parsed) for text in _cut(lines)]
        passages.index_file(store, file_id, digest, PARSER_VERSION, "document", texts)


def _doubts(row: Row) -> list[tuple[int | None, str]]:
    """A failed rule is told once, though it holds several cells."""
    found: dict[str, list[Critique]] = {}
    for critique in (*row.problems, *(problem for cell in row.cells.values() for problem in cell.problems)):
        found.setdefault(critique.message, []).append(critique)
    return [
        (alike[0].page, ": ".join(filter(None, [", ".join(c.column for c in alike if c.column), message])))
        for message, alike in found.items()
    ]


def _cut(lines: Iterable[str]) -> Iterator[str]:
    """Passages of whole lines. Each repeats the last line of the one before, so that a phrase is not lost at a cut."""
    held: list[str] = []
    size = 0
    for line in lines:
        for piece in textwrap.wrap(line, _PASSAGE_CHARACTERS // 3) if len(line) > _PASSAGE_CHARACTERS // 3 else [line]:
            if size + len(piece) > _PASSAGE_CHARACTERS:
                yield "\n".join(held)
                held, size = held[-1:], len(held[-1])
            held.append(piece)
            size += len(piece) + 1
    yield "\n".join(held)
