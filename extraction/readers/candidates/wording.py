"""The language files' lists, in the forms that the readers compare a page's words with."""

from __future__ import annotations

import re
from functools import lru_cache

from extraction.language import listed
from extraction.readers.candidates.glossary import in_english
from extraction.values.words import words


def word_set(path: str) -> frozenset[str]:
    """A list of single words, each spelled as `words` spells it."""
    return frozenset(word for entry in listed(path) for word in words(entry))


def any_of(path: str) -> str:
    """A pattern for any entry of a list, as it is written there."""
    return "(?:" + "|".join(map(re.escape, sorted(listed(path), key=len, reverse=True))) + ")"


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
