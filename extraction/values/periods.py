"""Spans of time, each as a count and a unit: "Net 30", "two (2) years", "the second anniversary"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Literal, NamedTuple, cast, get_args

from extraction.language import any_of, mapped, meanings, pattern
from extraction.values.lines import plain_figures
from extraction.values.mention import Mention
from extraction.values.spelled import SPELLED, spelled

Unit = Literal["day", "week", "month", "year"]


class Period(NamedTuple):
    count: Decimal  # type: ignore[assignment]  # hides tuple.count, which a period has no use for
    unit: Unit


EXACTLY = {("year", "month"): 12, ("week", "day"): 7}
"""How many of a smaller unit make a larger one, where that never varies."""

_SIZES = get_args(Unit)
_UNITS = meanings("periods.units")
_ORDINALS: dict[str, int] = mapped("periods.ordinals")
_SPAN = re.compile(
    rf"(?<![A-Za-z\d.,/])(?:(?P<words>{SPELLED})(?: ?\((?P<repeated>\d+)\))?|\((?P<bracketed>\d+)\)"
    rf"|(?P<figure>\d{{1,3}}(?:[.,]\d+)?))[ -]?"
    rf"(?:(?P<working>{any_of('periods.working')} )|{any_of('periods.plain')} )?"
    rf"(?P<unit>{'|'.join(sorted(_UNITS, key=len, reverse=True))})(?![a-zà-ÿ])",
    re.IGNORECASE,
)
_ASKED_IN = re.compile(rf"(?:\b{any_of('periods.asked_in')} (?:\w+ )??|\()({'|'.join(_UNITS)})\b", re.IGNORECASE)
_ANNIVERSARY = re.compile(
    rf"\b(?:(?P<words>{'|'.join(_ORDINALS)})(?: \(\w+\))?|(?P<figure>\d\d?){any_of('dates.ordinal_endings')}) "
    + any_of("periods.anniversary"),
    re.IGNORECASE,
)


def durations(line: str) -> Iterator[Mention]:
    """The spans of time in a line, as printed. "Two years and six months" is one."""
    found: list[tuple[int, int]] = []
    unit = ""
    for match in _SPAN.finditer(line):
        start, smaller = match.start(), _UNITS.get(match["unit"].lower(), "day")
        goes_on = found and _SIZES.index(smaller) < _SIZES.index(unit)
        if goes_on and pattern("periods.joined_by").fullmatch(line, found[-1][1], start):
            start = found.pop()[0]
        found.append((start, match.end()))
        unit = smaller
    return (Mention(start, end, line[start:end]) for start, end in found)


def periods(text: str) -> list[Period]:
    """The spans that can be reckoned with. Working days are none, since holidays decide how long they last."""
    text = plain_figures(text)
    found: list[Period] = []
    for match in _SPAN.finditer(text):
        count = _count(match)
        if count is not None and not match["working"] and not pattern("periods.not_after").match(text, match.end()):
            found.append(Period(count, cast(Unit, _UNITS.get(match["unit"].lower(), "day"))))
    for match in _ANNIVERSARY.finditer(text):
        found.append(Period(Decimal(match["figure"] or _ORDINALS[match["words"].lower()]), "year"))
    for match in pattern("periods.net_days").finditer(text):
        if not _SPAN.match(text, match.start(match.lastindex or 0)):
            found.append(Period(Decimal(match[match.lastindex or 0]), "day"))
    return list(dict.fromkeys(found))


@lru_cache(maxsize=2000)
def unit_asked(name: str, description: str) -> Unit | None:
    """The unit of a column such as "The term in months", or `term_months`; None unless it names just one."""
    named = [match[1] for match in _ASKED_IN.finditer(description)] or re.split("[_ ]", name)[-1:]
    units = {_UNITS.get(word.lower()) for word in named}
    return cast(Unit | None, units.pop()) if len(units) == 1 else None


def _count(match: re.Match[str]) -> Decimal | None:
    """None where words and figure disagree, as in "thirty (60) days", or the figure may be grouped, as in 1,095."""
    if not match["words"]:
        figure = match["figure"] or match["bracketed"]
        return None if re.search(r"[.,]\d{3}", figure) else Decimal(figure.replace(",", "."))
    count = spelled(match["words"])
    return None if count is None or int(match["repeated"] or count) != count else Decimal(count)
