"""Judging a batch against the view, and keeping the repairs that help."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from extraction.loop.case import Case
from extraction.schema.view import View
from extraction.verify.support import Proposal
from extraction.verify.validate import Failure, validate

Repair = dict[str, Proposal]


def judge(view: View, cases: Sequence[Case]) -> None:
    """Choose every cell's value and find the rules that fail, in one pass of pandera for the batch."""
    for case in cases:
        case.weigh()
    changed = [(case, values) for case in cases if (values := case.values()) != case.judged]
    for (case, values), failures in zip(
        changed, validate(view, [v for _, v in changed]) if changed else [], strict=True
    ):
        case.judged, case.failures = values, failures
    trials = [(case, repair) for case in cases for repair in _repairs(case)]
    rows = [case.values() | {name: proposal.value for name, proposal in repair.items()} for case, repair in trials]
    repaired: set[Case] = set()
    for (case, repair), row, failures in zip(trials, rows, validate(view, rows) if rows else [], strict=True):
        if case not in repaired and _errors(failures) < _errors(case.failures):  # removes a failure and adds none
            case.chosen |= repair
            case.judged, case.failures = row, failures
            repaired.add(case)


def _errors(failures: list[Failure]) -> set[object]:
    return {(f.code, f.columns, f.record, f.field, f.rule) for f in failures if f.level == "error"}


def _repairs(case: Case) -> Iterator[Repair]:
    """Other values that readers found on the page for the cells of a failed rule: all at once, then one by one."""
    blamed = dict.fromkeys(
        name for f in case.failures if f.level == "error" for name in f.columns if name not in case.locked
    )
    options = {name: found for name in blamed if (found := _alternatives(case, name))}
    yield from ({name: proposal} for name, found in options.items() for proposal in found)
    if len(options) > 1:
        yield {name: found[0] for name, found in options.items()}


def _alternatives(case: Case, name: str) -> list[Proposal]:
    chosen = case.chosen.get(name)
    if chosen is None or (chosen.corroborated and chosen.confidence >= case.view.min_confidence):
        return []
    others = [proposal for proposal in case.proposals[name] if proposal is not chosen and proposal.value is not None]
    others = [other for other in others if other.corroborated or not other.is_pressed]
    if chosen.has_clear_label:  # that is what the document says: only a capable model, unprompted, may argue with it
        return [other for other in others if other.has_strong_model and not other.is_pressed]
    return [other for other in others if other.has_strong_model or other.support != "model"]
