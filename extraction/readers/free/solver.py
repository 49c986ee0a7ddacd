"""The solver: the combination of figures that satisfies an equation of the view.

It picks among printed values, and those that their captions say to add up. Nothing is computed to make a rule pass.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import combinations, product
from math import prod

from extraction.core.records import Reading
from extraction.page.locate import together
from extraction.readers.base import Found, Request
from extraction.readers.candidates.candidate import FIRM, HINTED, LABELLED, TIED_WITHIN, Candidate
from extraction.readers.candidates.captions import is_amount
from extraction.readers.candidates.survey import Survey
from extraction.readers.candidates.wording import CHARGES, DEDUCTIONS, SETTLEMENTS, says
from extraction.readers.free.derived import Worked, worked_out
from extraction.schema.view import Column, Equation, Rule
from extraction.values.currencies import signs

_MOST_COMBINATIONS = 4000
_OUTRANKED_BY = 0.3
"""A label this much better than a solution's own is not to be passed over."""
_CLEAR_LEAD = 0.15
"""How far a solution's labels must outscore those of the same figures in another order, or in another currency."""
_BLOCK = 5
"""A figure whose caption is unknown is tried only within so many lines of one whose caption is known."""


@dataclass(frozen=True, slots=True)
class _Option:
    """A value for one term."""

    value: Decimal
    candidate: Candidate
    worked: Worked | None = None
    """Set where it is not printed; the candidate is then its first operand."""
    partial: bool = False
    """It is an operand of the value that the captions call for."""


Solution = tuple[_Option, ...]


def solve(request: Request) -> Iterator[Found]:
    for column in request.columns:
        for reading in solved(request.survey, column):
            yield Found(column.name, reading)


def solved(survey: Survey, column: Column) -> list[Reading]:
    """A column's reading by each equation that it is a term of."""
    rules = (rule for rule in survey.view.rules if rule.equation and column.name in rule.operands)
    return [reading for rule in rules for name, reading in survey.shared(_solve, rule) if name == column.name]


def adds_up_without(survey: Survey, column: Column) -> bool:
    """Whether an equation holds among its other terms, as on a bill with no tax, and no caption names this one."""
    rules = (rule for rule in survey.view.rules if column.name in rule.operands)
    return any(puzzle.needless() == [column] for rule in rules if (puzzle := survey.shared(_puzzle, rule)))


def _solve(survey: Survey, rule: Rule) -> list[Found]:
    puzzle = survey.shared(_puzzle, rule)
    return list(puzzle.readings()) if puzzle else []


def _puzzle(survey: Survey, rule: Rule) -> _Puzzle | None:
    if rule.equation is None or any(term.field for term in rule.equation.terms):
        return None
    return _Puzzle(survey, rule, rule.equation)


