"""The characters of one strip as words. A reader says roughly where each is, and the ink says the rest."""

from __future__ import annotations

import re
from itertools import pairwise

import numpy as np

from extraction.documents.layout import Piece
from extraction.documents.ocr.agreement import counterparts
from extraction.documents.ocr.networks import Character, Pixels, text_of
from extraction.documents.ocr.strips import ink_of
from extraction.documents.text import clean

# Blanks are measured in heights of the strip.
_PLAIN_SPACE = 0.36
_NARROWEST_SPACE = 0.17
_WIDEST_SPACE = 0.75
_WIDE_STEP = 1.7
"""In usual steps between characters. A typewriter leaves a wide blank beside a narrow letter, but no step."""
_WITHIN_A_FIGURE = re.compile(r"\d(?:[.,] | [.,])\d")
_MOST_SURE = 0.999
"""A confidence of 1 says that a word was not read from a picture."""


def split_words(crop: Pixels, characters: list[Character], second: str) -> list[Piece]:
    """The words, with left and right as shares of the strip's length. `second` is the other reader's text."""
    height, width = crop.shape[:2]
    marks = [index for index, character in enumerate(characters) if not character.text.isspace()]
    if not marks:
        return []
    text = "".join(character.text[0] for character in characters)
    twins = counterparts(text, second)
    centres = [min(characters[mark].at, 1.0) * width for mark in marks]
    pitch = float(np.median(np.diff(centres))) if len(centres) > 2 else height / 2
    ink = _inked_columns(crop)
    cuts: list[tuple[int, int, int]] = []
    for index, (before, after) in enumerate(pairwise(marks), 1):
        start, end = _widest_blank(ink, int(centres[index - 1]), int(centres[index]))
        blank, step = (end - start) / height, (centres[index] - centres[index - 1]) / pitch
        between = second[twins[before] + 1 : twins[after]] if before in twins and after in twins else None
        if after - before > 1:
            is_space = between != "" or not _WITHIN_A_FIGURE.search(text, max(before - 1, 0), after + 2)
        else:
            is_space = (blank > _PLAIN_SPACE and step > _WIDE_STEP) or (between == " " and blank > _NARROWEST_SPACE)
        if is_space:
            cuts.append((index, start, end))
    inked = np.flatnonzero(ink)
    first, last = (int(inked[0]), int(inked[-1]) + 1) if len(inked) else (0, width)
    words: list[Piece] = []
    for (begin, blank_from, left), (stop, right, _) in pairwise([(0, 0, first), *cuts, (len(marks), last, 0)]):
        own = [characters[mark] for mark in marks[begin:stop]]
        confidence = round(min(_MOST_SURE, *(character.confidence for character in own)), 3)
        joint = " " if words and left - blank_from < max(_WIDEST_SPACE * height, _WIDE_STEP * pitch) else None
        if spelled := clean(text_of(own)):
            words.append(Piece(spelled, left / width, 0, max(right, left + 1) / width, 0, confidence, joint))
    return words


def _inked_columns(crop: Pixels) -> Pixels:
    margin = crop.shape[0] // 6
    return np.asarray(ink_of(crop[margin : crop.shape[0] - margin]).any(axis=0))


def _widest_blank(ink: Pixels, left: int, right: int) -> tuple[int, int]:
    edges = [left - 1, *(left + np.flatnonzero(ink[left:right])).tolist(), right]
    before, after = max(pairwise(edges), key=lambda pair: pair[1] - pair[0])
    return (before + 1, after) if after - before > 1 else ((left + right) // 2, (left + right) // 2)
