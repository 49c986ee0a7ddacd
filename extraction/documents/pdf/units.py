"""Pages that are measured in a unit of their own (UserUnit), which pdfium takes for points."""

from __future__ import annotations

import io
from contextlib import closing, suppress
from typing import Any

from pypdfium2 import PdfMatrix, raw

_SMALLEST_PAPER, _LARGEST_PAPER = 200, 14_400
"""In points, of the longer side. A page beyond the largest is a drawing, and is as well read at its stated size."""


def to_points(pdf: Any, data: bytes, password: str) -> None:
    """Scale such pages to their true size, in this open copy of the file."""
    # The name may be packed out of sight, but then a page of ordinary paper looks tiny.
    if b"/UserUnit" not in data and not _looks_tiny(pdf):
        return
    for index, unit in enumerate(_units(data, password)[: len(pdf)]):
        if unit != 1 and 0 < unit * max(pdf.get_page_size(index)) <= _LARGEST_PAPER:
            with closing(pdf[index]) as page:
                area = [edge * unit for edge in page.get_bbox()]
                raw.FPDFPage_TransFormWithClip(page, PdfMatrix().scale(unit, unit).to_raw(), None)
                raw.FPDFPage_TransformAnnots(page, unit, 0, 0, unit, 0, 0)
                page.set_mediabox(*area)
                page.set_cropbox(*area)


def _looks_tiny(pdf: Any) -> bool:
    size = raw.FS_SIZEF()
    return bool(raw.FPDF_GetPageSizeByIndexF(pdf, 0, size)) and max(size.width, size.height) < _SMALLEST_PAPER


def _units(data: bytes, password: str) -> list[float]:
    import pypdf

    with suppress(Exception):  # pypdf raises anything at all on a damaged file, which pdfium may still read
        reader = pypdf.PdfReader(io.BytesIO(data))
        if reader.is_encrypted:
            reader.decrypt(password)
        return [float(page.user_unit) for page in reader.pages]
    return []
