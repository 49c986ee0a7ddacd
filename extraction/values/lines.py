"""Lines as the scanner reads them. Every step keeps a line's length, so that places in it stay true."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence

_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_MARKS = _FULL_WIDTH | str.maketrans("٫٬٪،\u3000\u00a0\u202f", ".,%,   ")
_OTHER_DIGIT = re.compile(r"[^\D0-9]")
_ENCODED = re.compile(r"[A-Za-z0-9+/=]{200,}")
"""An attachment in base64. Nothing that a person reads runs on so long."""
_QUOTED = re.compile(r'"[^"]*"')
_COMMA_BY_A_WORD = re.compile(r'[^\W\d],|,[^\W\d]|",|,"')
_LONGEST = 1000
"""Longer lines are read in pieces, since reading a figure looks over the rest of its line."""
_BREAKS = [re.compile(rf"(?s).*{gap}") for gap in (r"\t", r"[a-z]{2}\. (?=[A-Z])", r"[a-z] (?=[a-z])", " ", r"[^\w.,]")]
"""Where a long line is cut, best first."""


def plain_figures(text: str) -> str:
    """Any script's digits, and the full-width and Arabic marks, in ASCII."""
    if text.isascii():
        return text
    return _OTHER_DIGIT.sub(lambda digit: str(unicodedata.decimal(digit[0])), text.translate(_MARKS))


def readable(line: str) -> str:
    return _ENCODED.sub(lambda run: "\0" * len(run[0]), plain_figures(line))


def with_fields_apart(lines: Sequence[str]) -> list[str]:
    """In rows of comma-separated values, the commas become the gaps between cells: "Bolt,2,150.00" holds no 2,150."""
    commas = [_separators(line) for line in lines]
    parted = list(lines)
    for index, own in enumerate(commas):
        neighbours = (*commas[max(index - 1, 0) : index], *commas[index + 1 : index + 2])
        if own and len(own) in map(len, neighbours):
            parted[index] = "".join("\t" if at in own else char for at, char in enumerate(lines[index]))
    return parted


def _separators(line: str) -> set[int]:
    if line.count(",") < 2 or "\t" in line or ";" in line or not _COMMA_BY_A_WORD.search(line):
        return set()
    unquoted = _QUOTED.sub(lambda field: "_" * len(field[0]), line)
    return set() if ", " in unquoted else {at for at, char in enumerate(unquoted) if char == ","}


def pieces(line: str) -> Iterator[tuple[int, str]]:
    """The line in pieces of a bounded length, each with its offset."""
    start = 0
    while len(line) - start > _LONGEST:
        cuts = (gap.match(line, start, start + _LONGEST) for gap in _BREAKS)
        end = next((cut.end() for cut in cuts if cut), start + _LONGEST)
        yield start, line[start:end]
        start = end
    yield start, line[start:]