class _Puzzle:
    """One equation on one document."""

    def __init__(self, survey: Survey, rule: Rule, equation: Equation) -> None:
        self._survey, self._rule, self._equation = survey, rule, equation
        self._columns = [survey.view.column(term.column) for term in equation.terms]
        self._options = [self._captioned(column) for column in self._columns]
        self._each = max(int(_MOST_COMBINATIONS ** (1 / len(self._columns))), 2)

    def readings(self) -> Iterator[Found]:
        solutions = self._solutions(self._options) or self._with_unknown_captions()
        in_rows = {tuple(_values(picks)) for picks in solutions if _result(picks).candidate.in_row}
        if not solutions or (len(in_rows) > 1 and _result(solutions[0]).candidate.in_row):
            yield from self._unsolved()
            return
        best = solutions[0]
        tied = any(_is_rival(other, best) for other in solutions[1:])
        is_sole = not tied and self._is_beyond_doubt(best)
        zeros = [pick for pick in best if not pick.value]
        for column, pick in zip(self._columns, best, strict=True):
            reading = self._reading(column, pick, f", and fits {self._rule.text}")
            # With a zero among them, two equal figures prove nothing. A working that comes to the other does.
            is_shown = bool(pick.worked and pick.value) and all(zero.candidate.score >= FIRM for zero in zeros)
            proven = is_sole and (not zeros or is_shown)
            borne_out = pick.worked and not tied and zeros
            weak = not (proven or borne_out) or pick.candidate.score < HINTED
            yield Found(column.name, replace(reading, proof=self._rule.text if proven else "", weak=weak, tied=tied))

    def needless(self) -> list[Column]:
        """The terms that are not printed, if the best-captioned figures of the others satisfy the equation."""
        printed = [bool(some) and (some[0].candidate.score >= LABELLED) for some in self._options]
        leaders = [some[0].value if known else Decimal(0) for some, known in zip(self._options, printed, strict=True)]
        gap = sum((t.coefficient * value for t, value in zip(self._equation.terms, leaders, strict=True)), Decimal(0))
        unprinted = [column for column, known in zip(self._columns, printed, strict=True) if not known]
        return unprinted if abs(gap) <= self._equation.tolerance else []

    def _unsolved(self) -> Iterator[Found]:
        """Several taxes still add up to the tax. A subtotal stays as printed, as its adjustments may be within it.

        Where one term is not printed at all, as on a bill with no tax, the others may bear a worked value out.
        """
        borne_out = bool(self.needless())
        for column, options in zip(self._columns, self._options, strict=True):
            worked = options[0].worked if options else None
            if worked and (borne_out or all(operand.score >= HINTED for operand in worked.operands)):
                yield Found(column.name, replace(self._reading(column, options[0]), weak=not borne_out))

    def _captioned(self, column: Column) -> list[_Option]:
        worked = worked_out(self._survey, column)
        operands = {operand.spot.span for operand in worked.operands} if worked else set()
        found = [_Option(worked.value, worked.operands[0], worked)] if worked and not column.printed_only else []
        seen: Counter[Decimal] = Counter()
        for candidate in self._survey.candidates(column):
            if candidate.score < HINTED:
                break
            value = Decimal(candidate.spot.value)
            seen[value] += 1
            if seen[value] <= 2:  # another term may need one of its places, as net and total do where there is no tax
                found.append(_Option(value, candidate, partial=candidate.spot.span in operands))
        return found

    def _with_unknown_captions(self) -> list[Solution]:
        """Solutions whose larger figures have captions that we do not know. A small one could be any fee or tip."""
        known = [options[0].candidate.spot.span.line for options in self._options if options]
        widened = []
        for column, options in zip(self._columns, self._options, strict=True):
            unknown = (c for c in self._survey.candidates(column) if _could_be_a_sum(c))
            near = (c for c in unknown if any(abs(c.spot.span.line - line) <= _BLOCK for line in known))
            widened.append(options[: self._each // 2] + [_Option(Decimal(c.spot.value), c) for c in near])
        clear = {options[0] for options in self._options if _has_clear_leader(options)}
        return [picks for picks in self._solutions(widened) if min(picks, key=_size) in clear and all(_values(picks))]

    def _solutions(self, options: list[list[_Option]]) -> list[Solution]:
        """Best first. One row of a table may satisfy the equation too, and comes last."""
        terms, tolerance = self._equation.terms, self._equation.tolerance
        tried = [self._tried(some, options) for some in options]
        shares = [[term.coefficient * option.value for option in some] for term, some in zip(terms, tried, strict=True)]
        gaps = (sum(some, Decimal(0)) for some in product(*shares))
        sums = zip(product(*tried), gaps, strict=True)
        found = (picks for picks, gap in sums if -tolerance <= gap <= tolerance and _belong_together(picks))
        return sorted(found, key=lambda picks: (_result(picks).candidate.in_row, -_worth(picks)))

    def _tried(self, some: list[_Option], every: list[list[_Option]]) -> list[_Option]:
        return some if prod(map(len, every)) <= _MOST_COMBINATIONS else some[: self._each]

    def _is_beyond_doubt(self, best: Solution) -> bool:
        total = _result(best)
        if total.worked or total.candidate.in_row:
            return False
        if any(pick.partial or (pick.worked and not pick.worked.is_sure) for pick in best):
            return False
        for pick, options in zip(best, self._options, strict=True):
            # A sum that holds only once a much better label is passed over is how a document that misadds looks.
            if options and pick.candidate.score < options[0].candidate.score - _OUTRANKED_BY:
                return False
            if any(option.candidate.score >= FIRM for option in options[len(self._tried(options, self._options)) :]):
                return False  # too many to try, so there may be another solution
            if pick is total and any(_supersedes(option, pick) for option in options):
                return False
        return True

    def _reading(self, column: Column, pick: _Option, ending: str = "") -> Reading:
        survey, candidate = self._survey, pick.candidate
        if pick.worked is None:
            found = survey.locator.at(column, candidate.spot)
            known = candidate.score >= HINTED
            note = f'labelled "{candidate.short_caption}"' if known else "among the sums"
            return replace(survey.reading("solver", found, note + ending), caption=candidate.short_caption)
        operands = [survey.locator.at(column, operand.spot) for operand in pick.worked.operands]
        captions = " and ".join(dict.fromkeys(f'"{operand.short_caption}"' for operand in pick.worked.operands))
        found = together(str(pick.value), operands)
        reading = survey.reading("solver", found, f"worked out from {captions}{ending}")
        return replace(reading, caption=candidate.short_caption, derivation=pick.worked.derivation(survey.sheet))


def _belong_together(picks: Solution) -> bool:
    one_print = any(one.candidate.spot.overlaps(other.candidate.spot) for one, other in combinations(picks, 2))
    return not one_print and _currencies(picks) != set()


def _has_clear_leader(options: list[_Option]) -> bool:
    if not options or options[0].candidate.score < LABELLED:
        return False
    rivals = (other for other in options if other.value != options[0].value and not other.partial)
    return all(other.candidate.score < options[0].candidate.score - TIED_WITHIN for other in rivals)


def _could_be_a_sum(figure: Candidate) -> bool:
    unknown = 0 <= figure.score < HINTED and is_amount(figure.spot) and not figure.in_row
    return unknown and not says(figure.caption, CHARGES | DEDUCTIONS | SETTLEMENTS)


def _is_rival(other: Solution, best: Solution) -> bool:
    """Whether a second solution could be the document's, as a deposit's could beside the whole order's."""
    if _values(other) == _values(best) or _result(other).candidate.in_row or not all(_values(other)):
        return False
    mine, theirs = _currencies(best), _currencies(other)
    restated = sorted(_values(other)) == sorted(_values(best)) or bool(mine and theirs and not mine & theirs)
    return not restated or _worth(other) > _worth(best) - _CLEAR_LEAD


def _supersedes(other: _Option, total: _Option) -> bool:
    """Whether another total may be the document's: a larger one, or one as well captioned just below."""
    if other.candidate.in_row or other.value == total.value or _currencies((other, total)) == set():
        return False
    as_good = other.candidate.score > max(total.candidate.score - TIED_WITHIN, LABELLED)
    if _size(other) > _size(total):
        return as_good or other.candidate.score >= FIRM
    return as_good and 0 < other.candidate.spot.span.line - total.candidate.spot.span.line <= _BLOCK


def _currencies(picks: Solution) -> set[str] | None:
    """The currencies that all the figures could be in; None where none has a sign."""
    meant = [set(signs()[unit]) for pick in picks if (unit := pick.candidate.spot.unit) in signs()]
    return set.intersection(*meant) if meant else None


def _result(picks: Solution) -> _Option:
    """The figure that the others add up to: the largest, and of equals the last."""
    return max(picks, key=lambda pick: (_size(pick), pick.candidate.spot.span))


def _size(pick: _Option) -> Decimal:
    return abs(pick.value)


def _values(picks: Solution) -> list[Decimal]:
    return [pick.value for pick in picks]


def _worth(picks: Solution) -> float:
    return sum(pick.candidate.score - _CLEAR_LEAD * pick.partial for pick in picks)
