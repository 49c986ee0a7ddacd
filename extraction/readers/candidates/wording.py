"""The language files' lists, in the forms that the readers compare a page's words with."""

from __future__ import annotations

import re

from extraction.language import listed
from extraction.values.words import words


def word_set(path: str) -> frozenset[str]:
    """A list of single words, each spelled as `words` spells it."""
    return frozenset(word for entry in listed(path) for word in words(entry))


def any_of(path: str) -> str:
    """A pattern for any entry of a list, as it is written there."""
    return "(?:" + "|".join(map(re.escape, sorted(listed(path), key=len, reverse=True))) + ")"
