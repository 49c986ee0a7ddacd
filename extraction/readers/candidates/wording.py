"""The language files' lists, in the forms that the readers compare a page's words with."""

from __future__ import annotations

import re
from functools import lru_cache

from extraction.language import listed, meanings
from extraction.values.words import words

_ENGLISH = {key: words(english) for word, english in meanings("glossary.english").items() for key in words(word)}
_SHORTEST_PART = 3
"""Shorter words would be found inside any other."""
_SHORTEST_PLURAL = 5
_ENDS_A_COMPOUND = {"no": ("no",), "date": ("date",)}


def word_set(path: str) -> frozenset[str]:
    """A list of single words, each spelled as `words` spells it."""
    return frozenset(word for entry in listed(path) for word in words(entry))


def one_of(path: str) -> str:
    """A pattern for any entry of a list, as it is written there."""
    return "(?:" + "|".join(map(re.escape, sorted(listed(path), key=len, reverse=True))) + ")"


@lru_cache(maxsize=20_000)
def in_english(said: tuple[str, ...]) -> tuple[str, ...]:
    """A caption translated word by word, so that a view need not list every language's. Unknown words stay."""
    return tuple(part for word in said for part in _translated(word) or (word,))


@lru_cache(maxsize=20_000)
def _translated(word: str) -> tuple[str, ...]:
    """A word, or a compound such as "Rechnungsdatum" all of whose parts are known."""
    if known := _ENGLISH.get(word) or (len(word) > _SHORTEST_PLURAL and _ENGLISH.get(word.removesuffix("s"))):
        return known
    for cut in range(len(word) - 2, _SHORTEST_PART - 1, -1):
        if head := _ENGLISH.get(word[:cut]):
            for rest in dict.fromkeys((word[cut:], word[cut:].removeprefix("s"))):
                if tail := _ENDS_A_COMPOUND.get(rest) or (len(rest) >= _SHORTEST_PART and _translated(rest)):
                    return head + tail
    return ()


@lru_cache(maxsize=20_000)
def says(caption: str, some: frozenset[str]) -> bool:
    """Whether a caption has one of some words, in any language."""
    said = words(caption)
    return not some.isdisjoint(said + in_english(said))


# The lines of a block of sums.
TOTALS = word_set("sums.totals")
TAXES = word_set("sums.taxes")
CHARGES = word_set("sums.charges")
DEDUCTIONS = word_set("sums.deductions")
SETTLEMENTS = word_set("sums.settlements")
OWED = word_set("sums.owed")
