"""HTML as paragraphs and tables. No script is run and nothing is fetched."""

from __future__ import annotations

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from extraction.documents import limits
from extraction.documents.document import Document
from extraction.documents.formats.css import Declarations, Look, Styles, hides
from extraction.documents.formats.flow import BODY_SIZE, SPACE, Block, Cell, Paragraph, Table, typeset
from extraction.documents.text import decode_declared, raised

_UNSEEN = re.compile("head|script|style|template|title|noscript|iframe|object|canvas|video|audio|datalist|desc|defs")
_BLOCKS = re.compile(
    "address|article|aside|blockquote|body|caption|center|d[dlt]|details|div|fieldset|figcaption|figure|footer|form"
    "|h[1-6r]|header|legend|li|main|nav|[ou]l|p|pre|section|summary|t[dhr]|textarea"
)
_SET_APART = re.compile("p|h[1-6r]|[oud]l|address|blockquote")
_SPACES = re.compile(r"[ \t\r\n\f]+")
_CHARSET = re.compile(rb"<meta[^>]+charset=[\"']?([\w-]+)", re.IGNORECASE)
_MAX_SPAN = 100

Styled = tuple[LexborNode, Declarations, Look]


def read(data: bytes) -> Document:
    declared = _CHARSET.search(data[:4096])
    text = decode_declared(data, declared[1].decode() if declared else None)
    return Document("html", typeset([html_blocks(text)]))


def html_blocks(text: str) -> list[Block]:
    tree = LexborHTMLParser(text)
    flow = _Flow(Styles(tree), 0)
    if tree.root:
        style = flow.styles.of(tree.root)
        flow.content(tree.root, style, Look().within("html", style))
    return flow.finish()


