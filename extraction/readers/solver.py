"""The solver: among labelled candidates, the combination that satisfies an equation of the view.

It only ever picks printed values. Nothing is computed to make a rule pass.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import combinations, product

from extraction.core.records import Reading
from extraction.readers.candidate import Candidate
from extraction.readers.survey import Survey
from extraction.schema.view import Equation, Rule
from extraction.values.currencies import signs

_HAS_ROLE = 0.3
_MOST_COMBINATIONS = 4000
_CLEAR_LEAD = 0.15
"""How far a solution's labels must outscore those of any other for it to count as the only one."""

Solution = tuple[Candidate, ...]


def solve(survey: Survey) -> dict[str, list[Reading]]:
    readings: dict[str, list[Reading]] = {}
    for rule in survey.view.rules:
        if rule.equation and not any(term.field for term in rule.equation.terms):
            for name, reading in _solve(survey, rule, rule.equation):
                readings.setdefault(name, []).append(reading)
    return readings


def _solve(survey: Survey, rule: Rule, equation: Equation) -> Iterator[tuple[str, Reading]]:
    columns = [survey.view.column(term.column) for term in equation.terms]
    each = max(int(_MOST_COMBINATIONS ** (1 / len(columns))), 1)
    options = [[c for c in survey.candidates(column) if c.score >= _HAS_ROLE][:each] for column in columns]
    solutions = sorted((picks for picks in product(*options) if _holds(equation, picks)), key=_worth, reverse=True)
    if not solutions:
        return
    best = solutions[0]
    unique = all(_values(other) == _values(best) or _worth(other) < _worth(best) - _CLEAR_LEAD for other in solutions)
    # A sum that holds only once a much better label is passed over is how a document that misadds looks.
    outranked = any(pick.score < rivals[0].score - 0.3 for pick, rivals in zip(best, options, strict=True))
    proven = unique and not outranked and all(_values(best))
    for column, pick in zip(columns, best, strict=True):
        note = f'labelled "{pick.caption.strip(" .:")[-60:]}", and fits {rule.text}'
        reading = survey.reading("solver", survey.locator.at(column, pick.spot), note)
        yield (
            column.name,
            replace(reading, proof=rule.text if proven else "", weak=outranked or not unique, tied=not unique),
        )


def _holds(equation: Equation, picks: Solution) -> bool:
    terms = (term.coefficient * value for term, value in zip(equation.terms, _values(picks), strict=True))
    if abs(sum(terms, Decimal(0))) > equation.tolerance:
        return False
    currencies = [set(signs()[pick.spot.unit]) for pick in picks if pick.spot.unit in signs()]
    one_currency = not currencies or bool(set.intersection(*currencies))
    return one_currency and not any(one.spot.overlaps(other.spot) for one, other in combinations(picks, 2))


def _values(picks: Solution) -> list[Decimal]:
    return [Decimal(pick.spot.value) for pick in picks]


def _worth(picks: Solution) -> float:
    return sum(pick.score for pick in picks)
