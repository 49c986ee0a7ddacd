"""A scanner's text layer as one more witness of what the picture shows."""

from __future__ import annotations

import re

from extraction.core.records import Box
from extraction.documents.layout import Piece
from extraction.documents.ocr.agreement import fold, same, share_out
from extraction.documents.ocr.networks import can_read
from extraction.documents.ocr.page import Run, Scan

_SIGNED = re.compile(r"^-\d|\d-$")
_AMOUNT_OR_DATE = re.compile(r"^\W*\d+[.,/][\d.,/]+\W*$")
_LOOK_ALIKES = str.maketrans("oilzsgb", "0112568")


def with_layer(scan: Scan, layer: list[Piece]) -> list[Run]:
    """Read the picture, and give each word what the layer has in its place.

    The first reader's text stands even against both of the others, though unconfirmed: where they agree against it, it
    is more often they who are wrong, as weaker readers share the obvious mistakes.
    """
    runs = scan.read()
    within: list[list[Piece]] = [[] for _ in runs]
    missed = []
    for piece in layer:
        covers = [_cover(run.box, piece) for run in runs]
        if any(covers):
            within[covers.index(max(covers))].append(piece)
        else:
            missed.append(piece)
    # The finder passes over lone characters, and a scanner takes specks for them: look again at each place.
    for piece in missed:
        run = scan.read_at(Box(piece.left, piece.top, piece.right, piece.bottom))
        if _is_foreign([piece]) or any(same(word.text, piece.text) or _is_agreed(word) for word in run.words):
            runs.append(run)
            within.append([piece])
    return [_settle(run, sorted(own, key=lambda piece: piece.left)) for run, own in zip(runs, within, strict=True)]


def _cover(box: Box, piece: Piece) -> float:
    """The area that they share, if they are on one line."""
    across = min(box.right, piece.right) - max(box.left, piece.left)
    down = min(box.bottom, piece.bottom) - max(box.top, piece.top)
    return across * down if across > 0 and down > 0.3 * min(box.height, piece.bottom - piece.top) else 0.0


def _is_agreed(word: Piece) -> bool:
    return any(map(str.isalnum, word.text)) and same(word.text, word.others[0])


def _is_foreign(pieces: list[Piece]) -> bool:
    """Whether they are in a script that the scanner knew and our reader does not."""
    return sum(char.isalpha() and not can_read(char) for piece in pieces for char in piece.text) > 1


def _spelled(pieces: list[Piece]) -> str:
    return "".join(piece.text if piece.joint == "" else f" {piece.text}" for piece in pieces)


def _settle(run: Run, layer: list[Piece]) -> Run:
    if _is_foreign(layer) or (layer and not run.words):
        ours = share_out([piece.text for piece in layer], _spelled(run.words))
        words = [
            piece._replace(top=run.box.top, bottom=run.box.bottom, others=("", other))
            for piece, other in zip(layer, ours, strict=True)
        ]
        return Run(run.box, words, False)
    theirs = share_out([word.text for word in run.words], _spelled(layer))
    return run._replace(words=[_witnessed(word, other) for word, other in zip(run.words, theirs, strict=False)])


def _witnessed(word: Piece, layer: str) -> Piece:
    (second,) = word.others
    is_outvoted = not _is_lasting_doubt(fold(word.text).marks, fold(layer).marks)
    return word._replace(others=(second if is_outvoted or same(layer, second) else "", layer))


def _is_lasting_doubt(ours: str, theirs: str) -> bool:
    """Whether the layer differs in a way that our two readers, shown the same pixels, can both get wrong.

    A minus is easily lost, and in a code nothing but its shape tells a letter from a digit.
    """
    if _SIGNED.search(theirs) and "-" not in ours:
        return True
    if ours == theirs or not any(map(str.isdigit, ours)) or _AMOUNT_OR_DATE.search(ours):
        return False
    return ours.translate(_LOOK_ALIKES) == theirs.translate(_LOOK_ALIKES)
