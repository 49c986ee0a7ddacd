"""Where a workspace stands: its views, their rows by status, and what holds those in review."""

from __future__ import annotations

import json
from dataclasses import dataclass

from extraction.core.errors import UsageError
from extraction.core.records import Json, Status, Usage
from extraction.operations.addressing import path_of
from extraction.schema.compile import compile_view
from extraction.schema.load import built_in_views, load_view
from extraction.schema.view import View
from extraction.store import listing, views
from extraction.store.database import Store
from extraction.store.listing import Selection

_WAITING = 10
# Each failure of a row in review, with the column that it is on. A row's own has none.
_REASONS = """
    WITH held AS (SELECT r.id, verdict FROM rows r JOIN verdicts ON row_id = r.id WHERE {where}),
    problems AS (
        SELECT held.id, NULL AS name, p.value AS problem FROM held, json_each(verdict, '$.problems') p
        UNION ALL
        SELECT held.id, c.key, p.value FROM held, json_each(verdict, '$.cells') c, json_each(c.value, '$.problems') p
        WHERE json_extract(c.value, '$.status') = 'review')
    SELECT json_extract(problem, '$.code'), count(DISTINCT id), json_group_array(DISTINCT name) FROM problems
    WHERE json_extract(problem, '$.level') IS NULL GROUP BY 1 ORDER BY 2 DESC, 1"""


@dataclass(frozen=True, slots=True)
class Reason:
    code: str
    rows: int
    columns: list[str]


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
            store.one("SELECT origin FROM editions WHERE id = ?", edition.id),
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
    view_id = store.one("SELECT id FROM views WHERE name = ?", name)
    counts = listing.counts(store, view_id, Selection(batch=batch))
    waiting = listing.select(store, view_id, Selection(statuses=[Status.REVIEW], batch=batch), limit=_WAITING)
    (spent,) = store.query(
        "SELECT total(calls), total(prompt_tokens), total(completion_tokens) FROM replies WHERE view_id = ?", view_id
    )
    return Standing(
        name,
        sum(counts.values()),
        {status.value: number for status, number in counts.items()},
        listing.batches(store, view_id),
        _reasons(store, view_id, batch),
        [path_of(store, row_id) for row_id in waiting],
        _last_run(store, view_id),
        Usage(*map(int, spent)),
    )


def _reasons(store: Store, view_id: int, batch: str | None) -> list[Reason]:
    where, parameters = Selection(statuses=[Status.REVIEW, Status.FAILED], batch=batch).where(view_id)
    found = store.query(_REASONS.format(where=where), *parameters)
    return [Reason(code, rows, list(filter(None, json.loads(names)))) for code, rows, names in found]


def _last_run(store: Store, view_id: int) -> dict[str, Json] | None:
    fields = ("started", "ended", "outcome", "actor", "model")
    found = store.query(f"SELECT {', '.join(fields)} FROM runs WHERE view_id = ? ORDER BY id DESC LIMIT 1", view_id)
    return dict(zip(fields, found[0], strict=True)) if found else None
