"""Which cells are read next, and how. The part that is open chooses the way, and none is tried twice."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from extraction.core.records import Answer, Critique, Part, Reading, Witness
from extraction.loop.case import Case
from extraction.loop.job import Models
from extraction.models.question import Traits
from extraction.readers.base import Inquiry, Reader, Request
from extraction.readers.model.grounding import is_unusable
from extraction.readers.model.look import DENIED
from extraction.readers.model.pictures import has_picture, is_short_scan
from extraction.readers.model.short_look import can_look_at
from extraction.readers.registry import CRITIC, CROP, FOCUS, LOOK, MODEL, PICTURE, SECOND, SHORT, WIDE
from extraction.schema.view import Column, Mode, Shape
from extraction.verify.proposals import Proposal, speaks_as

Critiques = dict[str, list[Critique]]

_FOR_A_PERSON = ("ambiguous", "xml_disagrees", "not_printed")
"""No reading helps these."""
_LACKS_A_WITNESS = ("uncorroborated", "low_confidence", "illegible", "unexplained", "rival", "readers_disagree")
"""These are not a model's mistakes, and are never put to it as such."""


class Step(NamedTuple):
    reader: Reader
    model: Traits


def next_inquiries(case: Case, models: Models) -> tuple[list[Inquiry], Critiques]:
    """The next step for each cell in doubt that has one left, with the critiques that call for it."""
    steps: dict[Step, list[Column]] = {}
    for column in case.view.columns if case.is_open else ():
        if column.name not in case.locked and (step := next(_steps(case, column, models), None)):
            steps.setdefault(step, []).append(column)
    for last in (LOOK, SECOND):  # these wait for the other steps, so that one call covers the whole document
        steps = {step: columns for step, columns in steps.items() if step.reader is not last} or steps
    inquiries: list[Inquiry] = []
    faults: Critiques = {}
    for step, columns in steps.items():
        if step.reader in (FOCUS, WIDE):
            faults |= {column.name: _faults(case, column) for column in columns}
        pick = partial(_to_look_at, looker=step.model) if step.reader is LOOK else _to_crop
        doubted = {column.name: pick(case, column) for column in columns}
        request = Request(case.survey, step.model, tuple(columns), faults, case.readings, doubted=doubted)
        inquiries += [asked for asked in step.reader.read(request) if isinstance(asked, Inquiry)]
    return inquiries, faults


def _steps(case: Case, column: Column, models: Models) -> Iterator[Step]:
    """The steps that could still settle a cell, the most promising first."""
    name, verdict = column.name, case.verdicts[column.name]
    readings, chosen = case.readings[name], case.chosen.get(name)
    tried = {(reading.reader, reading.model) for reading in readings}
    retries = [Step(reader, _reader_of(models)) for reader in ((FOCUS, WIDE) if _has_a_lead(case, name) else (WIDE,))]
    retries = [step for step in retries if (step.reader.name, step.model.name) not in tried]
    retries.sort(key=lambda step: -case.knowledge.success(name, step.reader.name))
    blind = _blind(case, column, models.extractor)
    blind = [step for step in blind if (step.reader.name, step.model.name) not in tried]
    if readings and readings[-1].reader == CRITIC.name:  # one fresh way, past the cap, that hears the critic
        yield from (*retries, *blind)
        return
    breaks_a_rule = any(breach.level == "error" for breach in case.breaches(name))
    if not verdict.doubts and not (breaks_a_rule and chosen and Witness.XML not in chosen.witnesses):
        return
    codes = {doubt.code for doubt in verdict.doubts}
    may_retry = case.attempts(name) < case.view.max_attempts
    crops = [Step(CROP, model) for model in _seeing(case, models) if (CROP.name, model.name) not in tried]
    crops = crops[:1] if may_retry and _to_crop(case, column) else []
    if blind and not _was_read(readings, models.extractor):
        if breaks_a_rule or not codes or not codes <= {*_FOR_A_PERSON, "illegible"}:
            yield blind[0]
        elif "illegible" in codes:
            yield from blind[:1] if blind[0].reader is PICTURE else crops
        return
    if case.view.max_attempts == 0 or not codes.isdisjoint(_FOR_A_PERSON):
        return
    yield from crops
    looks = [Step(LOOK, looker)] if (looker := _looker(models)) and _to_look_at(case, column, looker) else []
    seconds = [step for step in _second(readings, models) if (step.reader.name, step.model.name) not in tried]
    seconds = seconds if codes - {"illegible"} else []
    yield from (*seconds, *looks) if _needs_a_reading(chosen, codes) else (*looks, *seconds)
    if may_retry and not _reader_of(models).small and _faults(case, column) and not _insists(readings):
        yield from retries


def _needs_a_reading(chosen: Proposal | None, codes: set[str]) -> bool:
    """Where no capable model has read a value, a look is enough only as the second witness to a small one's."""
    if chosen is None or chosen.has_capable_model:
        return False
    return codes != {"uncorroborated"} or Witness.MODEL not in chosen.witnesses


def _has_a_lead(case: Case, name: str) -> bool:
    """Whether there is anything to focus on. A guess of the page's that a look took for something else is nothing."""
    dismissed = [
        r for guess in case.proposals[name] if guess.is_guess and guess.fault == DENIED for r in guess.readings
    ]
    answers = (r for r in case.readings[name] if r.answer is not Answer.ABSENT and r.reader != LOOK.name)
    return any(reading not in dismissed for reading in answers)


