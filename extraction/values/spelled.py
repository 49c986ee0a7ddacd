"""Numbers in words: "twenty-four", "Two Thousand Five Hundred and 50/100", "zweihundertzwölf"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal

from extraction.language import any_of, languages, mapped
from extraction.values.mention import Mention


def _values() -> dict[str, int]:
    values: dict[str, int] = {}
    for file in languages().values():
        for name, first, step in (("counting", 0, 1), ("tens", 20, 10)):
            for place, spellings in enumerate(file.get("numbers", {}).get(name, "").split()):
                values |= {word: first + place * step for word in spellings.split("|") if word != "-"}
    return values | mapped("numbers.multipliers")


_VALUES = _values()
_WORD = "|".join(re.escape(word).replace(r"\-", "[ -]") for word in sorted(_VALUES, key=len, reverse=True))
_AND = any_of("numbers.and")
_WORDS = re.compile(f"(?P<joint>{_AND})|{_WORD}", re.IGNORECASE)
SPELLED = rf"(?:{_WORD})(?:[ -]?(?:{_AND}[ -]?)?(?:{_WORD})){{0,20}}"
"""Matches a run of number words, which `spelled` may still find to be no number."""
_AMOUNT = re.compile(
    rf"(?<![\w-])(?P<whole>{SPELLED})(?![\w-])"
    rf"(?:(?: {any_of('numbers.money_words')})? {_AND} "
    rf"(?:(?P<hundredths>\d\d)/100|(?P<cents>{SPELLED}) {any_of('numbers.cents')}\b))?",
    re.IGNORECASE,
)
_HUNDRED = 100
"""From here up, a word multiplies what comes before it."""


def spelled(text: str) -> int | None:
    """The whole number that a run of number words spells; None where they spell none, as "nineteen eighty"."""
    parts: list[int] = []
    for match in _WORDS.finditer(text):
        if match["joint"]:
            continue
        value = _VALUES.get(match[0].lower().replace(" ", "-"))
        if value is None:
            return None
        if value >= _HUNDRED:
            multiplied = sum(part for part in parts if part < value) or 1
            parts = [*(part for part in parts if part >= value), multiplied * value]
        elif parts and parts[-1] < _HUNDRED and not _goes_on(parts[-1], value, text[: match.start()]):
            return None
        else:
            parts.append(value)
    return sum(parts) if parts else None


def _goes_on(last: int, value: int, before: str) -> bool:
    """Whether two words below a hundred are one number: twenty-one, soixante-douze, einundzwanzig."""
    if last >= 20 and last % 10 == 0:
        return value < (20 if last in (60, 80) else 10)
    return last < 10 and value >= 20 and value % 10 == 0 and bool(re.search(rf"\w{_AND}$", before, re.IGNORECASE))


def spelled_numbers(text: str) -> Iterator[Mention]:
    """Every number in words, with its cents."""
    for match in _AMOUNT.finditer(text):
        whole = spelled(match["whole"])
        if whole is None:
            continue
        cents = int(match["hundredths"]) if match["hundredths"] else spelled(match["cents"] or "")
        value = Decimal(whole) if cents is None else whole + Decimal(cents).scaleb(-2)
        yield Mention(*match.span(), f"{value:f}")
