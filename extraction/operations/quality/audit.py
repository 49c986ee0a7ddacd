"""Auditing verified cells: a person checks a random sample, which bounds the errors among all the rest."""

from __future__ import annotations

import random
from bisect import bisect_left
from dataclasses import dataclass
from math import exp, lgamma

from extraction.core.errors import UsageError
from extraction.core.records import Cell, Status
from extraction.operations.addressing import path_of
from extraction.operations.review import decide
from extraction.store import log, rows, views
from extraction.store.database import Store
from extraction.store.review import samples, versions
from extraction.store.review.samples import Drawn

CONFIDENCE = 0.95


@dataclass(frozen=True, slots=True)
class Item:
    id: int
    row_id: int
    file: str
    column: str
    cell: Cell
    """As it stood when it was drawn."""
    right: bool | None
    """None until a person has checked it."""
    by: tuple[str, ...] = ()
    """Who gave that verdict."""


@dataclass(frozen=True, slots=True)
class Audit:
    view: str
    drawn: str
    seed: int
    population: int
    """The verified cells that the sample was drawn from."""
    size: int
    checked: int
    wrong: int
    items: list[Item]
    """Less those of files that have since been forgotten."""
    id: int = 0

    @property
    def rest(self) -> int:
        return self.population - self.size

    @property
    def most_wrong(self) -> int:
        """Of the rest. An unchecked cell of the sample counts as wrong, or skipping the hard ones would pay."""
        return most_wrong_among_rest(self.wrong + self.size - self.checked, self.size, self.population)

    @property
    def bound(self) -> float:
        """The highest error rate among the rest that the sample allows."""
        return self.most_wrong / self.rest if self.rest else 0.0


def draw(store: Store, view: str, size: int, seed: int | None = None, actor: str = "") -> Audit:
    """Start a new audit of the view. Every verified cell is as likely to be drawn as any other."""
    if size < 1:
        raise UsageError("The size of an audit's sample must be 1 or more.")
    seed = random.randrange(10**9) if seed is None else seed
    with store.transaction():
        name, view_id = _view(store, view)
        formulas = views.current(store, name).view.computed  # no page shows them, and their operands may be drawn
        cells = [cell for cell in samples.verified_cells(store, view_id) if cell[2] not in formulas]
        if not cells:
            raise UsageError(f'The view "{name}" has no verified cell to audit. Run it on some documents first.')
        chosen = random.Random(seed).sample(cells, min(size, len(cells)))
        audit_id = samples.add(store, view_id, seed, len(cells), chosen)
        log.audit(store, actor or "unknown", "audit.drawn", view_id=view_id, sample=audit_id, seed=seed)
        return _load(store, name, audit_id)


def report(store: Store, view: str, audit_id: int | None = None) -> Audit | None:
    """One of the view's audits, by default its latest. None where it has no such audit."""
    name, view_id = _view(store, view)
    drawn = [own for own in samples.of_view(store, view_id) if audit_id in (None, own)]
    return _load(store, name, drawn[0]) if drawn else None


def reports(store: Store, view: str) -> list[Audit]:
    """All the view's audits, newest first."""
    name, view_id = _view(store, view)
    return [_load(store, name, audit_id) for audit_id in samples.of_view(store, view_id)]


def record(store: Store, item: Item | int, right: bool, actor: str, value: object = None) -> None:
    """A right cell is approved. A wrong one is corrected to `value`, or rejected where none is given.

    Anyone may find a cell wrong. Only those who did can take that back.
    """
    item_id = item.id if isinstance(item, Item) else item
    with store.transaction():
        drawn = samples.cell(store, item_id)
        if not drawn or not (head := rows.head(store, drawn.row_id)):
            raise UsageError(f"No audit has a cell numbered {item_id}. `metaviews audit` lists them.")
        earlier = samples.verdicts(store, item_id)
        if right and (others := [name for name, said in earlier.items() if not said and name != actor]):
            raise decide.StaleEdit(
                f"{path_of(store, head.id)}: {' and '.join(others)} found {drawn.column} wrong, so nothing was saved. "
                "If it is right, they can say so, or that decision can be undone."
            )
        decision = _decide(store, head.view_id, drawn, right, actor, value, revises=actor in earlier)
        samples.check(store, item_id, actor, right, decision)
        log.audit(store, actor, "audit.checked", view_id=head.view_id, row_id=head.id, column=drawn.column, right=right)


def _decide(
    store: Store, view_id: int, drawn: Drawn, right: bool, actor: str, value: object, revises: bool
) -> tuple[int, int] | None:
    """Act on a verdict, in whichever row has the document now. Returns that row and its new version, if it got one."""
    made = next((made for made in versions.of_row(store, drawn.row_id) if made.version == drawn.version), None)
    head = made and rows.original(store, view_id, made.hash, made.pages)
    current = head and rows.load(store, head).cells.get(drawn.column)
    # The verdict is on the value that was drawn. It must not overwrite what has been put there since.
    if not (head and current) or current.value != _cell(store, drawn).value:
        return None
    if not right and value is None:
        decide.reject(store, head, drawn.column, actor=actor, note="Found wrong in an audit")
    elif not right:
        decide.correct(store, head, drawn.column, value, actor, "Found wrong in an audit")
    elif current.status == Status.VERIFIED or revises:
        decide.approve(store, head, drawn.column, actor=actor, note="Checked in an audit")
    else:
        return None
    return head.id, head.version + 1


def most_wrong_among_rest(wrong: int, size: int, population: int) -> int:
    """The exact (hypergeometric) bound: with more errors than this outside it, so clean a sample would be a fluke."""

    def ways(among: int, taken: int) -> float:
        return lgamma(among + 1) - lgamma(taken + 1) - lgamma(among - taken + 1)

    def is_fluke(outside: int) -> bool:
        bad, good = wrong + outside, population - wrong - outside
        counts = range(max(size - good, 0), wrong + 1)
        chance = sum(exp(ways(bad, n) + ways(good, size - n) - ways(population, size)) for n in counts)
        return chance <= 1 - CONFIDENCE

    return bisect_left(range(population - size + 1), True, key=is_fluke) - 1


def _view(store: Store, view: str) -> tuple[str, int]:
    name = views.spelled(store, view)
    return name, views.id_of(store, name)


def _cell(store: Store, drawn: Drawn) -> Cell:
    """As it stood when it was drawn. The version is gone if its bytes were forgotten under another name."""
    cells = rows.load_version(store, drawn.row_id, drawn.version).cells
    return cells.get(drawn.column, Cell(None, Status.PENDING))


def _item(store: Store, drawn: Drawn) -> Item:
    by = tuple(name for name, said in samples.verdicts(store, drawn.id).items() if said == drawn.right)
    return Item(
        drawn.id, drawn.row_id, path_of(store, drawn.row_id), drawn.column, _cell(store, drawn), drawn.right, by
    )


def _load(store: Store, name: str, audit_id: int) -> Audit:
    at, seed, population = samples.heading(store, audit_id)
    found = samples.cells(store, audit_id)
    items = [_item(store, drawn) for drawn in found if drawn.row_id]
    verdicts = [drawn.right for drawn in found if drawn.right is not None]
    return Audit(name, at, seed, population, len(found), len(verdicts), verdicts.count(False), items, audit_id)
