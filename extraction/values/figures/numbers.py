"""Numbers as they are printed: any grouping, either decimal mark, and every way to show a negative."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from babel import Locale
from babel.numbers import get_currency_precision, get_decimal_symbol

from extraction.language import any_of, meanings, pattern
from extraction.values.currencies import Currencies, printed_signs
from extraction.values.figures.dress import MINUS, Setting, Units, dress
from extraction.values.mention import Mention
from extraction.values.spelled import spelled_numbers
from extraction.values.words import has_digit

_FIGURE = re.compile(
    r"""(?: \d{1,3} (?:[ '’]\d{3})+ (?!\d) (?:[.,]\ ?\d\d(?!\d)|[.,]\d+)?     # grouped by spaces or apostrophes
          | \d+ (?:[.,]\d{3})* [.,]\ \d\d (?=$|\t|\ ?[^\w\s.,/:-]|\)|-|\ (?:[A-Z]{3}|kr|[cC][rR])\b)  # a stray space
          | \d+ (?:[.,]\d+)*
          | (?<![\w.,]) [.,]\d+ )""",
    re.VERBOSE | re.ASCII,
)
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:(?:_\d{3})+|(?:_\d\d)+_\d{3})")
_JOINED_BEFORE = re.compile(rf"(?:[^\W_][{MINUS}/]|\d:|[A-WYZa-wyz_À-ɏͰ-ԯ]|[<>≤≥] ?)$")
_JOINED_AFTER = re.compile(rf"[{MINUS}/:]\d|[A-Za-z]+\d")
_SPACED_AMOUNT = re.compile(r"\t\D{0,4}\d{1,3}( \d{3})+\.\d\d\b")
_ENGLISH = re.compile(rf"\b{any_of('numbers.comma_groups_after')}\b", re.IGNORECASE)
_OTHER_MARK = {".": ",", ",": "."}
_SCALE_REACH = (15, 80)
"""A stated scale holds for this many lines before it, as a footnote does, and after it: about a page."""
_COUNTED = re.compile(rf" (?:{any_of('numbers.money_words')}|{'|'.join(meanings('periods.units'))})\b", re.IGNORECASE)
_BEFORE_BRACKET = re.compile(rf"(?: {any_of('numbers.money_words')})? ?\(", re.IGNORECASE)
_MAY_BE_SPELLED = re.compile(rf"(?:^|\t|: )[^\W\d]+(?:[ -][^\W\d]+){{0,3}}(?:$|\t)|{_COUNTED.pattern}", re.IGNORECASE)


@lru_cache(maxsize=2000)
def read_figure(figure: str, mark: str) -> Decimal | None:
    """The figure's value if `mark` is its decimal mark, or None where that reading is impossible."""
    whole, _, fraction = figure.replace(f"{mark} ", mark).partition(mark)
    whole = re.sub(rf"[{_OTHER_MARK[mark]} '’]", "_", whole)
    if (fraction and not fraction.isdigit()) or ("_" in whole and not _GROUPED.fullmatch(whole)):
        return None
    return Decimal(f"{whole.replace('_', '') or 0}.{fraction}".rstrip("."))


@lru_cache(maxsize=2000)
def _own_mark(figure: str) -> str | None:
    """The decimal mark, where the figure can be read in only one way."""
    possible = [mark for mark in ".," if read_figure(figure, mark) is not None]
    return possible[0] if len(possible) == 1 else None


def _prevailing(figures: Iterable[str]) -> str | None:
    votes = [_own_mark(figure) for figure in figures if not figure.isdigit()]
    points, commas = votes.count("."), votes.count(",")
    return "." if points and points >= 4 * commas else "," if commas and commas >= 4 * points else None


def _in_words(text: str) -> Iterator[Mention]:
    """A word before a number in words may belong to it, as "one point" does to "five million"."""
    for mention in spelled_numbers(text):
        before = re.search(r"([^\W\d]+) $", text[max(mention.start - 20, 0) : mention.start])
        is_whole = not before or pattern("numbers.before_words").fullmatch(before[1])
        yield replace(mention, unexplained=before[1] if before and not is_whole else "")


@lru_cache(maxsize=2000)
def _spelled_values(line: str) -> tuple[Mention, ...]:
    """Numbers in words that fill a cell, or count money or time. The "one" of running text is no value."""
    values = []
    for mention in _in_words(line) if _MAY_BE_SPELLED.search(line) else ():
        before, after = line[: mention.start], line[mention.end :]
        if before.endswith(("\t", ": ")) and after[:1] in ("", "\t"):
            values.append(mention)
        elif _COUNTED.match(after):
            # At the start of a line it may be the tail of a longer number.
            values.append(mention if before else replace(mention, unexplained="the line before"))
    return tuple(values)


def _against_its_words(line: str, figure: Mention) -> Mention:
    """A figure in brackets repeats the words before it. Where the two differ, either may be meant."""
    if line[figure.start - 1 : figure.start] == "(" and not figure.other:
        for words in _in_words(line[: figure.start]):
            is_whole = (
                words.start and not words.unexplained and _BEFORE_BRACKET.fullmatch(line, words.end, figure.start)
            )
            if is_whole and Decimal(words.value) != Decimal(figure.value):
                return replace(figure, other=words.value)
    return figure


@lru_cache(maxsize=2000)
def _says_of_figures(line: str) -> tuple[bool, tuple[str, ...]]:
    """Whether a line marks a statement of account, and the scales that it states."""
    scales = tuple(match[0] for match in pattern("numbers.stated_scales").finditer(line))
    return bool(pattern("numbers.accounts").search(line)), scales


class Numbers:
    """Reads one document's numbers. Its text comes with dates blanked out."""

    def __init__(self, text: str, locale: Locale | None, currencies: Currencies, habit: str | None = None) -> None:
        places = {get_currency_precision(currencies.meaning(sign)[0]) for sign in currencies.printed}
        said = [_says_of_figures(line) for line in text.split("\n")]
        self.mark = _prevailing(_FIGURE.findall(text))
        self._is_account = any(is_account for is_account, _ in said)
        self._scales = [(index, scale) for index, (_, scales) in enumerate(said) for scale in scales]
        self._style = _Style(
            mark=self.mark,
            locale_mark=habit or (get_decimal_symbol(locale) if locale else None),
            places=places.pop() if len(places) == 1 else None,
            groups_by_space=self.mark == "," or bool(_SPACED_AMOUNT.search(text)),
            is_english=not self.mark and bool(_ENGLISH.search(text)),
        )

    def find(self, line: str, index: int | None = None, above: str = "") -> list[Mention]:
        """`index` is the line's place in the document; None for text from elsewhere."""
        setting = Setting(above if "(" in line else "", self._is_account)
        found = _in_figures(self._style, line, setting, self._stated_scale(index)) if has_digit(line) else None
        if found is None:
            return list(_in_words(line) if index is None else _spelled_values(line))
        return list(found)

    def _stated_scale(self, index: int | None) -> str:
        """What the page or the table says of its figures: "in thousands", "TEUR"."""
        if index is None or not self._scales:
            return ""
        before, after = _SCALE_REACH
        nearest = self._scales[bisect_left(self._scales, (index - after, "")) :][:1]
        return next((said.strip() for line, said in nearest if line <= index + before), "")


@lru_cache(maxsize=2000)
def _in_figures(style: _Style, line: str, setting: Setting, scale: str) -> tuple[Mention, ...] | None:
    """None where the line has no figure. Many of a page's lines stand in every document of its layout."""
    if not (figures := list(style.figures(line))):
        return None
    units = printed_signs(line)
    nearby = _prevailing(line[start:end] for start, end, _ in figures)
    found = (style.mention(line, figure, units, nearby, setting, scale) for figure in figures)
    return tuple(_against_its_words(line, mention) for mention in found if mention)


class _Style(NamedTuple):
    """How one document writes its figures."""

    mark: str | None
    locale_mark: str | None
    places: int | None
    """The decimals of its currency."""
    groups_by_space: bool
    is_english: bool
    """Only asked where its figures show no decimal mark."""

    def figures(self, line: str) -> Iterator[tuple[int, int, str | None]]:
        """Each figure's place, and the longer figure that it may be the tail of."""
        for match in _FIGURE.finditer(line):
            start, end = match.span()
            spaced = " " in match[0] and re.match(r"\d+ (?=\d{3})", match[0])
            if not spaced or self._is_one_figure(line, match):
                yield start, end, None
                continue
            yield start, start + spaced.end() - 1, None
            after_figure = re.search(r"\d\s$", line[:start])
            for rest in _FIGURE.finditer(line, start + spaced.end(), end):
                yield rest.start(), rest.end(), None if after_figure else match[0]

    def _is_one_figure(self, line: str, match: re.Match[str]) -> bool:
        """Whether "2 150.00" is one amount, and not a count followed by an amount."""
        before, after = line[: match.start()], line[match.end() :]
        if match[0][0] == "0" or re.search(r"[A-Za-z]$", before):
            return bool(re.search(r"[A-Z]{2}$", before)) and match[0][0] != "0"
        alone = re.search(r"(?:^|\t|[^\w\s] ?|\b[A-Z]{3} )$", before) and not re.match(r" \d", after)
        return self.groups_by_space or bool(alone)

    def mention(
        self,
        line: str,
        place: tuple[int, int, str | None],
        units: Units,
        nearby: str | None,
        setting: Setting,
        scale: str,
    ) -> Mention | None:
        start, end, longer = place
        figure = line[start:end]
        dressed = dress(line, start, end, units, setting)
        start, end, unit = dressed.start, dressed.end, dressed.unit
        if _JOINED_BEFORE.search(line[max(start - 2, 0) : start]) or _JOINED_AFTER.match(line, end):
            return None
        values = self._readings(figure, nearby, unit, prefixed=start < place[0])
        if longer and (whole := read_figure(longer, ".")):
            values = [*values[:1], whole]
        texts = [f"{value:f}" for value in dressed.values(values)]
        if not texts:
            return None
        unexplained = dressed.unexplained or ("" if unit == "%" or dressed.power else scale)
        return Mention(start, end, texts[0], texts[1] if len(texts) > 1 else None, unit, unexplained)

    def _readings(self, figure: str, nearby: str | None, unit: str, prefixed: bool) -> list[Decimal]:
        if figure.isdigit():
            return [Decimal(figure)]
        by_mark = {mark: value for mark in ".," if (value := read_figure(figure, mark)) is not None}
        if len(set(by_mark.values())) < 2:
            return list(by_mark.values())[:1]
        printed = "." if "." in figure else ","
        mark = nearby or self.mark or self._by_currency(printed, unit, prefixed) or self.locale_mark
        return [by_mark[mark]] if mark in by_mark else [by_mark["."], by_mark[","]]

    def _by_currency(self, printed: str, unit: str, prefixed: bool) -> str | None:
        """What the currency says of the one mark in "1.234"."""
        if self.places == 3:
            return "." if printed == "." else None
        usual_grouping = unit and unit != "%" and printed == ("," if prefixed else ".")
        usual_grouping = usual_grouping or (printed == "," and self.is_english and not self.locale_mark)
        return _OTHER_MARK[printed] if self.places == 0 or usual_grouping else None
