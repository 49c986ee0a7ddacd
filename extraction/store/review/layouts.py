"""Which rows look alike. A layout is known by the id of the first row that had it."""

from __future__ import annotations

import json
from collections.abc import Collection, Sequence

from extraction.store.database import Store, to_json
from extraction.store.views import Edition


def of_rows(store: Store, row_ids: Sequence[int]) -> list[tuple[int, int | None]]:
    """Each row's id, and its layout if one has been found for its content."""
    return store.query(
        """SELECT r.id, l.layout FROM json_each(?) wanted CROSS JOIN rows r ON r.id = wanted.value
           LEFT JOIN layouts l ON l.row_id = r.id AND l.hash = r.hash""",
        to_json(list(row_ids)),
    )


def known(store: Store, view_id: int) -> dict[int, frozenset[str]]:
    """The fingerprint of each of the view's layouts."""
    found = store.query(
        "SELECT layout, marks FROM layouts JOIN rows r ON r.id = row_id WHERE marks NOT NULL AND view_id = ?", view_id
    )
    return {layout: frozenset(json.loads(marks)) for layout, marks in found}


def keep(store: Store, row_id: int, digest: str, layout: int, marks: Collection[str] | None) -> None:
    """Only the first row of a layout needs its `marks` kept."""
    if store.read_only:
        return
    store.query(
        "INSERT OR REPLACE INTO layouts SELECT id, ?, ?, ? FROM rows WHERE id = ?",
        *(digest, layout, None if marks is None else to_json(sorted(marks)), row_id),
    )


def open_to_a_fix(store: Store, edition: Edition, reader: str) -> list[int]:
    """The rows with a cell that this reader gave, whatever its verdict, and then the others in review."""
    found = store.query(
        """SELECT id FROM (
               SELECT r.id, r.status, EXISTS (
                   SELECT 1 FROM json_each(verdict, '$.cells') WHERE json_extract(value, '$.reader') = ?
               ) AS follows
               FROM rows r JOIN verdicts ON row_id = r.id
               WHERE view_id = ? AND edition_id = ? AND hash IS NOT NULL AND status IN ('review', 'verified'))
           WHERE status = 'review' OR follows ORDER BY NOT follows, id""",
        *(reader, edition.view_id, edition.id),
    )
    return [row_id for (row_id,) in found]


def read_by(store: Store, row_ids: Sequence[int], readers: Sequence[str], column: str | None = None) -> list[int]:
    """Those of the rows in which one of these readers gave a cell: any cell, or this column's."""
    found = store.query(
        """SELECT row_id FROM json_each(?1) wanted CROSS JOIN verdicts ON row_id = wanted.value WHERE EXISTS (
               SELECT 1 FROM json_each(verdict, '$.cells') cell WHERE cell.key = coalesce(?3, cell.key)
               AND json_extract(cell.value, '$.reader') IN (SELECT value FROM json_each(?2)))""",
        *(to_json(list(row_ids)), to_json(list(readers)), column),
    )
    return [row_id for (row_id,) in found]


def verified_in(store: Store, edition: Edition, column: str) -> list[int]:
    found = store.query(
        """SELECT r.id FROM cells c JOIN rows r ON r.id = c.row_id WHERE c.view_id = ? AND c.name = ?
           AND c.status = 'verified' AND r.edition_id = ? AND r.status IN ('review', 'verified') AND hash NOT NULL""",
        *(edition.view_id, column, edition.id),
    )
    return [row_id for (row_id,) in found]
