"""Dates and times as they are printed, with month names in each language that has a file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from functools import cache

from babel import Locale

from extraction.core.light import light
from extraction.language import any_of, languages, listed, mapped, pattern
from extraction.language.detect import Written
from extraction.values.words import unaccent
from extraction.values.years import ERA, read_year

_ZONES = mapped("dates.zones")
_AFTER_TIME = any_of("dates.after_time")

_DAY = rf"(?P<day>\d\d?)(?: ?{any_of('dates.ordinal_endings')}(?![a-z]))?"
MONTH = r"(?P<month>[^\W\d_]{3,12}|[\u0e01-\u0e4e][\u0e01-\u0e4e.]{2,11})\.?"  # Thai has vowel marks, and inner stops
_ERA = rf"(?:(?<![A-Za-z])(?P<era>(?-i:{ERA})) ?)"
YEAR_IN_ERA = rf"{_ERA}?(?P<year>\d{{1,4}}|{any_of('dates.first_year')})"
_YEAR = rf"{_ERA}?(?P<year>[12]\d{{3}}|['’]?\d\d(?![:.,]\d))"
_FORMS = [
    re.compile(rf"(?<![\d.,/]){form}(?!\d|[/.]\d)", re.IGNORECASE)
    for form in (
        rf"{YEAR_IN_ERA} ?{any_of('dates.year_signs')} ?(?P<month>\d\d?) ?"
        rf"{any_of('dates.month_signs')} ?(?P<day>\d\d?) ?{any_of('dates.day_signs')}",
        rf"{_ERA}(?P<year>\d{{1,4}})(?P<mark>[-/.]) ?(?P<month>\d\d?)(?P=mark) ?(?P<day>\d\d?)",
        r"(?<![A-Za-z_-])(?P<year>[12]\d\d\d?)(?P<mark>[-/.]) ?(?P<month>\d\d?)(?P=mark) ?(?P<day>\d\d?)(?!-\d{1,3}\b)",
        r"(?P<day>\d\d?) ?(?P<mark>/) ?(?P<month>\d\d?) ?/ ?(?P<year>[12]\d{3})",
        r"(?P<day>\d\d?)(?P<mark>\.) ?(?P<month>\d\d?)\. ?(?P<year>[12]\d{3})",
        r"(?P<day>\d\d?)(?P<mark>[/.])(?P<month>\d\d?)(?P=mark)(?P<year>\d\d)",
        r"(?<!\w-)(?P<day>\d\d?)(?P<mark>-)(?P<month>\d\d?)-(?P<year>(?:[12]\d)?\d\d)(?!-\d)",
        rf"{_DAY}\.?(?: {any_of('dates.before_month')}\b)?[ /-]?{MONTH}"
        rf"(?: {any_of('dates.before_year')}| ?,)?[ /-]?{_YEAR}",
        rf"\b{MONTH}[ /-]?{_DAY}(?: ?, ?|[ /-]|\. ?(?=\d{{4}})){_YEAR}",
        rf"(?P<year>(?:19|20)\d\d)\.?[ -]{MONTH}[ -]{_DAY}",
    )
]
_COULD_BE_A_DATE = re.compile(
    r"(?:19|20|25)\d\d|\d\.\d\d?\.\d|\d(?![.,]\d)[^\t\d]{1,24}\d\d|\d,\d\d\b(?!\t|$)|\d/\d\d?/\d|\d ?[^\x00-\x7f] ?\d"
)
_LONE_PREFIX = re.compile(r"(?<![^\W\d])[A-Za-z]\.?$")
_ABBREVIATED = 3
"""A month's name of so few letters may be a word of another language: "Pro" is December in Czech."""
_TIME = re.compile(
    rf"(?:T|[,\s]\s?(?:(?:{any_of('dates.before_time')}|-|@) )?)(?P<hour>\d\d?)"
    rf"(?:(?:[:h]|\.(?=\d\d ?(?:[ap]\.?m\b|{_AFTER_TIME})))(?P<minute>\d\d)"
    rf"(?::(?P<second>\d\d)(?:\.\d+)?)?|(?= ?[ap]\.?m\b))(?: ?(?P<half>[ap])\.?m\b\.?| {_AFTER_TIME})?"
    rf"(?: ?\(?(?P<zone>(?-i:{'|'.join(_ZONES)}))\b\)?)?"
    r"(?:(?: (?=[+-]\d\d:?00\b|\+))?(?P<offset>[+-]\d\d?(?::?\d\d)?)\b)?",
    re.IGNORECASE,
)
_UNTIL = re.compile(rf" ?(?:[-–]|{any_of('dates.until')}) ?(\d\d?)(?::\d\d)? ?([ap])\.?m\b", re.IGNORECASE)


