"""Deleting files and all that was made of them, so that no trace is left in the database."""

from __future__ import annotations

from collections.abc import Sequence

from extraction.documents import codec
from extraction.documents.document import Document
from extraction.documents.parse import PARSER_VERSION
from extraction.store import content, rows
from extraction.store.database import AMONG, Store, to_json
from extraction.store.files import File


def sharing_earlier_versions(store: Store, copies: Sequence[File]) -> list[str]:
    """The paths of other files that hold, or once held, the bytes of an earlier version of one of these."""
    ids = [file.id for file in copies]
    found = store.query(
        f"""SELECT DISTINCT path FROM files f JOIN file_versions v ON v.file_id = f.id
            WHERE v.hash IN {AMONG} AND f.id NOT IN {AMONG} ORDER BY path""",
        *(to_json(sorted(_hashes(store, ids) - {copies[0].hash})), to_json(ids)),
    )
    return [path for (path,) in found]


def erase(store: Store, file_ids: Sequence[int]) -> None:
    """Delete a file and its copies, with their rows and versions. Call it inside a transaction."""
    hashes, latest = _hashes(store, file_ids), store.one("SELECT hash FROM files WHERE id = ?", file_ids[0])
    store.query("INSERT INTO unscrubbed VALUES (?)", file_ids[0])
    # Another file may once have held these very bytes.
    store.query("DELETE FROM row_versions WHERE hash = ?", latest)
    store.query("DELETE FROM file_versions WHERE hash = ?", latest)
    store.query(
        "DELETE FROM passages WHERE row_id IS NULL AND file_id IN (SELECT file_id FROM indexed WHERE hash = ?)", latest
    )
    behind = store.query(f"SELECT id FROM rows WHERE hash = ? OR file_id IN {AMONG}", latest, to_json(file_ids))
    row_ids = to_json([row_id for (row_id,) in behind])
    # A row that showed an erased one's cells is read for itself by the next run.
    store.query(
        f"UPDATE rows SET duplicate_of = NULL, hash = NULL, status = 'pending' WHERE duplicate_of IN {AMONG}", row_ids
    )
    store.query(f"DELETE FROM rows WHERE id IN {AMONG}", row_ids)
    store.query(f"DELETE FROM files WHERE id IN {AMONG}", to_json(file_ids))
    for digest in hashes:
        if not store.one("SELECT 1 FROM file_versions WHERE hash = ?", digest):
            content.erase(store, digest)


def scrub(store: Store) -> bool:
    """Deleted rows are overwritten, but older copies of them can linger in moved pages and in the write-ahead log.

    Returns whether the log could be emptied, which a reader in another program prevents.
    """
    store.query("VACUUM")
    if store.one("PRAGMA wal_checkpoint(TRUNCATE)"):
        return False
    store.query("DELETE FROM unscrubbed")
    return True


def needs_scrubbing(store: Store) -> bool:
    """Whether a file was erased, and `scrub` has not succeeded since."""
    return bool(store.one("SELECT 1 FROM unscrubbed"))


def drop_orphaned_parse(store: Store, file_id: int, digest: str) -> None:
    """A file that was forgotten while it was being parsed must not live on in the cache."""
    if not store.one("SELECT 1 FROM files WHERE id = ? OR hash = ?", file_id, digest):
        store.query("DELETE FROM parses WHERE hash = ?", digest)


def _hashes(store: Store, file_ids: Sequence[int]) -> set[str]:
    found = store.query(f"SELECT hash FROM file_versions WHERE file_id IN {AMONG}", to_json(file_ids))
    return {digest for (digest,) in found}


def erase_pages(store: Store, digest: str, pages: str, blanked: Document | None) -> None:
    """Delete all that was made of some pages, in any view. The other parts' rows stay. Call it inside a transaction.

    The bytes hold these pages too, so they go; `blanked` is what is kept of their parsed form.
    """

    def touched(table: str) -> list[str | None]:
        found = store.query(f"SELECT DISTINCT pages FROM {table} WHERE hash = ?", digest)
        return [other for (other,) in found if rows.overlap(other, pages)]

    store.query("INSERT INTO unscrubbed SELECT id FROM files WHERE hash = ?", digest)
    for other in {None, *touched("row_versions"), *touched("rows")}:
        store.query("DELETE FROM row_versions WHERE hash = ? AND pages IS ?", digest, other)
        store.query("DELETE FROM replies WHERE hash = ?", f"{digest}#{other}" if other else digest)
        store.query("DELETE FROM rows WHERE hash = ? AND pages IS ?", digest, other)
    span = rows.span_of(pages)
    store.query(
        """DELETE FROM passages WHERE row_id IS NULL AND page BETWEEN ? AND ?
           AND file_id IN (SELECT file_id FROM indexed WHERE hash = ?)""",
        *(span[0], span[-1], digest),
    )
    store.query("INSERT INTO passage_words (passage_words) VALUES ('rebuild')")
    content.erase_bytes(store, digest)
    store.query("DELETE FROM parses WHERE hash = ?", digest)
    if blanked:
        content.keep_parsed(store, digest, PARSER_VERSION, codec.dump(blanked))
