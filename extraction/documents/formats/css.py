"""As much of CSS as decides whether text is seen, and roughly where."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError
from tinycss2.color3 import parse_color

Declarations = dict[str, str]
Shade = tuple[float, ...]

_BODY_PIXELS = 16.0
_UNITS = {"px": 1.0, "": 1.0, "pt": 4 / 3, "rem": _BODY_PIXELS, "in": 96.0, "cm": 37.8, "mm": 3.78, "vw": 10, "vh": 8}
_LENGTH = re.compile(r"(-?(?:\d+\.?\d*|\.\d+))([a-z%]*)")
_HEADINGS = {"h1": 2.0, "h2": 1.5, "h3": 1.17}
_ALIGNMENTS = {"left": 0.0, "start": 0.0, "justify": 0.0, "center": 0.5, "right": 1.0, "end": 1.0}
_CLIPPED = re.compile(r"rect\(\s*([01](px)?[\s,]*){4}\)|inset\(\s*(50|100)%|circle\(\s*0[a-z%]*\s*\)|scale[xy]?\(0\)")
_SCREEN = re.compile(r"(only )?(all|screen)?( and )?(\(min-width:[^)]*\))?")
_STRUCK = ("s", "del", "strike")
_HINTS = {"bgcolor": "background", "color": "color", "align": "text-align"}


class Styles:
    """The declarations that apply to each element, after the cascade."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        self._matched: dict[int, list[tuple[tuple[int, ...], list[Any]]]] = {}
        for sheet in tree.css("style"):
            if _on_screen(sheet.attributes.get("media") or ""):
                for selector, declarations in _rules(sheet.text()):
                    self._match(tree, selector, declarations)

    def _match(self, tree: LexborHTMLParser, selector: str, declarations: list[Any]) -> None:
        try:
            nodes = tree.css(selector)
        except SelectolaxError:
            return  # A browser, too, skips a selector that it does not know.
        weight = tuple(len(re.findall(kind, selector)) for kind in ("#", r"[.\[:]", r"(?:^|[\s>+~])[a-zA-Z]"))
        for node in nodes:
            self._matched.setdefault(node.mem_id, []).append((weight, declarations))

    def of(self, node: LexborNode) -> Declarations:
        attributes = node.attributes
        found = {name: value.lower() for hint, name in _HINTS.items() if (value := attributes.get(hint))}
        if node.tag == "table":
            found.pop("text-align", None)
        if "hidden" in attributes or (node.tag == "dialog" and "open" not in attributes):
            found["display"] = "none"
        ranked = [d for _, rule in sorted(self._matched.get(node.mem_id, ()), key=lambda match: match[0]) for d in rule]
        for declaration in sorted(ranked + _declarations(attributes.get("style") or ""), key=lambda d: d.important):
            name = declaration.lower_name.replace("background-color", "background").removesuffix("-line")
            found[name] = tinycss2.serialize(declaration.value).strip().lower()
        return found


@dataclass(frozen=True)
class Look:
    """What an element's text inherits."""

    pixels: float = _BODY_PIXELS
    ink: Shade | None = (0.0, 0.0, 0.0, 1.0)
    paper: Shade | None = (1.0, 1.0, 1.0, 1.0)
    """None where it cannot be known, as on a picture."""
    shown: bool = True
    align: float = 0.0
    preformatted: bool = False
    raised: bool = False
    struck: bool = False

    def within(self, tag: str, style: Declarations) -> Look:
        pixels = _pixels(style.get("font-size") or style.get("font", ""), self.pixels)
        visibility, spacing = style.get("visibility"), style.get("white-space")
        return Look(
            self.pixels * _HEADINGS.get(tag, 1.0) if pixels is None else pixels,
            _shade(style["color"]) if style.get("color", "inherit") != "inherit" else self.ink,
            _paper(style, self.paper),
            self.shown if visibility in (None, "inherit") else visibility not in ("hidden", "collapse"),
            _ALIGNMENTS.get(style.get("text-align", ""), 0.5 if tag == "center" else self.align),
            spacing.startswith(("pre", "break")) if spacing else self.preformatted or tag in ("pre", "textarea"),
            self.raised or style.get("vertical-align", "super" if tag == "sup" else "") == "super",
            self.struck or "line-through" in style.get("text-decoration", "line-through" if tag in _STRUCK else ""),
        )

    @property
    def legible(self) -> bool:
        if not self.shown or self.struck or self.pixels < 3 or (self.ink and self.ink[3] < 0.08):
            return False
        return not (self.ink and self.paper) or max(abs(self.ink[i] - self.paper[i]) for i in range(3)) > 0.08

    @property
    def scale(self) -> float:
        """Small print is set like the body, so that the rows of a table stay level."""
        return min(self.pixels / _BODY_PIXELS, 3.0) if self.pixels > 1.15 * _BODY_PIXELS else 1.0


