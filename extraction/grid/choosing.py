"""From a view's name and a batch's label, either of which may be left out, to the rows that they mean."""

from __future__ import annotations

from extraction.core.errors import UsageError
from extraction.store import listing, views
from extraction.store.database import Store
from extraction.store.listing import Selection
from extraction.store.views import Edition

_LISTED = 12


def chosen(store: Store, view: str | None, batch: str | None) -> tuple[Edition, Selection]:
    """A mistyped batch is an error, as no rows would pass for a month in which nothing was billed."""
    edition = views.current(store, view or _only_view(store))
    if batch is not None and batch not in (labels := list(listing.batches(store, edition.view_id))):
        advice = f"It has {_quoted(labels[-_LISTED:])}." if labels else "Label rows with run --batch."
        raise UsageError(f'The view "{edition.view.name}" has no batch "{batch}". {advice}')
    return edition, Selection(batch=batch)


def _only_view(store: Store) -> str:
    names = views.names(store)
    if len(names) != 1:
        advice = f"Name one with --view: {_quoted(names)}." if names else "Run a view first."
        raise UsageError(f"{store.root}: this workspace has {len(names) or 'no'} views. {advice}")
    return names[0]


def _quoted(names: list[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)
