"""Weighing a value that an agent offers for a cell."""

from __future__ import annotations

from extraction.core.errors import UsageError
from extraction.core.records import Json, Status
from extraction.operations.addressing import edition_of, path_of, read_column_named
from extraction.operations.holds.registry import ALLOWANCE
from extraction.operations.prior import prior
from extraction.operations.progress import Progress
from extraction.operations.review.re_extract import Reopened, open_cell
from extraction.operations.revise import document_of, judged, latest, save
from extraction.operations.session import Options, open_session
from extraction.readers.registry import OFFER
from extraction.store import rows
from extraction.store.database import Store
from extraction.store.rows import Cause, Head


def weigh_offer(store: Store, head: Head, column: str, said: Json, options: Options, actor: str) -> Reopened:
    """`said` has a `value`, its `quotes` and its `caption`. It becomes a reading that witnesses nothing.

    The allowance keeps an agent from trying every figure on the page until one slips through.
    """
    head = latest(store, head)
    edition = edition_of(store, head)
    name, row = read_column_named(edition.view, column).name, prior(store, edition, head)
    before = open_cell(store, head, row, name)
    if before.status != Status.REVIEW:
        raise UsageError(f"{path_of(store, head.id)}: {name} is not in review. If you doubt it, have it read again.")
    if sum(reading.reader == OFFER.name for reading in before.readings) >= ALLOWANCE:
        used_up = f"{name} has had its {ALLOWANCE} offers, so this one was not weighed. It waits for a person."
        return Reopened(rows.load(store, head), True, used_up)
    with open_session(store, edition.view.name, options, Progress()) as session:
        outcome = judged(store, edition, head, row, document_of(store, head), session.models, offered={name: said})
        if stop := session.caller.stopped or session.caller.postponed:
            raise stop  # an outage must not use up the allowance
    saved = save(store, edition, head, outcome, Cause(actor, "suggested"))

    after = saved.cells[name]
    reading = [reading for reading in after.readings if reading.reader == OFFER.name][-1]
    if reading.flaw:
        fate = f"The offer cannot stand: {reading.flaw.message.rstrip('.')}."
    elif reading.value == after.value:
        fate = "The offer is on the page, and is the cell's value."
    else:
        fate = "The offer is on the page, but another value has more for it."
    state = "in review" if after.status == Status.REVIEW else after.status
    return Reopened(saved, False, f"{fate} {name} is {state}.")
