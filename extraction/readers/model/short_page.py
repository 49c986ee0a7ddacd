"""What a small model is shown of a document. Words and shapes choose it, and never another reader's ranking."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from math import log

from extraction.models.tokens import estimate_tokens
from extraction.page.kinds import kind_of
from extraction.page.sheet import Sheet, Spot
from extraction.readers.candidates.captions import is_amount, is_prose, is_table_row
from extraction.readers.candidates.vocabulary import vocabulary
from extraction.schema.view import Column, Shape
from extraction.values.mention import Kind
from extraction.values.scanner import SCANNED
from extraction.values.thesaurus import sense
from extraction.values.words import fold, words

BUDGET = 1100
"""Tokens of a document, as estimated. Nearly all of a run's time is spent on them, and most single pages fit."""
_OPENING = 350
"""Of a longer document, so many go to its start, where it says what it is and whom it concerns."""
_LONGEST_LINE = 3000
"""In characters. One line of text can be a whole file."""
_PASSAGES_A_COLUMN = 3
_TABLE_ENDS = 2
"""Rows kept at each end of a long table."""


@dataclass(frozen=True, slots=True)
class Shown:
    sheet: Sheet
    lines: tuple[int, ...]

    @property
    def text(self) -> str:
        taken = set(self.lines)
        return "\n".join(
            ("...\n" if index and index - 1 not in taken else "") + self.cut(self.sheet.lines[index].text)
            for index in self.lines
        )

    @staticmethod
    def cut(line: str) -> str:
        return line[:_LONGEST_LINE]

    def spots(self, kind: Kind) -> list[Spot]:
        on_lines = (spot for index in self.lines for spot in self.sheet.spots_in(kind, index))
        return [spot for spot in on_lines if spot.span.end <= _LONGEST_LINE]

    def line_with(self, text: str, column: Column) -> str:
        """The line that prints a text in the best of the column's passages, or nothing."""
        found = (self.sheet.lines[index].text for passage in _passages(self.sheet, column) for index in passage)
        return next((line for line in found if text in line and is_prose(line)), "")

    def holds_all(self, column: Column) -> bool:
        """Whether no line that was left out could hold the column's value."""
        if any(len(line.text) > _LONGEST_LINE for line in self.sheet.lines):
            return False
        if len(self.lines) == len(self.sheet.lines):
            return True
        kind = kind_of(column)
        if kind not in SCANNED:
            return False
        return {spot.value for spot in self.sheet.spots(kind)} == {spot.value for spot in self.spots(kind)}


def shown(sheet: Sheet, columns: Iterable[Column], budget: int = BUDGET) -> Shown:
    """The whole document if it fits; else its opening, and then each column's passages in turn."""
    costs = [min(estimate_tokens(Shown.cut(line.text)) + 1, budget) for line in sheet.lines]
    if sum(costs) <= budget:
        return Shown(sheet, tuple(range(len(costs))))
    taken: set[int] = set()
    spent = 0

    def take(passage: Iterable[int]) -> None:
        nonlocal spent
        fresh = {index for index in passage if 0 <= index < len(costs)} - taken
        cost = sum(costs[index] for index in fresh)
        if spent + cost <= budget:
            taken.update(fresh)
            spent += cost

    for index in range(len(costs)):
        if spent >= _OPENING * budget / BUDGET:
            break
        take([index])
    for passages in zip_longest(*(_passages(sheet, column) for column in columns), fillvalue=()):
        for passage in passages:
            take(passage)
    for index in _rest(sheet):
        take([index])
    return Shown(sheet, tuple(sorted(taken)))


def _passages(sheet: Sheet, column: Column) -> list[range]:
    """The runs of lines that use most of the column's words; a word counts for more the rarer it is here."""
    if column.shape is Shape.RECORDS:
        return []
    kind = kind_of(column)
    cues = vocabulary(column).cues | {sense(word) for label in column.labels for word in words(label) if len(word) > 3}
    hits = [cues & set(map(sense, words(line.text))) for line in sheet.lines]
    counts = {cue: sum(cue in found for found in hits) for cue in cues}
    scored = []
    for index, found in enumerate(hits):
        if not (sheet.spots_in(kind, index) if kind in SCANNED else found):
            continue
        passage = _around(sheet, index)
        nearby = {cue for line in passage for cue in hits[line]}
        scored.append((-sum(log(len(hits) / counts[cue]) for cue in nearby), index, passage))
    best: list[range] = []
    for score, index, passage in sorted(scored):
        # In a form, a value with none of the column's words near it waits its turn with the other values.
        is_found = score < 0 or is_prose(sheet.lines[index].text)
        if is_found and len(best) < _PASSAGES_A_COLUMN and not any(index in earlier for earlier in best):
            best.append(passage)
    return best


def _around(sheet: Sheet, index: int) -> range:
    """A sentence runs over the lines on either side; a value that stands alone has its caption above it."""
    line = sheet.lines[index].text
    if is_prose(line):
        return range(max(index - 1, 0), min(index + 2, len(sheet.lines)))
    return range(index if words(line) else max(index - 1, 0), index + 1)


def _rest(sheet: Sheet) -> Iterator[int]:
    """For forms, whose captions may be in any language: dated and priced lines from the end, then the other lines."""
    lines = [index for index, line in enumerate(sheet.lines) if fold(line.text)]
    rows = [index for index in lines if is_table_row(sheet, index)]
    middle = set(rows[_TABLE_ENDS:-_TABLE_ENDS])
    figures = [
        index
        for index in reversed(lines)
        if sheet.spots_in(Kind.DATE, index) or any(map(is_amount, sheet.spots_in(Kind.NUMBER, index)))
    ]
    seen: set[str] = set()
    for index in (*figures, *lines):
        text = sheet.lines[index].text
        if index not in middle and text not in seen and (index in figures or not is_prose(text)):
            seen.add(text)
            yield index
