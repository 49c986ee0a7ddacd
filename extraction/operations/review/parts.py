"""A person's word on where the documents of one file begin. No later run overrules it."""

from __future__ import annotations

from dataclasses import replace

from extraction.core.errors import UsageError
from extraction.operations.addressing import edition_of, path_of
from extraction.operations.files.dividing import arrange
from extraction.operations.files.parsing import Documents, pages_of
from extraction.operations.prior import prior
from extraction.operations.revise import judged, latest, save
from extraction.store import listing, rows
from extraction.store.database import Store
from extraction.store.review import stacks
from extraction.store.rows import Cause, Head


def split(store: Store, head: Head, page: int, actor: str, note: str = "", seen: int | None = None) -> list[int]:
    """Begin a new document at this page of the file, which must be one of the row's. Returns the file's rows."""
    return _say(store, latest(store, head, seen), page, True, Cause(actor, "split", note.strip() or None))


def join(
    store: Store, head: Head, actor: str, note: str = "", seen: int | None = None, page: int | None = None
) -> list[int]:
    """Join the row to the one before it, or say that a doubted `page` of it begins nothing. Returns the file's rows."""
    head = latest(store, head, seen)
    if page is None and head.span.start == 1:
        raise UsageError(
            f"{path_of(store, head.id)} begins its file, so there is nothing before it to join. Name the later part."
        )
    page = head.span.start if page is None else page
    return _say(store, head, page, False, Cause(actor, "joined", note.strip() or None))


def _say(store: Store, head: Head, page: int, begins: bool, cause: Cause) -> list[int]:
    """The rows that change are read at once, with no model. The next run asks one about what is left open."""
    edition, digest = edition_of(store, head), head.hash or ""
    with Documents(store) as documents:
        document = documents.get(digest)
    _check(store, head, page, begins, len(document.pages))
    with store.transaction():
        latest(store, head, head.version)
        known = stacks.get(store, head.view_id, digest)
        starts = {*known.starts, page} if begins else set(known.starts) - {page}
        stack = replace(
            known,
            starts=tuple(sorted(starts)),
            length=len(document.pages),
            doubts={other: why for other, why in known.doubts.items() if other != page},
            by_people=known.by_people | {page: begins},
        )
        for row_id in arrange(store, edition, digest, stack, cause) or [head.id]:
            if part := rows.head(store, row_id):
                outcome = judged(store, edition, part, prior(store, edition, part), pages_of(part, document))
                save(store, edition, part, outcome, cause)
        return rows.of_files(store, head.view_id, [head.file_id])


def _check(store: Store, head: Head, page: int, begins: bool, length: int) -> None:
    first, last = max(head.span.start + begins, 2), min(head.span[-1], length)
    if first <= page <= last:
        return
    name = path_of(store, head.id)
    if first > last:
        raise UsageError(f"{name} has only one page. Documents that share a page must be saved as separate files.")
    own = listing.pages_told(head) if head.pages else f"pages 1-{length}"
    raise UsageError(
        f"{name} is {own} of its file, so page {page} cannot be meant. Give a page from {first} to {last}."
    )