class _Flow:
    """Gathers one column of blocks: the page's, or a cell's."""

    def __init__(self, styles: Styles, depth: int) -> None:
        self.styles, self._depth = styles, depth
        self._blocks: list[Block] = []
        self._open: Paragraph | None = None
        self._beside: Table | None = None

    def finish(self) -> list[Block]:
        self._end_paragraph()
        return self._blocks[:-1] if self._blocks and self._blocks[-1] is SPACE else self._blocks

    def content(self, node: LexborNode, style: Declarations, look: Look) -> None:
        self._depth += 1
        limits.check_depth(self._depth)
        display = style.get("display", "")
        if node.tag == "table" or display == "table":
            self._table(node, look)
        elif across := _across(style):
            cells = [self._cell(*child) for child in self._elements(node, look)]
            self._add(Table([cells[start : start + across] for start in range(0, len(cells), across)]))
        else:
            self._run(self._children(node, look))
        self._depth -= 1

    def _run(self, children: Iterator[Styled]) -> None:
        """Inline elements are entered without recursion: tags that are never closed nest to any depth."""
        entered = [(children, "")]
        while entered:
            child = next(entered[-1][0], None)
            if child is None:
                self._write(entered.pop()[1], Look())
            elif self._is_inline(child[0], child[1]):
                node, style, look = child
                self._write(_padding(style), look)
                entered.append((self._children(node, look), _padding(style)))
            else:
                self._node(*child)

    def _is_inline(self, node: LexborNode, style: Declarations) -> bool:
        tag = node.tag or ""
        if node.is_text_node or tag in ("br", "input", "select", "table") or self._stands_beside(node, style):
            return False
        display = style.get("display") or ("block" if _BLOCKS.fullmatch(tag) else "inline")
        return display in ("inline", "inline-block")

    def _children(self, node: LexborNode, look: Look) -> Iterator[Styled]:
        folded = node.tag == "details" and "open" not in node.attributes
        for child in node.iter(include_text=True):
            if folded and child.tag != "summary":
                continue
            if child.is_text_node:
                yield child, {}, look
            elif child.is_element_node and not _UNSEEN.fullmatch(tag := child.tag or ""):
                style = self.styles.of(child)
                if not hides(style):
                    yield child, style, look.within(tag, style)

    def _node(self, node: LexborNode, style: Declarations, look: Look) -> None:
        tag, display = node.tag or "", style.get("display", "")
        if node.is_text_node:
            self._write(node.text_content or "", look)
        elif tag == "br":
            self._write("\n", look, verbatim=True)
        elif tag in ("input", "select"):
            self._write(f" {_control_value(node)} ", look)
        elif self._stands_beside(node, style):
            self._set_beside(node, style, look)
        elif display.startswith("inline"):
            self._write(_padding(style), look)
            self.content(node, style, look)
            self._write(_padding(style), look)
        else:
            self._end_paragraph()
            self.content(node, style, look)
            self._end_paragraph()
            self._beside = None
            if (tag == "table" or _SET_APART.fullmatch(tag)) and self._blocks and self._blocks[-1] is not SPACE:
                self._blocks.append(SPACE)

    def _stands_beside(self, node: LexborNode, style: Declarations) -> bool:
        floats = style.get("float") in ("left", "right")
        floats = floats or (node.tag == "table" and node.attributes.get("align") in ("left", "right"))
        boxed = style.get("display") == "inline-block" and ("width" in style or bool(_BLOCKS.fullmatch(node.tag or "")))
        return floats or boxed or style.get("display") == "table-cell"

    def _set_beside(self, node: LexborNode, style: Declarations, look: Look) -> None:
        cell = self._cell(node, style, look)
        if self._beside is None or self._open or style.get("clear", "none") != "none":
            label, self._open = self._open, None
            self._beside = Table([[Cell([label])] if label else []])
            self._blocks.append(self._beside)
        self._beside.rows[0].append(cell)

    def _write(self, text: str, look: Look, verbatim: bool = False) -> None:
        if not (verbatim or look.preformatted):
            text = _SPACES.sub(" ", text)
            if not self._open or self._open.text.endswith((" ", "\n")):
                text = text.lstrip(" ")
        if not text or not (look.legible or text.isspace()):
            return
        if not self._open:
            self._open = Paragraph("", BODY_SIZE * look.scale, look.align, fixed=look.preformatted)
        self._open.text += raised(text) if look.raised else text

    def _end_paragraph(self) -> None:
        if self._open and self._open.text.strip():
            self._open.text = self._open.text.rstrip()
            self._blocks.append(self._open)
            self._beside = None
        self._open = None

    def _add(self, table: Table) -> None:
        self._end_paragraph()
        self._blocks.append(table)

    def _cell(self, node: LexborNode, style: Declarations, look: Look) -> Cell:
        flow = _Flow(self.styles, self._depth + 1)
        if node.is_text_node or node.tag in ("input", "select"):
            flow._node(node, {}, look)
            return Cell(flow.finish())
        flow.content(node, style, look)
        return Cell(flow.finish(), _span(node, "colspan"), _span(node, "rowspan"))

    def _table(self, node: LexborNode, look: Look) -> None:
        rows = []
        # A table's cells do not inherit the alignment that centres the table itself.
        look = look.within("table", {"text-align": "left"})
        parts = sorted(self._elements(node, look), key=lambda part: {"thead": -1, "tfoot": 1}.get(part[0].tag or "", 0))
        for part in parts:
            if part[0].tag == "caption":
                self._node(*part)
                continue
            grouped = part[0].tag in ("thead", "tbody", "tfoot", "colgroup") or "group" in part[1].get("display", "")
            for row, style, within in self._elements(part[0], part[2]) if grouped else [part]:
                if row.tag == "tr" or style.get("display") == "table-row":
                    rows.append([self._cell(*cell) for cell in self._elements(row, within)])
                elif rows and style.get("display") == "table-cell":
                    rows[-1].append(self._cell(row, style, within))
                else:
                    rows.append([self._cell(row, style, within)])
        self._add(Table(rows))

    def _elements(self, node: LexborNode, look: Look) -> list[Styled]:
        return [child for child in self._children(node, look) if not child[0].is_empty_text_node]


def _padding(style: Declarations) -> str:
    padded = style.get("display") == "inline-block" or any(name.startswith(("margin", "padding")) for name in style)
    return " " if padded else ""


def _across(style: Declarations) -> int:
    """How many children of a flex or grid container stand side by side; 0 where they are stacked."""
    display = style.get("display", "")
    if display.endswith("flex"):
        return 0 if "column" in style.get("flex-direction", "") + style.get("flex-flow", "") else _MAX_SPAN
    if display.endswith("grid"):
        tracks = re.sub(r"minmax\([^)]*\)", "x", style.get("grid-template-columns", ""))
        repeated = re.fullmatch(r"repeat\(\s*(\d{1,2})\s*,(.*)\)", tracks)
        return int(repeated[1]) * len(repeated[2].split()) if repeated else len(tracks.split())
    return 0


def _span(node: LexborNode, name: str) -> int:
    value = (node.attributes.get(name) or "").strip()
    return min(max(int(value[:4]), 1), _MAX_SPAN) if value.isdecimal() else 1


def _control_value(node: LexborNode) -> str:
    if node.tag == "select":
        chosen = node.css_first("option[selected]") or node.css_first("option")
        return chosen.text() if chosen else ""
    kind = (node.attributes.get("type") or "").lower()
    if kind in ("checkbox", "radio"):
        return "☒" if "checked" in node.attributes else "☐"
    return "" if kind in ("hidden", "password") else node.attributes.get("value") or ""
