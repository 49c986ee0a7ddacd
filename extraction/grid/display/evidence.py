"""The pages on which a row's values are printed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from PIL.Image import Image

from extraction.core.errors import DocumentError
from extraction.core.records import Box, Json
from extraction.grid.display.pictures import SCALE, Mark, blank_page, cutting, data_uri, marked
from extraction.store import content, rows
from extraction.store.database import Store


class Picture(NamedTuple):
    """An image as a page embeds it. Its size is in points."""

    source: str
    width: int
    page: int

    @classmethod
    def of(cls, image: Image, page: int) -> Picture:
        return cls(data_uri(image), round(image.width / SCALE), page)


def document_of(store: Store, row_id: int) -> bytes:
    """The bytes that the row's cells were read from, which a file's newest version may not be."""
    digest = rows.hash_shown(store, row_id)
    if digest is None:
        raise DocumentError("This file has never been read, so there is no page to show.", "not_read")
    return content.get(store, digest)


def marked_pages(data: bytes, cells: Iterable[dict[str, Json]], passwords: Sequence[str] = ()) -> dict[int, Image]:
    """Each page that holds one of these cells. If none does, the page that a problem names, or else the first."""
    cells = list(cells)
    numbers = sorted({cell["page"] for cell in cells if cell["page"]})
    named = (problem["page"] for cell in cells for problem in cell["problems"] if "page" in problem)
    return {
        number: marked(blank_page(data, number, passwords), [_mark(cell) for cell in cells if cell["page"] == number])
        for number in numbers or [next(named, 1)]
    }


def cuttings(data: bytes, cells: dict[str, dict[str, Json]]) -> dict[str, Picture]:
    """A cutting for each cell that has a place, by column. One page is in memory at a time."""
    found = {}
    for number in {cell["page"] for cell in cells.values() if cell["page"]}:
        page = blank_page(data, number)
        for name, cell in cells.items():
            if cell["page"] == number:
                found[name] = Picture.of(cutting(page, _mark(cell)), number)
    return found


def _mark(cell: dict[str, Json]) -> Mark:
    return Mark(Box(*cell["box"]), cell["status"])
