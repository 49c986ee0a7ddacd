"""Words as data: one TOML file a language, named by its ISO 639 code. Adding a language is adding a file.

A document's language is not known, and many mix two. So a list is the union of every file's, English first.
Entries are addressed by their dotted path, such as `names.legal_forms`; `en.toml` says what each one is for.
A list is an array or, where no entry holds a space, one string of words.
"""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent
_REFERENCE = re.compile(r"\{([a-z_]+)\}")


@cache
def languages() -> dict[str, dict[str, Any]]:
    """Each language's file, by its code."""
    paths = sorted(FOLDER.glob("*.toml"), key=lambda path: (path.stem != "en", path.stem))
    return {path.stem: tomllib.loads(path.read_text(encoding="utf-8")) for path in paths}


@cache
def listed(path: str) -> tuple[str, ...]:
    """The words of one list, in all languages."""
    return tuple(dict.fromkeys(word for words in _entries(path) for word in _as_list(words)))


@cache
def mapped(path: str) -> dict[str, Any]:
    """One table from words to their meanings, in all languages. Where two files have a word, the first one's holds."""
    merged: dict[str, Any] = {}
    for table in _entries(path):
        merged |= {word: meaning for word, meaning in table.items() if word not in merged}
    return merged


@cache
def meanings(path: str) -> dict[str, str]:
    """Like `mapped`, for a table that is written the other way round: each meaning with the list of its words."""
    merged: dict[str, str] = {}
    for table in _entries(path):
        for meaning, words in table.items():
            merged |= {word: meaning for word in _as_list(words) if word not in merged}
    return merged


@cache
def any_of(path: str) -> str:
    """A list of regular expressions as one. In them, `{name}` stands for another list of the same section."""
    section = path.split(".")[0]
    choices = "|".join(listed(path))
    return "(?:" + _REFERENCE.sub(lambda name: any_of(f"{section}.{name[1]}"), choices) + ")"


@cache
def pattern(path: str) -> re.Pattern[str]:
    """`any_of`, compiled to match in either case."""
    return re.compile(any_of(path), re.IGNORECASE)


def _as_list(words: str | list[str]) -> list[str]:
    return words.split() if isinstance(words, str) else words


def _entries(path: str) -> Iterator[Any]:
    section, name = path.split(".")
    found = [file[section][name] for file in languages().values() if name in file.get(section, {})]
    if not found:
        raise KeyError(f"No language file has {path}.")
    yield from found
