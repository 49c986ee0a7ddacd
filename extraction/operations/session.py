"""What any operation that may ask a model needs first: the endpoints, the caller, and the view compiled and pinned."""

from __future__ import annotations

import getpass
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from extraction.core.errors import UsageError
from extraction.loop.job import Models
from extraction.models import notice
from extraction.models.caller import Caller
from extraction.models.settings import Endpoint, resolve_models
from extraction.operations.grading.grades import graded_traits
from extraction.operations.progress import Progress
from extraction.schema.compile import Compiled, compile_view
from extraction.schema.draft import Draft
from extraction.store import replies, views
from extraction.store.database import Store


@dataclass(frozen=True, slots=True)
class Options:
    """The flags of a run."""

    model: str | None = None
    base_url: str | None = None
    checker_model: str | None = None
    config: Path | None = None
    concurrency: int | None = None
    max_attempts: int | None = None
    budget_tokens: int | None = None
    batch: str | None = None
    passwords: Sequence[str] = ()
    scheduler: str | None = None
    pictures: bool = True
    """False forbids sending pictures of scanned pages, whatever the config file says."""

    def __post_init__(self) -> None:
        for name, least in (("concurrency", 1), ("max_attempts", 0), ("budget_tokens", 0)):
            value = getattr(self, name)
            if value is not None and (not isinstance(value, int) or value < least):
                raise UsageError(f"--{name.replace('_', '-')} must be a whole number, {least} or more.")

    def endpoints(self) -> list[Endpoint]:
        """The extractor, then the checker if there is one; none for `--model none`."""
        extractor, checker = resolve_models(self.model, self.base_url, self.checker_model, self.config)
        if extractor is None and self.checker_model and checker:
            raise UsageError("--checker-model checks another model's readings, and --model none has none. Drop one.")
        named = [endpoint for endpoint in (extractor, checker) if extractor and endpoint]
        return named if self.pictures else [replace(endpoint, pictures=False) for endpoint in named]


@dataclass(frozen=True, slots=True)
class Session:
    view_id: int
    endpoints: list[Endpoint]
    caller: Caller
    models: Models | None


def destination(endpoints: Sequence[Endpoint], scheduler: str | None = None) -> str:
    """Where documents, pictures and keys are sent, in a few sentences."""
    return " ".join([_where_documents_go(endpoints, scheduler), *notice.what_else_is_sent(endpoints)])


def _where_documents_go(endpoints: Sequence[Endpoint], scheduler: str | None) -> str:
    places = [*dict.fromkeys(endpoint.destination for endpoint in endpoints)]
    if scheduler:
        return f"Documents go to {' and to '.join([f'the Dask cluster at {scheduler}', *places])}."
    if not places:
        return "No model is used: no document leaves this machine."
    private = all(endpoint.embedded for endpoint in endpoints)
    return f"Documents go to {' and to '.join(places)}" + (": none leaves it." if private else ".")


def local_user() -> str:
    """Who to record for what is done from the command line or from Python."""
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "unknown"


@contextmanager
def open_session(store: Store, view_name: str, options: Options, progress: Progress) -> Iterator[Session]:
    """A caller that answers from the workspace where it can, and keeps each new reply there."""
    endpoints = options.endpoints()
    for warning in notice.warnings(endpoints):
        progress.notice(warning)
    view_id, _ = views.register(store, view_name)
    with Caller(
        concurrency=options.concurrency,
        budget_tokens=options.budget_tokens,
        endpoints=endpoints,
        lookup=partial(replies.lookup, store),
        keep=partial(replies.keep, store, view_id),
        on_progress=progress.update,
    ) as caller:
        traits = [graded_traits(endpoint, caller, progress.notice) for endpoint in endpoints]
        models = Models(caller.ask, *traits) if endpoints else None
        yield Session(view_id, endpoints, caller, models)


def compile_pinned(store: Store, draft: Draft, session: Session) -> Compiled:
    """Compile with the workspace's pins, and pin what is new."""
    _, pins = views.register(store, draft.name)
    models = session.models
    compiled = compile_view(draft, pins, models.ask if models else None, models.extractor if models else None)
    if not (session.caller.stopped or session.caller.postponed):  # a guess made in an outage must not last
        views.pin(store, session.view_id, compiled.pins)
    return compiled
