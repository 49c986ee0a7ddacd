"""The fourth test of a verified cell: who vouches for each value that was proposed, and who objects."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from extraction.core.records import Answer, Json, Reading
from extraction.page.kinds import identity, kind_of
from extraction.schema.view import Column
from extraction.values.mention import Kind
from extraction.values.words import fold
from extraction.verify.rates import Rates

GEOMETRY = frozenset({"label", "place", "solver", "table"})
_PRESSURE = frozenset({"rule_failed", "out_of_range", "pattern", "bad_format", "check_failed"})
_FREE_TEXT = (Kind.NAME, Kind.ADDRESS, Kind.TEXT)


@dataclass(frozen=True, slots=True)
class Proposal:
    """One value, or absence, and the readings that point at it."""

    readings: tuple[Reading, ...]
    support: str
    confidence: float
    corroborated: bool
    model: str = ""

    @property
    def lead(self) -> Reading:
        """The reading to show. A label knows which of a value's places is meant, where a model gives only words."""
        return next((reading for reading in self.readings if reading.model is None), self.readings[0])

    @property
    def value(self) -> Json:
        return self.lead.value

    @property
    def has_clear_label(self) -> bool:
        return any(reading.reader in ("label", "solver") and not reading.weak for reading in self.readings)

    @property
    def has_model(self) -> bool:
        return any(reading.model for reading in self.readings)

    @property
    def has_strong_model(self) -> bool:
        return any(reading.model and not reading.weak for reading in self.readings)

    @property
    def is_firmly_absent(self) -> bool:
        """Whether a capable model has said twice that there is no value, which outweighs a mere guess."""
        return self.value is None and sum(bool(r.model) and not r.weak and r.saw_all for r in self.readings) > 1

    @property
    def is_pressed(self) -> bool:
        """Whether it was only ever given in answer to a failed rule, which a model will say anything to satisfy."""
        return (
            all(map(_is_pressed, (reading for reading in self.readings if reading.model or not reading.weak)))
            and self.has_model
        )


def proposals(column: Column, readings: Sequence[Reading], rates: Rates) -> list[Proposal]:
    """The values that stand on the page, the most believable first."""
    votes = [reading for reading in readings if reading.answer is not Answer.CANNOT_TELL and not reading.flaw]
    groups: dict[Hashable, list[Reading]] = {}
    for reading in votes:
        groups.setdefault(identity(column, reading.value), []).append(reading)
    found = [_weigh(column, group, votes, rates) for group in groups.values()]
    found.sort(key=_standing, reverse=True)
    guesses = all(
        r.weak and (r.reader in GEOMETRY) for proposal in found if proposal.value is not None for r in proposal.readings
    )
    return sorted(found, key=lambda proposal: not proposal.is_firmly_absent) if guesses else found


def _standing(proposal: Proposal) -> tuple[bool, bool, float]:
    # Emptying a cell is never a repair, and what a person taught is shown even while other readers object.
    taught = any(reading.reader == "correction" for reading in proposal.readings)
    only_chosen = all(reading.reader == "choice" for reading in proposal.readings)
    rate = (
        proposal.confidence
        - 0.45 * only_chosen
        - 0.2 * proposal.is_pressed
        + 0.01 * (proposal.has_strong_model and not proposal.corroborated)
    )
    return taught, proposal.value is not None and not (only_chosen and not proposal.has_strong_model), rate


def _weigh(column: Column, group: list[Reading], votes: list[Reading], rates: Rates) -> Proposal:
    options = [
        Proposal(tuple(group), support, rates.of(support, column.name, model, small), corroborated, model)
        for support, corroborated, by in _supports(group, votes)
        for model, small in [(by.model or "", by.weak) if by else ("", False)]
    ]
    return max(options, key=lambda option: (option.corroborated, option.confidence))


