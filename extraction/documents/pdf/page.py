"""One page of a PDF: read from its text layer where that can be trusted, and by OCR where it cannot."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from extraction.core.records import Box
from extraction.documents.document import Page
from extraction.documents.frame import Frame, main_direction
from extraction.documents.layout import Piece, arrange
from extraction.documents.pdf import forms, scans, words
from extraction.documents.pdf.letterhead import keep_logos
from extraction.documents.pdf.reading_order import in_reading_order
from extraction.documents.pdf.spans import Display, Span, read_spans
from extraction.documents.pdf.strikes import without_struck
from extraction.documents.pdf.visibility import Artwork, overlap

if TYPE_CHECKING:
    from PIL.Image import Image

_OCR_PIXELS = 4_000_000
"""About 200 dots an inch on A4."""
_FEW_WORDS = 40


class PdfPage:
    def __init__(self, pdf: Any, number: int) -> None:
        self._number = number
        self._page = pdf[number - 1]
        self._display = display = Display(self._page)
        values = forms.field_values(pdf, self._page, display)
        flattened, tick_boxes = forms.flatten(pdf, self._page, display)
        if flattened:
            # Flattening rewrites the page's boxes.
            area = self._page.get_bbox()
            self._page.set_mediabox(*area)
            self._page.set_cropbox(*area)
            self._page.close()
            self._page = pdf[number - 1]
        self._artwork = artwork = Artwork(self._page, display)
        self.is_blank = not artwork.count
        seen, unseen = artwork.sort_out(read_spans(self._page, display))
        layer = scans.scanner_layer(artwork, seen, unseen)
        spans = without_struck(seen, artwork.strokes) + layer
        spans += forms.missing(values, spans + unseen) + tick_boxes
        self._frame = Frame(display.width, display.height, _direction(spans))
        self._spans = words.without_watermarks(spans, artwork.colours, self._frame.angle)
        self._scanned = bool(layer)
        self._garbled = scans.looks_garbled(self._spans)
        self._unmapped = scans.unmapped(self._spans)
        self._pictured = self._scanned or scans.has_unread_text(artwork, self._spans)
        # A few words, such as a stamp on a scan, do not say which way up the rest is; nor does a scanner's layer.
        self._direction_unknown = self._scanned or (self._pictured and len(self._spans) < _FEW_WORDS)

    def close(self) -> None:
        self._page.close()

    def read(self) -> tuple[Page, list[str]]:
        """The page, and a sentence for each part of it that could not be read."""
        if self._garbled or self._unmapped or self._pictured:
            return self._recognise()
        logos = keep_logos(self._artwork) if self._number == 1 and not self._frame.angle else ()
        return replace(self._assemble(self._frame, self._spans, []), logos=logos), []

    def frame(self) -> Frame:
        """The frame of the boxes that `read` gives."""
        if not self._direction_unknown:
            return self._frame
        from extraction.documents.ocr.page import Scan

        return Scan(self._picture(), self._display.width, self._display.height).frame

    def _picture(self) -> Image:
        scale = min(math.sqrt(_OCR_PIXELS / (self._display.width * self._display.height)), 4.0)
        image: Image = self._page.render(scale=scale).to_pil()
        return image

    def _recognise(self) -> tuple[Page, list[str]]:
        from extraction.documents import pictures
        from extraction.documents.ocr.layer import with_layer
        from extraction.documents.ocr.page import Scan, gaps_in, illegible_page, words_of

        picture, angle = self._picture(), None if self._direction_unknown else self._frame.angle
        scan = Scan(picture, self._display.width, self._display.height, angle)
        unmapped = {id(span) for span in self._unmapped}
        mapped = [span for span in self._spans if id(span) not in unmapped]
        layer = [span for span in mapped if span.confidence < 1]
        runs = with_layer(scan, words.to_pieces(layer, scan.frame)) if layer else scan.read()
        recognised = words_of(runs)
        printed = [span for span in mapped if span.confidence == 1]
        if self._garbled and not _agree(printed, recognised):
            printed = []
        taken = [Box(*piece[1:5]) for piece in words.to_pieces(printed, scan.frame)]
        added = [piece for piece in recognised if not any(overlap(_core(piece), box) for box in taken)]
        gaps = gaps_in(runs, self._number)
        if len(printed) < len(self._spans) / 2 and not added:
            gaps = [illegible_page(self._number)]
        # Only level text is read from the picture, so what runs up a margin is kept as the scanner read it.
        page = self._assemble(scan.frame, printed + words.sideways(layer, scan.frame), added)
        return replace(page, picture=pictures.keep(picture, scan.frame) if page.ocr else None), gaps

    def _assemble(self, frame: Frame, spans: list[Span], recognised: list[Piece]) -> Page:
        lines = arrange(words.to_pieces(spans, frame) + recognised, self._number)
        lines += tuple(words.sideways_lines(spans, frame, self._number, len(lines) + 1))
        return Page(self._number, *frame.size, in_reading_order(lines), ocr=self._scanned or bool(recognised))


def _direction(spans: list[Span]) -> float:
    """Slanted text is a watermark even where it is all the text there is, as on a stamped scan."""
    square = [span for span in spans if abs((span.angle + 45) % 90 - 45) < 15]
    return main_direction([span.angle for span in square], [len(span.text) for span in square])


def _core(piece: Piece) -> Box:
    across, down = (piece.right - piece.left) / 5, (piece.bottom - piece.top) / 3
    return Box(piece.left + across, piece.top + down, piece.right - across, piece.bottom - down)


def _agree(spans: list[Span], pieces: list[Piece]) -> bool:
    """Whether the page does show its odd-looking text, as a list of codes would."""
    shown = "".join(piece.text for piece in pieces).casefold()
    long = [span.text.casefold() for span in spans if len(span.text) > 2 and any(map(str.isalpha, span.text))]
    return sum(text in shown for text in long) > 0.5 * len(long)
