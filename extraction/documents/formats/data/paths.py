"""The view's `xml` paths: XPath 1.0 without namespaces, which change with each version of a format."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

from lxml import etree

from extraction.documents.formats.data.outline import tidy
from extraction.documents.formats.safe_xml import local_name

_QUOTED = r"""("[^"]*"|'[^']*')"""
_PREFIX = re.compile(rf"{_QUOTED}|[^\W\d][\w.-]*:(?!:)")
_STATED = re.compile(rf"((?:{_QUOTED}|[^\"'])*?)\s+->\s+(?P<value>.+)")
_FIRST_STEP = re.compile(r"[(./]*([\w.-]+|\*)")


class PathError(ValueError):
    """The text is not a path."""


@dataclass(frozen=True, slots=True)
class Match:
    element: Element
    """The element that was found, or the one whose attribute was."""
    text: str
    stated: bool = False
    """The text is the view's own, written after `->`."""


class Tree:
    """An element and all that is in it, ready to be searched."""

    def __init__(self, root: Element) -> None:
        self.root = root
        self._copies = {root: etree.Element(local_name(root.tag))}
        for element in root.iter():
            copy = self._copies[element]
            copy.text = (element.text or "").strip()
            copy.attrib.update({local_name(name): value.strip() for name, value in element.items()})
            self._copies.update({child: etree.SubElement(copy, local_name(child.tag)) for child in element})
        self._originals = {copy: element for element, copy in self._copies.items()}
        self._names = {copy.tag for copy in self._originals}

    def find(self, path: str, within: Element | None = None) -> list[Match]:
        """What the path leads to, in the file's order. `within` is a record's element."""
        steps, stated = _parted(path)
        start = self._copies[self.root if within is None else within]
        try:
            found = _compiled(self._placed(steps, in_record=within is not None))(start)
        except (etree.XPathError, ValueError) as error:
            raise PathError(f'"{path}" is not an XML path ({error})') from error
        if not isinstance(found, list):
            raise PathError(f'"{path}" does not lead to an element or an attribute')
        return [self._match(node, stated) for node in found]

    def nearest(self, matches: list[Match]) -> list[Match]:
        """Those that lie least deep, as a document's own total does and its lines' totals do not."""
        depths = [sum(1 for _ in self._copies[match.element].iterancestors()) for match in matches]
        least = min(depths, default=0)
        return [match for match, depth in zip(matches, depths, strict=True) if depth == least]

    def is_meant_by(self, path: str) -> bool:
        """Whether the path's first step is here, so that it was not written for another format."""
        first = _FIRST_STEP.match(_parted(path)[0])
        return bool(first and (first[1] == "*" or first[1] in self._names))

    def _placed(self, steps: str, in_record: bool) -> str:
        """A path starts anywhere, unless `/` ties it to the root, or `./` to the record's element."""
        if steps.startswith((".", "(")):
            return steps
        first = _FIRST_STEP.match(steps)
        if steps.startswith("/") and first and first[1] in ("*", local_name(self.root.tag)):
            return steps
        return (".//" if in_record else "//") + steps.lstrip("/")

    def _match(self, node: Any, stated: str) -> Match:
        if isinstance(node, str):
            element, text = self._originals[node.getparent()], str(node)  # type: ignore[attr-defined]
        else:
            element = self._originals[node]
            text = "".join(element.itertext())
        return Match(element, stated or tidy(text), bool(stated))


@lru_cache(maxsize=2000)
def _parted(path: str) -> tuple[str, str]:
    """The steps, without prefixes; and the value after `->`, if there is one."""
    stated = _STATED.fullmatch(path.strip())
    steps = _PREFIX.sub(lambda found: found[1] or "", stated[1] if stated else path)
    return steps.strip().rstrip("/"), stated["value"] if stated else ""


@lru_cache(maxsize=2000)
def _compiled(expression: str) -> Any:
    return etree.XPath(expression, regexp=False)
