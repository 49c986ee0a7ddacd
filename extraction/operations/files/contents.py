"""Giving a row its content. What people have made of that content comes with it, from whichever row had it before."""

from __future__ import annotations

from dataclasses import replace

from extraction.core.records import Row, Status
from extraction.core.status import DECIDED
from extraction.operations.commit import Change, commit
from extraction.operations.prior import as_of
from extraction.store import rows
from extraction.store.database import Store
from extraction.store.holds import claims
from extraction.store.review import stacks, versions
from extraction.store.rows import Cause, Head, span_of
from extraction.store.views import Edition

_RECEIVED, _CARRIED = "received", "carried"
_REPEATABLE = ("extracted", "rechecked", "offered")
"""The actions whose work a run can do again. A document with no other in its history is read afresh."""


def give_content(store: Store, edition: Edition, file_id: int, digest: str | None, cause: Cause) -> list[int]:
    """Give a file one row for each document that these bytes are known to hold. Returns the rows that start afresh.

    A row that has its document already is left as it is.
    """
    parts = stacks.get(store, edition.view_id, digest).parts()
    heads = rows.parts_of(store, edition.view_id, file_id)
    placed = {head.pages: head.id for head in heads if head.hash == digest and head.pages in parts}
    spare = [head for head in heads if head.id not in placed.values()]
    wanted = [pages for pages in parts if pages not in placed]
    for pages in wanted:
        heir = next((head for head in spare if head.span.start == span_of(pages).start), spare[0] if spare else None)
        spare = [head for head in spare if head != heir]
        placed[pages] = heir.id if heir else stacks.add_row(store, beside=heads[0].id)
    left_behind = [
        (head, rows.detach(store, head.id)) for head in heads if head in spare or head.id in map(placed.get, wanted)
    ]
    for head in spare:
        stacks.retire(store, head.id, heir=placed[parts[0]])
    stacks.number(store, {placed[pages]: part for part, pages in enumerate(parts, 1)})
    for pages in wanted:
        _start(store, edition, placed[pages], digest, pages, cause)
    # Of a row's duplicates, the first takes its place for the old content.
    for head, duplicates in left_behind:
        for row_id in duplicates:
            _start(store, edition, row_id, head.hash, head.pages, cause)
    return [placed[pages] for pages in wanted]


def _start(store: Store, edition: Edition, row_id: int, digest: str | None, pages: str | None, cause: Cause) -> None:
    if (head := rows.head(store, row_id)) is None:
        return
    original = rows.original(store, head.view_id, digest, pages)
    rows.attach(store, head.id, digest, pages, original.id if original else None)
    if original or head.version:
        row = Row(Status.DUPLICATE if original else Status.PENDING)
        commit(store, edition, [Change(head, row)], Cause(cause.actor, _RECEIVED))
    if original:
        rows.tell_duplicates(store, original.id, original.status)
    elif started := rows.head(store, head.id):
        _carry(store, edition, started, cause.actor)


def _carry(store: Store, edition: Edition, head: Head, actor: str) -> None:
    """Take up the document where it was left."""
    if not (history := versions.of_document(store, head)):
        return
    source = history[-1].row_id
    if source != head.id and history[-1].version > 0 and _is_unread(store, source):
        claims.hand_over(store, source, head.id)
    people = dict.fromkeys(made.actor for made in history if made.action not in (*_REPEATABLE, _CARRIED))
    if people:
        row = as_of(store, edition, history)
        row = row if row.status in DECIDED else replace(row, status=Status.PENDING)
        note = f"This document was here before. It keeps the work of {', '.join(people)}"
        commit(store, edition, [Change(head, row)], Cause(actor, _CARRIED, note))


def _is_unread(store: Store, row_id: int) -> bool:
    """Whether the row's claims are still those of the content that it had before."""
    return versions.of_row(store, row_id)[-1].action == _RECEIVED
