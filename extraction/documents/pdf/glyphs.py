"""Lines in scripts that are shaped or run leftwards, rebuilt from where their glyphs stand.

pdfium's own order of such characters depends on how the file was made. Here each word comes out as it is printed,
from the left; `reading_order` then turns it round.
"""

from __future__ import annotations

import ctypes
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pypdfium2 import raw

from extraction.documents.document import LEFTWARDS

SHAPED = re.compile("[\u0590-\u109f\u1780-\u17ff\ufb1d-\ufdff\ufe70-\ufefc]")
"""From Hebrew and Arabic, through the scripts of India, to Thai, Lao, Burmese and Khmer."""
_SPACE = 0.17
"""In ems: a wider blank between two glyphs parts two words."""
_SAME_LINE = 0.4
_ALEF_LAM = re.compile("[آأإا]ل")
_PRESENTATION_FORMS = re.compile("[\ufb1d-\ufdff\ufe70-\ufefc]")


@dataclass(slots=True)
class Glyph:
    """One shape on the page, which may stand for several characters. It is measured along its own baseline."""

    text: str
    index: int
    source: int
    left: float
    right: float
    level: float
    size: float
    spelling: int = 0
    """The address of the file's own spelling of it (ActualText), which several objects can share."""


def spelling_of(item: Any) -> int:
    for index in range(raw.FPDFPageObj_CountMarks(item)):
        mark = raw.FPDFPageObj_GetMark(item, index)
        if raw.FPDFPageObjMark_GetParamValueType(mark, b"ActualText") == raw.FPDF_OBJECT_STRING:
            return ctypes.addressof(mark.contents)
    return 0


def spelled_ends(page: Any) -> dict[int, float]:
    """For each spelling, the right edge of all that it spells. pdfium gives the box of its first object only."""
    ends: dict[int, float] = {}
    for item in page.get_objects([raw.FPDF_PAGEOBJ_TEXT], max_depth=1):
        if spelling := spelling_of(item.raw):
            ends[spelling] = max(item.get_bounds()[2], ends.get(spelling, float("-inf")))
    return ends


def printed_words(characters: list[Glyph]) -> Iterator[list[Glyph]]:
    """From characters in pdfium's order, one a Glyph, to the glyphs of each word from the left."""
    glyphs = _with_marks(_clusters(characters))
    rows: list[list[Glyph]] = []
    for glyph in sorted(glyphs, key=lambda glyph: glyph.level):
        if rows and glyph.level - rows[-1][0].level < _SAME_LINE * glyph.size:
            rows[-1].append(glyph)
        else:
            rows.append([glyph])
    for row in rows:
        word: list[Glyph] = []
        for glyph in sorted(row, key=lambda glyph: glyph.left):
            if word and glyph.left - max(other.right for other in word) > _SPACE * glyph.size:
                yield word
                word = []
            if not (word and _is_overprint(word[-1], glyph)):
                word.append(glyph)
        yield word


def _is_overprint(before: Glyph, glyph: Glyph) -> bool:
    return glyph.text == before.text and glyph.left - before.left < 0.3 * (glyph.right - glyph.left)


def _clusters(characters: list[Glyph]) -> list[Glyph]:
    """Join the characters of one glyph. pdfium repeats a spelling for each object under it; it counts once."""
    glyphs: list[Glyph] = []
    spelled_by: dict[int, int] = {}
    for char in characters:
        if char.spelling and spelled_by.setdefault(char.spelling, char.source) != char.source:
            continue
        last = glyphs[-1] if glyphs else None
        if last and (last.source, last.left, last.level) == (char.source, char.left, char.level):
            last.text, last.right = last.text + char.text, max(last.right, char.right)
        else:
            glyphs.append(char)
    for glyph in glyphs:
        # A ligature's letters come in reading order. Lam before alef is the one that some files give backwards.
        if LEFTWARDS.search(glyph.text) and not _ALEF_LAM.fullmatch(glyph.text):
            glyph.text = glyph.text[::-1]
        glyph.text = _PRESENTATION_FORMS.sub(lambda form: unicodedata.normalize("NFKC", form[0])[::-1], glyph.text)
    return glyphs


def _with_marks(glyphs: list[Glyph]) -> list[Glyph]:
    """Give each vowel sign or tone mark that is drawn by itself to its letter."""
    letters = [glyph for glyph in glyphs if not _is_mark(glyph)]
    for mark in filter(_is_mark, glyphs if letters else ()):
        if LEFTWARDS.search(mark.text):
            letter = min(letters, key=lambda other: abs(other.left + other.right - mark.left - mark.right))
            letter.text = mark.text + letter.text
        else:
            letter = max(letters, key=lambda other: other.index if other.index < mark.index else -1)
            letter.text += mark.text
    return letters


def _is_mark(glyph: Glyph) -> bool:
    return all(unicodedata.category(char) == "Mn" for char in glyph.text)
