"""Dates that lack their day, or their month too: "Mar 2022", "03/2022", "2020"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date

from extraction.language import any_of
from extraction.language.detect import Written
from extraction.values.dates import MONTH, YEAR_IN_ERA, month_number
from extraction.values.mention import Mention
from extraction.values.years import read_year

_YEAR = r"(?P<year>(?:19|20)\d\d)"
_MONTHS = [
    re.compile(rf"{form}(?!\d|[/.,]\d)", re.IGNORECASE)
    for form in (
        rf"\b{MONTH},?[ /-]?(?P<year>[12]\d{{3}})",
        rf"\b{MONTH} ?['’](?P<year>\d\d)",
        rf"{YEAR_IN_ERA} ?{any_of('dates.year_signs')} ?(?P<month>\d\d?) ?{any_of('dates.month_signs')}",
        rf"(?<![\w.,/])(?P<month>\d\d?)(?:/|(?<=\d\d)[.-]){_YEAR}",
        rf"(?<![\w.,/-]){_YEAR}(?P<mark>[-/])(?P<month>\d\d)(?!-\d\d?\b)",
    )
]
_BARE_YEAR = re.compile(rf"(?<![A-Za-z\d.,/$€£#])(?<![A-Za-z]-){_YEAR}(?![A-Za-z\d%]|[.,/]\d)")


def partial_dates(line: str, written: Written, years_too: bool) -> list[Mention]:
    """In ISO 8601's short forms, 2022-03 and 2020. The line comes with its whole dates blanked out."""
    found: list[Mention] = []
    for mention in (*_months(line, written), *(_years(line) if years_too else ())):
        if all(mention.end <= other.start or mention.start >= other.end for other in found):
            found.append(mention)
    return found


def _months(line: str, written: Written) -> Iterator[Mention]:
    for match in (match for form in _MONTHS for match in form.finditer(line)):
        parts, month = match.groupdict(), month_number(match["month"])
        year = read_year(match["year"], parts.get("era") or "", written)
        if year and month and month <= date.max.month:
            # 2011-12 is December, or the season that ends in 2012.
            is_season = parts.get("mark") and (year.number + 1) % 100 == month
            unexplained = match[0] if is_season else year.unexplained
            yield Mention(*match.span(), f"{year.number}-{month:02}", unexplained=unexplained)


def _years(line: str) -> Iterator[Mention]:
    return (Mention(*match.span(), match[0]) for match in _BARE_YEAR.finditer(line))
