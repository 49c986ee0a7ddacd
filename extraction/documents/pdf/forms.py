"""Form values, stamps and typed notes, which a viewer shows but a page's own text lacks."""

from __future__ import annotations

import ctypes
from typing import Any

from pypdfium2 import raw

from extraction.documents.pdf.spans import Display, Span
from extraction.documents.pdf.visibility import overlap

_BLANK = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)
_NOT_SHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)


def flatten(pdf: Any, page: Any, display: Display) -> tuple[bool, list[Span]]:
    """Make annotations part of the page, so that they are read, and hide text, as anything drawn does.

    Returns whether the page must be loaded again, and the tick boxes, whose marks are not text.
    """
    drawn, boxes = False, []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, index)
        if not note:
            continue
        if raw.FPDFAnnot_GetSubtype(note) in _BLANK or raw.FPDFAnnot_GetFlags(note) & _NOT_SHOWN:
            raw.FPDFAnnot_SetFlags(note, raw.FPDF_ANNOT_FLAG_HIDDEN)
        elif pdf.formenv and raw.FPDFAnnot_GetFormFieldType(pdf.formenv, note) in _TICKED:
            boxes.append(_tick_box(note, display))
            raw.FPDFAnnot_SetFlags(note, raw.FPDF_ANNOT_FLAG_HIDDEN)
        else:
            drawn = True
        raw.FPDFPage_CloseAnnot(note)
    if drawn:
        # Drawing makes pdfium build the appearances that the file leaves to the viewer.
        page.render(scale=16 / max(display.width, display.height))
        raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    return drawn, boxes


def field_values(pdf: Any, page: Any, display: Display) -> list[Span]:
    """The value of each visible text field, for the caller to place where flattening showed nothing."""
    values = []
    for index in range(raw.FPDFPage_GetAnnotCount(page) if pdf.formenv else 0):
        note = raw.FPDFPage_GetAnnot(page, index)
        if not note:
            continue
        is_text = raw.FPDFAnnot_GetFormFieldType(pdf.formenv, note) == raw.FPDF_FORMFIELD_TEXTFIELD
        secret = raw.FPDFAnnot_GetFormFieldFlags(pdf.formenv, note) & raw.FPDF_FORMFLAG_TEXT_PASSWORD
        if is_text and not secret and not raw.FPDFAnnot_GetFlags(note) & _NOT_SHOWN:
            text = " ".join(_string(raw.FPDFAnnot_GetFormFieldValue, pdf.formenv, note).split())
            if text and (span := _fitted(text, note, display)).size > 2 and span.width > 2:
                values.append(span)
        raw.FPDFPage_CloseAnnot(note)
    return values


def missing(values: list[Span], spans: list[Span]) -> list[Span]:
    boxes = [span.bounds() for span in spans if span.text.strip("_.")] if values else []
    return [word for value in values if not any(overlap(value.bounds(), b) for b in boxes) for word in _words(value)]


def _words(value: Span) -> list[Span]:
    step, words, start = min(value.width / len(value.text), value.size / 2), [], 0
    for text in value.text.split(" "):
        words.append(Span(text, value.origin + start * step, len(text) * step, value.size, 0.0, spaced=start > 0))
        start += len(text) + 1
    return words


def _tick_box(note: Any, display: Display) -> Span:
    state = _string(raw.FPDFAnnot_GetStringValue, note, b"AS")
    return _fitted("☐" if state in ("", "Off") else "☒", note, display)


def _fitted(text: str, note: Any, display: Display) -> Span:
    rect = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(note, rect)
    box = display.box(rect.left, rect.bottom, rect.right, rect.top)
    size = min(box.height, 10.0)
    return Span(text, complex(box.left, (box.top + box.bottom) / 2 + 0.3 * size), box.right - box.left, size, 0.0)


def _string(getter: Any, *arguments: Any) -> str:
    length = getter(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (length // 2 + 1))()
    getter(*arguments, buffer, length)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")
