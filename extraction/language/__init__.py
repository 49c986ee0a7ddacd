"""Words as data: one TOML file a language, named by its ISO 639 code. Adding a language is adding a file.

A document's language is not known, and many mix two. So a list is the union of every file's, English first.
Entries are addressed by their dotted path, such as `names.legal_forms`; `en.toml` says what each one is for.
"""

from __future__ import annotations

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent


@cache
def languages() -> dict[str, dict[str, Any]]:
    """Each language's file, by its code."""
    paths = sorted(FOLDER.glob("*.toml"), key=lambda path: (path.stem != "en", path.stem))
    return {path.stem: tomllib.loads(path.read_text(encoding="utf-8")) for path in paths}


@cache
def listed(path: str) -> tuple[str, ...]:
    """The words of one list, in all languages."""
    return tuple(dict.fromkeys(word for words in _entries(path) for word in words))


@cache
def mapped(path: str) -> dict[str, Any]:
    """One table from words to their meanings, in all languages. Where two files have a word, the first one's holds."""
    merged: dict[str, Any] = {}
    for table in _entries(path):
        merged |= {word: meaning for word, meaning in table.items() if word not in merged}
    return merged


def _entries(path: str) -> Iterator[Any]:
    section, name = path.split(".")
    found = [file[section][name] for file in languages().values() if name in file.get(section, {})]
    if not found:
        raise KeyError(f"No language file has {path}.")
    yield from found
