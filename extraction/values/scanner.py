"""Finds the values in a document's lines, each read the way the whole document means it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from babel import Locale

from extraction.values.currencies import Currencies
from extraction.values.date_order import DateOrder
from extraction.values.dates import PrintedDate, printed_dates
from extraction.values.mention import Kind, Mention
from extraction.values.numbers import Numbers
from extraction.values.patterns import FINDERS

SCANNED = frozenset({Kind.NUMBER, Kind.DATE, Kind.CURRENCY, *FINDERS})
"""The kinds that are known by their shape alone."""


class Habits(NamedTuple):
    """How a sender writes dates and numbers, where known."""

    day_first: bool | None = None
    decimal_mark: str | None = None


class Scanner:
    def __init__(self, lines: Sequence[str], locale: str | None = None) -> None:
        self._lines = lines
        self._text = "\n".join(lines)
        self._locale = Locale.parse(locale.replace("-", "_")) if locale else None
        self._dates = [printed_dates(line) for line in lines]
        self._order = DateOrder([printed for line in self._dates for printed in line], self._text, self._locale)
        self._habits = Habits()

    def assume(self, habits: Habits) -> None:
        """Fall back on these before the locale. Call it before any value is read."""
        self._habits, self._order.habit = habits, habits.day_first

    def habits(self) -> Habits:
        """What this document's own figures show."""
        return Habits(self._order.shown(), self._numbers.mark)

    def in_line(self, kind: Kind, index: int) -> list[Mention]:
        return self._find(kind, self._lines[index], self._dates[index])

    def in_text(self, kind: Kind, text: str) -> list[Mention]:
        """The values in text from elsewhere, such as a model's copy, under this document's conventions."""
        return self._find(kind, text, printed_dates(text))

    def _find(self, kind: Kind, line: str, dates: list[PrintedDate]) -> list[Mention]:
        match kind:
            case Kind.DATE:
                return [self._order.mention(printed) for printed in dates]
            case Kind.NUMBER:
                return self._numbers.find(_without(dates, line))
            case Kind.CURRENCY:
                return self._currencies.find(line)
            case Kind.IDENTIFIER:
                return list(FINDERS[kind](_without(dates, line)))
            case _:
                return list(FINDERS[kind](line))

    @cached_property
    def _currencies(self) -> Currencies:
        return Currencies(self._text, self._locale)

    @cached_property
    def _numbers(self) -> Numbers:
        text = "\n".join(_without(dates, line) for dates, line in zip(self._dates, self._lines, strict=True))
        return Numbers(text, self._locale, self._currencies, self._habits.decimal_mark)


def _without(dates: list[PrintedDate], line: str) -> str:
    for printed in dates:
        line = line[: printed.start] + " " * (printed.end - printed.start) + line[printed.end :]
    return line
