"""The block of sums under a table, where one figure leads by charges and discounts to the next."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import pairwise, product

from extraction.page.sheet import Span, Spot
from extraction.readers.candidates.candidate import LABELLED, LIKELY
from extraction.readers.candidates.captions import is_amount
from extraction.readers.candidates.survey import Survey
from extraction.schema.view import Column
from extraction.values.mention import Kind

MOST_STEPS = 4
"""A block of sums seldom has more charges and discounts in a row, and each one doubles the signs to try."""


def labelled_figures(survey: Survey, columns: Iterable[Column], score: float = LIKELY) -> set[Span]:
    """The places that a label gives to one of the columns."""
    return {c.spot.span for column in columns for c in survey.candidates(column) if c.score >= score}


def changes(steps: Sequence[Spot]) -> Iterator[Decimal]:
    """What some adjustments may come to. One that is printed without a sign may be a deduction."""
    values = [Decimal(step.value) for step in steps]
    return (sum(signed, Decimal(0)) for signed in product(*(dict.fromkeys((value, -abs(value))) for value in values)))


def leads_to_a_total(survey: Survey, start: Spot) -> bool:
    """Whether this figure and the smaller ones printed next add up to a labelled one, which makes it a sum too."""
    later = [spot for spot, _ in survey.captioned(Kind.NUMBER) if spot.span > start.span and is_amount(spot)]
    labelled, value = labelled_figures(survey, survey.view.columns, LABELLED), Decimal(start.value)
    for count, (step, end) in enumerate(pairwise(later[: MOST_STEPS + 1]), start=1):
        if abs(Decimal(step.value)) >= abs(value):
            break
        if end.span in labelled and (change := Decimal(end.value) - value) and change in changes(later[:count]):
            return True
    return False