def _supports(group: list[Reading], votes: list[Reading]) -> Iterator[tuple[str, bool, Reading | None]]:
    """Each kind of support that a value has, whether it counts as corroboration, and the model's reading in it."""
    models = [reading for reading in group if reading.model]
    grade = _grade(group)
    readers = {reading.reader for reading in group}
    yield grade or ("xml" if "xml" in readers else "model"), False, None if grade else next(iter(models), None)
    if any(reading.reader in ("layout", "correction") and not reading.weak for reading in group):
        yield "layout", True, None
    if group[0].answer is Answer.ABSENT:
        seen = [reading for reading in models if reading.saw_all]
        yield from (("absent+label", True, reading) for reading in seen if grade)
        if len(capable := [reading for reading in seen if not reading.weak]) > 1:
            yield "absent", True, capable[0]
        return
    if any(reading.proof for reading in group):
        yield "equation", True, None
    if "xml" in readers and len(readers) > 1:
        yield "xml+page", True, None
    for reading in (r for r in models if grade and r.reader != "record" and (grade == "label" or not _is_pressed(r))):
        strategy = reading.reader if reading.reader in ("focus", "choice") else "model"
        yield f"{strategy}+{'label' if grade == 'correction' else grade}", True, reading
    blind = [
        reading
        for reading in models
        if reading.reader not in ("choice", "record") and (reading.saw_all or not _is_list(reading))
    ]
    if len({reading.model for reading in models}) > 1 and blind:
        yield "two_models", True, min(models, key=lambda reading: reading.weak)
    elif len(blind) > 1 and not all(map(_is_pressed, blind)) and _latest(votes, blind[0].model)[-2:] == blind[-2:]:
        yield "same_model", True, blind[0]


def _is_pressed(reading: Reading) -> bool:
    blind = reading.reader == "second"
    return not blind and any(critique.code in _PRESSURE for critique in reading.prompted_by)


def _is_list(reading: Reading) -> bool:
    return isinstance(reading.value, list)


def _latest(votes: list[Reading], model: str | None) -> list[Reading]:
    return [reading for reading in votes if reading.model == model and reading.reader not in ("choice", "record")]


def _grade(group: list[Reading]) -> str:
    """The best that the readers without a model say for a value."""
    if any(reading.reader == "correction" for reading in group):
        return "correction"
    geometry = [reading for reading in group if reading.reader in GEOMETRY]
    if clear := [reading for reading in geometry if not reading.weak]:
        return "place" if all(reading.reader == "place" for reading in clear) else "label"
    return "" if not geometry else "tie" if all(reading.tied for reading in geometry) else "hint"


def objection(column: Column, chosen: Proposal, readings: Sequence[Reading]) -> Reading | None:
    """A reading that is too credible to be outvoted and points elsewhere."""
    last_words = {
        r.model: r for r in readings if r.model and not r.weak and not r.flaw and r.answer is not Answer.CANNOT_TELL
    }
    explained = any(
        reading.proof or (reading.reader == "correction" and not reading.weak) for reading in chosen.readings
    )
    for reading in readings:
        if reading.answer is Answer.CANNOT_TELL or _agrees(column, reading, chosen):
            continue
        if reading.model:
            credible = reading is last_words.get(reading.model) and (reading.value is not None or reading.saw_all)
        elif reading.reader in GEOMETRY:
            clear = not reading.weak and (reading.reader != "place" or kind_of(column) is Kind.NAME)
            credible = bool(reading.proof) or (clear and not explained)
            credible |= chosen.value is None and not (reading.weak and chosen.is_firmly_absent)
        else:
            credible = reading.reader != "layout" or not (reading.weak or explained)
        if credible:
            return reading
    return None


def _agrees(column: Column, reading: Reading, chosen: Proposal) -> bool:
    if identity(column, reading.value) == identity(column, chosen.value):
        return True
    # A label finds where a text is, but not surely where it ends.
    if reading.reader in GEOMETRY and kind_of(column) in _FREE_TEXT and reading.value and chosen.value:
        return fold(chosen.value) in fold(reading.value) or fold(reading.value) in fold(chosen.value)
    return False
