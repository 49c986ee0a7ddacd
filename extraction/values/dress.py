"""What is printed around a figure and belongs to it: its sign, its unit, a scale word or a fraction."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

from extraction.language import any_of, mapped

MINUS = r"\-−–—‐‑‒－"
Units = list[tuple[int, int, str]]

_MINUS_BEFORE = re.compile(rf"(?:(?<![\w{MINUS}])[{MINUS}▲△]|(?:^|\t|: )[{MINUS}] )$")
_MAY_BE_A_DASH = re.compile(rf"(?:\w [–—]|: [{MINUS}] )$")
_MINUS_AFTER = re.compile(rf"[{MINUS}](?=$|\s)| [{MINUS}](?=$|\t)|\s?{any_of('numbers.credit_marks')}\b")
_SCALES = mapped("numbers.scales")
_MONEY_SCALES = mapped("numbers.money_scales")
_FRACTION = re.compile(r" ?([¼½¾⅛⅜⅝⅞])|[ -]([1357])/([248])(?![\d/])")


@dataclass(slots=True)
class Dressed:
    start: int
    end: int
    unit: str = ""
    negative: bool = False
    doubtful: bool = False
    """The mark that makes it negative may be mere punctuation."""
    power: int = 0
    fraction: Decimal = Decimal(0)

    def values(self, figures: list[Decimal]) -> list[Decimal]:
        values = [(figure + self.fraction) * 10**self.power for figure in figures]
        values = [value.quantize(1) if self.power and value == int(value) else value for value in values]
        signed = [-value if self.negative and value else value for value in values]
        return list(dict.fromkeys([*signed, *values])) if self.doubtful else signed


def dress(line: str, start: int, end: int, units: Units) -> Dressed:
    """Widen a figure over what belongs to it, in whichever order that is printed."""
    found, plain = Dressed(start, end), line[start:end].isdigit()
    if whole_only := re.match(rf"[.,][{MINUS}]+(?!\d)", line[end:]):
        found.end += whole_only.end()
    elif plain and (fraction := _FRACTION.match(line, end)):
        found.end = fraction.end()
        found.fraction = Decimal(
            unicodedata.numeric(fraction[1]) if fraction[1] else int(fraction[2]) / int(fraction[3])
        )
    _take_scale(line, found, units)
    for _ in range(2):
        if not found.negative:
            _take_sign(line, found, units, plain and not found.unit)
        if not found.unit:
            _take_unit(line, found, units)
    return found


def _take_scale(line: str, found: Dressed, units: Units) -> None:
    word = re.match(r"( ?)([A-Za-z]+)\b", line[found.end : found.end + 12])
    if not word:
        return
    sign = next((sign for _, end, sign in units if 0 <= found.start - end <= 2), "")
    scales = _SCALES | (_MONEY_SCALES if sign and not word[1] else {}) | ({"cr": 7} if sign == "Rs" else {})
    if power := scales.get(word[2].lower().removesuffix("s")):
        found.end, found.power = found.end + word.end(), power


def _take_sign(line: str, found: Dressed, units: Units, bare: bool) -> None:
    before, after = line[: found.start], line[found.end :]
    if bracketed := re.search(rf"\([{MINUS}]\) ?$", before):
        found.start, found.negative = bracketed.start(), True
    elif minus := _MINUS_BEFORE.search(before):
        found.start -= 2 if minus[0].endswith(" ") else 1
        found.negative, found.doubtful = True, bool(_MAY_BE_A_DASH.search(before))
    elif re.search(rf"[{MINUS}]$", before) and any(end == found.start - 1 for _, end, _ in units):
        found.start, found.negative = found.start - 1, True
    elif not bare and (trailing := _MINUS_AFTER.match(after)):
        found.end, found.negative = found.end + trailing.end(), True
    elif before.endswith("(") and after.startswith(")") and found.unit != "%":
        _take_brackets(before[:-1].rsplit("\t", 1)[-1], after[1:].split("\t")[0], found, bare, "\t" in before)


def _take_brackets(lead: str, rest: str, found: Dressed, bare: bool, in_column: bool) -> None:
    """Brackets are an accountant's minus around a figure that stands alone, and an aside within a sentence."""
    lead_words, goes_on = re.findall(r"[^\W\d]{2,}", lead), re.search(r"[a-z]{2}", rest)
    if len(lead_words) > 4 or goes_on or re.search(f"(?i:{any_of('numbers.money_words')}) $", lead):
        return
    if bare and (rest or not (lead_words or in_column)):
        return
    found.start, found.end, found.negative = found.start - 1, found.end + 1, True
    found.doubtful = bare and bool(lead_words)


def _take_unit(line: str, found: Dressed, units: Units) -> None:
    if percent := re.match(r" ?%", line[found.end :]):
        found.end, found.unit = found.end + percent.end(), "%"
        return
    for start, end, sign in units:
        if end <= found.start and line[end : found.start] in ("", " ", ".", ". "):
            if end == found.start or not re.search(r"\d ?$", line[:start]):
                found.start, found.unit = start, sign
                return
        elif start >= found.end and line[found.end : start] in ("", " ") and not line[end : end + 1].isdigit():
            found.end, found.unit = end, sign
            return
