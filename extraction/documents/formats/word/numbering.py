"""The numbers of Word's lists and clauses, which the file does not keep: they are counted as it is shown."""

from __future__ import annotations

import re
from xml.etree.ElementTree import Element

from extraction.documents.formats.word.symbols import BOXES, in_font

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9}
_ROMAN |= {"v": 5, "iv": 4, "i": 1}
_LARGEST_IN_LETTERS = 3999


def value(element: Element | None, path: str, attribute: str = "val") -> str:
    found = None if element is None else element.find(path)
    return "" if found is None else found.get(attribute, "")


class Numbering:
    def __init__(self, parts: list[Element]) -> None:
        self._lists = {found.get("numId"): found for part in parts for found in part.iterfind("num")}
        self._schemes = {found.get("abstractNumId"): found for part in parts for found in part.iterfind("abstractNum")}
        self._counts: dict[str, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def next_label(self, name: str, depth: int) -> str:
        """What stands before the next paragraph of this list at this depth. A mere bullet is left out."""
        level = self._level(name, depth)
        if level is None:
            return ""
        pattern = value(level, "lvlText")
        if value(level, "numFmt") == "bullet":
            bullet = in_font(pattern, value(level, "rPr/rFonts", "ascii"))
            return bullet if bullet in BOXES else ""
        counts = self._count(name, depth)

        def number(found: re.Match[str]) -> str:
            at = int(found[1]) - 1
            style = "decimal" if level.find("isLgl") is not None else value(self._level(name, at), "numFmt")
            return _written(counts.get(at, self._start(name, at)), style)

        return re.sub(r"%([1-9])", number, pattern)

    def _count(self, name: str, depth: int) -> dict[int, int]:
        """Lists of one scheme count on from each other, unless one says where it starts."""
        counts = self._counts.setdefault(value(self._lists[name], "abstractNumId"), {})
        restart = value(self._lists[name], f"lvlOverride[@ilvl='{depth}']/startOverride")
        if restart and (name, depth) not in self._begun:
            counts[depth] = int(restart)
        else:
            counts[depth] = counts[depth] + 1 if depth in counts else self._start(name, depth)
        self._begun.add((name, depth))
        for deeper in [at for at in counts if at > depth]:
            del counts[deeper]
        return counts

    def _start(self, name: str, depth: int) -> int:
        return int(value(self._level(name, depth), "start") or 1)

    def _level(self, name: str, depth: int) -> Element | None:
        if name not in self._lists:
            return None
        own = self._lists[name].find(f"lvlOverride[@ilvl='{depth}']/lvl")
        scheme = self._schemes.get(value(self._lists[name], "abstractNumId"))
        return own if own is not None or scheme is None else scheme.find(f"lvl[@ilvl='{depth}']")


def _written(number: int, style: str) -> str:
    if style == "none":
        return ""
    if not style.endswith(("Letter", "Roman")) or not 0 < number <= _LARGEST_IN_LETTERS:
        return str(number).zfill(2 if style == "decimalZero" else 1)
    if style.endswith("Letter"):
        rounds, letter = divmod(number - 1, 26)
        text = chr(ord("a") + letter) * (rounds + 1)
    else:
        text = ""
        for letters, worth in _ROMAN.items():
            times, number = divmod(number, worth)
            text += letters * times
    return text.upper() if style.startswith("upper") else text
