"""Text that is struck out. It has been withdrawn, and without its stroke it would look as good as what replaced it."""

from __future__ import annotations

from extraction.core.records import Box
from extraction.documents.pdf.spans import Span

# In ems of the text.
_LOWEST, _HIGHEST = 0.15, 0.55
"""Above the baseline: clear of an underline, and of a rule along the top of the letters."""
_THICKEST = 0.25
_OF_THE_WORD = 0.7
_OF_THE_STROKE = 0.6
"""Most of a stroke lies on the words that it cancels. A rule that happens to cross a word is far longer."""


def without_struck(spans: list[Span], strokes: list[Box]) -> list[Span]:
    struck: set[int] = set()
    for stroke in strokes:
        crossed = [span for span in spans if _crosses(stroke, span)]
        is_text = any(char.isalnum() for span in crossed for char in span.text)
        if is_text and sum(span.width for span in crossed) > _OF_THE_STROKE * (stroke.right - stroke.left):
            struck.update(map(id, crossed))
    return [span for span in spans if id(span) not in struck] if struck else spans


def _crosses(stroke: Box, span: Span) -> bool:
    height = span.origin.imag - (stroke.top + stroke.bottom) / 2
    if not _LOWEST * span.size < height < _HIGHEST * span.size or span.angle or stroke.height > _THICKEST * span.size:
        return False
    left = span.origin.real
    return min(stroke.right, left + span.width) - max(stroke.left, left) > _OF_THE_WORD * span.width
