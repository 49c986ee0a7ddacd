"""Which of a page's text can be seen.

The page's objects show which text might be hidden. Only that text is put to the test: the page is drawn with it and
without it, and a word that changes no pixel cannot be seen, whatever the reason.
"""

from __future__ import annotations

import ctypes
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from pypdfium2 import PdfMatrix, raw

from extraction.core.records import Box
from extraction.documents.frame import drawable
from extraction.documents.pdf.spans import Display, Span, address

if TYPE_CHECKING:
    from PIL.Image import Image

Colour = tuple[int, int, int, int]

_TINY = 2.0
_THICKEST_STROKE = 4.0
_CONTRAST = 20
"""Of 255: the least change in a pixel that counts as seen."""
_DISTINCT = 70
"""Of 255: colours this far apart need no test."""
_WHITE = (255, 255, 255, 255)
_LEVEL_STROKES = "一二三ㅡ"
_MAX_DRAWINGS = 6
_MAX_COMPARISONS = 200_000


def overlap(one: Box, other: Box, margin: float = 0.0) -> bool:
    return (
        one[0] + margin < other[2]
        and other[0] + margin < one[2]
        and one[1] + margin < other[3]
        and other[1] + margin < one[3]
    )


class Artwork:
    """What a page draws, in order."""

    def __init__(self, page: Any, display: Display) -> None:
        self.page, self.display = page, display
        self.pictures: list[Box] = []
        self.outlines = 0
        """Segments in filled shapes: many, where text has been turned into curves."""
        self.drawings: list[Box] = []
        """Those shapes."""
        self.strokes: list[Box] = []
        """Thin level lines that can be seen: rules, underlines, and what strikes text out."""
        self.colours: dict[int, Colour] = {}
        self.count = raw.FPDFPage_CountObjects(page)
        self._texts: dict[int, Any] = {}
        self._doubted: set[int] = set()
        self._plain: list[tuple[int, int]] = []
        self._fills: list[tuple[int, Box, Colour | None]] = []
        self._floats = [ctypes.c_float() for _ in range(4)]
        self._channels = [ctypes.c_uint() for _ in range(4)]
        handle = page.raw
        for order in range(self.count):
            self._note(raw.FPDFPage_GetObject(handle, order), order)
        self._doubt_painted_over()

    def _note(self, item: Any, order: int) -> None:
        kind = raw.FPDFPageObj_GetType(item)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            key = address(item)
            self._texts[key], self.colours[key] = item, self._colour(item)
            if _oddly_drawn(item) or self.colours[key][3] < 128 or _alike(self.colours[key], _WHITE):
                self._doubted.add(key)
            else:
                self._plain.append((order, key))
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            self._note_path(item, order)
        else:
            self._fills.append((order, self.display.box(*self._bounds(item)), None))
            self._note_nested(item, PdfMatrix())

    def _note_path(self, item: Any, order: int) -> None:
        filled, stroked = ctypes.c_int(), ctypes.c_int()
        raw.FPDFPath_GetDrawMode(item, filled, stroked)
        box = self.display.box(*self._bounds(item))
        self._note_stroke(item, box)
        if filled.value:
            self._note_curves(item, box)
        elif not (raw.FPDFPageObj_GetStrokeWidth(item, self._floats[0]) and self._floats[0].value > 3):
            return
        if min(box.height, box.right - box.left) > _TINY:
            self._fills.append((order, box, self._colour(item) if filled.value else None))

    def _note_curves(self, item: Any, box: Box) -> None:
        if segments := _curves(item):
            self.outlines += segments
            self.drawings.append(box)

    def _note_stroke(self, item: Any, box: Box) -> None:
        if not box.height < _THICKEST_STROKE < box.right - box.left:
            return
        filled, stroked = ctypes.c_int(), ctypes.c_int()
        raw.FPDFPath_GetDrawMode(item, filled, stroked)
        colour = self._colour(item, raw.FPDFPageObj_GetStrokeColor if stroked.value else raw.FPDFPageObj_GetFillColor)
        if (filled.value or stroked.value) and colour[3] >= 128 and not _alike(colour, _WHITE):
            self.strokes.append(box)

    def _note_nested(self, item: Any, outer: Any) -> None:
        """A group can be hidden, faded or clipped as a whole, so all its text is doubted."""
        kind = raw.FPDFPageObj_GetType(item)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            key = address(item)
            self._texts[key], self.colours[key] = item, self._colour(item)
            self._doubted.add(key)
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            self.pictures.append(self.display.box(*outer.on_rect(*self._bounds(item))))
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            box = self.display.box(*outer.on_rect(*self._bounds(item)))
            self._note_curves(item, box)
            self._note_stroke(item, box)
        elif kind == raw.FPDF_PAGEOBJ_FORM:
            matrix = raw.FS_MATRIX()
            raw.FPDFPageObj_GetMatrix(item, matrix)
            inner = PdfMatrix.from_raw(matrix).multiply(outer)
            for index in range(raw.FPDFFormObj_CountObjects(item)):
                self._note_nested(raw.FPDFFormObj_GetObject(item, index), inner)

    def _doubt_painted_over(self) -> None:
        """Doubt text that something is painted over, or that is painted on what may be its own colour."""
        if len(self._fills) * len(self._plain) > _MAX_COMPARISONS:
            self._doubted.update(self._texts)
            return
        for order, key in self._plain:
            colour = self.colours[key]
            threats = [box for at, box, paint in self._fills if at > order or not paint or _alike(paint, colour)]
            if threats:
                bounds = self.display.box(*self._bounds(self._texts[key]))
                if any(overlap(box, bounds, 1.0) for box in threats):
                    self._doubted.add(key)

    def _bounds(self, item: Any) -> tuple[float, float, float, float]:
        left, bottom, right, top = self._floats
        raw.FPDFPageObj_GetBounds(item, left, bottom, right, top)
        return left.value, bottom.value, right.value, top.value

    def _colour(self, item: Any, paint: Any = raw.FPDFPageObj_GetFillColor) -> Colour:
        red, green, blue, alpha = self._channels
        known = paint(item, red, green, blue, alpha)
        return (red.value, green.value, blue.value, alpha.value) if known else _WHITE

    def sort_out(self, spans: list[Span]) -> tuple[list[Span], list[Span]]:
        """The spans that can be seen, and those that lie on the page at a legible size but cannot."""
        sheet = Box(0, 0, self.display.width, self.display.height)
        placed = [(span, box) for span in spans if span.size >= _TINY and overlap(box := span.bounds(), sheet, 1.0)]
        doubted = [(span, box) for span, box in placed if span.source in self._doubted]
        unseen = self._unseen(doubted) if doubted else set()
        return [s for s, _ in placed if id(s) not in unseen], [s for s, _ in doubted if id(s) in unseen]

    def _unseen(self, doubted: list[tuple[Span, Box]]) -> set[int]:
        import numpy as np

        unseen = {id(span) for span, _ in doubted if _inkless(self._texts[span.source])}
        doubted = [(span, box) for span, box in doubted if id(span) not in unseen]
        if not doubted:
            return unseen
        lefts, tops, rights, bottoms = zip(*(box for _, box in doubted), strict=True)
        area = Box(min(lefts), min(tops), max(rights), max(bottoms))
        scale = drawable(1.5, self.display.width, self.display.height)
        bare, x, y = self._pixels(set(), area, scale)
        for group in _apart(doubted):
            shown = self._pixels({source for span, _ in group for source in (span.source, *span.also)}, area, scale)[0]
            for span, box in group:
                rows = slice(max(int(box.top * scale) - y, 0), max(int(box.bottom * scale) + 1 - y, 0))
                columns = slice(max(int(box.left * scale) - x, 0), max(int(box.right * scale) + 1 - x, 0))
                change = np.abs(shown[rows, columns].astype(np.int16) - bare[rows, columns])
                if not _shows(change, span):
                    unseen.add(id(span))
        return unseen

    def _pixels(self, texts: set[int], area: Box, scale: float) -> tuple[Any, int, int]:
        """A part of the page with only these text objects, and the pixel at which it starts."""
        from pypdfium2 import PdfBitmap

        width, height = round(self.display.width * scale), round(self.display.height * scale)
        x, y = max(int(area.left * scale), 0), max(int(area.top * scale), 0)
        across = max(min(int(area.right * scale) + 1, width) - x, 1)
        down = max(min(int(area.bottom * scale) + 1, height) - y, 1)
        bitmap = PdfBitmap.new_native(across, down, raw.FPDFBitmap_BGR)
        bitmap.fill_rect(_WHITE, 0, 0, across, down)
        with self._only(texts):
            raw.FPDF_RenderPageBitmap(bitmap, self.page, -x, -y, width, height, 0, 0)
        return bitmap.to_numpy(), x, y

    def without_text(self, scale: float, area: Box | None = None) -> Image:
        width, height = self.display.width, self.display.height
        left, top, right, bottom = area or (0, 0, width, height)
        cut_off = (left, max(height - bottom, 0), max(width - right, 0), top)
        with self._only(set()):
            image: Image = self.page.render(scale, crop=cut_off, may_draw_forms=False, draw_annots=False).to_pil()
        return image

    @contextmanager
    def _only(self, texts: set[int]) -> Iterator[None]:
        others = [item for key, item in self._texts.items() if key not in texts]
        for item in others:
            raw.FPDFPageObj_SetIsActive(item, False)
        try:
            yield
        finally:
            for item in others:
                raw.FPDFPageObj_SetIsActive(item, True)


