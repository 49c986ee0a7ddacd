"""Words with boxes, in any order, to the lines that a person sees."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from extraction.core.records import Box
from extraction.documents.document import GAP, Line, Word

ASCENT = 0.8
"""The share of a box's height that lies above the baseline. The height is the font's size."""
PHRASE_GAP = 0.8
"""In ems: wider than any font's space, and narrower than two spaces of a typewriter."""
_TOUCHING = 0.08
_SAME_BASELINE = 0.15
_SAME_ROW = 0.55


class Piece(NamedTuple):
    """A word, or part of one, that has a place on the page but no line yet."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    confidence: float = 1.0
    joint: str | None = None
    """What parts it from the piece before, where the source knows better than the distance does."""
    others: tuple[str, ...] = ()
    """As `Word.others`."""


@dataclass(slots=True)
class _Row:
    runs: list[list[Piece]]
    top: float
    bottom: float
    """The band that all its runs share, so that a tall heading cannot tie two small lines together."""


def arrange(pieces: Iterable[Piece], page: int) -> tuple[Line, ...]:
    rows = _merge_rows(_baselines(_runs(pieces)))
    return tuple(_line(row, page, number) for number, row in enumerate(rows, 1))


def _runs(pieces: Iterable[Piece]) -> list[list[Piece]]:
    """Pieces written one after the other stay together, even where other text is printed over them."""
    runs: list[list[Piece]] = []
    last = None
    for piece in pieces:
        size = piece.bottom - piece.top
        if (
            last
            and abs(piece.bottom - last.bottom) < _SAME_BASELINE * size
            and -0.3 * size < piece.left - last.right < (PHRASE_GAP if piece.joint is None else 2) * size
        ):
            runs[-1].append(piece)
        else:
            runs.append([piece])
        last = piece
    return runs


def _baseline(run: list[Piece]) -> float:
    return run[0].top + ASCENT * (run[0].bottom - run[0].top)


def _baselines(runs: list[list[Piece]]) -> list[_Row]:
    rows: list[_Row] = []
    level = 0.0
    for run in sorted(runs, key=_baseline):
        top, bottom = run[0].top, run[0].bottom
        if rows and _baseline(run) - level < _SAME_BASELINE * min(bottom - top, rows[-1].bottom - rows[-1].top):
            _absorb(rows[-1], _Row([run], top, bottom))
        else:
            rows.append(_Row([run], top, bottom))
            level = _baseline(run)
    return rows


def _absorb(row: _Row, other: _Row) -> None:
    row.runs += other.runs
    row.top, row.bottom = max(row.top, other.top), min(row.bottom, other.bottom)


def _merge_rows(rows: list[_Row]) -> list[_Row]:
    """Join neighbours that sit a little off each other's baseline, the best-matched pairs first."""
    fits = [(_overlap(rows[index - 1], rows[index]), index) for index in range(1, len(rows))]
    merged = dict(enumerate(rows))
    for _, index in sorted((fit for fit in fits if fit[0] > _SAME_ROW), reverse=True):
        above = next(merged[before] for before in range(index - 1, -1, -1) if before in merged)
        if _overlap(above, merged[index]) > _SAME_ROW and not _collide(above, merged[index]):
            _absorb(above, merged.pop(index))
    return list(merged.values())


def _overlap(one: _Row, other: _Row) -> float:
    shared = min(one.bottom, other.bottom) - max(one.top, other.top)
    return shared / max(min(one.bottom - one.top, other.bottom - other.top), 0.01)


def _collide(one: _Row, other: _Row) -> bool:
    slack = 0.5 * (one.bottom - one.top)
    return any(min(a[-1].right, b[-1].right) - max(a[0].left, b[0].left) > slack for a in one.runs for b in other.runs)


def _line(row: _Row, page: int, number: int) -> Line:
    text = ""
    words: list[Word] = []
    last = None
    for run in sorted(row.runs, key=lambda run: run[0].left):
        for piece in run:
            joint = _joint(last, piece, piece is not run[0]) if last else ""
            box = Box(round(piece.left, 2), round(piece.top, 2), round(piece.right, 2), round(piece.bottom, 2))
            if last and not joint:
                word = words.pop()
                confidence = min(word.confidence, piece.confidence)
                others = tuple(map("".join, zip_longest(word.others, piece.others, fillvalue="")))
                words.append(Word(word.text + piece.text, word.box.union(box), word.start, confidence, others))
            else:
                words.append(Word(piece.text, box, len(text) + len(joint), piece.confidence, piece.others))
            text += joint + piece.text
            last = piece
    return Line(page, number, text, tuple(words))


def _joint(last: Piece, piece: Piece, same_run: bool) -> str:
    if same_run and piece.joint is not None:
        return piece.joint
    size = min(piece.bottom - piece.top, last.bottom - last.top)
    gap = piece.left - last.right
    if gap >= PHRASE_GAP * size or gap < -0.5 * size:
        return GAP
    return "" if gap < _TOUCHING * size and abs(piece.bottom - last.bottom) < _SAME_BASELINE * size else " "
