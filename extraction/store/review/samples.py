"""Samples of verified cells, and what their auditors said."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from extraction.store.database import Store, now


class Drawn(NamedTuple):
    """One cell of a sample."""

    id: int
    row_id: int
    version: int
    column: str
    right: bool | None


def verified_cells(store: Store, view_id: int) -> list[tuple[int, int, str]]:
    """The row, its version and the column of each cell that can be drawn, in a fixed order."""
    return store.query(
        """SELECT c.row_id, r.version, c.name FROM cells c JOIN rows r ON r.id = c.row_id
           WHERE c.view_id = ? AND c.status = 'verified' AND r.status IN ('verified', 'review')
           AND r.duplicate_of IS NULL ORDER BY 1, 3""",
        view_id,
    )


def add(store: Store, view_id: int, seed: int, population: int, cells: Iterable[tuple[int, int, str]]) -> int:
    sql = "INSERT INTO samples VALUES (NULL, ?, ?, ?, ?) RETURNING id"
    sample_id = int(store.one(sql, view_id, now(), str(seed), population))
    for cell in cells:
        store.query("INSERT INTO sampled VALUES (NULL, ?, ?, ?, ?, NULL)", sample_id, *cell)
    return sample_id


def of_view(store: Store, view_id: int) -> list[int]:
    """The ids of the view's samples, newest first."""
    found = store.query("SELECT id FROM samples WHERE view_id = ? ORDER BY id DESC", view_id)
    return [sample_id for (sample_id,) in found]


def heading(store: Store, sample_id: int) -> tuple[str, int, int]:
    """When the sample was drawn, with which seed, and from how many cells."""
    ((at, seed, population),) = store.query("SELECT at, seed, population FROM samples WHERE id = ?", sample_id)
    return at, int(seed), population


def cells(store: Store, sample_id: int) -> list[Drawn]:
    """A forgotten file's cell has no row, and stays only if it was checked."""
    return _drawn(store, "sample_id = ? AND (row_id IS NOT NULL OR is_right IS NOT NULL)", sample_id)


def cell(store: Store, drawn_id: int) -> Drawn | None:
    return next(iter(_drawn(store, "id = ?", drawn_id)), None)


def verdicts(store: Store, drawn_id: int) -> dict[str, bool]:
    """Whether the cell is right, by the last word of each person who has checked it."""
    found = store.query("SELECT actor, is_right FROM sample_verdicts WHERE sampled_id = ? ORDER BY id", drawn_id)
    return {actor: bool(right) for actor, right in found}


def check(store: Store, drawn_id: int, actor: str, right: bool, decision: tuple[int, int] | None) -> None:
    """Add a verdict. `decision` is the row and the version that it made, if it changed a row."""
    row_id, version = decision or (None, None)
    store.query("INSERT INTO sample_verdicts VALUES (NULL, ?, ?, ?, ?, ?)", drawn_id, actor, right, row_id, version)
    _sum_up(store, drawn_id)


def withdraw(store: Store, row_id: int, version: int) -> None:
    """Drop the verdict that made this version, if one did."""
    sql = "DELETE FROM sample_verdicts WHERE row_id = ? AND version = ? RETURNING sampled_id"
    for (drawn_id,) in store.query(sql, row_id, version):
        _sum_up(store, drawn_id)


def _sum_up(store: Store, drawn_id: int) -> None:
    """A cell is wrong while anyone says so."""
    said = verdicts(store, drawn_id).values()
    store.query("UPDATE sampled SET is_right = ? WHERE id = ?", all(said) if said else None, drawn_id)


def _drawn(store: Store, where: str, parameter: int) -> list[Drawn]:
    found = store.query(f"SELECT id, row_id, version, name, is_right FROM sampled WHERE {where} ORDER BY id", parameter)
    drawn = (Drawn(*fields) for fields in found)
    return [one if one.right is None else one._replace(right=bool(one.right)) for one in drawn]
