"""One cell's verdict: its four parts, and everything that keeps it from being verified. Rules are judged apart."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from extraction.core.records import Critique, Finding, Json, Part, Reading, Witness
from extraction.page.kinds import identity
from extraction.readers.candidates.survey import Survey
from extraction.readers.model.grounding import is_unusable
from extraction.readers.registry import CRITIC, LOOK
from extraction.schema.view import Column, Mode
from extraction.verify import dissent, wording
from extraction.verify.parts import is_answered, speaking_to
from extraction.verify.proposals import Proposal, is_capable, is_refused, speaks_as
from extraction.verify.rates import Rates, Support, needs_a_model, supports

CODES = {
    Part.CHARACTERS: "illegible",
    Part.MEANING: "unexplained",
    Part.ROLE: "uncorroborated",
    Part.EXTENT: "incomplete",
}


@dataclass(frozen=True, slots=True)
class Verdict:
    shown: Reading | None
    """The reading behind the cell's value."""
    doubts: tuple[Critique, ...]
    findings: tuple[Finding, ...] = ()
    objectors: tuple[Proposal, ...] = ()
    support: Support | None = None
    confidence: float | None = None
    model: str = ""
    """The model that the support names, if it names one."""
    other: Json = None
    """The second way to read the same print, where that is in doubt."""

    @property
    def open_parts(self) -> set[Part]:
        return {finding.part for finding in self.findings if not finding.answered}


def shown_reading(chosen: Proposal | None, readings: Sequence[Reading]) -> Reading | None:
    """The chosen value's reading. A capable model's answer that we could not find beats nothing, and a guess."""
    if chosen and chosen.value is not None and not chosen.is_guess:
        return chosen.lead
    refused = [reading for reading in readings if is_refused(reading) and reading.value is not None]
    if reading := next((r for r in refused if is_capable(r) or speaks_as(r, Witness.XML)), None):
        return reading
    return chosen.lead if chosen else next((reading for reading in refused if not reading.model), None)


def verdict(
    survey: Survey,
    column: Column,
    readings: Sequence[Reading],
    found: Sequence[Proposal],
    chosen: Proposal | None,
    rates: Rates,
    more: Sequence[Critique] = (),
) -> Verdict:
    """`found` holds every proposal for the cell, and `more` the doubts that its row raises about the chosen one."""
    shown = shown_reading(chosen, readings)
    if column.mode is Mode.WRITTEN:
        return Verdict(shown, () if shown else _nothing_stands(column, readings))
    doubts = list(_unanswered_critics(column, readings, chosen))
    doubts += [reading.flaw for reading in dissent.refusals(column, chosen, readings)[-1:] if reading.flaw]
    if chosen is None or shown is not chosen.lead:
        flaws = [shown.flaw] if shown and shown.flaw else doubts or _nothing_stands(column, readings)
        return Verdict(shown, tuple(dict.fromkeys([*flaws, *doubts])))
    objectors = dissent.objectors(chosen, found, readings)
    against = _against(survey, column, chosen, objectors)
    for doubt in [*more, *doubts]:
        against.setdefault(Part.EXTENT if chosen.is_empty else Part.ROLE, doubt)
    findings = []
    for part in [Part.EXTENT] if chosen.is_empty else Part:
        finding, reason = _finding(column, part, chosen, against.get(part))
        findings.append(finding)
        doubts += [reason] if reason else []
    model, small = _model_of(chosen)
    rated = {kind: rates.of(kind, column.name, model, small) for kind in supports(chosen.witnesses, chosen.is_empty)}
    support = max(rated, key=lambda kind: rated[kind])
    doubts += more
    if doubts and chosen.look and chosen.look.flaw and is_unusable(chosen.look):
        doubts.append(chosen.look.flaw)
    if not doubts and rated[support] < (least := survey.view.min_confidence):
        message = f"evidence of this kind ({support}) is right {rated[support]:.0%} of the time"
        doubts.append(at(shown, Critique("low_confidence", f"{message}; the view asks for {least:.0%}", column.name)))
    return Verdict(
        shown,
        tuple(dict.fromkeys(doubts)),
        tuple(findings),
        tuple(objectors),
        support,
        rated[support],
        model if needs_a_model(support) else "",
        _other_reading(chosen) if doubts else None,
    )


