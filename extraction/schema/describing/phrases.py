"""Constraints said in words. Each finder is cautious: a constraint that was not meant sends good rows to review."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from extraction import language


class Said(NamedTuple):
    value: Any
    words: str


def _any(name: str) -> str:
    return language.any_of(f"constraints.{name}")


def _form(name: str) -> re.Pattern[str]:
    return language.pattern(f"constraints.{name}")


def _search(pattern: str, text: str) -> re.Match[str] | None:
    return re.search(pattern, text, re.IGNORECASE)


def required(text: str) -> Said | None:
    match = _form("required").search(text)
    if not match or _form("hedged").search(text[: match.start()]):
        return None
    return Said(True, match[0].strip("(,;.:–—- "))


_OPTION = r"[\w\"'“‘][\w\"'“”‘’+&/-]*(?: [\w\"'”’+&/-]+){0,2}"


def choices(text: str) -> Said | None:
    announced = rf"{_any('choices_opener')} *[(\[]?((?:[^.;()\[\]]|\.\d)+)"
    alternatives = (
        rf"{_any('alternatives_opener')} *((?:{_OPTION}, )*{_OPTION},? {_any('or')} {_OPTION})(?= ?($|[.;)]))"
    )
    match = _search(announced, text) or _search(alternatives, text)
    if not match or _form("examples").search(text[: match.end() + 5]):
        return None
    listed = _form("between_choices").split(match[1])
    if len(listed) == 1:  # a slash parts choices only where nothing else does: "N/A" may be one of them
        listed = listed[0].split("/")
    options = [option.strip(" \"'“”‘’") for option in listed if option.strip() and not required(option.strip())]
    if len(options) < 2 or any(len(option.split()) > 4 or _form("vague_choice").search(option) for option in options):
        return None
    return None if all(_form("truths").fullmatch(option) for option in options) else Said(options, match[0])


def text_format(text: str) -> Said | None:
    for name in ("currency", "iban", "email"):
        match = _form(name).search(text)
        alternative = match and _form("alternative").search(text[: match.end() + 4])
        if match and not alternative and not _form("no_format").search(text):
            return Said(name, match[0])
    return None


def written(text: str) -> Said | None:
    match = _form("written").search(text)
    return Said(True, match[0]) if match and not _form("copied").search(text) else None


def printed_only(text: str) -> Said | None:
    match = _form("printed_only").search(text)
    return Said(True, match[0]) if match and not _form("worked_out").search(text) else None


def precision(text: str) -> Said | None:
    for name in ("year", "month"):
        if match := _form(f"{name}_will_do").search(text):
            return Said(name, match[0])
    return None


_NUMBER = (
    rf"[$€£]?(-?\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?|-?\d+(?:\.\d+)?|{_any('zero')})(?![\w]|[.,]\d| ?{_any('scales')}\b)"
)
_DATE = r"(\d{4}-\d\d-\d\d)"
_LIMITS = (("min", "", "at_least"), ("max", "", "at_most"), ("min", ">", "above"), ("max", "<", "below"))
_SIGNS = (("min", "0", "not_negative"), ("min", ">0", "positive"), ("max", "<0", "negative"))


def limits(text: str, dated: bool) -> dict[str, Said]:
    """Bounds in the form that a view's `min` and `max` take: `5`, or `>5` where 5 itself is out."""
    value, clause = _DATE if dated else _NUMBER, _any("clause")
    if _form("usually").search(text):
        return {}
    span = _search(rf"{_any('between')} {value} ?%? {_any('and')} {value}", text) or _search(
        rf"{_any('range_opener')}{value} ?%? ?{_any('to')} ?{value}(?= ?%? ?($|[,;.)]))", text
    )
    if span and _is_about_the_value(span):
        ends = [_plain_number(end) for end in span.group(1, 2)]
        low, high = ends if dated else sorted(ends, key=float)
        return {"min": Said(low, span[0].strip(",;:(. ")), "max": Said(high, span[0].strip(",;:(. "))}
    found: dict[str, Said] = {}
    for key, sign, words in _LIMITS:
        match = _search(rf"{clause}({_any(words)} ?{value})(?= ?(%|\w+)? ?{_any('clause_end')})", text)
        if match and _is_about_the_value(match) and (dated or not _form("only_of_dates").search(match[1])):
            found.setdefault(key, Said(sign + _plain_number(match[2]), match[1]))
    says_both_signs = _form("positive").search(text) and _form("negative").search(text)
    for key, bound, words in () if dated or says_both_signs else _SIGNS:
        if (match := _search(rf"{clause}({_any(words)})", text)) and _is_about_the_value(match):
            found.setdefault(key, Said(bound, match[1]))
    return found


def _is_about_the_value(match: re.Match[str]) -> bool:
    """False in "the fee if the weight is above 30", where the limit belongs to something else."""
    opens_clause = _form("opens_clause").search(match[0])
    return bool(opens_clause) or not _form("within_condition").search(match.string[: match.start()])


def _plain_number(text: str) -> str:
    return "0" if _form("zero").fullmatch(text) else text.replace(",", "")


def fields(text: str) -> Said | None:
    """The fields that a description lists, by name: "each line with its quantity and amount"."""
    text = _form("asides").sub("", text)
    for listing in re.finditer(rf"(?i){_any('fields_opener')}(?= *([^.;:(){{}}]+))", text):
        listed = _form("after_fields").sub("", listing[1]).strip()
        parts = re.split(rf"(?i),? {_any('and')} |,", listed)
        names = [_form("before_field").sub("", part.strip()) for part in parts if not required(part.strip())]
        short = all(0 < len(name.split()) <= 4 for name in names)
        if len(names) > 1 and short and not _form("examples").search(listing[0] + listed):
            return Said({re.sub(r"\W+", "_", name.lower()).strip("_") or name: name for name in names}, listed)
    if match := _form("fields_of_each").search(text):
        return fields(f": {match[match.lastindex or 0]}")
    if match := _form("each_with_its").search(text):
        return fields(f": name, {match[match.lastindex or 0]}")
    return None


def entry(text: str) -> str:
    """What one entry of a plain list is: "List of the parties" gives "parties"."""
    return _form("before_entry").sub("", text.strip())
