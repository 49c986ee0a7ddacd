"""Dates and times as they are printed, with month names in each language that has a file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cache

from babel import Locale

from extraction.language import any_of, languages, mapped
from extraction.values.words import unaccent

_ZONES = mapped("dates.zones")
_AFTER_TIME = any_of("dates.after_time")

_DAY = rf"(?P<day>\d\d?)(?: ?{any_of('dates.ordinal_endings')}(?![a-z]))?"
_MONTH = r"(?P<month>[^\W\d_]{3,12})\.?"
_YEAR = r"(?P<year>(?:19|20)\d\d|['’]?\d\d(?![:.,]\d))"
_FORMS = [
    re.compile(rf"(?<![\d.,/]){form}(?!\d|[/.]\d)", re.IGNORECASE)
    for form in (
        r"(?<![\w-])(?P<year>(?:19|20)\d\d)(?P<mark>[-/.]) ?(?P<month>\d\d?)(?P=mark) ?(?P<day>\d\d?)(?!-\d{1,3}\b)",
        r"(?P<year>\d{4}) ?[年년] ?(?P<month>\d\d?) ?[月월] ?(?P<day>\d\d?) ?[日일]",
        r"(?P<day>\d\d?) ?(?P<mark>/) ?(?P<month>\d\d?) ?/ ?(?P<year>(?:19|20)\d\d)",
        r"(?P<day>\d\d?)(?P<mark>\.) ?(?P<month>\d\d?)\. ?(?P<year>(?:19|20)\d\d)",
        r"(?P<day>\d\d?)(?P<mark>[/.])(?P<month>\d\d?)(?P=mark)(?P<year>\d\d)",
        r"(?<!\w-)(?P<day>\d\d?)(?P<mark>-)(?P<month>\d\d?)-(?P<year>(?:19|20)?\d\d)(?!-\d)",
        rf"{_DAY}\.?(?: {any_of('dates.before_month')}\b)?[ /-]?{_MONTH}"
        rf"(?: {any_of('dates.before_year')}| ?,)?[ /-]?{_YEAR}",
        rf"\b{_MONTH}[ /-]?{_DAY}(?: ?, ?|[ /-]){_YEAR}",
        rf"(?P<year>(?:19|20)\d\d)\.?[ -]{_MONTH}[ -]{_DAY}",
    )
]
_COULD_BE_A_DATE = re.compile(r"(?:19|20)\d\d|\d\.\d\d?\.\d|\d(?![.,]\d)[^\t\d]{1,24}\d\d|\d,\d\d\b(?!\t|$)")
_TIME = re.compile(
    rf"(?:T|[,\s]\s?(?:(?:{any_of('dates.before_time')}|-|@) )?)(?P<hour>\d\d?)"
    rf"(?:(?:[:h]|\.(?=\d\d ?(?:[ap]\.?m\b|{_AFTER_TIME})))(?P<minute>\d\d)"
    rf"(?::(?P<second>\d\d)(?:\.\d+)?)?|(?= ?[ap]\.?m\b))(?: ?(?P<half>[ap])\.?m\b\.?| {_AFTER_TIME})?"
    rf"(?: ?\(?(?P<zone>{'|'.join(_ZONES)})\b\)?)?(?:(?: (?=[+-]\d\d:?00\b|\+))?(?P<offset>[+-]\d\d?(?::?\d\d)?)\b)?",
    re.IGNORECASE,
)
_UNTIL = re.compile(rf" ?(?:[-–]|{any_of('dates.until')}) ?(\d\d?)(?::\d\d)? ?([ap])\.?m\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class PrintedDate:
    start: int
    end: int
    day_first: date | None
    month_first: date | None
    """Where the month is named or the year leads, both readings are that one day."""
    mark: str = ""
    """What stands between the figures, where their order is a convention."""
    time: str = ""
    """The ISO 8601 time that follows the day, with its leading T."""


@cache
def _months(*codes: str) -> dict[str, int]:
    months: dict[str, int] = {}
    for language in codes:
        for context in Locale(language).months.values():
            for width in ("wide", "abbreviated"):
                for number, name in context[width].items():
                    months.setdefault(unaccent(name).rstrip("."), number)
    return months | mapped("dates.months")


def month_number(name: str) -> int | None:
    # English first: loading every language takes a noticeable moment.
    name = unaccent(name)
    return int(name) if name.isdigit() else _months("en").get(name) or _months(*languages()).get(name)


def printed_dates(line: str) -> list[PrintedDate]:
    found: list[PrintedDate] = []
    if _COULD_BE_A_DATE.search(line):
        for printed in _every_form(line):
            if all(printed.end <= other.start or printed.start >= other.end for other in found):
                found.append(printed)
    return sorted(found, key=lambda printed: printed.start)


def _every_form(line: str) -> Iterator[PrintedDate]:
    for form in _FORMS:
        position = 0
        while match := form.search(line, position):
            printed = _read(match)
            position = match.end() if printed else match.start() + 1
            if printed:
                yield printed
                yield from _start_of_range(line, printed)


def _start_of_range(line: str, end: PrintedDate) -> Iterator[PrintedDate]:
    """The 3 of "3-7 March 2026"."""
    first = re.search(r"(?<![\w/.-])(\d\d?) ?[-–] ?$", line[: end.start])
    if first and end.day_first and not end.mark and line[end.start].isdigit() and 0 < int(first[1]) < end.day_first.day:
        day = end.day_first.replace(day=int(first[1]))
        yield PrintedDate(*first.span(1), day, day)


def _read(match: re.Match[str]) -> PrintedDate | None:
    day, month = int(match["day"]), month_number(match["month"])
    if month is None:
        return None
    year = int(match["year"].lstrip("'’"))
    if year < 100:
        year += 2000 if 2000 + year <= date.today().year + 30 else 1900
    mark = match.groupdict().get("mark") or "" if match.start("day") < match.start("year") else ""
    day_first = _day(year, month, day)
    month_first = _day(year, day, month) if mark else day_first
    if not (day_first or month_first):
        return None
    clock = _TIME.match(match.string, match.end())
    time = _time(clock) if clock else ""
    return PrintedDate(
        match.start(), clock.end() if clock and time else match.end(), day_first, month_first, mark, time
    )


def time_in(text: str) -> str:
    """The first clock time in a text, in ISO 8601 with its leading T."""
    clock = _TIME.search(f" {text}")
    return _time(clock) if clock else ""


def _day(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None


def _time(clock: re.Match[str]) -> str:
    hour, minute, second = (int(clock[part] or 0) for part in ("hour", "minute", "second"))
    until = _UNTIL.match(clock.string, clock.end("minute") if clock["minute"] else clock.end())
    half = clock["half"] or (until[2] if until and hour % 12 <= int(until[1]) % 12 else "")  # 2:00 - 4:00 pm
    if half and hour <= 12:
        hour = hour % 12 + (12 if half.lower() == "p" else 0)
    if hour > 23 or minute > 59 or second > 59:
        return ""
    return f"T{hour:02}:{minute:02}:{second:02}{_offset(clock)}"


def _offset(clock: re.Match[str]) -> str:
    # "09:00-11:00" is a span of hours; a bare negative offset needs seconds or a zone's name before it.
    offset = clock["offset"]
    if offset and (offset[0] == "+" or clock["second"] or clock["zone"] or clock[0][0] == "T"):
        digits = offset[1:].replace(":", "")
        hours, minutes = (digits, "00") if len(digits) <= 2 else (digits[:-2], digits[-2:])
        return f"{offset[0]}{int(hours):02}:{minutes}" if int(hours) <= 14 and int(minutes) < 60 else ""
    return f"{_ZONES[clock['zone'].upper()]:+03}:00" if clock["zone"] else ""
