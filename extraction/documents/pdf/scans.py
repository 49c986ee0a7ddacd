"""When a page's text layer cannot be taken as it is: scans, pictures of text, and garbled fonts."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from extraction.core.records import Box
from extraction.documents.frame import drawable
from extraction.documents.pdf.letterhead import FOOT, HEAD
from extraction.documents.pdf.spans import Span
from extraction.documents.pdf.visibility import Artwork, overlap
from extraction.documents.pdf.words import UNMAPPED

_LAYER_CONFIDENCE = 0.9
"""A scanner does not say how sure it was."""
_SMALLEST_SCAN = 0.03
_FEWEST_GLYPHS = 40
_MANY_OUTLINES = 3_000
_PUNCTUATION = "\"'()[]{}<>.,:;!?*%#„“”‘’«»€$£¥-–—_\x02\ufffe"
_NUMBER = re.compile(r"[-+\d.,:/'’%()]*\d[-+\d.,:/'’%()]*[A-Za-z]{0,3}|[A-Z]{1,4}[-/#]?\d[-/\dA-Z]*")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_UNSAYABLE = re.compile(r"^[^aeiouy]{4,}$|[^aeiouy]{7}|q[^u]")


def scanner_layer(artwork: Artwork, seen: list[Span], unseen: list[Span]) -> list[Span]:
    """The unseen spans that transcribe a picture: they lie on it, on its ink, and outnumber what is printed there."""
    if not unseen or _share(artwork, artwork.pictures) < _SMALLEST_SCAN:
        return []
    layer = _on(artwork.pictures, unseen)
    if len(layer) <= len(_on(artwork.pictures, seen)):
        return []
    import numpy as np

    scale = drawable(1.0, artwork.display.width, artwork.display.height)
    grey = np.asarray(artwork.without_text(scale).convert("L"))

    def on_ink(span: Span) -> bool:
        left, top, right, bottom = (max(int(edge * scale), 0) for edge in span.bounds())
        patch = grey[top : bottom + 1, left : right + 1]
        return bool(patch.size and np.ptp(patch) > 24)

    inked = [span for span in layer if on_ink(span)]
    if len(inked) < 0.7 * len(layer):
        return []
    for span in inked:
        span.confidence = _LAYER_CONFIDENCE
    return inked


def has_unread_text(artwork: Artwork, spans: list[Span]) -> bool:
    """Whether pictures or curves hold text that the layer lacks. A logo or a letterhead does not count."""
    if not spans:
        return bool(artwork.pictures or artwork.outlines)
    width, height = artwork.display.width, artwork.display.height
    areas = [box for box in artwork.pictures if box.bottom > HEAD * height and box.top < FOOT * height]
    if artwork.outlines > max(_MANY_OUTLINES, 10 * sum(len(span.text) for span in spans)):
        areas = [Box(0, 0, width, height)]
    if _share(artwork, areas) < _SMALLEST_SCAN:
        return False
    from extraction.documents.ocr.strips import count_glyphs

    lefts, tops, rights, bottoms = zip(*areas, strict=True)
    area = Box(max(min(lefts), 0), max(min(tops), 0), min(max(rights), width), min(max(bottoms), height))
    scale = drawable(2.0, width, height)
    left, top, right, bottom = (round(edge * scale) for edge in area)
    if right <= left or bottom <= top:
        return False
    glyphs = count_glyphs(artwork.without_text(scale).crop((left, top, right, bottom)), scale)
    return glyphs > max(_FEWEST_GLYPHS, sum(len(span.text) for span in _on(areas, spans)))


def unmapped(spans: list[Span]) -> list[Span]:
    """The spans whose font does not say what their characters are, unless they are just bullets and icons."""
    if not UNMAPPED.search("".join(span.text for span in spans)):
        return []
    bad = [span for span in spans if UNMAPPED.search(span.text)]
    in_words = any(len(set(span.text)) > 2 for span in bad) or sum(span.glued for span in bad) > 3
    return bad if in_words else []


def looks_garbled(spans: list[Span]) -> bool:
    """Whether most of the text is neither words nor numbers, as when a font maps to the wrong characters."""
    tokens = "".join(span.text if span.glued else f" {span.text}" for span in spans).split()
    tokens = [token for token in tokens[:: len(tokens) // 40 + 1] if len(token.strip(_PUNCTUATION)) > 2]
    return len(tokens) >= 6 and sum(map(_plausible, tokens)) < 0.55 * len(tokens)


@lru_cache(maxsize=5000)
def _plausible(token: str) -> bool:
    token = token.strip(_PUNCTUATION)
    if _NUMBER.fullmatch(token) or "@" in token[1:-4] or "://" in token:
        return True
    if not token.isascii():
        if any(char > "\u036f" and char.isalpha() and not "\u1e00" <= char <= "\u1eff" for char in token):
            return True  # another script, whose spelling we cannot judge
        if sum(not char.isascii() for char in token) > 0.6 * len(token):
            return False
        token = unicodedata.normalize("NFKD", token).encode("ascii", "ignore").decode()
    parts = [part for part in re.split(r"[-/.,:'&_]", token) if part]
    return all(part.isdigit() or (_WORD.fullmatch(part) and not _UNSAYABLE.search(part.lower())) for part in parts)


def _share(artwork: Artwork, boxes: list[Box]) -> float:
    area = sum((box.right - box.left) * box.height for box in boxes)
    return float(area / max(artwork.display.width * artwork.display.height, 1))


def _on(pictures: list[Box], spans: list[Span]) -> list[Span]:
    return [span for span in spans if (box := span.bounds()) and any(overlap(box, picture) for picture in pictures)]
