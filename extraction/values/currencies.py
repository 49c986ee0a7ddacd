"""Currency signs and codes, and which currency a shared sign such as $ means in a document."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from babel import Locale
from babel.core import get_global
from babel.numbers import get_territory_currencies

from extraction.language import listed, mapped
from extraction.values.mention import Mention
from extraction.values.names import US_POSTCODE

_HOME_MARKS = {code: re.compile(mark) for code, mark in mapped("currencies.home_marks").items()}
_HOME_MARKS["USD"] = re.compile(f"{US_POSTCODE.pattern}|{_HOME_MARKS['USD'].pattern}")
_CODES_THAT_ARE_WORDS = frozenset(listed("currencies.wordlike_codes"))
_LOCAL_TAXES = {code: re.compile(mark) for code, mark in mapped("currencies.local_taxes").items()}
_WITHDRAWN_SINCE = 1999
"""Archives hold bills in the currencies that the euro replaced; older codes are likelier to be something else."""
_AMOUNT_AFTER, _AMOUNT_BEFORE = re.compile(r" ?-?[\d.,]+[.,]\d\d"), re.compile(r"\d[.,]\d\d ?$")
_JOINED_SCALES = "|".join(word for word in mapped("numbers.scales") if not word.isascii())
_FIGURE_AFTER, _FIGURE_BEFORE = re.compile(r"\.?\s?[-−–(]?\d"), re.compile(rf"\d(?:\s|{_JOINED_SCALES})?$")


@cache
def _withdrawn() -> frozenset[str]:
    spells = (spell for spells in get_global("territory_currencies").values() for spell in spells)
    recent = {code for code, _, end, is_tender in spells if is_tender and end and end[0] >= _WITHDRAWN_SINCE}
    return frozenset(recent - _homes().keys())


@cache
def _homes() -> dict[str, list[str]]:
    """The territories of each currency in use."""
    homes: dict[str, list[str]] = {}
    for territory in get_global("territory_currencies"):
        for code in get_territory_currencies(territory):
            homes.setdefault(code, []).append(territory)
    return homes


@cache
def signs() -> dict[str, tuple[str, ...]]:
    """Every sign and code, with the currencies that it can stand for."""
    table: dict[str, tuple[str, ...]] = {code: (code,) for code in (*_homes(), *_withdrawn())}
    table |= {sign: (code,) for code, sign in Locale("en").currency_symbols.items() if code in _homes()}
    return table | {sign: tuple(codes.split()) for sign, codes in mapped("currencies.signs").items()}


@cache
def _sign_pattern() -> re.Pattern[str]:
    others = "|".join(re.escape(sign) for sign in sorted(signs(), key=len, reverse=True) if not _is_code(sign))
    return re.compile(rf"(?<![A-Za-z])(?:{others}|[A-Z]{{3}})(?![A-Za-z_À-ɏ])")


def _is_code(sign: str) -> bool:
    return len(sign) == 3 and sign.isascii() and sign.isalpha() and sign.isupper()


@lru_cache(maxsize=2000)
def printed_signs(line: str) -> tuple[tuple[int, int, str], ...]:
    """The signs in a line, each after its start and end. Letters that could be a word count only beside a figure."""
    return tuple((*match.span(), match[0]) for match in _matches(line))


def signs_in(document: str) -> set[str]:
    return {match[0] for match in _matches(document)}


def _matches(text: str) -> Iterator[re.Match[str]]:
    return (match for match in _sign_pattern().finditer(text) if match[0] in signs() and _is_meant_as_a_sign(match))


def _is_meant_as_a_sign(match: re.Match[str]) -> bool:
    sign, text, (start, end) = match[0], match.string, match.span()
    before, after = text[max(start - 5, 0) : start], text[end : end + 1]
    if sign in _withdrawn():
        is_named = before.endswith((": ", "(")) or text == sign
        beside = _AMOUNT_AFTER.match(text, end) or _AMOUNT_BEFORE.search(before)
        return bool(beside) or (is_named and sign not in _CODES_THAT_ARE_WORDS)
    if sign not in _CODES_THAT_ARE_WORDS and not (sign.isalpha() and len(sign) < 3):
        return True
    alone = before[-1:] in ("", "\t") and after in ("", "\t")
    bracketed = not sign.isascii() and before.endswith("(") and after == ")"
    leads_a_figure = not before[-1:].isalpha() and _FIGURE_AFTER.match(text, end)
    return bool(alone or bracketed or leads_a_figure or _FIGURE_BEFORE.search(before))


class Currencies:
    """Reads one document's currency signs."""

    def __init__(self, text: str, locale: Locale | None) -> None:
        self._text, self._locale = text, locale
        self.printed = signs_in(text)
        self._meanings: dict[str, tuple[str, str | None]] = {}

    def find(self, line: str) -> list[Mention]:
        return [Mention(start, end, *self.meaning(sign), unit=sign) for start, end, sign in printed_signs(line)]

    def meaning(self, sign: str) -> tuple[str, str | None]:
        """The currency that a sign stands for here, and another where the document leaves it open."""
        if sign not in self._meanings:
            family = signs()[sign]
            likely = family if len(family) == 1 else self._named(family) or self._by_country(family) or family
            self._meanings[sign] = (likely[0], likely[1] if len(likely) > 1 else None)
        return self._meanings[sign]

    def _named(self, family: tuple[str, ...]) -> tuple[str, ...]:
        text, names = self._text.casefold().replace("u.s.", "us"), Locale("en").currencies
        certain = {signs()[sign][0] for sign in self.printed if len(signs()[sign]) == 1}
        return tuple(code for code in family if code in certain or names[code].casefold() in text)

    def _by_country(self, family: tuple[str, ...]) -> tuple[str, ...]:
        text = self._text.casefold()
        found = {code for code in family if any(_names(text, country) for country in _country_names(code))}
        found |= {code for code, mark in _HOME_MARKS.items() if mark.search(self._text)}
        if not found & set(family) and self._locale and self._locale.territory:
            found = set(get_territory_currencies(self._locale.territory))
        elif "USD" in family and len(found & set(family)) == 1 and not self._is_domestic(found):
            # Firms everywhere bill their customers abroad in US dollars, so an address alone settles nothing.
            return tuple(dict.fromkeys([*(code for code in family if code in found), "USD"]))
        return tuple(code for code in family if code in found)

    def _is_domestic(self, codes: set[str]) -> bool:
        """Whether the view's locale, or a tax that only sales at home bear, goes with the address."""
        at_home = get_territory_currencies(self._locale.territory) if self._locale and self._locale.territory else ()
        taxed = (code for code, tax in _LOCAL_TAXES.items() if tax.search(self._text))
        return bool(codes & {*at_home, *taxed})


def _names(text: str, country: str) -> bool:
    return country in text and bool(re.search(rf"\b{re.escape(country)}\b", text))


@cache
def _country_names(code: str) -> set[str]:
    """The currency's own country, in English and in its own language."""
    territory = code[:2]
    locales = (Locale("en"), Locale.parse(f"und_{territory}"))
    return {locale.territories[territory].split(" SAR")[0].casefold() for locale in locales}
