"""Which cells are read next, and how. No cell is asked for in the same way twice."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from extraction.core.records import Critique
from extraction.loop.case import CRITIC, NOT_RETRIES, Case
from extraction.loop.job import Models
from extraction.loop.verdict import breaches, doubts
from extraction.models.question import Traits
from extraction.readers.base import Request
from extraction.readers.model.choice import choose, options
from extraction.readers.model.focus import focus
from extraction.readers.model.inquiry import Inquiry
from extraction.readers.model.whole import first_reading, second_reading, wide_reading
from extraction.schema.view import Column, Mode
from extraction.verify.support import GEOMETRY

Critiques = dict[str, list[Critique]]

_READERS: dict[str, Callable[[Request], list[Inquiry]]] = {
    "model": first_reading,
    "second": second_reading,
    "focus": focus,
    "choice": choose,
    "wide": wide_reading,
}
_WANTS_A_WITNESS = ("uncorroborated", "low_confidence")
_NO_READING_HELPS = ("ambiguous", "illegible", "xml_disagrees")


def first_inquiries(case: Case, models: Models) -> list[Inquiry]:
    """One reading of every cell that the free readers left unsettled."""
    unread = [c for c in _open(case) if "model" not in _tried(case, c, models) and not _was_doubted(case, c.name)]
    wanted = [c for c in unread if (found := doubts(case, c)) or not case.readings[c.name] if not _hopeless(found)]
    if models.extractor.small:  # it reads a list no better than the free readers, and takes a minute to
        wanted = [column for column in wanted if not (column.shape and case.readings[column.name])]
    return first_reading(Request(case.survey, models.extractor, tuple(wanted))) if wanted else []


def next_inquiries(case: Case, models: Models) -> tuple[list[Inquiry], Critiques]:
    """The next strategy for each flagged cell that has one left, with the critiques that call for it."""
    critiques = _flagged(case)
    steps: dict[str, list[Column]] = {}
    for name, found in critiques.items():
        column = case.view.column(name)
        if strategy := next(_strategies(case, column, found, models), None):
            steps.setdefault(strategy, []).append(column)
    if len(steps) > 1:  # repairs first, so that one blind check can cover the whole document
        steps.pop("second", None)
    faults = {name: [c for c in found if c.code not in _WANTS_A_WITNESS] for name, found in critiques.items()}
    requests = {s: Request(case.survey, _model(s, models), tuple(c), faults, case.readings) for s, c in steps.items()}
    return [inquiry for strategy, request in requests.items() for inquiry in _READERS[strategy](request)], critiques


def _open(case: Case) -> list[Column]:
    return [column for column in case.view.columns if column.name not in case.locked] if case.is_open else []


def _hopeless(critiques: list[Critique]) -> bool:
    codes = [critique.code for critique in critiques]
    return "not_printed" in codes or any(code in _NO_READING_HELPS for code in codes[:1])


def _flagged(case: Case) -> Critiques:
    """The cells to re-read: those in doubt and, of a failed rule's, the ones with the least other support."""
    flagged = {column.name: doubts(case, column) for column in _open(case)}
    for failure in case.failures:
        suspects = {name: _support(case, name) for name in failure.columns if name in flagged}
        least = min(suspects.values(), default=1.0)
        if failure.level == "error" and (least < case.view.min_confidence or len(failure.columns) == 1):
            for name in (name for name, support in suspects.items() if support <= least + 0.05):
                flagged[name] = [c for c in breaches(case, name) if c.level == "error"] + doubts(
                    case, case.view.column(name)
                )
    return {name: found for name, found in flagged.items() if found and (_reopened(case, name) or not _hopeless(found))}


def _support(case: Case, name: str) -> float:
    chosen = case.chosen.get(name)
    return chosen.confidence if chosen else 0.0


def _reopened(case: Case, name: str) -> bool:
    """Whether a critic has spoken since the model last did."""
    return bool(case.readings[name]) and case.readings[name][-1].reader == CRITIC


def _was_doubted(case: Case, name: str) -> bool:
    """A doubted cell skips the blind first reading, so that the model hears what the critic said."""
    return any(reading.reader == CRITIC for reading in case.readings[name])


def _model(strategy: str, models: Models) -> Traits:
    return models.checker if models.checker and strategy in ("second", "choice") else models.extractor


def _tried(case: Case, column: Column, models: Models) -> set[str]:
    asked = (reading for reading in case.readings[column.name] if reading.model)
    return {"focus" if r.reader == "record" else r.reader for r in asked if r.model == _model(r.reader, models).name}


def _strategies(case: Case, column: Column, critiques: list[Critique], models: Models) -> Iterator[str]:
    """The strategies that could still settle a cell, the most promising first."""
    tried, name = _tried(case, column, models), column.name
    retries = ["focus", *(["choice"] if options(case.survey, column) else []), "wide"]
    retries.sort(key=lambda strategy: -case.knowledge.success(name, strategy))
    if _reopened(case, name):
        yield from (strategy for strategy in [*retries, *NOT_RETRIES] if strategy not in tried)
        return
    if case.view.max_attempts == 0:
        return
    has_witness = not models.extractor.small or bool(models.checker and models.checker.name != models.extractor.name)
    if not has_witness:
        retries = [strategy for strategy in retries if strategy in _worth_trying_alone(case, column)]
    unwitnessed = any(proposal.has_model for proposal in case.proposals[name]) and column.mode is not Mode.WRITTEN
    check = ["second"] if has_witness and unwitnessed else []
    if case.attempts(name) >= case.view.max_attempts or _insists(case, name, critiques):
        retries = []
    only_lacks_a_witness = all(critique.code in _WANTS_A_WITNESS for critique in critiques)
    # An answer given under a rule's pressure needs a blind witness before anything else is tried.
    pressed = any(proposal.is_pressed for proposal in case.proposals[name])
    order = (
        check + retries if only_lacks_a_witness or pressed or critiques[0].code == "uncorroborated" else retries + check
    )
    yield from (strategy for strategy in order if strategy not in tried)


def _insists(case: Case, name: str, critiques: list[Critique]) -> bool:
    """Whether the model has twice given the answer that another reader disputes. Only a person can settle that."""
    last = [reading for reading in case.readings[name] if reading.model][-2:]
    repeated = len(last) == 2 and not last[0].flaw and last[0].said == last[1].said
    return repeated and any(critique.code == "readers_disagree" for critique in critiques)


def _worth_trying_alone(case: Case, column: Column) -> tuple[str, ...]:
    """The retries that can help a small model with no checker. Only clear geometry can vouch for it."""
    readings = case.readings[column.name]
    said = [reading.said for reading in readings if reading.model]
    if column.shape or (len(said) > 1 and said[-1] == said[-2]):  # it does not change its mind a third time
        return ()
    geometry = (reading for reading in readings if reading.reader in GEOMETRY and not reading.tied)
    if any(not reading.weak or reading.value is None for reading in geometry):
        return ("focus", "choice")
    return () if column.name in case.chosen else ("focus",)
