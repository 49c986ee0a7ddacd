"""Where two transcriptions of the same print agree. Case, accents and spacing are not differences."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

_SAME_SHAPE = str.maketrans("‐‑‒–—―−‘’´`“”„×øØłŁđĐıº", "-------''''\"\"\"xoollddi°")
_COMMA_BEFORE_CENTS = re.compile(r"(?<=\d),(?=\d\d(?!\d))")
"""Before exactly two digits a comma and a point say the same. Before three they differ a thousandfold."""
_SIGNS = "-()"


class Folded(NamedTuple):
    """The characters of a text that count, and the offset in the text of each."""

    marks: str
    offsets: list[int]


def fold(text: str) -> Folded:
    marks, offsets = [], []
    for offset, char in enumerate(_COMMA_BEFORE_CENTS.sub(".", text.translate(_SAME_SHAPE))):
        for mark in unicodedata.normalize("NFKD", char).casefold():
            is_latin_accent = "\u0300" <= mark <= "\u036f"
            if not mark.isspace() and not is_latin_accent and mark != "|":
                marks.append(mark)
                offsets.append(offset)
    return Folded("".join(marks), offsets)


def same(one: str, other: str) -> bool:
    return fold(one).marks == fold(other).marks


def counterparts(ours: str, theirs: str) -> dict[int, int]:
    """For each offset in our text at which the two agree, the offset in theirs."""
    one, other = fold(ours), fold(theirs)
    return {one.offsets[here]: other.offsets[there] for here, there in _matches(one.marks, other.marks).items()}


def _matches(ours: str, theirs: str) -> dict[int, int]:
    blocks = Levenshtein.opcodes(ours, theirs).as_matching_blocks()
    return {block.a + step: block.b + step for block in blocks for step in range(block.size)}


def share_out(words: Sequence[str], theirs: str) -> list[str]:
    """Cut another transcription of these words into one part for each. Joined, the parts are the whole."""
    ours = " ".join(words)
    cuts, start = [0], 0
    for word in words[:-1]:
        start += len(word) + 1
        cuts.append(max(_cut(ours, theirs, start), cuts[-1]))
    return [theirs[left:right] for left, right in zip(cuts, [*cuts[1:], len(theirs)], strict=True)]


def _cut(ours: str, theirs: str, offset: int) -> int:
    """Where their text is to be cut if ours is cut before `offset`: at a space, if they have one about there."""
    pairs = counterparts(ours, theirs).items()
    earliest = max((there + 1 for here, there in pairs if here < offset), default=0)
    following, latest = min((pair for pair in pairs if pair[0] >= offset), default=(len(ours), len(theirs)))
    by_count = max(latest - (following - offset), earliest)
    spaces = [at for at in range(earliest, latest) if theirs[at].isspace()]
    return min(spaces, key=lambda at: abs(at + 1 - by_count), default=by_count)


def agrees(ours: str, start: int, end: int, theirs: str) -> bool:
    """Whether they have the characters of `ours[start:end]` in their place, with nothing beside that alters them."""
    one, other = fold(ours), fold(theirs)
    asked = [index for index, offset in enumerate(one.offsets) if start <= offset < end]
    if not asked:
        return True
    matches = _matches(one.marks, other.marks)
    first, last = asked[0], asked[-1]
    if first not in matches or any(matches.get(index) != matches[first] + index - first for index in asked):
        return False
    is_figure = any(mark.isdigit() for mark in one.marks[first : last + 1])
    for edge, way in ((first, -1), (last, 1)):
        beside_ours, beside_theirs = _beside(one, edge, way), _beside(other, matches[edge], way)
        is_split = is_figure and beside_theirs.alters_a_figure and beside_theirs.touches and not beside_ours.touches
        if beside_ours.mark == beside_theirs.mark and not is_split:
            continue
        if beside_theirs.touches and beside_theirs.mark.isalnum() and one.marks[edge].isalnum():
            return False  # their word goes on
        if is_figure and (beside_ours.alters_a_figure or beside_theirs.alters_a_figure):
            return False
    return True


class _Neighbour(NamedTuple):
    mark: str = ""
    touches: bool = False
    alters_a_figure: bool = False


def _beside(text: Folded, index: int, way: int) -> _Neighbour:
    """The next character to the left (-1) or right (1). A currency's symbol can stand between a figure and its sign."""
    at = index + way
    while 0 <= at < len(text.marks) and unicodedata.category(text.marks[at]) == "Sc":
        at += way
    if not 0 <= at < len(text.marks):
        return _Neighbour()
    mark, touches = text.marks[at], abs(text.offsets[at] - text.offsets[index]) <= 1
    is_decimal = mark in ".," and touches and text.marks[at + 1 : at + 2].isdigit()
    return _Neighbour(mark, touches, mark.isdigit() or mark in _SIGNS or is_decimal)


def in_place_of(ours: str, start: int, end: int, theirs: str) -> str:
    """What they have for `ours[start:end]`: everything between what the two agree on before it and after it."""
    pairs = counterparts(ours, theirs).items()
    left = max((there + 1 for here, there in pairs if here < start), default=0)
    right = min((there for here, there in pairs if here >= end), default=len(theirs))
    return theirs[left:right].strip()
