"""Other values that a reviewer might pick for a cell."""

from __future__ import annotations

from collections.abc import Hashable

from extraction.core.records import Evidence, Json
from extraction.operations.addressing import column_named, edition_of, original_of
from extraction.operations.prior import prior
from extraction.operations.revise import document_of
from extraction.page.excerpt import from_one, offset, shifted
from extraction.page.kinds import identity
from extraction.readers.candidates.logos import survey_with_logos
from extraction.readers.free.label import contenders
from extraction.store.database import Store
from extraction.store.rows import Head


def candidates(store: Store, head: Head, column: str, limit: int = 8) -> list[tuple[Json, Evidence]]:
    """Values on the page other than the cell's own: first what readers gave, then the best-labelled."""
    head = original_of(store, head)
    edition = edition_of(store, head)
    wanted = column_named(edition.view, column)
    cell = prior(store, edition, head).cells.get(wanted.name)
    document = document_of(store, head)
    survey = survey_with_logos(edition.view, from_one(document))
    printed = (candidate.spot for candidate in contenders(survey, wanted)[: limit + 1])
    readings = [
        *(cell.readings if cell else ()),
        *(shifted(survey.reading("label", survey.locator.at(wanted, spot)), offset(document)) for spot in printed),
    ]
    found: dict[Hashable, tuple[Json, Evidence]] = {}
    for reading in readings:
        if reading.value is not None and reading.evidence:
            found.setdefault(identity(wanted, reading.value), (reading.value, reading.evidence))
    found.pop(identity(wanted, cell.value if cell else None), None)
    return list(found.values())[:limit]
