"""Printed years: in two digits, or counted from a Japanese era, the Republic of China or the Buddha."""

from __future__ import annotations

import re
from datetime import date
from typing import NamedTuple

from extraction.language import languages, mapped
from extraction.language.detect import Written

_ERAS: dict[str, int] = mapped("dates.eras")
ERA = "|".join(re.escape(name) for name in sorted(_ERAS, key=len, reverse=True))
_CALENDARS = {code: years for code, file in languages().items() if (years := file.get("dates", {}).get("calendar"))}
"""What a language adds to a year that it prints with no era."""
_EARLIEST, _AHEAD = 1900, 100
"""Births and long leases keep within these; a Hijri or a Buddhist year does not."""
_PAST, _FUTURE = 30, 15
"""Further from today than this, two digits may well mean another century or another calendar."""
_PIVOT = 30
"""Two digits that would lie more years ahead than this belong to the last century."""


class Year(NamedTuple):
    number: int
    unexplained: str = ""


def is_plausible(year: int) -> bool:
    return _EARLIEST <= year <= date.today().year + _AHEAD


def read_year(figure: str, era: str, written: Written) -> Year | None:
    """The common-era year; None where no calendar that we know makes one of it."""
    if era:
        return _in_era(figure, era, written)
    if not figure.isdigit():
        return None
    number = int(figure)
    if len(figure) == 4 and is_plausible(number):
        return Year(number)
    own = [years for code, years in _CALENDARS.items() if code in written.codes]
    if len(figure) == 2:
        return _in_a_century(figure, own)
    if local := [number + years for years in own if _is_near(number + years)]:
        return Year(local[0])
    foreign = [number + years for years in _CALENDARS.values() if len(figure) == 4 and _is_near(number + years)]
    return Year(foreign[0], f"the year {figure}") if foreign else None


def _in_era(figure: str, era: str, written: Written) -> Year | None:
    years = _ERAS[era]
    if years <= 0 and len(figure) == 2:
        return _in_a_century(figure, [years])
    year = (int(figure) if figure.isdigit() else 1) + years  # an era's first year is written with a word
    # A lone letter may as well start a revision's number.
    own_eras = [name for code in written.codes for name in languages()[code].get("dates", {}).get("eras", ())]
    is_sure = (len(era) > 1 or era in own_eras) and year <= date.today().year + _FUTURE
    return Year(year, "" if is_sure else era) if is_plausible(year) else None


def _in_a_century(figure: str, calendars: list[int]) -> Year:
    """The nearest year that ends so: 69 is 2026 in Thailand, where that year is 2569."""
    latest = date.today().year + _PIVOT
    options = [latest - (latest - years - int(figure)) % 100 for years in (0, *calendars) if years <= 0]
    year = min(options, key=lambda option: abs(option - date.today().year))
    return Year(year, "" if _is_near(year) else f"the year {figure}")


def _is_near(year: int) -> bool:
    return -_PAST <= year - date.today().year <= _FUTURE
