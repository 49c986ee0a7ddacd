"""Every reply of a model, kept as it arrives, so that no question is paid for twice."""

from __future__ import annotations

import json
from collections.abc import Iterable

from extraction.core.records import Usage
from extraction.models.question import Fault, Question, Reply
from extraction.store.database import AMONG, Store, now, to_json

_SPENT = "total(calls), total(prompt_tokens), total(completion_tokens), total(cached_tokens)"


def lookup(store: Store, question: Question) -> Reply | None:
    found = store.one("SELECT reply FROM replies WHERE key = ?", question.key)
    if found is None:
        return None
    data, fault, detail = json.loads(found)
    reply = Reply(data, fault=Fault(fault) if fault else None, detail=detail)
    return None if reply.is_curable(question.model) else reply  # such a one is kept only for what it cost


def keep(store: Store, view_id: int | None, question: Question, reply: Reply) -> None:
    """An answer is never replaced. A fault is, and what it cost is carried on."""
    usage = reply.usage
    store.query(
        """INSERT INTO replies VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
           ON CONFLICT (key) DO UPDATE SET
               reply = excluded.reply,
               calls = calls + excluded.calls,
               prompt_tokens = prompt_tokens + excluded.prompt_tokens,
               completion_tokens = completion_tokens + excluded.completion_tokens,
               cached_tokens = cached_tokens + excluded.cached_tokens
           WHERE json_extract(reply, '$[1]') IS NOT NULL""",
        *(question.key, question.subject, view_id, now(), question.model.name, question.purpose),
        *(usage.calls, usage.prompt_tokens, usage.completion_tokens, to_json([reply.data, reply.fault, reply.detail])),
        usage.cached_tokens,
    )


def spent_on(store: Store, view_id: int, digest: str | None) -> Usage:
    """All that a view has paid to read a document, runs that were killed included."""
    (totals,) = store.query(
        f"SELECT {_SPENT} FROM replies WHERE hash = ? AND view_id = ?",
        digest,
        view_id,
    )
    return Usage(*map(int, totals))


def spent_by(store: Store, view_id: int) -> Usage:
    """All that a view has cost."""
    (totals,) = store.query(f"SELECT {_SPENT} FROM replies WHERE view_id = ?", view_id)
    return Usage(*map(int, totals))


def spent_by_purpose(store: Store, view_id: int, digests: Iterable[str | None]) -> dict[str, Usage]:
    """What a view has paid to read these documents, by the kind of question, the dearest first."""
    found = store.query(
        f"""SELECT purpose, {_SPENT} FROM replies
            WHERE view_id = ? AND hash IN {AMONG} GROUP BY 1 ORDER BY 3 DESC""",
        *(view_id, to_json(list(digests))),
    )
    return {purpose: Usage(*map(int, numbers)) for purpose, *numbers in found}
