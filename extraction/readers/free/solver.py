"""The solver: among labelled candidates, the combination that satisfies an equation of the view.

It only ever picks printed values. Nothing is computed to make a rule pass.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import combinations, product

from extraction.core.records import Critique, Reading
from extraction.readers.base import Found, Request
from extraction.readers.candidates.candidate import HINTED, LABELLED, Candidate
from extraction.readers.candidates.captions import is_amount
from extraction.readers.candidates.sums import MOST_STEPS, changes
from extraction.readers.candidates.survey import Survey
from extraction.readers.candidates.vocabulary import vocabulary
from extraction.schema.view import Column, Equation, Rule
from extraction.values.currencies import signs

_OUTRANKED_BY = 0.3
"""A label this much better than a solution's own is not to be passed over."""
_MOST_COMBINATIONS = 4000
_CLEAR_LEAD = 0.15
"""How far a solution's labels must outscore those of any other for it to count as the only one."""

Solution = tuple[Candidate, ...]


def solve(request: Request) -> Iterator[Found]:
    survey = request.survey
    for rule in survey.view.rules:
        if rule.equation and not any(term.field for term in rule.equation.terms):
            for name, reading in _solve(survey, rule, rule.equation):
                yield Found(name, reading)


def _solve(survey: Survey, rule: Rule, equation: Equation) -> Iterator[tuple[str, Reading]]:
    columns = [survey.view.column(term.column) for term in equation.terms]
    each = max(int(_MOST_COMBINATIONS ** (1 / len(columns))), 1)
    options = [[c for c in survey.candidates(column) if c.score >= HINTED][:each] for column in columns]
    solutions = sorted((picks for picks in product(*options) if _holds(equation, picks)), key=_worth, reverse=True)
    if not solutions:
        if all(options):
            yield from _bridged(survey, rule, equation, tuple(rivals[0] for rivals in options))
        return
    best = solutions[0]
    unique = all(_values(other) == _values(best) or _worth(other) < _worth(best) - _CLEAR_LEAD for other in solutions)
    # A sum that holds only once a much better label is passed over is how a document that misadds looks.
    outranked = any(pick.score < rivals[0].score - _OUTRANKED_BY for pick, rivals in zip(best, options, strict=True))
    proven = unique and not outranked and all(_values(best))
    for column, pick in zip(columns, best, strict=True):
        reading = _reading(survey, column, pick, rule)
        yield (
            column.name,
            replace(reading, proof=rule.text if proven else "", weak=outranked or not unique, tied=not unique),
        )


def _bridged(survey: Survey, rule: Rule, equation: Equation, picks: Solution) -> Iterator[tuple[str, Reading]]:
    """Where the equation lacks only a figure that is not printed: a subtotal after the shipping under it, say.

    That proves the other columns, and tells a person what to enter.
    """
    at = min(range(len(picks)), key=lambda index: picks[index].spot.span)
    term, first, end = equation.terms[at], picks[at], max(pick.spot.span for pick in picks)
    column = survey.view.column(term.column)
    figures = [c for c in survey.candidates(column) if is_amount(c.spot)]
    between = (c for c in figures if first.spot.span < c.spot.span < end and Decimal(c.spot.value))
    steps = sorted((c for c in between if vocabulary(column).comes_after(c.caption)), key=lambda c: c.spot.span)
    if not 0 < len(steps) <= MOST_STEPS or any(pick.score < LABELLED for pick in picks) or not _belong_together(picks):
        return
    for change in changes([step.spot for step in steps]):
        needed = Decimal(first.spot.value) + change
        fits = abs(_gap(equation, picks) + term.coefficient * change) <= equation.tolerance
        if fits and all(Decimal(c.spot.value) != needed for c in figures):
            names = " and ".join(f'"{step.short_caption}"' for step in steps)
            message = f"the page prints {first.spot.value} before {names}, but not what it comes to: {needed}"
            flaw, proof = Critique("not_printed", message, column.name), rule.text if all(_values(picks)) else ""
            for other, pick in zip(equation.terms, picks, strict=True):
                reading = _reading(survey, survey.view.column(other.column), pick, rule)
                yield other.column, replace(reading, flaw=flaw) if pick is first else replace(reading, proof=proof)
            return


def _reading(survey: Survey, column: Column, pick: Candidate, rule: Rule) -> Reading:
    note = f'labelled "{pick.short_caption}", and fits {rule.text}'
    return survey.reading("solver", survey.locator.at(column, pick.spot), note)


def _gap(equation: Equation, picks: Solution) -> Decimal:
    terms = (term.coefficient * value for term, value in zip(equation.terms, _values(picks), strict=True))
    return sum(terms, Decimal(0))


def _holds(equation: Equation, picks: Solution) -> bool:
    return abs(_gap(equation, picks)) <= equation.tolerance and _belong_together(picks)


def _belong_together(picks: Solution) -> bool:
    currencies = [set(signs()[pick.spot.unit]) for pick in picks if pick.spot.unit in signs()]
    one_currency = not currencies or bool(set.intersection(*currencies))
    return one_currency and not any(one.spot.overlaps(other.spot) for one, other in combinations(picks, 2))


def _values(picks: Solution) -> list[Decimal]:
    return [Decimal(pick.spot.value) for pick in picks]


def _worth(picks: Solution) -> float:
    return sum(pick.score for pick in picks)
