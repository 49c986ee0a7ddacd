"""What a run would do and what its first readings would cost. No model is asked, and no workspace is changed."""

from __future__ import annotations

import hashlib
import json
import random
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass, field, replace
from decimal import Decimal

from extraction.core.errors import DocumentError
from extraction.core.records import Usage
from extraction.documents.pool import ParserPool
from extraction.loop.job import Job, Models
from extraction.loop.knowledge import Knowledge
from extraction.models.question import Fault, Question, Reply, schema_of
from extraction.models.tokens import prompt_tokens
from extraction.operations.files.parsing import pages_of
from extraction.operations.files.sources import Inputs, Source
from extraction.operations.prior import prior
from extraction.operations.progress import Progress
from extraction.operations.run import plan
from extraction.operations.run.settler import settle_safely
from extraction.operations.session import Options
from extraction.operations.waiting import result_of
from extraction.schema.compile import compile_view
from extraction.schema.draft import Draft
from extraction.store import files, lessons, replies, rows, views
from extraction.store.database import Store
from extraction.store.rows import Head
from extraction.store.views import Edition, Keys

_SAMPLE = 50
_TOKENS_A_FIELD, _TOKENS_A_LIST = 16, 160


@dataclass
class Forecast:
    files: Counter[str] = field(default_factory=Counter)
    """How many are new, changed, unfinished, up to date, duplicate and unreadable."""
    sampled: int = 0
    """The files whose questions were measured. They stand for all that need work."""
    usage: Usage = field(default_factory=Usage)
    cost: Decimal | None = None


def forecast(store: Store, draft: Draft, inputs: Inputs, options: Options, progress: Progress) -> Forecast:
    edition, endpoints, made = _edition(store, draft, options), options.endpoints(), Forecast()
    stamp = plan.Stamp.of(endpoints, edition.view, options.passwords)
    work: list[tuple[Source, str, Head | None]] = []
    seen: set[str] = set()
    for index, source in enumerate(inputs.sources, 1):
        progress.update("Checking files", index, len(inputs.sources))
        state, digest, head = _state(store, edition, stamp, source, seen)
        made.files[state] += 1
        if state in ("new", "changed", "unfinished"):
            work.append((source, digest, head))
    if not (work and endpoints):
        return made
    sample, names = random.Random(0).sample(work, min(_SAMPLE, len(work))), [endpoint.name for endpoint in endpoints]
    jobs, meter = [], _Meter(store)
    with ParserPool(options.passwords) as pool:
        for index, (source, digest, head) in enumerate(sample, 1):
            with suppress(DocumentError):
                document = result_of(pool.submit(source.read()))
                jobs.append(
                    Job(head.subject, pages_of(head, document), prior(store, edition, head, names))
                    if head
                    else Job(digest, document)
                )
            progress.update("Measuring a sample", index, len(sample))
    knowledge = Knowledge().taught(lessons.between(store, edition.view_id))
    settle_safely(edition.view, jobs, knowledge, Models(meter.ask, *(endpoint.traits for endpoint in endpoints)))
    made.sampled = len(sample)
    made.usage = Usage(*(round(part * len(work) / len(sample)) for part in astuple(meter.usage)))
    made.cost = endpoints[0].cost(made.usage)
    return made


def _edition(store: Store, draft: Draft, options: Options) -> Edition:
    """The view as a run would adopt it. Its id is 0 where it would be a new edition."""
    view_id, edition_id, pins = views.known_as(store, draft.name)
    view = compile_view(draft, pins).view
    keys = Keys.of(view)
    same = edition_id and views.keys_of(store, edition_id) == keys
    if options.max_attempts is not None:
        view = replace(view, max_attempts=options.max_attempts)
    return Edition((edition_id or 0) if same else 0, view_id, view, keys)


def _state(
    store: Store, edition: Edition, stamp: plan.Stamp, source: Source, seen: set[str]
) -> tuple[str, str, Head | None]:
    known = files.at(store, source.location)
    try:
        unchanged = known and source.signature and known.signature == source.signature and known.hash
        digest = unchanged or hashlib.sha256(source.read()).hexdigest()
    except DocumentError:
        return "unreadable", "", None
    if digest in seen:
        return "duplicate", digest, None
    seen.add(digest)
    if heads := rows.originals(store, edition.view_id, digest):
        unfinished = plan.needing_work(store, edition, [head.id for head in heads], stamp)
        return ("unfinished", digest, rows.head(store, unfinished[0])) if unfinished else ("up to date", digest, None)
    return "changed" if known and known.hash not in (None, digest) else "new", digest, None


class _Meter:
    """Stands in for the models. It counts what would be sent, and lets the loop go on where a reply is stored."""

    def __init__(self, store: Store) -> None:
        self._store, self.usage = store, Usage()

    def ask(self, questions: Sequence[Question]) -> list[Reply]:
        return [replies.lookup(self._store, question) or self._count(question) for question in questions]

    def _count(self, question: Question) -> Reply:
        if question.purpose == "about":  # or the loop would stop before the first reading
            self.usage += Usage(1, prompt_tokens(question), _TOKENS_A_FIELD)
            return Reply(dict.fromkeys(schema_of(question.shape)["properties"], True))
        parts = schema_of(question.shape)["properties"].values()
        written = sum(_TOKENS_A_LIST if '"array"' in json.dumps(part) else _TOKENS_A_FIELD for part in parts)
        self.usage += Usage(1, prompt_tokens(question), written)
        return Reply(None, fault=Fault.STOPPED)
