"""Holds on a row whose pages may not be one document, or are not those that a person decided on."""

from __future__ import annotations

from extraction.core.records import Critique, Row
from extraction.core.status import DECIDED
from extraction.operations.holds.marking import cells_held, held
from extraction.operations.review import decisions
from extraction.store.database import Store
from extraction.store.review import stacks, versions
from extraction.store.rows import Head, is_decided, overlap
from extraction.store.views import Edition

CODES = ("doubtful_boundary", "pages_changed")


def hold(store: Store, edition: Edition, head: Head, row: Row) -> Row:
    if row.status in DECIDED or (stack := stacks.get(store, head.view_id, head.hash)) == stacks.Stack():
        return row
    for page, why in stack.doubts.items():
        if page in head.span:
            message = f"page {page} may begin another document: {why}. Split the file there, or approve the row"
            reason = Critique("doubtful_boundary", message, page=page)
            # Any cell may have been read from the other document.
            undecided = [name for name, cell in row.cells.items() if cell.status not in DECIDED]
            row = held(edition.view, cells_held(edition.view, row, undecided, reason), reason)
    decided = decisions.by_pages(versions.of_content(store, head.view_id, head.hash))
    if not is_decided(row) and any(
        made and pages != head.pages and overlap(pages, head.pages) for pages, made in decided.items()
    ):
        message = "A person decided on some of these pages before the file was split or joined. Decide again."
        row = held(edition.view, row, Critique("pages_changed", message))
    return row
