"""YAML text to plain data that remembers its lines, forgiving the slips that people make by hand.

Every scalar stays text, so `007` and `0.10` keep their digits; the view's models do the typing.
"""

from __future__ import annotations

import io
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, TypeAlias

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, ScalarNode, SequenceNode

from extraction.core.errors import ViewError
from extraction.core.records import Json
from extraction.language import any_of
from extraction.schema.spec import fold

MAX_CHARACTERS = 1_000_000
MAX_VALUES = 50_000
"""Counted with every alias expanded."""
MAX_DEPTH = 24
_MAX_REPAIRS = 100

Place: TypeAlias = tuple[str | int, ...]

_ENTRY = re.compile(r"""(\s*(?:- +)?(?:"[^"]*"|'[^']*'|[^\s"'`\[{#-][^:]*): +|\s*- +)([^\s{&|>].*?)(\s{2,}#.*)?$""")
_NAME_WITH_HASH = re.compile(r'^( +)(\w[^:#"\\]*\w #\d*):(?= |$)')
_CURLY = re.compile(r"[“„«]([^“”„«»]*)[”“»]|‘([^‘]*)’")
# "The order # on the form" is a sentence; "The total # with tax" is a comment.
_NUMBERED = re.compile(rf"(?i)\b{any_of('sentences.numbered')}$")
_RUNS_ON = re.compile(rf" #($|[^\s#]| {any_of('sentences.after_a_number_sign')}\b)")


@dataclass
class Source:
    origin: str
    lines: dict[Place, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def error(self, place: Place, message: str) -> ViewError:
        """An error at the line of `place`, or of the nearest thing around it."""
        known: Place = ()
        for step in place:
            inside = [inner for inner in self.lines if inner[:-1] == known]
            alike = (inner for inner in inside if fold(str(inner[-1])) == fold(str(step)))
            known = (*known, step) if (*known, step) in inside else next(alike, known)
        return self.error_at(self.lines.get(known, 1), message)

    def error_at(self, line: int, message: str) -> ViewError:
        return ViewError(f"{self.origin}:{line}: {message}")


def read_yaml(text: str, origin: str) -> tuple[Json, Source]:
    source = Source(origin)
    if len(text) > MAX_CHARACTERS:
        raise source.error_at(1, f"a view may have {MAX_CHARACTERS:,} characters at most. Is this the right file?")
    lines = [_spaced(line) for line in re.split(r"\r\n|\r|\n", text.lstrip("\ufeff"))]
    lines = ["" if line.startswith("```") else line for line in lines]  # pasted from a chat or a wiki
    lines = [_NAME_WITH_HASH.sub(r'\1"\2":', line) for line in lines]
    root = _compose(lines, source)
    return (None if root is None else _Walk(lines, source).value(root, ())), source


def to_yaml(view: Mapping[str, Any]) -> str:
    yaml, text = YAML(typ="rt", pure=True), io.StringIO()
    yaml.width = 10_000
    yaml.dump(_plain(view), text)
    return text.getvalue()


def _plain(value: Any) -> Json:
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, Enum):
        return _plain(value.value)
    if isinstance(value, type):
        return value.__name__.lower()
    return value if value is None or isinstance(value, int | float) else str(value)


def _spaced(line: str) -> str:
    """Tabs and no-break spaces, which YAML refuses around its punctuation, as spaces."""
    line = line.rstrip().replace("\u00a0", " ")
    body = line.lstrip(" \t")
    return line[: len(line) - len(body)].replace("\t", "  ") + re.sub(r"(^-|:)\t+", r"\1 ", body).replace("\t", "  ")


def _compose(lines: list[str], source: Source) -> Any:
    """Parse; where a line's unquoted value is what breaks YAML, quote it and parse again."""
    complaints: dict[int, ViewError] = {}
    while True:
        try:
            return YAML(typ="safe", pure=True).compose("\n".join(lines) + "\n")
        except MarkedYAMLError as error:
            at = min(error.problem_mark.line, len(lines) - 1)
            if at in complaints:
                raise complaints[at] from None
            complaints[at] = _complaint(error, lines, source)
            entry = _ENTRY.match(lines[at])
            if not entry or error.problem_mark.column < entry.end(1) or len(complaints) > _MAX_REPAIRS:
                raise complaints[at] from None
            if _was_meant_as_yaml(entry[2], error):
                raise complaints[at] from None
            lines[at] = entry[1] + json.dumps(entry[2], ensure_ascii=False)
        except RecursionError:
            raise source.error_at(1, f"a view may nest {MAX_DEPTH} levels deep at most.") from None
        except (YAMLError, ValueError, AssertionError) as error:
            cause = str(error).partition("\n")[0]
            raise source.error_at(1, f"this is not YAML text: {cause}. Save the view as plain text.") from None


def _was_meant_as_yaml(value: str, error: MarkedYAMLError) -> bool:
    """A broken list, alias or quoted text is for its author to mend: quoting it would change its meaning."""
    broken_list = value.startswith("[") and "flow" in str(error.context)
    return broken_list or bool(re.search("alias|escape", str(error.problem))) or value.count('"') % 2 == 1


