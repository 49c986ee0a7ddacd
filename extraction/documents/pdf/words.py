"""Visible spans to lines: without overprinting or watermarks, and with spaced-out letters joined."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from statistics import median_low

from extraction.documents.document import GAP, Line, Word
from extraction.documents.frame import Frame, apart
from extraction.documents.layout import ASCENT, PHRASE_GAP, Piece, arrange
from extraction.documents.pdf.spans import Span, around
from extraction.documents.pdf.visibility import Colour, overlap
from extraction.documents.text import clean

_SLANTED = 8
_WATERMARK_SIZE = 36
_TIGHT_COLUMN = 0.45
_WIDEST_TRACKING = 0.62
_SCANNED_SPACE = 1.1
"""In ems. A scanner fits each word to its ink, which leaves wider spaces than a font does."""
# A soft hyphen that a PDF draws is there to be seen, and may be a minus sign.
_HYPHENS = str.maketrans("\x02\ufffe\xad", "---")
UNMAPPED = re.compile("[\x00\x01\x03-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd\U000f0000-\U0010ffff]")
"""What a glyph gives when its font does not say which character it is."""


def without_watermarks(spans: list[Span], colours: Mapping[int, Colour], angle: float) -> list[Span]:
    """Drop slanted text, and large pale text that lies across other text."""
    square = [span for span in spans if span.angle == angle or abs((span.angle - angle + 45) % 90 - 45) < _SLANTED]

    def is_stamp(span: Span) -> bool:
        *shades, alpha = colours.get(span.source, (0, 0, 0, 255))
        pale = alpha < 160 or sum(shades) > 3 * 160
        return pale and any(s.size < span.size / 2 and overlap(s.bounds(), span.bounds(), 2.0) for s in square)

    stamps = {span.source for span in square if span.size >= _WATERMARK_SIZE and is_stamp(span)}
    return [span for span in square if span.source not in stamps]


def to_pieces(spans: list[Span], frame: Frame) -> list[Piece]:
    """The spans that run in the frame's direction."""
    level = [span for span in spans if abs(apart(span.angle, frame.angle)) < _SLANTED]
    placed = list(_once(level, frame))
    pieces = [piece for _, piece in placed]
    writes_spaces = sum(span.spaced for span in level) > len(level) / 5
    for index in range(1, len(placed)):
        if (joint := _joint(*placed[index - 1], *placed[index], writes_spaces)) is not None:
            pieces[index] = Piece(*pieces[index][:6], joint)
    _join_letters(pieces, [span for span, _ in placed])
    return pieces


def sideways(spans: list[Span], frame: Frame) -> list[Span]:
    return [span for span in spans if abs(apart(span.angle, frame.angle)) >= _SLANTED]


def sideways_lines(spans: list[Span], frame: Frame, page: int, first: int) -> list[Line]:
    """Text that runs up a margin or upside down, as lines of its own, boxed where it is on the upright page."""
    lines: list[Line] = []
    others = sideways(spans, frame)
    for quarter in (90, 180, 270) if others else ():
        turned = Frame(frame.width, frame.height, frame.angle + quarter)
        back = Frame(*turned.size, -quarter)
        for line in arrange(to_pieces(others, turned), page):
            words = []
            for word in line.words:
                box = around([back.upright(complex(*word.box[:2])), back.upright(complex(*word.box[2:]))])
                words.append(Word(word.text, box, word.start, word.confidence))
            lines.append(Line(page, first + len(lines), line.text, tuple(words)))
    return lines


def _spelling(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    # A lone unmapped glyph is a bullet or an icon. In a word, it stands for a character that we cannot name.
    return clean(UNMAPPED.sub("\ufffd" if len(text) > 1 else "", text.translate(_HYPHENS)))


def _once(spans: list[Span], frame: Frame) -> Iterator[tuple[Span, Piece]]:
    """Each span once, though it be printed again a hair aside to look bold."""
    seen: dict[str, list[complex]] = {}
    for span in spans:
        at, earlier = frame.upright(span.origin), seen.setdefault(span.text, [])
        near = min(0.15 * span.size, 0.6 * span.width)
        if earlier and any(abs(at - other) < near for other in earlier[-200:]):
            continue
        earlier.append(at)
        if text := _spelling(span.text):
            top = at.imag - ASCENT * span.size
            yield span, Piece(text, at.real, top, at.real + span.width, top + span.size, span.confidence)


def _gap(last: Piece, piece: Piece) -> float | None:
    """In ems, where the piece follows the last on its baseline."""
    size = piece.bottom - piece.top
    gap = (piece.left - last.right) / size
    return gap if abs(piece.bottom - last.bottom) < 0.15 * size and gap > -0.3 else None


def _joint(before: Span, last: Piece, span: Span, piece: Piece, writes_spaces: bool) -> str | None:
    """Where a file writes its spaces out, or beside a number, a jump without one is a tight table's next cell."""
    gap = _gap(last, piece)
    if gap is not None and span.confidence < 1 and not span.glued and 0.08 < gap < _SCANNED_SPACE:
        return " "
    if gap is None or gap >= PHRASE_GAP:
        return None
    if span.spaced:
        return " "
    if span.glued and gap < 0.17:
        return ""
    telling = writes_spaces or last.text[-1].isdigit() or piece.text[0].isdigit()
    if gap > _TIGHT_COLUMN and span.source != before.source and telling:
        # A typewriter's space is as wide as this, and exactly as wide as its letters.
        typed = all(abs(s.width / len(s.text) / s.size - gap) < 0.02 for s in (before, span))
        return None if typed else GAP
    return None


def _join_letters(pieces: list[Piece], spans: list[Span]) -> None:
    """Where letters are set with extra room, that room is not a space: only what exceeds it is."""
    runs = list(_letter_runs(pieces))
    known: list[float] = []
    for run in sorted(runs, key=len, reverse=True):
        gaps = [gap for index, gap in run if not spans[index].spaced]
        typed_apart = not gaps and len(run) >= 4 and _is_spelled_out("".join(pieces[index].text for index, _ in run))
        if typed_apart:
            gaps = [gap for _, gap in run]
        if not gaps:
            continue
        tracking = median_low(gaps)
        # Digits alone, set this far apart, may be the cells of a table.
        digits = all(pieces[index].text.isdigit() for index, _ in run)
        if not 0.04 < tracking < (_WIDEST_TRACKING if digits or len(gaps) < 4 else 1.0):
            continue
        if len(gaps) >= 3:
            known.append(tracking)
        elif not any(abs(tracking - other) < 0.03 for other in known):
            continue
        for index, gap in run:
            within_word = gap < tracking + 0.12 and (typed_apart or not spans[index].spaced)
            joint = "" if within_word else " " if gap < PHRASE_GAP + 2 * tracking else GAP
            pieces[index] = pieces[index]._replace(joint=joint)


def _is_spelled_out(text: str) -> bool:
    """As "I N V O I C E" or "1 , 4 9 0 . 9 8" is, unlike a row of one-digit cells."""
    return text.isalpha() or bool(re.fullmatch(r"[\d,.']*\d[.,]\d+", text))


def _letter_runs(pieces: list[Piece]) -> Iterator[list[tuple[int, float]]]:
    """Runs of single characters, as the index of each but the first and the gap before it."""
    run: list[tuple[int, float]] = []
    for index in range(1, len(pieces)):
        last, piece = pieces[index - 1], pieces[index]
        gap = _gap(last, piece) if len(last.text) == len(piece.text) == 1 else None
        if gap is not None and gap < 2:
            run.append((index, gap))
        elif run:
            yield run
            run = []
    if run:
        yield run
