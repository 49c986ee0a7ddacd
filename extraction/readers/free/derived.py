"""Sums that a page leaves to its reader: several taxes with no total, or goods plus shipping less a discount.

The operands are chosen by their captions alone. No rule is consulted, so a page that misadds still does.
"""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise, takewhile

from extraction.core.records import Derivation
from extraction.page.sheet import Sheet
from extraction.readers.candidates.candidate import HINTED, LABELLED, LIKELY, Candidate
from extraction.readers.candidates.captions import is_amount
from extraction.readers.candidates.survey import Survey
from extraction.readers.candidates.vocabulary import caption_words, vocabulary
from extraction.readers.candidates.wording import CHARGES, DEDUCTIONS, OWED, SETTLEMENTS, TAXES, TOTALS, says
from extraction.schema.view import Column, ColumnType
from extraction.values.mention import Kind

_NEXT_LINE = 2
"""How many lines on a block of sums may continue: other text often stands beside it, between its lines."""
_MOST_FIGURES = 14
"""A longer run of figures is a table, and no block of sums."""


@dataclass(frozen=True, slots=True)
class Worked:
    operands: tuple[Candidate, ...]
    amounts: tuple[Decimal, ...]
    """What each operand adds; a deduction's is negative however it is printed."""
    is_sure: bool = True
    """False where the lines may not all bear on the value, so that no equation should vouch for it."""

    @property
    def value(self) -> Decimal:
        return sum(self.amounts, Decimal(0))

    def derivation(self, sheet: Sheet) -> Derivation:
        steps = "".join(f" {'-' if amount < 0 else '+'} {abs(amount)}" for amount in self.amounts[1:])
        places = tuple(sheet.evidence(operand.spot.spans) for operand in self.operands)
        return Derivation(f"{self.amounts[0]}{steps} = {self.value}", places)


def worked_out(survey: Survey, column: Column) -> Worked | None:
    """What the column comes to, where its best-captioned figure is only a part of that."""
    return survey.shared(_worked_out, column) if column.type is ColumnType.DECIMAL else None


def _worked_out(survey: Survey, column: Column) -> Worked | None:
    candidates = survey.candidates(column)
    if not candidates or candidates[0].score < HINTED:
        return None
    figures = _sums(candidates)
    if candidates[0] not in figures:
        return None
    worked = _by_rate(survey.sheet, candidates[0], figures) or _adjusted(survey, column, candidates[0], figures)
    printed = (Decimal(c.spot.value) for c in candidates if c.score >= LABELLED)
    return worked if worked and worked.value not in printed else None


def _sums(candidates: list[Candidate]) -> list[Candidate]:
    """In reading order. Of figures that share a caption on one line, the best-scored, and of equals the last."""
    amounts = sorted((c for c in candidates if is_amount(c.spot)), key=lambda c: (c.score, c.spot.span))
    likeliest = {(candidate.spot.span.line, candidate.caption): candidate for candidate in amounts}
    return sorted(likeliest.values(), key=lambda candidate: candidate.spot.span)


def _run(figures: list[Candidate], start: Candidate) -> list[Candidate]:
    """The figures that follow one in its block, whether that runs down the page or across."""
    following = pairwise(figures[figures.index(start) :][: _MOST_FIGURES + 1])
    near = takewhile(lambda pair: abs(pair[1].spot.span.line - pair[0].spot.span.line) <= _NEXT_LINE, following)
    return [figure for _, figure in near]


def _by_rate(sheet: Sheet, leader: Candidate, figures: list[Candidate]) -> Worked | None:
    """Neighbouring figures under the column's caption, each for another rate or another tax."""
    parts = [figure for figure in figures if figure.score >= HINTED and _is_a_part(sheet, figure)]
    # A line with a rate gives one part, though it may print the base too.
    best = {part.spot.span.line: part for part in sorted(parts, key=lambda part: part.score)}
    parts = [part for part in parts if part is best[part.spot.span.line] or not _rates(sheet, part)]
    if leader not in parts:
        if not parts or leader.score >= LIKELY:
            return None
        leader = max(parts, key=lambda part: part.score)
    run = [*reversed(_run(parts[::-1], leader)), leader, *_run(parts, leader)]
    told_by = [(caption_words(part.caption), _rates(sheet, part)) for part in run]
    all_or_none_rated = len({bool(rates) for _, rates in told_by}) == 1
    if len({Decimal(part.spot.value) < 0 for part in run}) > 1:  # one is withheld or refunded
        return None
    if len(set(told_by)) < len(run) or not all_or_none_rated or len({part.spot.unit for part in run}) > 1:
        return None
    amounts = tuple(Decimal(part.spot.value) for part in run)
    return Worked(tuple(run), amounts) if sum(map(bool, amounts)) > 1 else None


def _is_a_part(sheet: Sheet, figure: Candidate) -> bool:
    line = sheet.lines[figure.spot.span.line].text
    if says(figure.caption, SETTLEMENTS):
        return False
    if not figure.in_row:
        one_tax = says(figure.caption, TAXES) and not says(figure.caption, TOTALS)
        return figure.score >= LABELLED and (one_tax or bool(_rates(sheet, figure)))
    # A row with a description is a record of a list, and a list's sum is for a rule to check, never to fill a cell.
    return bool(_rates(sheet, figure)) and (not caption_words(line) or says(line, TAXES))


def _rates(sheet: Sheet, figure: Candidate) -> tuple[str, ...]:
    return tuple(spot.value for spot in sheet.spots_in(Kind.NUMBER, figure.spot.span.line) if spot.unit == "%")


def _adjusted(survey: Survey, column: Column, leader: Candidate, figures: list[Candidate]) -> Worked | None:
    """A subtotal with the charges and deductions that stand between it and the last total under it."""
    block = _run(figures, leader)
    totals = [at for at, figure in enumerate(block) if says(figure.caption, TOTALS | OWED) and not _sign(figure)]
    billed = [at for at in totals if not says(block[at].caption, OWED)]
    if leader.in_row or leader.score < LABELLED or not totals:
        return None
    steps = [step for step in block[: billed[-1] if billed else totals[0]] if _is_step(survey, column, step)]
    start = Decimal(leader.spot.value)
    amounts = [
        Decimal(step.spot.value) if _sign(step) > 0 else Decimal(step.spot.value).copy_sign(-start) for step in steps
    ]
    # A discount under the tax may have come off the gross sum.
    taxes = [figure.spot.span for figure in block if says(figure.caption, TAXES) and Decimal(figure.spot.value)]
    after_tax = any(_sign(step) < 0 and step.spot.span > tax for step in steps for tax in taxes[:1])
    return Worked((leader, *steps), (start, *amounts), not after_tax) if steps else None


def _sign(figure: Candidate) -> int:
    return -1 if says(figure.caption, DEDUCTIONS) else int(says(figure.caption, CHARGES))


def _is_step(survey: Survey, column: Column, figure: Candidate) -> bool:
    is_a_term_itself = figure.taken_by and survey.are_terms(column.name, figure.taken_by)
    if not _sign(figure) or not Decimal(figure.spot.value) or figure.in_row or is_a_term_itself:
        return False
    return vocabulary(column).takes_in(CHARGES if _sign(figure) > 0 else DEDUCTIONS)