def _complaint(error: MarkedYAMLError, lines: list[str], source: Source) -> ViewError:
    context, problem = str(error.context or ""), str(error.problem)
    opened = error.context_mark and any(word in context for word in ("flow", "quoted", "simple key"))
    at = min((error.context_mark if opened else error.problem_mark).line, len(lines) - 1)
    if "flow" in context and " #" in lines[at]:
        advice = 'A "#" starts a comment: put quotes around the text that holds it.'
    elif "flow" in context:
        advice = "Close the bracket, and put quotes around any text that holds brackets, colons or backticks."
    elif "escape" in problem:
        advice = "Use single quotes around text that holds a backslash."
    elif "quoted" in context:
        advice = "Close the quote."
    elif "alias" in problem:
        advice = 'Define the anchor first, or put quotes around text that starts with "*".'
    elif "single document" in context:
        advice = "Keep one view in a file."
    else:
        advice = 'Check that this line and the one above read "key: value" and are indented like their neighbours.'
    return source.error_at(at + 1, f"this is not valid YAML: {problem}. {advice}")


@dataclass
class _Walk:
    lines: list[str]
    source: Source
    seen: int = 0

    def value(self, node: Any, place: Place) -> Json:
        self.seen += 1
        if self.seen > MAX_VALUES or len(place) > MAX_DEPTH:
            limit = f"{MAX_VALUES:,} values and {MAX_DEPTH} levels"
            raise self.source.error(place, f"with its aliases expanded, the view is over {limit}. Use fewer aliases.")
        if isinstance(node, MappingNode):
            return self.mapping(node, place)
        if isinstance(node, SequenceNode):
            for index, entry in enumerate(node.value):
                self.source.lines[(*place, index)] = entry.start_mark.line + 1
            return [self.value(entry, (*place, index)) for index, entry in enumerate(node.value)]
        return self.scalar(node, place)

    def mapping(self, node: Any, place: Place) -> dict[str, Json]:
        own: dict[str, Json] = {}
        merged: dict[str, Json] = {}
        for key_node, value_node in node.value:
            line = key_node.start_mark.line + 1
            if not isinstance(key_node, ScalarNode):
                raise self.source.error_at(line, "a name that holds brackets needs quotes around it.")
            key = _uncurled(key_node.value)
            if key == "<<":
                merged = self.merged(value_node, place, line) | merged
            elif key in own:
                raise self.source.error_at(line, f'"{key}" is given twice. Rename or remove one.')
            elif node.flow_style and value_node.value == "" and (last := _cut_by_comma(own, key)):
                own[last] += f", {key}"
            else:
                self.source.lines[(*place, key)] = line
                own[key] = self.value(value_node, (*place, key))
        return merged | own

    def merged(self, node: Any, place: Place, line: int) -> dict[str, Json]:
        value = self.value(node, (*place, "<<"))
        mappings = value if isinstance(value, list) else [value]
        if not all(isinstance(mapping, dict) for mapping in mappings):
            raise self.source.error_at(line, '"<<" takes the alias of a mapping, such as "<<: *money".')
        return {key: item for mapping in reversed(mappings) for key, item in mapping.items()}

    def scalar(self, node: Any, place: Place) -> str | None:
        text: str = node.value
        if node.style:
            return _uncurled(text) if text[:1] in "“„«‘" else text
        if text in ("", "~", "null"):
            return None
        rest = self.lines[node.end_mark.line][node.end_mark.column :] if node.end_mark.line < len(self.lines) else ""
        if rest.startswith(" #") and _is_prose(place):
            if _RUNS_ON.match(rest) or _NUMBERED.search(text) or _CURLY.fullmatch(text + rest):
                return _uncurled(text + re.sub(r"\s{2,}#.*", "", rest))
            where = f"{self.source.origin}:{node.end_mark.line + 1}"
            self.source.notes.append(f'{where}: "{rest.strip()}" is read as a comment. Quote the text to keep it.')
        return _uncurled(text)


def _is_prose(place: Place) -> bool:
    """Whether the value is a description, a message or a label, as against a keyword, a number or a rule."""
    keys = [fold(step) for step in place if isinstance(step, str)]
    named = len(keys) > 1 and keys[-2] in ("columns", "items", "fields")
    return named or (bool(keys) and keys[-1] in ("description", "message", "labels", "not_labels"))


def _cut_by_comma(mapping: dict[str, Json], key: str) -> str | None:
    """In `{check: days(a, b) < 9}` YAML ends the value at the comma. Gives the key whose value goes on."""
    last = next(reversed(mapping), "")
    takes_text = fold(last) in ("description", "check", "when", "message") and isinstance(mapping[last], str)
    return last if takes_text and fold(key) not in ("required", "unique") else None


def _uncurled(text: str) -> str:
    quoted = _CURLY.fullmatch(text)
    return (quoted[1] or quoted[2] or "") if quoted else text
