"""Captions of other languages, put into English word by word, so that a view need not list them all."""

from __future__ import annotations

from functools import lru_cache

from extraction.language import meanings
from extraction.values.words import words

_ENGLISH = {key: words(english) for word, english in meanings("glossary.english").items() for key in words(word)}
_SHORTEST_PART = 3
"""Shorter words would be found inside any other."""
_ENDS_A_COMPOUND = {"no": ("no",), "date": ("date",)}


@lru_cache(maxsize=20_000)
def in_english(said: tuple[str, ...]) -> tuple[str, ...]:
    """Words that the glossary lacks stay as they are."""
    return tuple(part for word in said for part in _translated(word) or (word,))


@lru_cache(maxsize=20_000)
def _translated(word: str) -> tuple[str, ...]:
    """A word, or a compound such as "Rechnungsdatum" all of whose parts are known."""
    if word in _ENGLISH:
        return _ENGLISH[word]
    for cut in range(len(word) - 2, _SHORTEST_PART - 1, -1):
        if head := _ENGLISH.get(word[:cut]):
            for rest in dict.fromkeys((word[cut:], word[cut:].removeprefix("s"))):
                if tail := _ENDS_A_COMPOUND.get(rest) or (len(rest) >= _SHORTEST_PART and _translated(rest)):
                    return head + tail
    return ()
