"""From words that a person points at on a page to the text of a value."""

from __future__ import annotations

from itertools import groupby

from extraction.core.errors import UsageError
from extraction.core.records import Evidence
from extraction.documents.document import GAP, Document, Line, Page, Word
from extraction.page.kinds import kind_of
from extraction.schema.view import Column
from extraction.values.mention import Kind
from extraction.values.scanner import SCANNED, Scanner


def words_of(page: Page) -> list[tuple[Line, Word]]:
    return [(line, word) for line in page.lines for word in line.words]


def picked(page: Page, column: Column, first: int, last: int) -> str:
    """The words from `first` to `last`. One word of a date or an amount, such as `1 234,50`, stands for all of it."""
    words = words_of(page)
    if not 0 <= first <= last < len(words):
        raise UsageError(f"Page {page.number} has no such words. Open the row again.")
    if first == last and kind_of(column) in SCANNED and (value := _value_at(page, kind_of(column), *words[first])):
        return value
    ends = words[first][1].box.union(words[last][1].box)
    # Another block of text may stand beside the one that was dragged over.
    between = [
        pair for pair in words[first : last + 1] if ends.left < pair[1].box.right and pair[1].box.left < ends.right
    ]
    if words[first][0] is not words[last][0]:
        between = _whole_phrases(words[first : last + 1], between)
    lines = (" ".join(word.text for _, word in pairs) for _, pairs in groupby(between, lambda pair: pair[0].number))
    return (", " if kind_of(column) is Kind.ADDRESS else " ").join(line.rstrip(",") for line in lines)


def around(document: Document, evidence: Evidence) -> str:
    """The words just before a value on its line, which are most often its label."""
    lines = document.page(evidence.page).lines
    if evidence.line > len(lines):
        return ""  # the value was read in a logo
    line = lines[evidence.line - 1]
    before = [word for word in line.words if word.box.right <= evidence.box.left + 1]
    end = before[-1].start + len(before[-1].text) if before else 0
    return line.text[:end].split(GAP)[-1][-60:]


def _value_at(page: Page, kind: Kind, line: Line, word: Word) -> str | None:
    mentions = Scanner([other.text for other in page.lines]).in_text(kind, line.text)
    touched = (m for m in mentions if m.start < word.start + len(word.text) and word.start < m.end)
    return next((line.text[mention.start : mention.end] for mention in touched), None)


def _whole_phrases(words: list[tuple[Line, Word]], chosen: list[tuple[Line, Word]]) -> list[tuple[Line, Word]]:
    """A long line of an address reaches past the words at which the drag began and ended."""

    def phrase(line: Line, word: Word) -> tuple[int, int]:
        return line.number, line.text.count(GAP, 0, word.start)

    touched = {phrase(*pair) for pair in chosen}
    return [pair for pair in words if phrase(*pair) in touched]
