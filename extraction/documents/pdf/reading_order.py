"""Hebrew and Arabic, from the order in which they are printed to the order in which they are read.

The Unicode algorithm goes the other way, and run backwards it turns dates round. Here a figure, a code or a run of
Latin words always stays as it is printed.
"""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import groupby

from extraction.documents.document import GAP, LEFTWARDS, Line, Word

_RIGHTWARD_LETTER = re.compile(r"[A-Za-zÀ-ɏͰ-ԯ]")
_FIGURE_OR_WORD = r"[\dA-Za-zÀ-ɏͰ-ԯ]+"
_UNTURNED = re.compile(rf"[-+#$€£₪]*{_FIGURE_OR_WORD}(?:[-+.,:/'_@&٫٬]+{_FIGURE_OR_WORD})*[%٪$€£₪]?|.")
_ENDS_A_WORD = ",.:;،"
"""At the left of a word, these show that it is read leftwards."""
_BRACKET = re.compile(r"[()\[\]]")
_MIRRORED = str.maketrans("()[]", ")(][")


def in_reading_order(lines: tuple[Line, ...]) -> tuple[Line, ...]:
    """On a page that is mostly in these scripts, the phrases of every line run from the right too."""
    text = "".join(line.text for line in lines)
    if text.isascii() or not LEFTWARDS.search(text):
        return lines
    leftward_page = _is_leftward(text)
    return tuple(_line(line, leftward_page) for line in lines)


def _is_leftward(text: str) -> bool:
    return len(LEFTWARDS.findall(text)) > len(_RIGHTWARD_LETTER.findall(text))


def _line(line: Line, leftward_page: bool) -> Line:
    phrases = [list(words) for _, words in groupby(line.words, lambda word: line.text.count(GAP, 0, word.start))]
    text, words = "", []
    for phrase in reversed(phrases) if leftward_page else phrases:
        for index, word in enumerate(_phrase(phrase, leftward_page)):
            text += " " if index else GAP if text else ""
            words.append(replace(word, start=len(text)))
            text += word.text
    return replace(line, text=text, words=tuple(words))


def _phrase(words: list[Word], leftward_page: bool) -> list[Word]:
    text = " ".join(word.text for word in words)
    if not LEFTWARDS.search(text):
        return words
    runs = _runs(words)
    ordered = []
    for leftward, run in reversed(runs) if leftward_page or _is_leftward(text) else runs:
        ordered += _turned(run) if leftward else run
    return ordered


def _runs(words: list[Word]) -> list[tuple[bool, list[Word]]]:
    """Words that run one way, and whether that is leftwards. A figure goes with Latin words only if it follows them."""
    runs: list[tuple[bool, list[Word]]] = []
    leftward = True
    for word in words:
        if LEFTWARDS.search(word.text) or word.text[0] in _ENDS_A_WORD:
            leftward = True
        elif _RIGHTWARD_LETTER.search(word.text):
            leftward = False
        if not runs or runs[-1][0] != leftward:
            runs.append((leftward, []))
        runs[-1][1].append(word)
    return runs


def _turned(run: list[Word]) -> list[Word]:
    texts = [_turned_text(word.text) for word in reversed(run)]
    # Files differ on whether a mirrored bracket is named for its shape or its sense. The first one opens.
    if (bracket := _BRACKET.search("".join(texts))) and bracket[0] in ")]":
        texts = [text.translate(_MIRRORED) for text in texts]
    return [
        replace(word, text=text, others=tuple(_turned_other(other) for other in word.others))
        for word, text in zip(reversed(run), texts, strict=True)
    ]


def _turned_text(text: str) -> str:
    return "".join(reversed(_UNTURNED.findall(text)))


def _turned_other(text: str) -> str:
    return f" {_turned_text(text.strip())}"
