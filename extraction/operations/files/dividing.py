"""Dividing a file into its documents, by what its pages show and by what models and people have said of them."""

from __future__ import annotations

from extraction.documents.document import Document
from extraction.loop.job import Models
from extraction.operations.files.contents import give_content
from extraction.operations.review import decisions
from extraction.readers.stack import question
from extraction.readers.stack.boundaries import boundaries
from extraction.store import content, rows
from extraction.store.database import Store
from extraction.store.review import stacks, versions
from extraction.store.review.stacks import Stack
from extraction.store.rows import Cause
from extraction.store.views import Edition


def divide(
    store: Store, edition: Edition, digest: str, document: Document, models: Models | None, cause: Cause
) -> list[int]:
    """Find the file's documents, and give each a row. Returns the rows that this leaves to be read."""
    if len(document.pages) < 2 or not content.is_kept(store, digest):  # without its bytes, a part may have been erased
        return []
    # A small model says yes to anything, so it is not asked.
    model = next((m for m in (models.checker, models.extractor) if m and not m.small), None) if models else None
    known = stacks.get(store, edition.view_id, digest)
    by_models = dict(known.by_models)

    def settled(page: int) -> bool | None:
        if models and model and edition.view.split and page not in known.by_people | by_models:
            (reply,) = models.ask([question.question(edition.view, document, page, model, digest)])
            if (begins := question.answer(reply)) is not None:
                by_models[page] = begins
        return (by_models | known.by_people).get(page)

    found = boundaries(edition.view, document, settled)
    with store.transaction():
        known = stacks.get(store, edition.view_id, digest)  # a person may have spoken meanwhile
        open_ = [boundary for boundary in found if boundary.page not in known.by_people]
        starts = {page for page, begins in known.by_people.items() if begins}
        if _is_decided(store, edition, digest):
            starts = set(known.starts)
        elif edition.view.split:
            starts |= {boundary.page for boundary in open_ if boundary.sure}
        starts = {page for page in starts if page <= len(document.pages)}
        doubts = {boundary.page: boundary.why for boundary in open_ if boundary.page not in starts}
        stack = Stack(tuple(sorted(starts)), len(document.pages), doubts, known.by_people, by_models)
        is_plain = known == Stack() and not (starts or doubts or by_models)  # as most files are, and it needs no record
        if is_plain or stack == known:
            return []
        return arrange(store, edition, digest, stack, cause)


def arrange(store: Store, edition: Edition, digest: str, stack: Stack, cause: Cause) -> list[int]:
    """Make the rows of every file with these bytes follow the stack. Returns those that are to be read afresh."""
    stacks.keep(store, edition.view_id, digest, stack)
    started: set[int] = set()
    for file_id in stacks.files_with(store, edition.view_id, digest):
        started.update(give_content(store, edition, file_id, digest, cause))
    return [head.id for head in rows.originals(store, edition.view_id, digest) if head.id in started]


def _is_decided(store: Store, edition: Edition, digest: str) -> bool:
    """A person decided on the pages as they were divided then, so only a person may divide them otherwise."""
    return any(decisions.by_pages(versions.of_content(store, edition.view_id, digest)).values())