def hides(style: Declarations) -> bool:
    """Whether an element and everything in it is out of sight."""
    if not style:
        return False

    def under(limit: float, *names: str) -> bool:
        return any((length := _pixels(style.get(name, ""), 1.0, 16.0)) is not None and length < limit for name in names)

    clips = any(word in style.get(f"overflow{axis}", "") for axis in ("", "-x", "-y") for word in ("hidden", "clip"))
    return (
        style.get("display") == "none"
        or style.get("content-visibility") == "hidden"
        or under(0.08, "opacity")
        or (clips and any(_is_nothing(style.get(name, "")) for name in ("height", "max-height", "width", "max-width")))
        or under(-900, "text-indent", "margin-left", "margin-top")
        or (style.get("position", "static") != "static" and under(-900, "left", "top", "right"))
        or any(_CLIPPED.search(style.get(name, "")) for name in ("clip", "clip-path", "transform"))
    )


def _is_nothing(length: str) -> bool:
    return bool(re.fullmatch(r"0[a-z%]*|1px", length))


def _pixels(value: str, whole: float, em: float | None = None) -> float | None:
    """The first length in a value. A bare number beside others is a font's weight."""
    if "(" in value:
        return None
    for word in value.replace("/", " ").split():
        if (match := _LENGTH.fullmatch(word)) and (match[2] or word == value or word == "0"):
            unit = {**_UNITS, "%": whole / 100, "em": em or whole}.get(match[2])
            return None if unit is None else float(match[1]) * unit
    return None


def _shade(value: str) -> Shade | None:
    colour = parse_color(value) or parse_color(f"#{value}")
    return tuple(colour) if isinstance(colour, tuple) else None


def _paper(style: Declarations, behind: Shade | None) -> Shade | None:
    value = style.get("background", "none")
    if "(" in style.get("background-image", "") or "url(" in value:
        return None
    if value in ("none", "transparent", "inherit", "initial", "unset"):
        return behind
    shade = _shade(value)
    return behind if shade and not shade[3] else shade if shade and shade[3] == 1 else None


def _on_screen(media: str) -> bool:
    return any(_SCREEN.fullmatch(query.strip()) for query in media.lower().split(","))


def _declarations(source: Any) -> list[Any]:
    return [item for item in tinycss2.parse_blocks_contents(source) if item.type == "declaration"] if source else []


def _rules(source: Any) -> Iterator[tuple[str, list[Any]]]:
    for rule in tinycss2.parse_stylesheet(source, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule":
            declarations = _declarations(rule.content)
            # Commas inside brackets are in nested tokens, so only those that part selectors are replaced.
            text = "".join("\0" if token == "," else token.serialize() for token in rule.prelude)
            yield from ((selector.strip(), declarations) for selector in text.split("\0") if selector.strip())
        elif rule.type == "at-rule" and rule.content:
            screen = rule.lower_at_keyword == "media" and _on_screen(tinycss2.serialize(rule.prelude))
            if screen or rule.lower_at_keyword in ("layer", "supports"):
                yield from _rules(rule.content)
