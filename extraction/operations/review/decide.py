"""A person's decisions on a row. Each is checked against the rules, kept as a version, and can be undone."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from extraction.core.errors import UsageError
from extraction.core.records import Answer, Cell, Critique, Reading, Row, Status
from extraction.documents.document import Document
from extraction.loop.job import Outcome
from extraction.operations.addressing import edition_of, original_of, path_of, read_column_named
from extraction.operations.holds.approvals import PERSON, unwaived
from extraction.operations.holds.registry import foreseen
from extraction.operations.prior import as_of, prior
from extraction.operations.review import decisions
from extraction.operations.review.decisions import RESTORED, UNDONE
from extraction.operations.review.similar import offer, withdraw
from extraction.operations.revise import StaleEdit, document_of, judged, latest, save
from extraction.page.excerpt import from_one, offset, shifted
from extraction.store import rows
from extraction.store.database import Store
from extraction.store.review import samples, versions
from extraction.store.review.versions import Made
from extraction.store.rows import DECIDED, Cause, Head
from extraction.store.views import Edition
from extraction.verify.entered import enter

__all__ = ["NoteNeeded", "StaleEdit", "approve", "correct", "correct_all", "preview", "reject", "restore", "undo"]

_UNREAD = Cell(None, Status.PENDING)


class NoteNeeded(UsageError):
    """The decision overrules a failing rule, and does not say why."""


def correct(
    store: Store, head: Head, column: str, value: object, actor: str, note: str = "", seen: int | None = None
) -> Row:
    """Put a person's value in a cell. None or "" empties it."""
    return correct_all(store, head, {column: value}, actor, note, seen)


def correct_all(
    store: Store, head: Head, values: Mapping[str, object], actor: str, note: str = "", seen: int | None = None
) -> Row:
    """Correct several cells as one version, and offer the fix to the same layout's rows in review.

    A broken rule holds its other operands in review. Where none is left that could mend it, it takes a note.
    """
    head = latest(store, head, seen)
    edition, document = edition_of(store, head), document_of(store, head)
    names = [read_column_named(edition.view, name).name for name in values]
    outcome = judged(store, edition, head, _corrected(store, edition, head, values, document), document)
    mendable = {p.message for cell in outcome.row.cells.values() if cell.status not in DECIDED for p in cell.problems}
    overruled = [problem for problem in unwaived(outcome.row, names) if problem.message not in mendable]
    outcome = replace(outcome, row=_signed(store, head, outcome.row, names, overruled, note))
    row = save(store, edition, head, outcome, Cause(actor, "corrected", note.strip() or None))
    offer(store, edition, head, actor)
    return row


def preview(store: Store, head: Head, values: Mapping[str, object]) -> Row:
    """The row as it would be with these corrections. No row is changed."""
    head = original_of(store, head)
    edition, document = edition_of(store, head), document_of(store, head)
    row = judged(store, edition, head, _corrected(store, edition, head, values, document), document).row
    return foreseen(store, edition, head, row)


def approve(store: Store, head: Head, column: str | None, actor: str, note: str = "", seen: int | None = None) -> Row:
    """Vouch for a cell, or for the row and every cell of it, as they stand."""
    head = latest(store, head, seen)
    edition = edition_of(store, head)
    row = prior(store, edition, head)
    names = [read_column_named(edition.view, column).name] if column else list(edition.keys.readings)
    for name in names:
        status = row.cells.get(name, _UNREAD).status
        if status == Status.PENDING:
            raise UsageError(f"{path_of(store, head.id)}: {name} has not been read. Run the file, or correct the cell.")
        if status == Status.REJECTED and not column:
            raise UsageError(f"{path_of(store, head.id)}: {name} was rejected. Correct it, or approve that cell first.")
    cells = row.cells | {name: replace(row.cells[name], status=Status.APPROVED) for name in names}
    row = replace(row, cells=cells, status=row.status if column else Status.APPROVED)
    outcome = judged(store, edition, head, row, document_of(store, head))
    overruled = unwaived(foreseen(store, edition, head, outcome.row), names)
    outcome = replace(outcome, row=_signed(store, head, outcome.row, names, overruled, note))
    return save(store, edition, head, outcome, Cause(actor, "approved", note.strip() or None))


def reject(store: Store, head: Head, column: str | None, actor: str, note: str = "", seen: int | None = None) -> Row:
    """Mark a cell as wrong, which holds its row, or set the whole row aside."""
    head = latest(store, head, seen)
    edition, document = edition_of(store, head), document_of(store, head)
    row = prior(store, edition, head)
    if column:
        name = read_column_named(edition.view, column).name
        row = _with_cells(row, {name: replace(row.cells.get(name, _UNREAD), status=Status.REJECTED)})
    else:
        row = replace(row, status=Status.REJECTED)
    return _take_back(store, edition, head, row, document, Cause(actor, "rejected", note.strip() or None))


def restore(store: Store, head: Head, version: int, actor: str, note: str = "", seen: int | None = None) -> Row:
    """Go back to a version's readings and decisions, judged by today's rules."""
    head = latest(store, head, seen)
    edition = edition_of(store, head)
    history = versions.of_document(store, head)
    kept = _up_to(store, head, history, version)
    then, now = as_of(store, edition, kept), prior(store, edition, head)
    undecided = {name: cell for name, cell in now.cells.items() if cell.status not in DECIDED}
    row = replace(then, cells=undecided | then.cells)
    cause = Cause(actor, RESTORED, note.strip() or f"Back to version {version}")
    return _take_back(store, edition, head, row, document_of(store, head), cause, history[len(kept) :])


