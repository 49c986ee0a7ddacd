"""What a settled row teaches later ones, as the JSON that `Knowledge.taught` takes."""

from __future__ import annotations

from dataclasses import replace

from extraction.core.records import Json, Row, Status
from extraction.loop.case import NOT_RETRIES, Case, key_of
from extraction.page.kinds import identity, kind_of
from extraction.readers.candidates.letterhead import is_sender
from extraction.readers.free.layout import teach
from extraction.schema.view import Column
from extraction.values.mention import Kind
from extraction.values.words import fold
from extraction.verify.support import proposals


def lesson(case: Case, row: Row) -> Json:
    if row.status in (Status.REJECTED, Status.PENDING):
        return None
    columns, tried, reviews = {}, [], []
    for column in case.view.columns:
        cell, chosen = row.cells[column.name], case.chosen.get(column.name)
        by_person = cell.status is Status.APPROVED or (
            row.status is Status.APPROVED and cell.status is not Status.REJECTED
        )
        stands = chosen is not None and identity(column, chosen.value) == identity(column, cell.value)
        if chosen and (by_person or cell.status is Status.REJECTED):
            reviews.append([chosen.model, column.name, chosen.support, stands and by_person])
        teaches = by_person or (cell.status is Status.VERIFIED and _independent(case, column))
        if teaches and (taught := teach(case.survey, column, cell.value)):
            overrules = not stands or any(r.reader == "correction" for r in (chosen.readings if chosen else ()))
            columns[key_of(column)] = taught | {"corrected": by_person and overrules}
        for reading in case.readings[column.name]:
            if reading.model and reading.reader not in NOT_RETRIES:
                agrees = not reading.flaw and identity(column, reading.value) == identity(column, cell.value)
                tried.append([column.name, reading.reader, agrees and (by_person or cell.status is Status.VERIFIED)])
    if not (columns or tried or reviews):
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
    }


def _independent(case: Case, column: Column) -> bool:
    """Whether a cell would be verified with no layout's help, and is news to the layout."""
    readings = case.readings[column.name]
    if any(
        reading.reader == "layout" and not reading.weak and reading in case.chosen[column.name].readings
        for reading in readings
    ):
        return False
    own = [replace(r, weak=True) if r.reader == "correction" else r for r in readings if r.reader != "layout"]
    found = proposals(column, own, case.knowledge.rates)
    return bool(found) and found[0].corroborated


def _sender(case: Case, row: Row) -> str:
    cells = (
        row.cells[column.name] for column in case.view.columns if kind_of(column) is Kind.NAME and is_sender(column)
    )
    return next(
        (fold(cell.value) for cell in cells if cell.value and cell.status in (Status.VERIFIED, Status.APPROVED)), ""
    )
