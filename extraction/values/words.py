"""Comparing words regardless of case, accents, punctuation and the usual abbreviations."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from extraction.language import any_of, meanings
from extraction.values.lines import plain_figures

_STANDARD = meanings("spelling.standard")
_NUMBER_SIGN = re.compile(r"#|№|\bn\.?\s?[°º]", re.IGNORECASE)
_COMPOUND_NUMBER = re.compile(rf"(?<=\w{{3}}){any_of('spelling.number_endings')}$")
_DIGIT = re.compile(r"\d")
_ENDING = re.compile(rf"(?<=\w{{3}}){any_of('spelling.endings')}$")


def unaccent(text: str) -> str:
    text = text.casefold()
    if text.isascii():
        return text
    return "".join(
        char for char in unicodedata.normalize("NFKD", plain_figures(text)) if not unicodedata.combining(char)
    )


@lru_cache(maxsize=5000)
def fold(text: str) -> str:
    """Letters and digits alone, so that two spellings of one text compare equal."""
    return re.sub(r"[\W_]+", "", unaccent(text))


@lru_cache(maxsize=20_000)
def words(text: str) -> tuple[str, ...]:
    """The words of a caption or description, each in its standard spelling; figures are left out."""
    found = re.findall(r"[^\W\d_]+", unaccent(_NUMBER_SIGN.sub(" no ", text)))
    return tuple(_STANDARD.get(word) or _COMPOUND_NUMBER.sub("no", word) for word in found)


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """Enough of an English word to match its inflections: pay, pays, payment."""
    return _ENDING.sub("", word)


def has_digit(text: str) -> bool:
    return bool(_DIGIT.search(text))
