"""Numbers as they are printed: any grouping, either decimal mark, and every way to show a negative."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal

from babel import Locale
from babel.numbers import get_currency_precision, get_decimal_symbol

from extraction.values.currencies import Currencies, printed_signs
from extraction.values.mention import Mention

_MINUS = r"\-−–—‐‑‒－"
_FIGURE = re.compile(
    r"""(?: \d{1,3} (?:[ '’]\d{3})+ (?!\d) (?:[.,]\ ?\d\d(?!\d)|[.,]\d+)?     # grouped by spaces or apostrophes
          | \d+ (?:[.,]\d{3})* [.,]\ \d\d (?=$|\t|\ ?[^\w\s.,/:-]|\)|-|\ (?:[A-Z]{3}|kr|[cC][rR])\b)  # a stray space
          | \d+ (?:[.,]\d+)*
          | (?<![\w.,]) [.,]\d+ )""",
    re.VERBOSE | re.ASCII,
)
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:(?:_\d{3})+|(?:_\d\d)+_\d{3})")
_JOINED_BEFORE = re.compile(rf"(?:[^\W_][{_MINUS}/]|\d:|[^\W\dxX])$")
_JOINED_AFTER = re.compile(rf"[{_MINUS}/:]\d|[A-Za-z]+\d")
_MINUS_BEFORE = re.compile(rf"(?:(?<![\w{_MINUS}])[{_MINUS}▲△]|(?:^|\t|: )[{_MINUS}] )$")
_MINUS_AFTER = re.compile(rf"[{_MINUS}](?=$|\s)| [{_MINUS}](?=$|\t)|\s?(?:CR|Cr|cr)\b")
_OTHER_MARK = {".": ",", ",": "."}


def read_figure(figure: str, mark: str) -> Decimal | None:
    """The figure's value if `mark` is its decimal mark, or None where that reading is impossible."""
    whole, _, fraction = figure.replace(f"{mark} ", mark).partition(mark)
    whole = re.sub(rf"[{_OTHER_MARK[mark]} '’]", "_", whole)
    if (fraction and not fraction.isdigit()) or ("_" in whole and not _GROUPED.fullmatch(whole)):
        return None
    return Decimal(f"{whole.replace('_', '') or 0}.{fraction}".rstrip("."))


def _own_mark(figure: str) -> str | None:
    """The decimal mark, where the figure can be read in only one way."""
    possible = [mark for mark in ".," if read_figure(figure, mark) is not None]
    return possible[0] if len(possible) == 1 else None


def _prevailing(figures: Iterable[str]) -> str | None:
    votes = Counter(mark for figure in figures if not figure.isdigit() and (mark := _own_mark(figure)))
    return next((mark for mark in votes if votes[mark] >= 4 * votes[_OTHER_MARK[mark]]), None)


class Numbers:
    """Reads one document's numbers. Its text comes with dates blanked out."""

    def __init__(self, text: str, locale: Locale | None, currencies: Currencies, habit: str | None = None) -> None:
        places = {get_currency_precision(currencies.meaning(sign)[0]) for sign in currencies.printed}
        self._places = places.pop() if len(places) == 1 else None
        self.mark = _prevailing(_FIGURE.findall(text))
        self._locale_mark = habit or (get_decimal_symbol(locale) if locale else None)
        self._groups_by_space = self.mark == "," or bool(re.search(r"\t\D{0,4}\d{1,3}( \d{3})+\.\d\d\b", text))

    def find(self, line: str) -> list[Mention]:
        figures = list(self._figures(line))
        if not figures:
            return []
        units = [(match.start(), match.end(), match[0]) for match in printed_signs(line)]
        nearby = _prevailing(line[start:end] for start, end, _ in figures)
        found = (self._mention(line, figure, units, nearby) for figure in figures)
        return [mention for mention in found if mention]

    def _figures(self, line: str) -> Iterator[tuple[int, int, str | None]]:
        """Each figure's place, and the longer figure that it may be the tail of."""
        for match in _FIGURE.finditer(line):
            start, end = match.span()
            spaced = re.match(r"\d+ (?=\d{3})", match[0])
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
        return self._groups_by_space or bool(alone)

    def _mention(
        self, line: str, place: tuple[int, int, str | None], units: list[tuple[int, int, str]], nearby: str | None
    ) -> Mention | None:
        start, end, longer = place
        figure = line[start:end]
        start, end, unit, negative = _dress(line, start, end, units)
        if _JOINED_BEFORE.search(line[max(start - 2, 0) : start]) or _JOINED_AFTER.match(line, end):
            return None
        values = self._readings(figure, nearby, unit, prefixed=start < place[0])
        if longer and (whole := read_figure(longer, ".")):
            values = [*values[:1], whole]
        texts = [f"{-value if negative and value else value:f}" for value in values]
        return Mention(start, end, texts[0], texts[1] if len(texts) > 1 else None, unit) if texts else None

    def _readings(self, figure: str, nearby: str | None, unit: str, prefixed: bool) -> list[Decimal]:
        if figure.isdigit():
            return [Decimal(figure)]
        by_mark = {mark: value for mark in ".," if (value := read_figure(figure, mark)) is not None}
        if len(set(by_mark.values())) < 2:
            return list(by_mark.values())[:1]
        printed = "." if "." in figure else ","
        mark = nearby or self.mark or self._by_currency(printed, unit, prefixed) or self._locale_mark
        return [by_mark[mark]] if mark in by_mark else [by_mark["."], by_mark[","]]

    def _by_currency(self, printed: str, unit: str, prefixed: bool) -> str | None:
        """What the currency says of the one mark in "1.234"."""
        if self._places == 3:
            return "." if printed == "." else None
        usual_grouping = unit and unit != "%" and printed == ("," if prefixed else ".")
        return _OTHER_MARK[printed] if self._places == 0 or usual_grouping else None


def _dress(line: str, start: int, end: int, units: list[tuple[int, int, str]]) -> tuple[int, int, str, bool]:
    """Widen a figure over its sign, brackets and unit, in whichever order they are printed."""
    plain, unit, negative = line[start:end].isdigit(), "", False
    if whole_only := re.match(rf"[.,][{_MINUS}]+(?!\d)", line[end:]):
        end += whole_only.end()
    for _ in range(2):
        after_unit = any(u_end == start - 1 for _, u_end, _ in units) and line[start - 1] in _MINUS[1:]
        if not negative and (minus := _MINUS_BEFORE.search(line[:start]) or after_unit):
            start, negative = start - (2 if minus is not True and line[start - 1] == " " else 1), True
        elif not negative and (trailing := _MINUS_AFTER.match(line, end)) and (unit or not plain):
            end, negative = trailing.end(), True
        elif line[start - 1 : start] == "(" and line[end : end + 1] == ")" and (unit or not plain) and unit != "%":
            start, end, negative = start - 1, end + 1, True
        if not unit:
            start, end, unit = _with_unit(line, start, end, units)
    return start, end, unit, negative


def _with_unit(line: str, start: int, end: int, units: list[tuple[int, int, str]]) -> tuple[int, int, str]:
    if percent := re.match(r" ?%", line[end:]):
        return start, end + percent.end(), "%"
    for unit_start, unit_end, sign in units:
        if unit_end <= start and line[unit_end:start] in ("", " ", ".", ". "):
            if not re.search(r"\d ?$", line[:unit_start]) or unit_end == start:
                return unit_start, end, sign
        elif unit_start >= end and line[end:unit_start] in ("", " ") and not line[unit_end : unit_end + 1].isdigit():
            return start, unit_end, sign
    return start, end, ""
