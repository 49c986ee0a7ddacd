"""Word documents as paragraphs and tables, as they read with tracked changes accepted."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from extraction.documents import limits
from extraction.documents.document import Document
from extraction.documents.formats.flow import BODY_SIZE, Block, Cell, Paragraph, Table, typeset
from extraction.documents.formats.safe_xml import parse_part
from extraction.documents.formats.word import symbols
from extraction.documents.formats.word.numbering import Numbering, value
from extraction.documents.text import raised

_LEFT_OUT = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "sectPr"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_ALIGNMENTS = {"center": 0.5, "right": 1.0, "end": 1.0}
_UNSEEN = ("rPr/vanish", "rPr/strike", "rPr/dstrike")
_LARGE_PICTURE = 0.15 * 7_560_000 * 10_692_000
"""In Word's units, squared: a share of an A4 page that no logo takes."""
_WHITE = "FFFFFF"


def read(data: bytes) -> Document:
    archive = zipfile.ZipFile(io.BytesIO(data))
    main = _parts(archive, r"document\d?")
    reader = _Reader(_parts(archive, "styles"), Numbering(_parts(archive, "numbering")))
    shown = {name for part in main for name in _margins_used(archive, part)}
    headers, footers = ("|".join(re.escape(n) for n in shown if n.startswith(kind)) for kind in ("header", "footer"))
    parts = [*_parts(archive, headers), *main, *_parts(archive, "footnotes|endnotes"), *_parts(archive, footers)]
    blocks = [block for part in parts for block in reader.blocks(part, _WHITE, 0)]
    return Document("docx", typeset([blocks]), gaps=(*_gaps(main[0]), *reader.gaps))


def _parts(archive: zipfile.ZipFile, pattern: str, suffix: str = ".xml") -> list[Element]:
    wanted = re.compile(f"word/(?:{pattern}){re.escape(suffix)}")
    return [parse_part(archive, name) for name in sorted(archive.namelist()) if pattern and wanted.fullmatch(name)]


def _margins_used(archive: zipfile.ZipFile, main: Element) -> Iterator[str]:
    """The headers and footers that are shown: a file keeps those of a first or even page that is switched off."""
    links = {
        link.get("Id"): link.get("Target", "") for r in _parts(archive, r"_rels/document\d?", ".xml.rels") for link in r
    }
    even = any(_is_on(settings.find("evenAndOddHeaders")) for settings in _parts(archive, "settings"))
    for section in main.iter("sectPr"):
        used = {"default": True, "first": _is_on(section.find("titlePg")), "even": even}
        for reference in section:
            if reference.tag.endswith("Reference") and used.get(reference.get("type", "default")):
                yield links.get(reference.get("id"), "").rpartition("/")[2].removesuffix(".xml")


def _gaps(main: Element) -> Iterator[str]:
    for drawing in main.iter("drawing"):
        extent = drawing.find("*/extent")
        if extent is None or drawing.find(".//blip") is None or drawing.find("anchor[@behindDoc='1']") is not None:
            continue
        if int(extent.get("cx", 0)) * int(extent.get("cy", 0)) > _LARGE_PICTURE:
            yield "A large picture in the document was not read. Save the document as PDF to have it read."
            break
    if main.find(".//altChunk") is not None or main.find(".//OLEObject") is not None:
        yield "A file embedded in the document was not read. Save the document as PDF to have it read."


def _is_on(switch: Element | None) -> bool:
    return switch is not None and switch.get("val") not in symbols.OFF


def _fill(element: Element, path: str, behind: str | None) -> str | None:
    fill = value(element, f"{path}/shd", "fill").upper()
    return behind if fill in ("", "AUTO") else fill


def _inside(element: Element, tag: str, depth: int) -> Iterator[Element]:
    """The nearest descendants with one of these tags, through content controls, links and insertions."""
    limits.check_depth(depth)
    for child in element:
        if child.tag in tag.split():
            yield child
        elif child.tag not in _LEFT_OUT:
            yield from _inside(child, tag, depth + 1)


