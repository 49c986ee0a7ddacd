"""Reading one cell again, because a person or an agent doubts it."""

from __future__ import annotations

from dataclasses import dataclass

from extraction.core.errors import UsageError
from extraction.core.records import Cell, Critique, Row, Status
from extraction.operations.addressing import edition_of, path_of, read_column_named
from extraction.operations.holds.registry import ALLOWANCE
from extraction.operations.prior import prior
from extraction.operations.progress import Progress
from extraction.operations.revise import document_of, judged, latest, save
from extraction.operations.session import Options, open_session
from extraction.readers.registry import CRITIC
from extraction.store import rows
from extraction.store.database import Store
from extraction.store.rows import DECIDED, Cause, Head


@dataclass(frozen=True, slots=True)
class Reopened:
    row: Row
    escalated: bool
    """No model was asked, and none will be: the cell waits for a person."""
    message: str


def re_extract(
    store: Store,
    head: Head,
    column: str,
    options: Options,
    actor: str,
    reason: str = "",
    seen: int | None = None,
    progress: Progress | None = None,
) -> Reopened:
    """Try a strategy that the cell has not had. The doubt stands until a new reading comes to the value shown."""
    head = latest(store, head, seen)
    edition = edition_of(store, head)
    name, row = read_column_named(edition.view, column).name, prior(store, edition, head)
    before = open_cell(store, head, row, name)
    requests = sum(reading.reader == CRITIC.name for reading in before.readings)
    spent = requests >= ALLOWANCE
    used_up = f"{name} has used its {ALLOWANCE} re-extractions on request. It is in review, for a person to decide."
    if requests > ALLOWANCE and before.status == Status.REVIEW:
        return Reopened(rows.load(store, head), True, used_up)
    doubt = {name: Critique("doubted", reason.strip() or "someone doubts this value", name)}
    document = document_of(store, head)
    if spent:
        outcome = judged(store, edition, head, row, document, None, doubt)
    else:
        with open_session(store, edition.view.name, options, progress or Progress()) as session:
            outcome = judged(store, edition, head, row, document, session.models, doubt)
            if stop := session.caller.stopped or session.caller.postponed:
                raise stop  # an outage must not use up the allowance
    saved = save(store, edition, head, outcome, Cause(actor, "re-extracted", reason.strip() or None))
    after = saved.cells[name]
    if after.readings[-1].reader == CRITIC.name:
        no_way = f"No model or strategy is left to read {name} with. It is in review, for a person to decide."
        return Reopened(saved, True, used_up if spent else no_way)
    result = "the same value" if after.value == before.value else "another value"
    state = "in review" if after.status == Status.REVIEW else after.status
    return Reopened(saved, False, f"{name} was read again: it has {result}, and is {state}.")


def open_cell(store: Store, head: Head, row: Row, name: str) -> Cell:
    path, cell = path_of(store, head.id), row.cells.get(name)
    if head.status in (Status.PENDING, Status.FAILED) or cell is None:
        raise UsageError(f"{path}: {name} has not been read yet. Run the file first.")
    if row.status == Status.REJECTED or cell.status in DECIDED:
        raise UsageError(f"{path}: a person has decided on {name}, so no model may change it. Undo that first.")
    return cell
