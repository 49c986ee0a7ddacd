"""Why rows are held, counted."""

from __future__ import annotations

import json
from dataclasses import dataclass

from extraction.core.records import Status
from extraction.store.database import Store
from extraction.store.listing import Selection

# Each failure of a row in review, with the column that it is on. A row's own has none.
# A formula that waits for its operand is no reason of its own.
_REASONS = """
    WITH held AS (SELECT r.id, verdict FROM rows r JOIN verdicts ON row_id = r.id WHERE {where}),
    problems AS (
        SELECT held.id, NULL AS name, p.value AS problem FROM held, json_each(verdict, '$.problems') p
        UNION ALL
        SELECT held.id, c.key, p.value FROM held, json_each(verdict, '$.cells') c, json_each(c.value, '$.problems') p
        WHERE json_extract(c.value, '$.status') = 'review')
    SELECT json_extract(problem, '$.code'), count(DISTINCT id), json_group_array(DISTINCT name) FROM problems
    WHERE json_extract(problem, '$.level') IS NULL AND json_extract(problem, '$.code') != 'operand_in_doubt'
    GROUP BY 1 ORDER BY 2 DESC, 1"""


@dataclass(frozen=True, slots=True)
class Reason:
    code: str
    rows: int
    columns: list[str]


def commonest(store: Store, view_id: int, batch: str | None) -> list[Reason]:
    where, parameters = Selection(statuses=[Status.REVIEW, Status.FAILED], batch=batch).where(view_id)
    found = store.query(_REASONS.format(where=where), *parameters)
    return [Reason(code, rows, list(filter(None, json.loads(names)))) for code, rows, names in found]
