"""Recomputing a value that is not printed from the quoted ones that are.

A model names the value and what it rests on. If one small step leads from the quotes to that value, the step is
shown to the user; if none does, the value does not stand.
"""

from __future__ import annotations

import calendar
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from itertools import islice, permutations, product

from extraction.language import mapped, meanings, pattern
from extraction.values.periods import EXACTLY, Period

_MOST_SIGNED = 8
"""Up to this many figures may each be added or taken off. More are only added."""
_MOST_TRIES = 200
_SCALES = (2, 3, 4, 5, 6, 7, 8, 9)
"""Powers of ten that have a word in some language: hundreds to billions."""
_TIMES_A_YEAR = {"year": 1, "quarter": 4, "month": 12, "week": 52}


@dataclass(frozen=True, slots=True)
class Operand:
    """What one quote holds. "VAT 7% 0.70" holds two figures."""

    text: str
    figures: tuple[Decimal, ...] = ()
    days: tuple[date, ...] = ()
    periods: tuple[Period, ...] = ()
    unexplained: str = ""
    """The words near its figure that may change its size or sign."""
    around: str = ""
    """The lines that it stands in."""


def reread(value: Decimal, operands: Sequence[Operand]) -> str:
    """How one printed figure means this value, by a sign or a scale that is printed apart from it."""
    figures = [operand for operand in operands if operand.figures]
    if len(figures) != 1:
        return ""
    (operand,) = figures
    cues = [operand.unexplained, *(other.text for other in operands if other is not operand)]
    named = powers_named(" ".join(cues))
    for figure in filter(None, operand.figures):
        if value == -figure:
            return f"{figure}, taken as {value}"
        for power in named or (_SCALES if any(cues) else ()):
            if abs(value) == abs(figure.scaleb(power)):
                return f"{figure} × {10**power:,} = {value}"
    return ""


def powers_named(text: str) -> set[int]:
    return {power for word, power in mapped("numbers.scales").items() if word in text.casefold()}


def work_out_number(value: Decimal, operands: Sequence[Operand], whole: bool) -> str:
    """The working that gives this value, or nothing. `whole` says that the column may be a count."""
    exact: list[tuple[Decimal, str]] = []
    rounded = [*_converted(operands), *_between_dates(operands)]
    with_figures = [operand.figures for operand in operands if operand.figures]
    for figures in islice(product(*with_figures), _MOST_TRIES) if with_figures else ():
        exact += _sums(figures) if len(figures) > 1 else ()
        rounded += _at_another_rate(figures[0], operands) if len(figures) == 1 else _products(figures)
    if whole:
        exact.append((Decimal(len(operands)), f"a count of {len(operands)} entries"))
    found = [working for result, working in exact if result == value]
    found += [working for result, working in rounded if _rounds_to(result, value)]
    return f"{found[0]} = {value}" if found else ""


def _rounds_to(result: Decimal, value: Decimal) -> bool:
    """A product or a quotient may be rounded to the value's decimal places, but not to a whole number."""
    last_place = Decimal(1).scaleb(int(value.as_tuple().exponent))
    return result == value or (last_place < 1 and abs(result - value) <= last_place / 2)


def _sums(figures: Sequence[Decimal]) -> Iterator[tuple[Decimal, str]]:
    every_way = product((1, -1), repeat=len(figures))
    for signs in every_way if len(figures) <= _MOST_SIGNED else [(1,) * len(figures), (-1,) * len(figures)]:
        terms = [sign * figure for sign, figure in zip(signs, figures, strict=True)]
        yield sum(terms, Decimal(0)), " + ".join(map(str, terms)).replace("+ -", "− ")


def _at_another_rate(figure: Decimal, operands: Sequence[Operand]) -> Iterator[tuple[Decimal, str]]:
    """A yearly sum by the month, and so on. Where its lines say what it is for, it is for nothing else."""
    rates = meanings("periods.rates")
    said = re.findall(r"\w+", " ".join(operand.around for operand in operands).casefold())
    named = {rates[word] for word in said if word in rates}
    for (given, times), (wanted, parts) in permutations(_TIMES_A_YEAR.items(), 2):
        if given in named or not named:
            yield figure * times / parts, f"{figure} a {given}, for a {wanted}: {figure} × {times} ÷ {parts}"


def _products(figures: Sequence[Decimal]) -> Iterator[tuple[Decimal, str]]:
    for one, other in permutations(figures, 2) if len(figures) == 2 else ():
        yield one * other, f"{one} × {other}"
        yield one * other / 100, f"{one}% of {other}"
        if one:
            yield other / one * 100, f"{other} as a percentage of {one}"
            yield (one - other) / one * 100, f"{one} − {other} as a percentage of {one}"
        if other:
            yield one / other, f"{one} ÷ {other}"


def _converted(operands: Sequence[Operand]) -> Iterator[tuple[Decimal, str]]:
    for operand in operands:
        yield from ((period.count, f'"{operand.text}" in {period.unit}s') for period in operand.periods)
        for (large, small), times in EXACTLY.items():
            larger = [period.count * times for period in operand.periods if period.unit == large]
            smaller = [period.count for period in operand.periods if period.unit == small]
            for count in (*larger, *smaller, *map(sum, product(larger, smaller))):
                yield Decimal(count), f'"{operand.text}" in {small}s'
                yield Decimal(count) / times, f'"{operand.text}" in {large}s'


def _between_dates(operands: Sequence[Operand]) -> Iterator[tuple[Decimal, str]]:
    days = sorted(day for operand in operands for day in operand.days)
    if len(days) != 2:
        return
    first, last = days
    for end in (last, last + timedelta(1)):  # a term's last day belongs to it
        yield Decimal((end - first).days), f"days from {first} to {last}"
        months = (end.year - first.year) * 12 + end.month - first.month
        if _plus(first, Period(Decimal(months), "month")) == end:
            yield Decimal(months), f"months from {first} to {last}"
            yield Decimal(months) / 12, f"years from {first} to {last}"


def work_out_date(value: date, operands: Sequence[Operand]) -> str:
    """The working by which a printed date and a printed period give this day, or nothing."""
    bare_days = (Period(f, "day") for o in operands if not o.periods and not o.days for f in o.figures)
    periods = [*(period for operand in operands for period in operand.periods), *bare_days]
    to_month_end = any(pattern("periods.month_ends").search(operand.around) for operand in operands)
    for start, period in product((day for operand in operands for day in operand.days), periods):
        if (end := _plus(start, period)) is None:
            continue
        later = f"{start} + {period.count} {period.unit}{'' if period.count == 1 else 's'}"
        if value == end:
            return f"{later} = {value}"
        if value == end - timedelta(1) and period.unit in ("month", "year"):
            return f"the last day of {later} = {value}"
        if to_month_end and value == _end_of_month(end):
            return f"the end of the month after {later} = {value}"
    return ""


def _plus(start: date, period: Period) -> date | None:
    if period.count != period.count.to_integral() or not 0 <= period.count <= 1200:
        return None
    count = int(period.count)
    if period.unit in ("day", "week"):
        return start + timedelta(count * (7 if period.unit == "week" else 1))
    years, month = divmod(start.month - 1 + count * (12 if period.unit == "year" else 1), 12)
    last = _end_of_month(date(start.year + years, month + 1, 1))
    return last.replace(day=min(start.day, last.day))


def _end_of_month(day: date) -> date:
    return day.replace(day=calendar.monthrange(day.year, day.month)[1])
