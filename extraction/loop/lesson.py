"""What a settled row teaches later ones, as the JSON that `Knowledge.taught` takes."""

from __future__ import annotations

from collections.abc import Iterator

from extraction.core.records import Cell, Json, Part, Row, Status, Witness
from extraction.loop.case import Case
from extraction.loop.knowledge import key_of
from extraction.loop.opening import sender_columns
from extraction.page.kinds import identity
from extraction.page.locate import typed
from extraction.readers.base import Cost
from extraction.readers.candidates.vocabulary import caption_words
from extraction.readers.free.layout import teach
from extraction.readers.registry import named
from extraction.schema.view import Column
from extraction.values.words import fold
from extraction.verify.parts import is_answered
from extraction.verify.proposals import Proposal, is_capable


def lesson(case: Case, row: Row) -> Json:
    if row.status in (Status.REJECTED, Status.PENDING):
        return None
    columns, tried, reviews, captions = {}, [], [], []
    for column in case.view.columns:
        cell, chosen, verdict = row.cells[column.name], case.chosen.get(column.name), case.verdicts[column.name]
        by_person = cell.status is Status.APPROVED or (
            row.status is Status.APPROVED and cell.status is not Status.REJECTED
        )
        is_settled = by_person or cell.status is Status.VERIFIED
        stands = chosen is not None and identity(column, chosen.value) == identity(column, cell.value)
        if verdict.support and (by_person or cell.status is Status.REJECTED):
            reviews.append([verdict.model, column.name, verdict.support, stands and by_person])
        teaches = by_person or (cell.status is Status.VERIFIED and _is_news(case, column))
        if teaches and (taught := teach(case.survey, column, cell.value)):
            overrules = not stands or (chosen is not None and chosen.is_correction)
            is_precedent = chosen is not None and not overrules and _sets_a_precedent(chosen)
            columns[key_of(column)] = taught | {"corrected": by_person and overrules, "precedent": is_precedent}
        for reading in case.readings[column.name]:
            if named(reading.reader).cost is Cost.RETRY:
                agrees = not reading.flaw and identity(column, reading.value) == identity(column, cell.value)
                tried.append([column.name, reading.reader, agrees and is_settled])
        if stands and is_settled and chosen and chosen.look and chosen.look.caption and not chosen.look.weak:
            captions.append([key_of(column), chosen.look.caption, True])
        captions += [[key_of(column), caption, False] for caption in _misled(case, column, cell, by_person)]
    if not (columns or tried or reviews or captions):
        return None
    return {
        "format": 1,
        "subject": case.job.subject,
        "fingerprint": sorted(case.fingerprint) if columns else [],
        "columns": columns,
        "sender": _sender(case, row),
        "habits": list(case.survey.sheet.scanner.habits()),
        "tried": tried,
        "reviews": reviews,
        "captions": captions,
    }


def _is_news(case: Case, column: Column) -> bool:
    """Whether a verified cell owes nothing to a layout. One that does is no further evidence for it."""
    chosen = case.chosen[column.name]
    if Witness.LAYOUT not in chosen.witnesses:
        # Beside a precedent, a capable model is a second teacher. A caption says only what it said the first time.
        return chosen.has_capable_model or _stands_alone(chosen, {Witness.PRECEDENT})
    return chosen.is_correction and _stands_alone(chosen, {Witness.LAYOUT, Witness.PLACE})


def _stands_alone(chosen: Proposal, learned: set[Witness]) -> bool:
    return is_answered(Part.ROLE, chosen.witnesses - learned, chosen.is_empty)


def _sets_a_precedent(chosen: Proposal) -> bool:
    """An answer to a doubt was given under pressure, and sets none."""
    read_blind = any(is_capable(reading) and not reading.prompted_by for reading in chosen.readings)
    return read_blind and _stands_alone(chosen, {Witness.PRECEDENT})


def _misled(case: Case, column: Column, cell: Cell, by_person: bool) -> Iterator[str]:
    """The learned caption that led to another value than a person, or a capable model, gave."""
    if not column.learned:
        return
    given = [cell.value] if by_person else [r.value for r in case.readings[column.name] if is_capable(r) and not r.flaw]
    for best in case.survey.candidates(column)[:1]:
        is_operand = any(best.spot.span.overlaps(s) for r in cell.readings if r.derivation for s in r.spans)
        agrees = identity(column, typed(column, best.spot.value)) in {identity(column, value) for value in given}
        if given and not agrees and not is_operand:
            yield from (caption for caption in column.learned if caption_words(caption) == caption_words(best.caption))


def _sender(case: Case, row: Row) -> str:
    cells = (row.cells[column.name] for column in sender_columns(case.view))
    settled = (cell for cell in cells if cell.value and cell.status in (Status.VERIFIED, Status.APPROVED))
    return next((fold(cell.value) for cell in settled), "")
