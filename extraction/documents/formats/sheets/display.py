"""A cell's value as its number format displays it, in the format language of Excel.

Which mark parts thousands, and whether the day comes first, depend on the viewer's computer. The file knows
the value, so where the display could be read in two ways, the form that has only one reading is given.
"""

from __future__ import annotations

import operator
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext
from itertools import takewhile

from babel.dates import format_date

_SECTION = re.compile(r'((?:"[^"]*"|[\\_*].|\[[^]]*\]|[^;])*)(?:;|$)')
_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*\]|general|am/pm|a/p|y+|m+|d+|h+|s+|.', re.IGNORECASE)
_CONDITION = re.compile(r"\[([<>=]{1,2})(-?\d+(?:\.\d+)?)\]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_NEGATIVE = re.compile(r"[-−(▲△]|[CD]R", re.IGNORECASE)
_PLACES = ("0", "#", "?")
_TWO_WAYS = re.compile(r"(?<![\d.,])([1-9]\d{0,2})[.,](\d{3})(?![\d.,])")
_DAY_AND_MONTH_FIRST = re.compile(r"(?<![\d./-])\d\d?([./-]) ?\d\d?\1 ?(\d{4}|\d\d)(?!\d)")
_ENDS_IN_THE_YEAR = re.compile(r"[dm].*y", re.IGNORECASE)


def displayed(value: object, code: str) -> str:
    sections = [_TOKEN.findall(section) for section in _SECTION.findall(code or "General")[: code.count(";") + 1]]
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(Decimal(f"{value:.15g}"), sections)  # a spreadsheet keeps 15 digits
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value).total_seconds()), 60)
        clock = f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if "s" in code.lower() else "")
        return f"-{clock}" if value < timedelta() else clock
    if isinstance(value, date | time):
        return _moment(value, sections[0])
    for section in sections:
        if "@" in section:
            return "".join(str(value) if token == "@" else _literal(token) for token in section)
    return "" if len(sections) > 3 and not sections[3] else str(value)


def one_way_figure(shown: str, is_thousands: bool) -> str:
    """1,250 as 1250, and 1.250 as 1.2500."""
    return _TWO_WAYS.sub(r"\1\2" if is_thousands else r"\1.\g<2>0", shown)


def one_way_date(shown: str, day: str) -> str:
    """03/04/26 as `day`, which is in ISO 8601."""
    return _DAY_AND_MONTH_FIRST.sub(day, shown, count=1)


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if len(token) > 1 and token[0] in '"\\[_*':
        return {'"': token[1:-1], "\\": token[1:]}.get(token[0], "")
    return token


def _number(value: Decimal, sections: list[list[str]]) -> str:
    tokens, is_for_negatives = _section_for(value, sections)
    # A format may show a negative by its colour alone, and a page of text has none.
    says_negative = is_for_negatives and _NEGATIVE.search("".join(map(_literal, tokens)))
    figure = _figure(abs(value), tokens)
    shown = one_way_figure(figure, is_thousands=not re.search(r"\d\.\d", figure)).strip()
    return f"-{shown}" if value < 0 and re.search("[1-9]", shown) and not says_negative else shown


def _section_for(value: Decimal, sections: list[list[str]]) -> tuple[list[str], bool]:
    """The section that applies, and whether it is the one for negatives. In order: positive, negative, zero."""
    conditions = [next(filter(None, map(_CONDITION.fullmatch, section)), None) for section in sections]
    if any(conditions):
        for section, condition in zip(sections, conditions, strict=True):
            if not condition or _COMPARISONS.get(condition[1], operator.eq)(value, Decimal(condition[2])):
                return section, False
        return ["General"], False
    index = 0 if value > 0 else 1 if value < 0 else 2
    applies = index < len(sections) and "@" not in sections[index]
    return (sections[index], index == 1) if applies else (sections[0], False)


def _figure(size: Decimal, tokens: list[str]) -> str:
    general = f"{size.normalize():f}"
    places = [index for index, token in enumerate(tokens) if token in _PLACES]
    if not places:
        return "".join(general if token.lower() in ("general", "@") else _literal(token) for token in tokens)
    if {"/", "e", "E"} & set(tokens[places[0] : places[-1]]):  # fractions and powers of ten
        return general
    point = tokens.index(".") if "." in tokens[: places[-1]] else places[-1] + 1
    whole, decimals = tokens[:point], tokens[point + 1 : places[-1] + 1]
    after = tokens[places[-1] + 1 :]
    thousands = len(list(takewhile(lambda token: token == ",", after)))  # each closing comma divides by a thousand
    size = size.scaleb(2 * tokens.count("%") - 3 * thousands)
    with localcontext(prec=400):  # the largest float has 309 digits
        rounded = size.quantize(Decimal(1).scaleb(-sum(token in _PLACES for token in decimals)), ROUND_HALF_UP)
    units, _, fraction = f"{rounded:f}".partition(".")
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    figure = _whole(units, whole, has_fraction=bool(fraction)) + (f".{fraction}" if fraction else "")
    return figure + "".join(map(_literal, after[thousands:]))


def _whole(digits: str, tokens: list[str], has_fraction: bool) -> str:
    """The digits fill the places from the right, around any words, and the first place takes those left over."""
    digits = digits.lstrip("0").zfill(max(tokens.count("0"), has_fraction))
    places = [index for index, token in enumerate(tokens) if token in _PLACES]
    if not places:
        return "".join(map(_literal, tokens)) + digits
    parts = [_literal(token) for token in tokens]
    if "," in tokens[places[0] :]:
        return "".join(parts[: places[0]]) + (f"{int(digits):,}" if digits else "")
    for index in reversed(places[1:]):
        parts[index], digits = digits[-1:], digits[:-1]
    parts[places[0]] = digits
    return "".join(parts)


def _moment(value: date | time, tokens: list[str]) -> str:
    moment = value if isinstance(value, datetime) else _with_the_rest(value)
    codes = [token.lower() for token in tokens]
    fields = [(index, code[0]) for index, code in enumerate(codes) if code[0] in "ymdhs"]
    if not fields:
        return value.isoformat()
    minutes = {
        index
        for at, (index, letter) in enumerate(fields)
        if letter == "m" and ((at and fields[at - 1][1] == "h") or [f[1] for f in fields[at + 1 : at + 2]] == ["s"])
    }
    twelve_hours = "am/pm" in codes or "a/p" in codes
    shown = "".join(
        f"{moment.minute:02}" if index in minutes else _field(moment, code, twelve_hours) or _literal(tokens[index])
        for index, code in enumerate(codes)
    )
    year_last = _ENDS_IN_THE_YEAR.match("".join(letter for _, letter in fields))
    return one_way_date(shown, moment.date().isoformat()) if year_last else shown


def _with_the_rest(value: date | time) -> datetime:
    return datetime.combine(value, time()) if isinstance(value, date) else datetime.combine(date(1900, 1, 1), value)


def _field(moment: datetime, code: str, twelve_hours: bool) -> str:
    """Empty for a token that is no part of a date."""
    if code in ("am/pm", "a/p"):
        return "AM" if moment.hour < 12 else "PM"
    if code[0] in "md" and len(code) > 2:
        return format_date(moment, ("M" if code[0] == "m" else "E") * min(len(code), 4), locale="en")
    if code[0] == "y":
        return str(moment.year) if len(code) > 2 else f"{moment.year % 100:02}"
    hour = (moment.hour % 12 or 12) if twelve_hours else moment.hour
    figure = {"m": moment.month, "d": moment.day, "h": hour, "s": moment.second}.get(code[0])
    return "" if figure is None else str(figure).zfill(len(code))
