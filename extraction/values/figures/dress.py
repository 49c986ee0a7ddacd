"""What is printed around a figure and belongs to it: its sign, its unit, a scale word or a fraction."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from extraction.language import any_of, listed, mapped, pattern
from extraction.values.spelled import SPELLED

MINUS = r"\-−–—‐‑‒－"
Units = Sequence[tuple[int, int, str]]

_MINUS_BEFORE = re.compile(rf"(?:(?<![\w{MINUS}])[{MINUS}▲△]|(?:^|\t|: )[{MINUS}] )$")
_BRACKETED_MINUS, _ENDS_IN_A_MINUS = re.compile(rf"\([{MINUS}]\) ?$"), re.compile(rf"[{MINUS}]$")
_NO_CENTS, _PERCENT = re.compile(rf"[.,][{MINUS}]+(?!\d)"), re.compile(" ?%")
_MAY_BE_A_DASH = re.compile(rf"(?:\w [–—]|: [{MINUS}] )$")
_MINUS_AFTER = re.compile(rf"[{MINUS}](?=$|\s)| [{MINUS}](?=$|\t)")
_CREDIT = re.compile(rf"\s?{any_of('numbers.credit_marks')}\b")
_WORD_AFTER = re.compile(r"( ?)([^\W\d_]+)\.?")
_IN_WORDS = rf"(?i)(?:{any_of('numbers.money_words')}|/100|\b{SPELLED}) ?$"
"""Slow to compile, and only a figure in brackets needs it."""
_SENTENCE = 5
"""So many words before a figure are a sentence, and no caption."""
_UNKNOWN_BEFORE = re.compile(rf"{any_of('numbers.doubtful_before')} ?$", re.IGNORECASE)
_UNKNOWN_AFTER = re.compile(rf" ?{any_of('numbers.doubtful_after')}(?![A-Za-zà-ÿ])", re.IGNORECASE)
_AFTER_MONEY = re.compile(rf"[ \t]{any_of('numbers.doubtful_after_money')}(?![\w/])")
_ON_AN_ACCOUNT = re.compile(rf"[ \t]{any_of('numbers.side_marks')}(?=$|\t)")
_JOINED_LETTERS = re.compile(r"[A-Za-z]+")
_SCALES = mapped("numbers.scales")
_MONEY_SCALES = mapped("numbers.money_scales")
_FRACTION = re.compile(r" ?([¼½¾⅛⅜⅝⅞])|[ -]([1357])/([248])(?![\d/])")


class Setting(NamedTuple):
    """What a figure's line does not show."""

    above: str = ""
    """The line before, from which a sentence may run on. Only a figure in brackets needs it."""
    is_account: bool = False
    """The document is a statement of account, where "Cr" may mark what one has, and not a minus."""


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
    unexplained: str = ""

    def values(self, figures: list[Decimal]) -> list[Decimal]:
        values = [(figure + self.fraction) * 10**self.power for figure in figures]
        values = [value.quantize(1) if self.power and value == int(value) else value for value in values]
        signed = [-value if self.negative and value else value for value in values]
        return list(dict.fromkeys([*signed, *values])) if self.doubtful else signed


def dress(line: str, start: int, end: int, units: Units, setting: Setting) -> Dressed:
    """Widen a figure over what belongs to it, in whichever order that is printed."""
    found, plain = Dressed(start, end), line[start:end].isdigit()
    if whole_only := _NO_CENTS.match(line, end):
        found.end = whole_only.end()
    elif plain and (fraction := _FRACTION.match(line, end)):
        found.end = fraction.end()
        found.fraction = Decimal(
            unicodedata.numeric(fraction[1]) if fraction[1] else int(fraction[2]) / int(fraction[3])
        )
    _take_scale(line, found, units, setting)
    for _ in range(2):
        if not found.negative:
            _take_sign(line, found, units, plain and not found.unit, setting)
        if not found.unit:
            _take_unit(line, found, units)
    found.unexplained = found.unexplained or _left_over(line, found, units, plain, setting)
    return found


def _take_scale(line: str, found: Dressed, units: Units, setting: Setting) -> None:
    match = _WORD_AFTER.match(line, found.end)
    if not match:
        return
    word, is_joined = match[2].lower(), not match[1]
    sign = next((sign for _, end, sign in units if 0 <= found.start - end <= 2), "")
    if is_joined and not word.isascii():  # scripts without spaces run on into the currency: 5万円
        word = max((scale for scale in _SCALES if word.startswith(scale) and not scale.isascii()), key=len, default="")
    power = _SCALES.get(word) or _SCALES.get(word.removesuffix("s"))
    if not power and sign and is_joined:
        power = _MONEY_SCALES.get(word)
    if not power and not setting.is_account and found.end - found.start <= len("999.99"):
        power = mapped("numbers.scales_by_sign").get(f"{sign} {word}")
        found.unexplained = match[2] if power else ""
    if power:
        found.end, found.power = match.start(2) + len(word), power
        following = line[found.end : found.end + 1]
        if following.isalnum() and all(start != found.end for start, _, _ in units):
            found.unexplained = word  # 1万2千 is one figure, and 3千葉 none
        if line[found.end : found.end + 1] == "." and any(start == found.end + 2 for start, _, _ in units):
            found.end += 1  # the stop of "Mio. EUR"


