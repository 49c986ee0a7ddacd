"""The XML that a document is or carries, and where its elements stand when it is the document itself."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, reduce
from xml.etree.ElementTree import Element

from extraction.core.errors import DocumentError
from extraction.core.records import Box, Evidence
from extraction.documents.document import GAP, Document, Line
from extraction.documents.formats.data.paths import PathError, Tree
from extraction.documents.formats.data.xml import entries
from extraction.documents.formats.safe_xml import parse_xml
from extraction.schema.view import About


@dataclass(frozen=True)
class Elements:
    document: Document
    about: About | None

    @property
    def are_the_document(self) -> bool:
        return self.document.kind == "xml"

    @cached_property
    def files(self) -> list[Tree]:
        trees = []
        for data in self.document.xml:
            with suppress(DocumentError):
                trees.append(Tree(parse_xml(data)))
        return trees

    @cached_property
    def recognised(self) -> list[Tree]:
        """What `about.xml` finds, each as a tree of its own, so that an envelope around it does not matter."""
        found: dict[Element, None] = {}
        for file in self.files:
            for path in self.about.xml if self.about else ():
                with suppress(PathError):
                    found |= dict.fromkeys(match.element for match in file.find(path))
        whole = {file.root: file for file in self.files}
        return [whole.get(element) or Tree(element) for element in found]

    def evidence(self, elements: Sequence[Element]) -> Evidence:
        """The elements' values in the outline."""
        places = [place for element in dict.fromkeys(elements) for place in self._values_in(element)]
        first = places[0][0]
        box = reduce(Box.union, (line.box(start, end) for line, start, end in places if line.page == first.page))
        quote = " ".join(line.text[start:end] for line, start, end in places)
        return Evidence(first.page, first.number, quote, Box(*(round(side, 1) for side in box)))

    def _values_in(self, element: Element) -> list[tuple[Line, int, int]]:
        places = []
        for line, captioned in (entry for inner in element.iter() for entry in self._lines[inner]):
            start = line.text.find(GAP) + 1 if captioned else 0
            if start or not captioned:
                places.append((line, start, (line.text + GAP).index(GAP, start)))
        heading = self._lines[element][0][0]
        return places or [(heading, 0, len(heading.text))]

    def heading(self, element: Element) -> Evidence:
        line = self._lines[element][0][0]
        return Evidence(line.page, line.number, line.text.replace(GAP, " "), line.box(0, len(line.text)))

    @cached_property
    def _lines(self) -> dict[Element, list[tuple[Line, bool]]]:
        """Each element's lines, and whether each begins with a caption. The outline is made again to count them."""
        lines = (line for page in self.document.pages if not page.cover for line in page.lines)
        found: dict[Element, list[tuple[Line, bool]]] = {}
        for element, entry in entries(self.files[0].root):
            found.setdefault(element, []).extend((next(lines), index == 0) for index in range(len(entry.rows)))
        return found