def _blind(case: Case, column: Column, model: Traits) -> list[Step]:
    if model.small:  # it takes a minute over a table, and reads it no better than a free reader that found it
        is_found = column.shape is Shape.RECORDS and any(found.value for found in case.proposals[column.name])
        return [] if is_found else [Step(SHORT, model)]
    sees = model.sees_pictures and not case.pictures_refused and is_short_scan(case.survey.sheet.document)
    return [Step(PICTURE, model), Step(MODEL, model)] if sees else [Step(MODEL, model)]


def _second(readings: Sequence[Reading], models: Models) -> list[Step]:
    checker = models.checker
    return [Step(SHORT if checker.small else SECOND, checker)] if checker and not _was_read(readings, checker) else []


def _was_read(readings: Sequence[Reading], model: Traits) -> bool:
    """Whether the model has had its say. If it made out nothing in the pictures, it is still to be shown the text."""
    own = [reading for reading in readings if reading.model == model.name and reading.reader != LOOK.name]
    if model.small:  # what an earlier release had it pick from a shortlist was no reading
        return any(reading.reader == SHORT.name for reading in own)
    return any(
        reading.reader != CROP.name and not (reading.reader == PICTURE.name and is_unusable(reading)) for reading in own
    )


def _looker(models: Models) -> Traits | None:
    trusted = [model for model in (models.checker, models.extractor) if model and model.trusted]
    able = [model for model in trusted if model.judges or not model.small]  # a small one looks only at captions
    return min(able, key=lambda model: model.small, default=None)


def _reader_of(models: Models) -> Traits:
    return next((model for model in (models.extractor, models.checker) if model and not model.small), models.extractor)


def _seeing(case: Case, models: Models) -> list[Traits]:
    able = [model for model in (models.checker, models.extractor) if model and model.sees_pictures]
    return [] if case.pictures_refused else able


def _to_crop(case: Case, column: Column) -> list[Reading]:
    verdict = case.verdicts[column.name]
    if Part.CHARACTERS not in verdict.open_parts or verdict.shown is None:
        return []
    return [verdict.shown] if has_picture(case.survey.sheet.document, verdict.shown) else []


def _to_look_at(case: Case, column: Column, looker: Traits) -> list[Reading]:
    """The chosen value and those that stand against it, where a look could settle something."""
    verdict, chosen = case.verdicts[column.name], case.chosen.get(column.name)
    if chosen is None or column.mode is Mode.WRITTEN or verdict.shown is not chosen.lead:
        return []
    if looker.small:  # its look is slow, and can only add the witness that a blind reading lacks
        is_alone = Witness.MODEL in chosen.witnesses and {doubt.code for doubt in verdict.doubts} == {"uncorroborated"}
        return [chosen.lead] if is_alone and not chosen.look and can_look_at(case.survey, column, chosen.lead) else []
    breaks_a_rule = any(breach.level == "error" for breach in case.breaches(column.name))
    if verdict.open_parts and verdict.open_parts <= {Part.CHARACTERS, Part.MEANING} and not breaks_a_rule:
        return []
    return [_quoted(p) for p in (chosen, *verdict.objectors) if p.look is None and _quoted(p).spans]


def _quoted(proposal: Proposal) -> Reading:
    """A model's reading, where there is one: it names the caption that the model went by."""
    return next((reading for reading in proposal.readings if reading.model and reading.caption), proposal.lead)


def _faults(case: Case, column: Column) -> list[Critique]:
    """What a model can be told is wrong. It is not told of a sum that fails, as it would say anything to mend that."""
    verdict, chosen = case.verdicts[column.name], case.chosen.get(column.name)
    alone = {(f.code, f.message) for f in case.failures if f.level == "error" and len(f.columns) == 1}
    found = [breach for breach in case.breaches(column.name) if (breach.code, breach.message) in alone]
    for doubt in verdict.doubts:
        if doubt.code == "missing_operand":
            found.append(Critique(doubt.code, "no value was found, though the other amounts imply one", column.name))
        elif chosen and chosen.look and is_unusable(chosen.look) and doubt == chosen.look.flaw:
            continue  # the look failed, not the reading
        elif doubt.code not in _LACKS_A_WITNESS and (doubt.code != "incomplete" or (chosen and chosen.fault)):
            found.append(doubt)
    for other in (*verdict.objectors, *([chosen] if chosen else [])):
        if other.fault and other.look and other.look.flaw and other.has_capable_model:
            found.append(other.look.flaw)
        elif Witness.SECOND_LOOK in other.witnesses and Witness.MODEL not in other.witnesses and verdict.objectors:
            quote = other.lead.evidence.quote[:80] if other.lead.evidence else ""
            found.append(Critique("readers_disagree", f'the document also prints "{quote}"', column.name))
    return list(dict.fromkeys(found))


def _insists(readings: Sequence[Reading]) -> bool:
    """Whether the model has given the same answer twice running. A third asking would only wear it down."""
    last = [reading for reading in readings if speaks_as(reading, Witness.MODEL) and not is_unusable(reading)][-2:]
    if len(last) < 2 or last[0].value != last[1].value:
        return False
    # That a few lines do not hold the value says nothing new. That they bear out a reading of the whole does.
    return last[1].saw_all or (last[0].saw_all and last[1].value is not None)