def _left_over(line: str, found: Dressed, units: Units, plain: bool, setting: Setting) -> str:
    """What stands by the figure, may change its size or sign, and is not taken into its value."""
    is_money = found.unit not in ("", "%")
    marks = [_UNKNOWN_BEFORE.search(line, max(found.start - 12, 0), found.start), _UNKNOWN_AFTER.match(line, found.end)]
    if line[found.start - 1 : found.start] in _SCALES and line[found.start - 2 : found.start - 1].isdigit():
        return line[found.start - 1]
    if is_money or not plain:
        marks.append(_AFTER_MONEY.match(line, found.end))
    if setting.is_account:
        marks.append(_ON_AN_ACCOUNT.match(line, found.end))
    joined = _JOINED_LETTERS.match(line, found.end)
    if joined and not pattern("numbers.plain_suffixes").fullmatch(joined[0]):
        marks.append(joined)
    # A word between a figure and its currency is a scale, whether we know it or not: "1,5 Mrd EUR".
    word = None if found.unit else _WORD_AFTER.match(line, found.end)
    if word and not pattern("numbers.plain_suffixes").fullmatch(word[2]):
        closing = (start for start, end, _ in units if not re.match(r"\s?[-(]?\d", line[end : end + 3]))
        marks += [word for start in closing if line[word.end() : start] in ("", " ") and start > word.start(2)]
    return next((mark[0].strip() for mark in marks if mark), "")


def _take_sign(line: str, found: Dressed, units: Units, bare: bool, setting: Setting) -> None:
    before, after = line[: found.start], line[found.end :]
    if bracketed := _BRACKETED_MINUS.search(before):
        found.start, found.negative = bracketed.start(), True
    elif minus := _MINUS_BEFORE.search(before):
        found.start -= 2 if minus[0].endswith(" ") else 1
        found.negative, found.doubtful = True, bool(_MAY_BE_A_DASH.search(before))
    elif _ENDS_IN_A_MINUS.search(before) and any(end == found.start - 1 for _, end, _ in units):
        found.start, found.negative = found.start - 1, True
    elif not bare and (trailing := _MINUS_AFTER.match(after)):
        signs = (sign for start, end, sign in units if found.start in (start, end, end + 1))
        closes = "." not in line[found.start : found.end] and next(signs, "") in listed("currencies.closed_by_a_dash")
        found.end, found.negative = found.end + trailing.end(), not closes
    elif not bare and (credit := _CREDIT.match(after)):
        found.end, found.negative = found.end + credit.end(), not setting.is_account
        found.unexplained = credit[0].strip() if setting.is_account else ""
    elif before.endswith("(") and after.startswith(")") and found.unit != "%":
        _take_brackets(before[:-1], after[1:].split("\t")[0], found, bare, setting.above)


def _take_brackets(before: str, rest: str, found: Dressed, bare: bool, above: str) -> None:
    """Brackets are an accountant's minus around a figure that stands alone, and an aside within a sentence."""
    lead = before.rsplit("\t", 1)[-1]
    wrapped = "" if before else above.rsplit("\t", 1)[-1]
    lead_words = re.findall(r"[^\W\d]{2,}", lead)
    if re.search(r"[a-z]{2}", rest) or re.search(_IN_WORDS, (lead or wrapped)[-40:]):
        return
    if bare and (rest or not (lead_words or "\t" in before)):
        return
    if len(re.findall(r"[^\W\d]{2,}", lead or wrapped)) >= _SENTENCE:
        found.unexplained = "" if bare or rest else "its brackets"
        if lead or rest:
            return
    found.start, found.end, found.negative = found.start - 1, found.end + 1, True
    found.doubtful = bare and bool(lead_words)


def _take_unit(line: str, found: Dressed, units: Units) -> None:
    if percent := _PERCENT.match(line, found.end):
        found.end, found.unit = percent.end(), "%"
        return
    for start, end, sign in units:
        if end <= found.start and line[end : found.start] in ("", " ", ".", ". "):
            if end == found.start or not re.search(r"\d ?$", line[:start]):
                found.start, found.unit = start, sign
                return
        elif start >= found.end and line[found.end : start] in ("", " ") and not line[end : end + 1].isdigit():
            found.end, found.unit = end, sign
            return
