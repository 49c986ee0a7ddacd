"""The full-text index: passages of documents, critiques and notes, each tied to a file and erased with it."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, TypeAlias

from extraction.documents.text import clean
from extraction.store.database import Store, to_json

PassageKind: TypeAlias = Literal["document", "critique", "note"]
MARK, UNMARK = "\x02", "\x03"
"""Around each word that matched. Cleaned text holds neither."""

_CHUNK = 500
_SNIPPET_WORDS = 32
# Scripts without spaces are indexed a character at a time, parted by a space that the index sees and nobody else.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_PARTING = "\u200b"


class Match(NamedTuple):
    id: int
    kind: PassageKind
    row_id: int | None
    page: int | None
    file_id: int
    location: str
    path: str


def add(
    store: Store, file_id: int, row_id: int | None, kind: PassageKind, texts: Iterable[tuple[int | None, str]]
) -> None:
    """Index texts, each with its page. One statement, because FTS5 writes a segment after each."""
    if entries := [[page, _parted(clean(text))] for page, text in texts if text.strip()]:
        store.query(
            """INSERT INTO passages SELECT NULL, ?, ?, ?, json_extract(value, '$[0]'), json_extract(value, '$[1]')
               FROM json_each(?)""",
            *(file_id, row_id, kind, to_json(entries)),
        )


def drop_critiques(store: Store, row_id: int) -> None:
    store.query("DELETE FROM passages WHERE row_id = ? AND kind = 'critique'", row_id)


def index_file(
    store: Store,
    file_id: int,
    digest: str | None,
    parser: int,
    kind: PassageKind,
    texts: Iterable[tuple[int | None, str]],
) -> None:
    """Replace the passages of a file's own text, unless it has been written again or forgotten meanwhile."""
    with store.transaction():
        if store.one("SELECT 1 FROM files WHERE id = ? AND hash = ?", file_id, digest):
            store.query("DELETE FROM passages WHERE file_id = ? AND row_id IS NULL", file_id)
            add(store, file_id, None, kind, texts)
            store.query("INSERT OR REPLACE INTO indexed VALUES (?, ?, ?)", file_id, digest, parser)


def is_indexed(store: Store, file_id: int, digest: str, parser: int) -> bool:
    sql = "SELECT 1 FROM indexed WHERE file_id = ? AND hash = ? AND parser = ?"
    return bool(store.one(sql, file_id, digest, parser))


def unindexed(store: Store) -> list[tuple[int, str]]:
    """The id and the hash of each file whose newest version is not in the index."""
    return store.query(
        "SELECT id, f.hash FROM files f LEFT JOIN indexed i ON file_id = f.id WHERE i.hash IS NOT f.hash"
    )


def expression(terms: Iterable[str], operator: Literal["AND", "OR"]) -> str:
    """Terms as a query in which no character has a meaning of its own, except a final * for "begins with"."""
    quoted = (
        '"{}"{}'.format(_parted(clean(term)).replace('"', " "), "*" * term.endswith("*"))
        for term in terms
        if any(character.isalnum() for character in term)
    )
    return f" {operator} ".join(quoted)


def matching(store: Store, query: str) -> Iterator[Match]:
    """Best first, but critiques last: they are so short that they would outrank every document."""
    for offset in itertools.count(0, _CHUNK):
        found = store.query(
            """SELECT p.id, p.kind, p.row_id, p.page, f.id, f.location, f.path
               FROM passage_words w JOIN passages p ON p.id = w.rowid JOIN files f ON f.id = p.file_id
               WHERE passage_words MATCH ? ORDER BY p.kind = 'critique', rank LIMIT ? OFFSET ?""",
            *(query, _CHUNK, offset),
        )
        yield from map(Match._make, found)
        if len(found) < _CHUNK:
            return


def count(store: Store, query: str) -> int:
    return int(store.one("SELECT count(*) FROM passage_words(?)", query))


def texts(store: Store, query: str, passage_id: int) -> tuple[str, str]:
    """A passage whole, and its best stretch with the matches marked."""
    ((whole, stretch),) = store.query(
        "SELECT text, snippet(passage_words, 0, ?, ?, '…', ?) FROM passage_words(?) WHERE rowid = ?",
        *(MARK, UNMARK, _SNIPPET_WORDS, query, passage_id),
    )
    return whole.replace(_PARTING, ""), stretch.replace(_PARTING, "")


def _parted(text: str) -> str:
    return text if text.isascii() else _UNSPACED.sub(rf"{_PARTING}\g<0>{_PARTING}", text)