@light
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
    unexplained: str = ""


@cache
def _months(*codes: str) -> dict[str, int]:
    months: dict[str, int] = {}
    for language in codes:
        for context in Locale(language).months.values():
            for width in ("wide", "abbreviated"):
                for number, name in context[width].items():
                    months.setdefault(_month_key(name), number)
    return months | mapped("dates.months")


@cache
def calendar_words(codes: frozenset[str]) -> frozenset[str]:
    """The full names of the months and the weekdays, in English and in some other languages."""
    calendars = (names for code in {"en", *codes} for names in (Locale(code).months, Locale(code).days))
    return frozenset(unaccent(name) for names in calendars for use in names.values() for name in use["wide"].values())


def _month_key(name: str) -> str:
    return unaccent(name).replace(".", "")


def month_number(name: str) -> int | None:
    # English first: loading every language takes a noticeable moment.
    name = _month_key(name)
    if name.isdecimal() or name in _months("en"):
        return _months("en").get(name) or int(name)
    spellings = (name.removeprefix(prefix) for prefix in ("", *listed("dates.month_prefixes")))
    return next(filter(None, map(_months(*languages()).get, spellings)), None)


def printed_dates(line: str, written: Written) -> list[PrintedDate]:
    found: list[PrintedDate] = []
    if _COULD_BE_A_DATE.search(line):
        for printed in _every_form(line, written):
            if all(printed.end <= other.start or printed.start >= other.end for other in found):
                found.append(printed)
    return sorted(found, key=lambda printed: printed.start)


def _every_form(line: str, written: Written) -> Iterator[PrintedDate]:
    for form in _FORMS:
        position = 0
        while match := form.search(line, position):
            printed = _read(match, written)
            position = match.end() if printed else match.start() + 1
            if printed:
                yield printed
                yield from _start_of_range(line, printed)


def _start_of_range(line: str, end: PrintedDate) -> Iterator[PrintedDate]:
    """The 3 of "3-7 March 2026"."""
    first = re.search(r"(?<![\w/.-])(\d\d?) ?[-–] ?$", line[: end.start])
    if first and end.day_first and not end.mark and line[end.start].isdigit() and 0 < int(first[1]) < end.day_first.day:
        day = end.day_first.replace(day=int(first[1]))
        yield PrintedDate(*first.span(1), day, day, unexplained=end.unexplained)


def _read(match: re.Match[str], written: Written) -> PrintedDate | None:
    parts = match.groupdict()
    day, month, figure = int(match["day"]), month_number(match["month"]), match["year"].lstrip("'’")
    mark = parts.get("mark") or "" if match.start("day") < match.start("year") else ""
    if month is None:
        return None
    unexplained = _unknown_era(match)
    if _may_be_a_word(match, written):
        if len(figure) == 2:
            return None
        unexplained = match["month"] if written.codes else unexplained
    if mark and len(figure) == 2 and written.date_order == "ymd" and len(match["day"]) == 2 and int(figure) <= 31:
        day, figure, mark, unexplained = int(figure), match["day"], "", f"the year {match['day']}"
    year = read_year(figure, parts.get("era") or "", written)
    if year is None:
        return None
    day_first = _day(year.number, month, day)
    month_first = _day(year.number, day, month) if mark else day_first
    if not (day_first or month_first):
        return None
    printed = PrintedDate(*match.span(), day_first, month_first, mark, unexplained=unexplained or year.unexplained)
    clock = _TIME.match(match.string, match.end())
    return replace(printed, end=clock.end(), time=_time(clock)) if clock and _time(clock) else printed


def _may_be_a_word(match: re.Match[str], written: Written) -> bool:
    """Whether the month is a few letters between spaces, of a language that the document is not written in."""
    name = match["month"]
    if len(name) > _ABBREVIATED or not (name.isascii() and name.isalpha()) or re.search("[-/.]", match[0]):
        return False
    return _month_key(name) not in _months("en", *sorted(written.codes))


def _unknown_era(match: re.Match[str]) -> str:
    """A letter before a date with a short year, or the mark of another calendar after any."""
    line = match.string
    if after := pattern("dates.other_calendars").match(line, match.end()):
        return after[0].strip()
    before = _LONE_PREFIX.search(line, max(match.start() - 2, 0), match.start())
    return before[0] if before and len(match["year"]) < 4 and match["month"].isdigit() else ""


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
