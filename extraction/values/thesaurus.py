"""Words that forms use for one another, so that a description need not guess the printed one."""

from __future__ import annotations

from functools import lru_cache

from extraction.language import listed
from extraction.values.words import stem

_HEAD = {stem(word): stem(group.split()[0]) for group in listed("spelling.alike") for word in group.split()}


@lru_cache(maxsize=20_000)
def sense(word: str) -> str:
    """One key for a word, its inflections and its near synonyms."""
    return _HEAD.get(stem(word), stem(word))