def _other_reading(chosen: Proposal) -> Json:
    disputing = (reading for reading in dissent.disputed(chosen).values() if reading in chosen.backers)
    return next((reading.value for reading in disputing), chosen.lead.other)


def at(reading: Reading | None, critique: Critique) -> Critique:
    """The critique, pointing at the reading's place."""
    evidence = reading.evidence if reading else None
    return replace(critique, page=evidence.page, line=evidence.line) if evidence else critique


def _finding(column: Column, part: Part, chosen: Proposal, against: Critique | None) -> tuple[Finding, Critique | None]:
    witnesses = speaking_to(part, chosen.witnesses, chosen.is_empty)
    if against is None and is_answered(part, chosen.witnesses, chosen.is_empty):
        return Finding(part, True, witnesses, wording.answered(part, witnesses, chosen.is_empty)), None
    code = "not_found" if chosen.is_empty else CODES[part]
    doubt = against or at(chosen.lead, Critique(code, wording.unanswered(part, witnesses, chosen), column.name))
    return Finding(part, False, witnesses, doubt.message), doubt


def _against(survey: Survey, column: Column, chosen: Proposal, objectors: Sequence[Proposal]) -> dict[Part, Critique]:
    """For each part, the first thing that stands against it."""
    found = {}
    for part, reading in dissent.disputed(chosen).items():
        message = f"OCR reads {wording.told(chosen.value)}, but the model sees {wording.told(reading.value)}"
        found[part] = reading.flaw or at(reading, Critique("illegible", message, column.name))
    role = Part.EXTENT if chosen.is_empty else Part.ROLE
    if chosen.fault and chosen.look and chosen.look.flaw:
        found[Part.EXTENT if chosen.fault == CODES[Part.EXTENT] else role] = chosen.look.flaw
    if objectors and Part.MEANING not in found:  # the two ways to read one print are no disagreement
        message = wording.disagreement(chosen, objectors[0])
        found.setdefault(role, at(objectors[0].lead, Critique("readers_disagree", message, column.name)))
    elif is_answered(Part.ROLE, chosen.witnesses) and (rival := dissent.rival(survey, column, chosen)):
        evidence = survey.sheet.evidence(rival.spot.spans)
        message = f'"{evidence.quote}" also stands under a caption of this column, "{rival.short_caption}"'
        found.setdefault(role, Critique("rival", message, column.name, page=evidence.page, line=evidence.line))
    return found


def _model_of(chosen: Proposal) -> tuple[str, bool]:
    """The most capable model that speaks for a value, and whether it is a small one."""
    readings = [r for r in (*chosen.readings, *chosen.backers) if speaks_as(r, Witness.MODEL)]
    best = max(readings, key=is_capable, default=chosen.look)
    return (best.model or "", bool(readings) and not is_capable(best)) if best else ("", False)


def _nothing_stands(column: Column, readings: Sequence[Reading]) -> tuple[Critique, ...]:
    """What was wrong with a model's last answer, or else that there is none."""
    last = [reading for reading in readings if reading.model and reading.reader != LOOK.name][-1:]
    flaws = tuple(reading.flaw for reading in last if reading.flaw)
    return flaws or (Critique("not_found", "no value was found", column.name),)


def _unanswered_critics(column: Column, readings: Sequence[Reading], chosen: Proposal | None) -> Iterator[Critique]:
    """A critic's doubt stands until a later reading comes to the value that is shown."""
    for index, reading in enumerate(readings):
        if reading.reader == CRITIC.name and reading.flaw:
            later = (r for r in readings[index:] if speaks_as(r, Witness.MODEL) and not (is_unusable(r) or r.flaw))
            if not (chosen and any(identity(column, r.value) == identity(column, chosen.value) for r in later)):
                yield reading.flaw
