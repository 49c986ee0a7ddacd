"""What a view has spent on models."""

from __future__ import annotations

from extraction.core.records import Json
from extraction.store.database import Store

_SPENT = ("calls", "prompt_tokens", "completion_tokens")
_RUN = ("started", "ended", "actor", "model", "outcome", *_SPENT)
_LATEST = 30


def report(store: Store, view_id: int) -> dict[str, Json]:
    """Sums are of the replies that the workspace holds, so they cover re-extractions and runs that were killed."""
    days: dict[str, Json] = {}
    readers: dict[tuple[str, str], Json] = {}
    total = dict.fromkeys(_SPENT, 0)
    for day, model, reader, *spent in store.query(
        """SELECT substr(at, 1, 10), model, purpose, sum(calls), sum(prompt_tokens), sum(completion_tokens)
           FROM replies WHERE view_id = ? GROUP BY 1, 2, 3 ORDER BY 1 DESC""",
        view_id,
    ):
        by_reader = readers.setdefault((model, reader), {"model": model, "reader": reader})
        for sums in (total, days.setdefault(day, {"day": day}), by_reader):
            for name, amount in zip(_SPENT, spent, strict=True):
                sums[name] = sums.get(name, 0) + amount
    runs = store.query(
        f"SELECT {', '.join(_RUN)} FROM runs WHERE view_id = ? ORDER BY id DESC LIMIT ?", view_id, _LATEST
    )
    return {
        "total": total,
        "readers": list(readers.values()),
        "days": list(days.values())[:_LATEST],
        "runs": [dict(zip(_RUN, run, strict=True)) for run in runs],
    }