def undo(
    store: Store, head: Head, actor: str, note: str = "", seen: int | None = None, column: str | None = None
) -> Row:
    """Take back the last decision that still stands, which must be on `column` if one is named.

    What has been read since is kept.
    """
    head = latest(store, head, seen)
    edition = edition_of(store, head)
    history = versions.of_document(store, head)
    if not (standing := decisions.standing(history)):
        raise UsageError(f"{path_of(store, head.id)} has no correction, approval or rejection to undo.")
    last = standing[-1]
    which = (
        f"version {last.version}" if last.row_id == head.id and last.version > 0 else f"the decision of {last.actor}"
    )
    then, now = as_of(store, edition, history[: history.index(last)]), prior(store, edition, head)
    name = read_column_named(edition.view, column).name if column else None
    if name and decisions.on_cell(then, name) == decisions.on_cell(now, name):
        raise UsageError(
            f"{path_of(store, head.id)}: the last decision ({which}) was not on {name}. "
            "Decisions are undone last first; or correct the cell."
        )
    undecided = {name: cell for name, cell in now.cells.items() if cell.status not in DECIDED}
    decided = {name: cell for name, cell in then.cells.items() if cell.status in DECIDED}
    row = replace(now, status=then.status, cells=then.cells | undecided | decided)
    cause = Cause(actor, UNDONE, note.strip() or f"Takes back {which}")
    return _take_back(store, edition, head, row, document_of(store, head), cause, [last])


def _corrected(store: Store, edition: Edition, head: Head, values: Mapping[str, object], document: Document) -> Row:
    row, cells = prior(store, edition, head), {}
    for given, entered in values.items():
        name = read_column_named(edition.view, given).name
        value, evidence = enter(edition.view, name, entered, from_one(document))
        evidence = shifted(evidence, offset(document))
        before = row.cells.get(name, _UNREAD)
        readings = tuple(reading for reading in before.readings if reading.reader != PERSON)
        cells[name] = Cell(
            value, Status.APPROVED, None, None, PERSON, evidence, (), before.first, before.attempts, readings
        )
    return _with_cells(row, cells)


def _with_cells(row: Row, cells: Mapping[str, Cell]) -> Row:
    """An approval of the whole row was for the cells as they were."""
    status = Status.PENDING if row.status == Status.APPROVED else row.status
    return replace(row, status=status, cells={**row.cells, **cells})


def _signed(
    store: Store, head: Head, row: Row, names: Iterable[str], overruled: Collection[Critique], note: str
) -> Row:
    """Each cell keeps the failures that its approver overruled, and the reason, so that a new failure stands out."""
    if overruled and not note.strip():
        reasons = "; ".join(dict.fromkeys(problem.message.rstrip(".") for problem in overruled))
        raise NoteNeeded(f"{path_of(store, head.id)}: {reasons}. Nothing was saved. To go on, add a note saying why.")
    cells = dict(row.cells)
    for name in names:
        if own := tuple(problem for problem in overruled if problem.column == name):
            cell = cells[name]
            answer = Answer.ABSENT if cell.value is None else Answer.FOUND
            reading = Reading(PERSON, answer, cell.value, cell.evidence, None, note.strip(), cell.attempts, own)
            cells[name] = replace(cell, readings=(*cell.readings, reading))
    return replace(row, cells=cells)


def _take_back(
    store: Store,
    edition: Edition,
    head: Head,
    row: Row,
    document: Document,
    cause: Cause,
    withdrawn: Iterable[Made] = (),
) -> Row:
    """Save a row that may no longer teach what it did, and withdraw that from the rows it was offered to.

    An auditor's verdict goes with the decision that it made, if that is among the `withdrawn`.
    """
    had_taught = rows.is_decided(rows.load(store, head))
    outcome = judged(store, edition, head, row, document)
    if not document.pages and not rows.is_decided(row):
        outcome = Outcome(Row(Status.FAILED if outcome.row.problems else Status.PENDING, {}, outcome.row.problems))
    with store.transaction():
        saved = save(store, edition, head, outcome, cause)
        for made in withdrawn:
            samples.withdraw(store, made.row_id, made.version)
    if had_taught or saved.status is not Status.REJECTED:
        offer(store, edition, head, cause.actor)
    else:
        withdraw(store, edition, head, cause.actor)
    return saved


def _up_to(store: Store, head: Head, history: list[Made], version: int) -> list[Made]:
    """The document's history as far as one version of this row."""
    if version == 0:
        return []
    made = next((made for made in versions.of_row(store, head.id) if made.version == version), None)
    if made is None:
        raise UsageError(f"{path_of(store, head.id)} has no version {version}. Its history ends at {head.version}.")
    if (made.hash, made.pages) != (head.hash, head.pages):
        raise UsageError(f"{path_of(store, head.id)} has changed since version {version}. Correct the cells instead.")
    return history[: history.index(made) + 1] if made in history else []
