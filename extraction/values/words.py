"""Comparing words regardless of case, accents, punctuation and the usual abbreviations."""

from __future__ import annotations

import re
import unicodedata
from functools import cache, lru_cache

from extraction.language import any_of, listed, meanings
from extraction.values.lines import plain_figures

_STANDARD = meanings("spelling.standard")
_NUMBER_SIGN = re.compile(r"#|№|\bn\.?\s?[°º]", re.IGNORECASE)
_COMPOUND_NUMBER = re.compile(rf"(?<=\w{{3}}){any_of('spelling.number_endings')}$")
_UNSPACED = "\\u0e01-\\u0e4e\\u3041-\\u30ff\\u4e00-\\u9fff"
"""Thai, Japanese and Chinese, which leave no space between words."""
_RUN = re.compile(rf"[{_UNSPACED}]+|[^\W\d_{_UNSPACED}]+")
_WITHIN_A_WORD = re.compile('\N{ARABIC TATWEEL}|(?<=[\u05d0-\u05ea])["\u05f4](?=[\u05d0-\u05ea])')
"""The stroke that stretches an Arabic word, and the mark of a Hebrew abbreviation."""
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
    runs = _RUN.findall(_WITHIN_A_WORD.sub("", unaccent(_NUMBER_SIGN.sub(" no ", text))))
    found = runs if text.isascii() else [word for run in runs for word in _known_words().split(run) if word]
    return tuple(_STANDARD.get(word) or _COMPOUND_NUMBER.sub("no", word) for word in found)


@cache
def _known_words() -> re.Pattern[str]:
    """Parts a caption that has no spaces, so that a label is found within it."""
    known = sorted(map(unaccent, listed("spelling.unspaced")), key=len, reverse=True)
    return re.compile(f"({'|'.join(known)})")


def script_of(word: str) -> str:
    """The writing system of a word's first letter. Japanese and Chinese count as one, since they share characters."""
    name = "LATIN" if word[:1].isascii() else unicodedata.name(word[0], "").partition(" ")[0]
    return "CJK" if name in ("HIRAGANA", "KATAKANA") else name


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """Enough of an English word to match its inflections: pay, pays, payment."""
    return _ENDING.sub("", word)


def has_digit(text: str) -> bool:
    return bool(_DIGIT.search(text))