class _Reader:
    """`paper` is the colour behind the text, or None where a table's style or a shape decides it."""

    def __init__(self, styles: list[Element], numbering: Numbering) -> None:
        self.gaps: set[str] = set()
        self._numbering = numbering
        self._styles = {style.get("styleId"): style for root in styles for style in root.iter("style")}

    def blocks(self, element: Element, paper: str | None, depth: int) -> Iterator[Block]:
        for child in _inside(element, "p tbl", depth):
            if child.tag == "tbl":
                yield self._table(child, paper, depth + 3)
            else:
                yield from self._paragraph(child, paper, depth + 3)

    def _table(self, table: Element, paper: str | None, depth: int) -> Table:
        style = self._styles.get(value(table, "tblPr/tblStyle"))
        paper = None if style is not None and style.find(".//shd") is not None else _fill(table, "tblPr", paper)
        rows = []
        for row in _inside(table, "tr", depth):
            if row.find("trPr/del") is not None or _is_on(row.find("trPr/hidden")):
                continue
            cells = [Cell([]) for _ in range(min(int(value(row, "trPr/gridBefore") or 0), 63))]
            for cell in _inside(row, "tc", depth):
                blocks = list(self.blocks(cell, _fill(cell, "tcPr", paper), depth))
                cells.append(Cell(blocks, min(max(int(value(cell, "tcPr/gridSpan") or 1), 1), 63)))
            rows.append(cells)
        return Table(rows)

    def _paragraph(self, paragraph: Element, paper: str | None, depth: int) -> Iterator[Block]:
        text, size = "", 0.0
        inherited = self._chain(value(paragraph, "pPr/pStyle"))
        for source in reversed([paragraph, *inherited]):
            paper = _fill(source, "pPr", paper)
        for run in _inside(paragraph, "r", depth):
            sources = [run, *self._chain(value(run, "rPr/rStyle")), *inherited]
            if any(_is_on(_first(sources, path)) for path in _UNSEEN):
                continue
            for box in _inside(run, "txbxContent", depth):
                yield from self.blocks(box, None, depth + 3)
            half_points = _setting(sources, "rPr/sz")
            points = int(half_points) / 2 if half_points.isdecimal() else BODY_SIZE
            marked = _setting(sources, "rPr/highlight") not in ("", "none")
            if points >= 2 and (marked or _setting(sources, "rPr/color").upper() != _fill(run, "rPr", paper)):
                text += self._text(run, sources)
                size = max(size, points)
        label = self._label([paragraph, *inherited])
        if label and text.strip():
            text = f"{label} {text}"
        align = _ALIGNMENTS.get(_setting([paragraph, *inherited], "pPr/jc"), 0.0)
        yield Paragraph(text, min(size, 36) if size > 13 else BODY_SIZE, align)

    def _text(self, run: Element, sources: list[Element]) -> str:
        font, text = value(_first(sources, "rPr/rFonts[@ascii]"), ".", "ascii"), ""
        for part in run:
            if part.tag == "t":
                text += symbols.in_font(part.text or "", font)
            elif part.tag == "sym":
                text += symbols.inserted(part)
            else:
                text += symbols.form_field(part) if part.tag == "fldChar" else _CHARACTERS.get(part.tag, "")
        if symbols.UNKNOWN in text:
            self.gaps.add("A symbol in the document could not be read. Save the document as PDF to have it read.")
        return raised(text) if _setting(sources, "rPr/vertAlign") == "superscript" else text

    def _label(self, sources: list[Element]) -> str:
        if sources[0].find("pPr/rPr/del") is not None:  # a deleted paragraph takes no number
            return ""
        depth = int(_setting(sources, "pPr/numPr/ilvl") or 0)
        return self._numbering.next_label(_setting(sources, "pPr/numPr/numId"), depth)

    def _chain(self, name: str) -> list[Element]:
        chain: list[Element] = []
        while (style := self._styles.get(name)) is not None and style not in chain:
            chain.append(style)
            name = value(style, "basedOn")
        return chain


def _first(sources: list[Element], path: str) -> Element | None:
    return next((found for source in sources if (found := source.find(path)) is not None), None)


def _setting(sources: list[Element], path: str) -> str:
    found = _first(sources, path)
    return "" if found is None else found.get("val", "")
