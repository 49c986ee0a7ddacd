"""What stands against a cell's chosen value, however many speak for it."""

from __future__ import annotations

from collections.abc import Sequence

from extraction.core.records import Answer, Part, Reading, Witness
from extraction.page.kinds import identity
from extraction.page.locate import typed
from extraction.readers.candidates.candidate import FIRM, Candidate
from extraction.readers.candidates.survey import Survey
from extraction.readers.model.grounding import is_unusable
from extraction.readers.model.look import DENIED
from extraction.readers.registry import OFFER
from extraction.schema.view import Column
from extraction.verify.proposals import OPENS, Proposal, is_refused, speaks_as

_OF_THE_PAGE = (Witness.CAPTION, Witness.PLACE, Witness.EQUATION, Witness.EXACT_SUM, Witness.XML)


def objectors(chosen: Proposal, others: Sequence[Proposal], readings: Sequence[Reading]) -> list[Proposal]:
    """The other values that are too credible to be outvoted, and that nothing has dismissed."""
    return [other for other in others if other is not chosen and _objects(chosen, other, readings)]


def _objects(chosen: Proposal, other: Proposal, readings: Sequence[Reading]) -> bool:
    own = [r for r in other.readings if r not in chosen.backers and not _is_operand(chosen, r)]
    if chosen.is_correction and not chosen.is_guess:  # people have overruled the page's readers twice
        own = [reading for reading in own if reading.model]
    if not own:
        return False
    if other.is_empty:
        return any(_denies_any_value(chosen, reading, readings) for reading in own)
    if chosen.is_empty:
        # Even a guess keeps a cell from being verified as empty, until a second look or a proven layout dismisses it.
        by_the_page = all(reading.weak and not reading.model for reading in own)
        dismissed = other.fault == DENIED or not chosen.witnesses.isdisjoint((Witness.LAYOUT, Witness.XML))
        return not all(reading.weak and reading.model for reading in own) and not (by_the_page and dismissed)
    was_confirmed = Witness.SECOND_LOOK in other.witnesses and not other.fault
    credible = [r for r in own if not r.weak or r.proof or other.is_correction or was_confirmed]
    return bool(credible) and not _is_dismissed(chosen, other, credible)


def _is_operand(chosen: Proposal, reading: Reading) -> bool:
    """A caption's "2 years" does not contradict the 24 months worked out from it. Its -120 does contradict 120."""
    if str(reading.value).startswith("-") and not str(chosen.value).startswith("-"):
        return False
    derived = [mine for mine in chosen.readings if mine.derivation and not isinstance(mine.value, list | dict)]
    spans = (span for mine in derived for span in mine.spans)
    return reading.model is None and any(span.overlaps(theirs) for span in spans for theirs in reading.spans)


def _denies_any_value(chosen: Proposal, reading: Reading, readings: Sequence[Reading]) -> bool:
    if reading.weak or not reading.saw_all:
        return False
    if reading.model:
        # Told that a value is wanted, a model finds one. Its first "none" stands unless the page shows that it erred.
        has_since = reading is not _last_words(readings).get(reading.model)
        return not has_since or chosen.witnesses.isdisjoint(_OF_THE_PAGE)
    return not (_is_learned(reading) and Witness.MODEL in chosen.witnesses)


def _is_dismissed(chosen: Proposal, other: Proposal, credible: Sequence[Reading]) -> bool:
    """Only a blind model dismisses a rival, and only with a second witness against that rival."""
    if other.is_correction or Witness.XML in other.witnesses:
        return False
    if Witness.XML in chosen.witnesses:
        return other.fault == DENIED
    if Witness.MODEL not in chosen.witnesses:
        return False
    if all(map(_is_learned, credible)):  # what was learned changes no verified value
        return True
    by_the_page = all(reading.model is None and reading.reader != OFFER.name for reading in credible)
    if by_the_page and Witness.EQUATION in chosen.witnesses and Witness.EQUATION not in other.witnesses:
        return True
    if not other.fault or Witness.SECOND_LOOK not in chosen.witnesses:
        return False
    # A model that holds a wrong idea will hold it at a second look too, so against the page it needs evidence.
    quoted = [reading for reading in chosen.readings if _has_evidence(reading)]
    if Witness.CAPTION in other.witnesses:
        return any(reading.said.get("caption") or reading.derivation for reading in quoted)
    return bool(quoted) or Witness.PLACE not in other.witnesses


def _is_learned(reading: Reading) -> bool:
    return speaks_as(reading, Witness.LAYOUT) or speaks_as(reading, Witness.PRECEDENT)


def _has_evidence(reading: Reading) -> bool:
    """A list's rows are its quotes."""
    return isinstance(reading.said, dict) and bool(reading.said.get("quotes") or isinstance(reading.value, list))


def _last_words(readings: Sequence[Reading]) -> dict[str | None, Reading]:
    answers = (reading for reading in readings if speaks_as(reading, Witness.MODEL) and not is_unusable(reading))
    return {reading.model: reading for reading in answers}


def refusals(column: Column, chosen: Proposal | None, readings: Sequence[Reading]) -> list[Reading]:
    """Answers that could not stand, and still count: the fault may be ours, for not finding them on the page.

    Any of them keeps a cell from being verified as empty. Against a value, a model's last word does, and the XML.
    """
    refused = [r for r in readings if is_refused(r) and not r.weak and (r.model or speaks_as(r, Witness.XML))]
    if chosen is None or chosen.is_empty:
        return refused
    last = _last_words(readings)
    return [
        reading
        for reading in refused
        if reading.model is None
        or (reading is last.get(reading.model) and identity(column, reading.value) != identity(column, chosen.value))
    ]


def rival(survey: Survey, column: Column, chosen: Proposal) -> Candidate | None:
    """Another value under a caption of the column, where no model has read the document to dismiss it."""
    if chosen.is_empty or not chosen.witnesses.isdisjoint((Witness.MODEL, Witness.LAYOUT, Witness.XML)):
        return None
    spans = [span for reading in chosen.readings for span in reading.spans]
    for candidate in survey.candidates(column):
        if candidate.score < FIRM:
            break
        is_elsewhere = not any(candidate.spot.span.overlaps(span) for span in spans)
        differs = identity(column, typed(column, candidate.spot.value)) != identity(column, chosen.value)
        if candidate.exact and not candidate.taken_by and is_elsewhere and differs:
            return candidate
    return None


def disputed(chosen: Proposal) -> dict[Part, Reading]:
    """The parts that a reader of this very print has put in doubt."""
    found = {OPENS[r.flaw.code]: r for r in chosen.readings if r.flaw and (not r.weak or chosen.is_guess)}
    if chosen.witnesses.isdisjoint((Witness.PICTURE, Witness.EXACT_SUM)):
        for reading in chosen.backers:
            if speaks_as(reading, Witness.PICTURE) and reading.answer is Answer.FOUND:
                found.setdefault(Part.CHARACTERS, reading)
    return found
