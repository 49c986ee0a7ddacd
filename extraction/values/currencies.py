"""Currency signs and codes, and which currency a shared sign such as $ means in a document."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from babel import Locale
from babel.core import get_global
from babel.numbers import get_territory_currencies

from extraction.language import listed, mapped
from extraction.values.mention import Mention
from extraction.values.names import US_POSTCODE

_HOME_MARKS = {code: re.compile(mark) for code, mark in mapped("currencies.home_marks").items()}
_HOME_MARKS["USD"] = re.compile(f"{US_POSTCODE.pattern}|{_HOME_MARKS['USD'].pattern}")
_CODES_THAT_ARE_WORDS = frozenset(listed("currencies.wordlike_codes"))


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
    table: dict[str, tuple[str, ...]] = {code: (code,) for code in _homes()}
    table |= {sign: (code,) for code, sign in Locale("en").currency_symbols.items() if code in _homes()}
    return table | {sign: tuple(codes.split()) for sign, codes in mapped("currencies.signs").items()}


@cache
def _sign_pattern() -> re.Pattern[str]:
    others = "|".join(re.escape(sign) for sign in sorted(signs(), key=len, reverse=True) if not _is_code(sign))
    return re.compile(rf"(?<![A-Za-z])(?:{others}|[A-Z]{{3}})(?![^\W\d])")


def _is_code(sign: str) -> bool:
    return len(sign) == 3 and sign.isascii() and sign.isalpha() and sign.isupper()


def printed_signs(text: str) -> Iterator[re.Match[str]]:
    """The signs in a line. Letters that could be a word count only beside a figure."""
    for match in _sign_pattern().finditer(text):
        sign = match[0]
        if sign not in signs():
            continue
        wordlike = sign in _CODES_THAT_ARE_WORDS or (sign.isalpha() and len(sign) < 3 and sign.isascii())
        beside = re.match(r"\.?\s?[-−–(]?\d", text[match.end() :]) or re.search(r"\d\s?$", text[: match.start()])
        if not wordlike or beside or f"\t{sign}\t" in f"\t{text}\t":
            yield match


class Currencies:
    """Reads one document's currency signs."""

    def __init__(self, text: str, locale: Locale | None) -> None:
        self._text, self._locale = text, locale
        self.printed = {match[0] for match in printed_signs(text)}
        self._meanings: dict[str, tuple[str, str | None]] = {}

    def find(self, line: str) -> list[Mention]:
        return [Mention(m.start(), m.end(), *self.meaning(m[0]), unit=m[0]) for m in printed_signs(line)]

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
        found = {code for code in family if any(re.search(rf"\b{name}\b", text) for name in _country_names(code))}
        found |= {code for code, mark in _HOME_MARKS.items() if mark.search(self._text)}
        if not found & set(family) and self._locale and self._locale.territory:
            found = set(get_territory_currencies(self._locale.territory))
        return tuple(code for code in family if code in found)


@cache
def _country_names(code: str) -> set[str]:
    """The currency's own country, in English and in its own language."""
    territory = code[:2]
    locales = (Locale("en"), Locale.parse(f"und_{territory}"))
    return {re.escape(locale.territories[territory].split(" SAR")[0].casefold()) for locale in locales}