def _shows(change: Any, span: Span) -> bool:
    """Whether enough of a word changed the picture. A sliver that sticks out from under a box is not enough."""
    if not change.size:
        return False
    changed = change.max(axis=2) > _CONTRAST
    if span.angle or not any(map(_is_tall, span.text)):
        return bool(changed.any())
    tall, wide = changed.any(axis=1).mean(), changed.any(axis=0).mean()
    return bool(tall > 0.25 and wide > (0.25 if len(span.text) > 2 else 0))


def _is_tall(char: str) -> bool:
    """A letter or digit that fills much of its line. Modifier letters, such as ー in Japanese, are as flat as signs."""
    return char.isalnum() and unicodedata.category(char) != "Lm" and char not in _LEVEL_STROKES


def _apart(doubted: list[tuple[Span, Box]]) -> list[list[tuple[Span, Box]]]:
    """Groups in which no two text objects overlap, so that one cannot be credited with the other's ink."""
    import numpy as np

    members: dict[int, list[int]] = {}
    for index, (span, _) in enumerate(doubted):
        members.setdefault(span.source, []).append(index)
    boxes = np.array([box for _, box in doubted])
    boxes += np.outer([span.size for span, _ in doubted], [0.05, 0.15, -0.05, -0.15])
    left, top, right, bottom = boxes.T
    groups = np.full(len(doubted), -1)
    for indices in members.values():
        a, b, c, d = boxes[indices].T[:, :, None]
        taken = set(groups[((left < c) & (right > a) & (top < d) & (bottom > b)).any(axis=0)].tolist())
        groups[indices] = next((group for group in range(_MAX_DRAWINGS) if group not in taken), _MAX_DRAWINGS)
    return [[doubted[index] for index in np.flatnonzero(groups == group)] for group in range(groups.max() + 1)]


