"""Whether a document's 03/04/2026 is in April or in March."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import combinations

from babel import Locale

from extraction.language import any_of, pattern
from extraction.language.detect import Written
from extraction.values.currencies import signs, signs_in
from extraction.values.dates import PrintedDate
from extraction.values.mention import Mention
from extraction.values.names import UK_POSTCODE, US_POSTCODE

_STATED_DAYS = pattern("dates.stated_days")
_DD, _YY = any_of("dates.day_letters"), any_of("dates.year_letters")
_STATED_ORDER = re.compile(rf"\b(?:(?P<day>{_DD}[-/.]mm)|mm[-/.]dd)[-/.]{_YY}", re.IGNORECASE)
_HOMES = {"USD": (US_POSTCODE, False), "GBP": (UK_POSTCODE, True)}


class DateOrder:
    """Settles the order from the page's evidence, then by the locale or the language, or leaves it open."""

    def __init__(self, dates: Sequence[PrintedDate], text: str, locale: Locale | None, written: Written) -> None:
        self._dates, self._text, self._locale, self._written = dates, text, locale, written
        self._by_mark: dict[str, set[bool]] = {}
        self.habit: bool | None = None
        """Whether this sender's earlier documents put the day first."""

    def shown(self) -> bool | None:
        """Whether the day comes first, going only by the dates that can be read in one way."""
        orders = {p.month_first is None for p in self._dates if not (p.day_first and p.month_first)}
        return orders.pop() if len(orders) == 1 else None

    def mention(self, printed: PrintedDate) -> Mention:
        days = [printed.day_first, printed.month_first]
        if days[0] == days[1] or None in days:
            days = [days[0] or days[1]]
        elif len(orders := self._orders(printed.mark)) == 1:
            days = days[:1] if True in orders else days[1:]
        elif "$" in self._text:
            days.reverse()  # only the guess that is shown for review
        values = [f"{day}{printed.time}" for day in days]
        other = values[1] if len(values) > 1 else None
        return Mention(printed.start, printed.end, values[0], other, unexplained=printed.unexplained)

    def _orders(self, mark: str) -> set[bool]:
        """The orders, True for day first, that the strongest evidence at hand allows."""
        if mark not in self._by_mark:
            alike = [printed for printed in self._dates if printed.mark == mark]
            self._by_mark[mark] = (
                {printed.month_first is None for printed in alike if not (printed.day_first and printed.month_first)}
                or {bool(match["day"]) for match in _STATED_ORDER.finditer(self._text)}
                or self._spelled_out(alike)
                or self._stated_interval(alike)
                or self._by_convention(mark)
            )
        return self._by_mark[mark]

    def _spelled_out(self, alike: list[PrintedDate]) -> set[bool]:
        """The same day is printed elsewhere with its month named."""
        certain = {printed.day_first for printed in self._dates if not printed.mark}
        open_ = [printed for printed in alike if printed.day_first != printed.month_first]
        return {
            first for first in (True, False) if any((p.day_first if first else p.month_first) in certain for p in open_)
        }

    def _stated_interval(self, alike: list[PrintedDate]) -> set[bool]:
        """Only one order puts two dates as many days apart as the text says."""
        stated = {int(match[match.lastindex or 0]) for match in _STATED_DAYS.finditer(self._text)} - {0}
        orders = set()
        for first in (True, False):
            days = {day for printed in alike if (day := printed.day_first if first else printed.month_first)}
            if len(days) <= 4 and any(abs((one - other).days) in stated for one, other in combinations(days, 2)):
                orders.add(first)
        return orders if len(orders) == 1 else set()

    def _by_convention(self, mark: str) -> set[bool]:
        if self.habit is not None:
            return {self.habit}
        if self._locale:
            short = self._locale.date_formats["short"].pattern
            if not short.startswith("y"):
                return {short.index("d") < short.index("M")}
        # Spanish is also written in the United States, with the month first.
        if self._written.date_order == "dmy" and not US_POSTCODE.search(self._text):
            return {True}
        # No locale writes the month first with dots.
        return {True} if mark == "." else self._by_country()

    def _by_country(self) -> set[bool]:
        """Two addresses in one country and no currency but its own: both ends write dates that country's way."""
        printed = {signs()[sign][0] for sign in signs_in(self._text)}
        homes = {currency: set(address.findall(self._text)) for currency, (address, _) in _HOMES.items()}
        domestic = (c for c, found in homes.items() if len(found) > 1 and printed == {c})
        return {_HOMES[c][1] for c in domestic if not any(homes[other] for other in homes if other != c)}
