"""Finds the values in a document's lines, each read the way the whole document means it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from babel import Locale

from extraction.language.detect import Written, written_in
from extraction.values.currencies import Currencies
from extraction.values.date_order import DateOrder
from extraction.values.dates import PrintedDate, calendar_words, printed_dates
from extraction.values.figures.numbers import Numbers
from extraction.values.lines import pieces, readable, with_fields_apart
from extraction.values.mention import Kind, Mention
from extraction.values.partial_dates import partial_dates
from extraction.values.patterns import FINDERS
from extraction.values.words import has_digit

SCANNED = frozenset({Kind.NUMBER, Kind.DATE, Kind.MONTH, Kind.YEAR, Kind.CURRENCY, *FINDERS})
"""The kinds that are known by their shape alone."""


class Habits(NamedTuple):
    """How a sender writes dates and numbers, where known."""

    day_first: bool | None = None
    decimal_mark: str | None = None


class _Piece(NamedTuple):
    """A line, or a stretch of a very long one, ready to be read."""

    offset: int
    text: str
    dates: tuple[PrintedDate, ...]
    undated: str


@lru_cache(maxsize=2000)
def _piece(offset: int, text: str, written: Written) -> _Piece:
    """Most of a page's lines stand in every document of its layout."""
    dates, undated = printed_dates(text, written), text
    for printed in dates:
        undated = undated[: printed.start] + " " * (printed.end - printed.start) + undated[printed.end :]
    return _Piece(offset, text, tuple(dates), undated)


class Scanner:
    def __init__(self, lines: Sequence[str], locale: str | None = None) -> None:
        self._lines = with_fields_apart([readable(line) for line in lines])
        self._text = "\n".join(self._lines)
        self._locale = Locale.parse(locale.replace("-", "_")) if locale else None
        self._written = written_in(self._text, self._locale.language if self._locale else "")
        self._pieces = [self._cut(line) for line in self._lines]
        dates = [printed for line in self._pieces for piece in line for printed in piece.dates]
        self._order = DateOrder(dates, self._text, self._locale, self._written)
        self._habits = Habits()

    def assume(self, habits: Habits) -> None:
        """Fall back on these before the locale. Call it before any value is read."""
        self._habits, self._order.habit = habits, habits.day_first

    def habits(self) -> Habits:
        """What this document's own figures show."""
        return Habits(self._order.shown(), self._numbers.mark)

    def in_line(self, kind: Kind, index: int) -> list[Mention]:
        return self._find(kind, self._pieces[index], index)

    def in_text(self, kind: Kind, text: str) -> list[Mention]:
        """The values in text from elsewhere, such as a model's copy, under this document's conventions."""
        return self._find(kind, self._cut(readable(text)), None)

    def is_of_the_calendar(self, word: str) -> bool:
        """Whether a word, as `words` spells it, names a month or a weekday."""
        return word in calendar_words(self._written.codes)

    def _cut(self, line: str) -> list[_Piece]:
        return [_piece(offset, text, self._written) for offset, text in pieces(line)]

    def _find(self, kind: Kind, line: list[_Piece], index: int | None) -> list[Mention]:
        if len(line) == 1:
            return self._in_piece(kind, line[0], index)
        return [
            replace(found, start=found.start + piece.offset, end=found.end + piece.offset)
            for piece in line
            for found in self._in_piece(kind, piece, index)
        ]

    def _in_piece(self, kind: Kind, piece: _Piece, index: int | None) -> list[Mention]:
        match kind:
            case Kind.DATE:
                return [self._order.mention(printed) for printed in piece.dates]
            case Kind.MONTH | Kind.YEAR:
                partial = partial_dates(piece.undated, self._written, years_too=kind is Kind.YEAR)
                return sorted([*self._in_piece(Kind.DATE, piece, index), *partial], key=lambda found: found.start)
            case Kind.NUMBER:
                return self._numbers.find(piece.undated, index, self._lines[index - 1] if index else "")
            case Kind.CURRENCY:
                return self._currencies.find(piece.text)
            case Kind.IDENTIFIER:
                return list(FINDERS[kind](piece.undated)) if has_digit(piece.undated) else []
            case _:
                return list(FINDERS[kind](piece.text))

    @property
    def _own_mark(self) -> str | None:
        """The decimal mark of the document's language, where the view states no locale."""
        return None if self._locale else self._written.decimal_mark

    @cached_property
    def _currencies(self) -> Currencies:
        return Currencies(self._text, self._locale)

    @cached_property
    def _numbers(self) -> Numbers:
        text = "\n".join("".join(piece.undated for piece in line) for line in self._pieces)
        return Numbers(text, self._locale, self._currencies, self._habits.decimal_mark or self._own_mark)
