"""Judging a batch against the view, and keeping the repairs that help."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from extraction.core.records import Part, Witness
from extraction.loop.case import Case
from extraction.schema.view import View
from extraction.verify.parts import is_answered
from extraction.verify.proposals import Proposal
from extraction.verify.validate import Failure, validate

Repair = dict[str, Proposal]


def judge(view: View, cases: Sequence[Case]) -> None:
    """Choose every cell's value, find the rules that fail in one pass of pandera for the batch, and give verdicts."""
    for case in cases:
        case.choose()
    changed = [(case, values) for case in cases if (values := case.values()) != case.judged]
    for (case, values), failures in zip(changed, validate(view, [values for _, values in changed]), strict=True):
        case.judged, case.failures = values, failures
    trials = [(case, repair) for case in cases for repair in _repairs(case)]
    rows = [case.values() | {name: proposal.value for name, proposal in repair.items()} for case, repair in trials]
    repaired: set[Case] = set()
    for (case, repair), row, failures in zip(trials, rows, validate(view, rows), strict=True):
        if case not in repaired and _errors(failures) < _errors(case.failures):  # removes a failure and adds none
            case.chosen |= repair
            case.judged, case.failures = row, failures
            repaired.add(case)
    for case in cases:
        case.weigh()


def _errors(failures: list[Failure]) -> set[object]:
    return {(f.code, f.columns, f.record, f.field, f.rule) for f in failures if f.level == "error"}


def _repairs(case: Case) -> Iterator[Repair]:
    """Other values that readers found on the page for the cells of a failed rule: one by one, then all at once."""
    errors = (failure for failure in case.failures if failure.level == "error")
    blamed = dict.fromkeys(name for failure in errors for name in failure.columns if name not in case.locked)
    options = {name: found for name in blamed if (found := _alternatives(case, name))}
    yield from ({name: proposal} for name, found in options.items() for proposal in found)
    if len(options) > 1:
        yield {name: found[0] for name, found in options.items()}


def _alternatives(case: Case, name: str) -> list[Proposal]:
    """Passing a rule is no reason to drop a value that is plainly the document's: it may just misadd."""
    chosen = case.chosen.get(name)
    if chosen is None:
        return []
    others = [p for p in case.proposals[name] if p is not chosen and p.value is not None and not p.fault]
    if chosen.is_guess or chosen.is_empty or chosen.fault:
        return [other for other in others if not (other.is_guess and other.lead.model)]
    is_misread = not is_answered(Part.CHARACTERS, chosen.witnesses)
    if is_answered(Part.ROLE, chosen.witnesses):
        return [other for other in others if is_misread and other.lead in chosen.backers]
    # An answer to a doubt was given under pressure, and a small model does not outweigh a clear caption.
    unpressed = [other for other in others if any(not (r.weak or r.prompted_by) for r in other.readings)]
    return [other for other in unpressed if other.has_capable_model or Witness.CAPTION not in chosen.witnesses]