def _alike(one: Colour, other: Colour) -> bool:
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]), abs(one[2] - other[2])) < _DISTINCT


def _curves(path: Any) -> int:
    segments: int = raw.FPDFPath_CountSegments(path)
    return segments if segments > 8 else 0


def _inkless(text: Any) -> bool:
    return bool(raw.FPDFTextObj_GetTextRenderMode(text) == raw.FPDF_TEXTRENDERMODE_INVISIBLE)


def _oddly_drawn(text: Any) -> bool:
    """Not simply filled, or clipped, blended, or on a layer that may be switched off."""
    if raw.FPDFTextObj_GetTextRenderMode(text) != raw.FPDF_TEXTRENDERMODE_FILL or raw.FPDFPageObj_HasTransparency(text):
        return True
    if raw.FPDFClipPath_CountPaths(raw.FPDFPageObj_GetClipPath(text)) > 0:
        return True
    return any(_is_layer(raw.FPDFPageObj_GetMark(text, index)) for index in range(raw.FPDFPageObj_CountMarks(text)))


def _is_layer(mark: Any) -> bool:
    name = (ctypes.c_ushort * 3)()
    raw.FPDFPageObjMark_GetName(mark, name, ctypes.sizeof(name), ctypes.c_ulong())
    return bytes(name) == "OC\0".encode("utf-16-le")
