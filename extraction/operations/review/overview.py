"""Where a workspace stands: its views, their rows by status, and what holds those in review."""

from __future__ import annotations

from dataclasses import dataclass

from extraction.core.errors import UsageError
from extraction.core.records import Json, Status, Usage
from extraction.operations.addressing import path_of
from extraction.schema.compile import compile_view
from extraction.schema.load import built_in_views, load_view
from extraction.schema.view import View
from extraction.store import listing, replies, views
from extraction.store.database import Store
from extraction.store.listing import Selection
from extraction.store.review.reasons import Reason, commonest
from extraction.store.runs import record

_WAITING = 10


@dataclass(frozen=True, slots=True)
class Standing:
    name: str
    rows: int
    statuses: dict[str, int]
    batches: dict[str, int]
    reasons: list[Reason]
    """Why rows are in review or have failed, the commonest first. A row can have several."""
    waiting: list[str]
    """The first few files in review."""
    last_run: dict[str, Json] | None
    usage: Usage
    """All that the view has cost, in every batch."""


@dataclass(frozen=True, slots=True)
class Listed:
    name: str
    source: str
    """The view's file, or the name to run a built-in view by."""
    about: str | None
    columns: dict[str, str]
    rows: int | None = None


def standings(store: Store, name: str | None = None, batch: str | None = None) -> list[Standing]:
    found = [_standing(store, own, batch) for own in ([views.spelled(store, name)] if name else views.names(store))]
    if batch is not None and not any(standing.rows for standing in found):
        labels = ", ".join(dict.fromkeys(label for standing in found for label in standing.batches))
        advice = f"The batches are {labels}." if labels else "Label rows with: metaviews run --batch LABEL"
        raise UsageError(f'{store.root}: no row is in the batch "{batch}". {advice}')
    return [standing for standing in found if standing.rows or batch is None]


def in_workspace(store: Store) -> list[Listed]:
    editions = [views.current(store, name) for name in views.names(store)]
    return [
        _listed(
            edition.view,
            views.origin_of(store, edition.id),
            sum(listing.counts(store, edition.view_id).values()),
        )
        for edition in editions
    ]


def built_in() -> list[Listed]:
    return [_listed(compile_view(load_view(path)).view, name) for name, path in built_in_views().items()]


def _listed(view: View, source: str, rows: int | None = None) -> Listed:
    columns = {column.name: "date" if column.day_only else column.type.value for column in view.columns}
    return Listed(view.name, source, view.about.description if view.about else None, columns, rows)


def _standing(store: Store, name: str, batch: str | None) -> Standing:
    view_id = views.id_of(store, name)
    counts = listing.counts(store, view_id, Selection(batch=batch))
    waiting = listing.select(store, view_id, Selection(statuses=[Status.REVIEW], batch=batch), limit=_WAITING)
    return Standing(
        name,
        sum(counts.values()),
        {status.value: number for status, number in counts.items()},
        listing.batches(store, view_id),
        commonest(store, view_id, batch),
        [path_of(store, row_id) for row_id in waiting],
        record.last(store, view_id),
        replies.spent_by(store, view_id),
    )
