"""A first view to edit: drafted from a sentence or from sample documents, or copied."""

from __future__ import annotations

import json
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from extraction.core.errors import UsageError
from extraction.schema.compile import Compiled, compile_view
from extraction.schema.describing.cues import type_cue
from extraction.schema.describing.sentence import read_sentence
from extraction.schema.load import built_in_views, load_text, load_view, view_text
from extraction.schema.view import Column, ColumnType
from extraction.values.words import fold

_BEST_LABELS = 8
"""A column's later labels are fallbacks, which can mean something else."""
_EXAMPLE_LENGTH = 60
_HEAD = """\
# A view: the columns to extract from each document, and the rules that they obey.
# See how it is understood:  metaviews compile THIS_FILE
# Run it:                    metaviews run THIS_FILE FOLDER --out grid.xlsx"""
_COLUMN_HINTS = """\
  # A column can also have:
  #   required: true      an empty cell goes to review
  #   labels: [Total]     words printed beside the value, best first
  #   min, max, pattern, choices, format, unique"""


@dataclass(frozen=True, slots=True)
class Proposal:
    """A column that sample documents suggest. Its texts come from them, or from a model."""

    name: str
    description: str
    type: str = ""
    """Empty where the description is to decide."""
    label: str = ""
    example: str = ""
    fields: tuple[Proposal, ...] = ()


def copied(base: str, name: str | None = None) -> str:
    """A view's text, comments and all."""
    load_view(base)
    text = view_text(base)
    if name is None:
        return text
    line = f"name: {_scalar(name)}"
    renamed, found = re.subn(r"(?im)^name:.*$", lambda _: line, text, count=1)
    return renamed if found else f"{line}\n{text}"


def drafted(sentence: str, name: str, base: str | None = None) -> str:
    """Commented YAML with a column for each thing that the sentence asks for, on top of `base` if there is one."""
    subject, wanted = read_sentence(sentence)
    if not wanted:
        raise UsageError('Say what to extract, as in: metaviews new "who billed us, when it is due, the total"')
    known = {} if base else _built_in_columns(wanted)
    wanted = {known[own].name if own in known else own: description for own, description in wanted.items()}
    alike = {column.name: column for column in known.values()}
    compiled = compile_view(load_view({"name": name, "columns": wanted}))
    lines = [_HEAD, f"name: {_scalar(name)}"]
    if base:
        lines.append(f"extends: {_scalar(base)}  # its columns and rules come first")
    else:
        about = _scalar(f"one {subject or 'invoice'}")
        lines.append(f"# about: {about}  # a file that is something else goes to review")
    lines += ["# locale: de_DE  # settles 03/04/26 and 1.234 where the page does not", "columns:"]
    for column in compiled.view.columns:
        lines += _column_lines(column, compiled, alike.get(column.name))
    text = "\n".join([*lines, _COLUMN_HINTS, *_rule_hints(compiled)]) + "\n"
    load_text(text, "the draft", Path.cwd())
    return text


def proposed(columns: Sequence[Proposal], name: str, about: str = "") -> str:
    """Commented YAML with each proposed column and an example of its value."""
    lines = [_HEAD, f"name: {_scalar(name)}"]
    if about:
        lines.append(f"# about: {_scalar(_one_line(about))}  # a file that is something else goes to review")
    lines += ["columns:", *_proposal_lines(columns, "  "), _COLUMN_HINTS]
    text = "\n".join(lines) + "\n"
    load_text(text, "the draft", Path.cwd())
    return text


def _proposal_lines(columns: Sequence[Proposal], indent: str) -> Iterator[str]:
    taken: set[str] = set()
    for column in columns:
        name = (
            re.sub(r"[\s\x00-/:-@\[-`{-~°º]+", "_", _one_line(column.name).replace("#", " number")).strip("_").lower()
        )
        if not name or name in taken:
            continue
        taken.add(name)
        description = _one_line(column.description) or name
        example = f"  # for example: {_one_line(column.example)[:_EXAMPLE_LENGTH]}" if column.example else ""
        yield f"{indent}{_scalar(name)}:{example}"
        yield f"{indent}  description: {_scalar(description)}"
        if column.fields:
            yield f"{indent}  items:"
            yield from _proposal_lines(column.fields, f"{indent}    ")
            continue
        yield f"{indent}  type: {column.type or _type_of_figures(description)}"
        if label := _one_line(column.label):
            yield f"{indent}  labels: [{_scalar(label, in_list=True)}]"


def _type_of_figures(caption: str) -> str:
    """Bare figures are a code, unless their caption speaks of a count or an amount."""
    said = type_cue("", caption, nested=True).type
    return said if said in ("integer", "decimal") else "text"


def _one_line(text: str) -> str:
    """Nothing in a document's text may end a comment, or steer a terminal."""
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())


def _built_in_columns(wanted: Mapping[str, str]) -> dict[str, Column]:
    """The built-in column that goes by the same words as a wanted one, whose labels are worth having."""
    columns = [column for name in built_in_views() for column in compile_view(load_view(name)).view.columns]
    found: dict[str, Column] = {}
    for own in wanted:
        named = (c for c in columns if fold(own) in map(fold, (c.name, *c.labels[:_BEST_LABELS])) and c.labels)
        column = max(named, key=lambda c: (c.name == own, len(c.labels)), default=None)
        taken = {other.name for other in found.values()} | wanted.keys() - {own}
        if column and column.name not in taken:
            found[own] = column
    return found


def _column_lines(column: Column, compiled: Compiled, alike: Column | None) -> Iterator[str]:
    yield f"  {_scalar(column.name)}:"
    yield f"    description: {_scalar(column.description)}"
    reason = compiled.reasons[column.name]["type"]
    if alike:
        yield f"    type: {_type(alike)}"
        yield "    # As in the built-in views: words printed beside the value, best first, and beside its look-alikes."
        for key, words in (("labels", alike.labels), ("not_labels", alike.not_labels)):
            yield from _wrapped(key, words) if words else ()
        yield from (f"    {key}: {value}" for key, value in (("place", alike.place), ("format", alike.format)) if value)
    elif column.type == ColumnType.JSON:
        parts = ", ".join(f"{part.name} ({_type(part)})" for part in column.parts)
        yield f'    # Read as JSON{f" with {parts}" if parts else ""}. To pin its fields, list them under "items:".'
    else:
        yield f"    type: {_type(column)}  # {reason}"


def _type(column: Column) -> str:
    return "date" if column.day_only else column.type.value


def _wrapped(key: str, words: tuple[str, ...]) -> Iterator[str]:
    unbreakable = ", ".join(_scalar(word, in_list=True).replace(" ", "\0") for word in words)
    lines = textwrap.wrap(
        f"{key}: [{unbreakable}]", 118, initial_indent=" " * 4, subsequent_indent=" " * 6, break_on_hyphens=False
    )
    return (line.replace("\0", " ") for line in lines)


def _rule_hints(compiled: Compiled) -> Iterator[str]:
    columns = compiled.view.columns
    examples = {ColumnType.DECIMAL: "{} >= 0", ColumnType.INTEGER: "{} >= 0", ColumnType.DATETIME: "{} > 2020-01-01"}
    rules = [examples[column.type].format(column.name) for column in columns if column.type in examples]
    yield "# rules:  # a row that fails one goes to review; sums such as net + tax = total also help to verify"
    yield from (f"#   - {rule}" for rule in rules[:2] or [f"{columns[0].name} is not null"])


def _scalar(text: str, in_list: bool = False) -> str:
    plain = re.fullmatch(r"\w[\w .'°/()?-]*" if in_list else r"\w[\w .,'°/()?-]*", text) and text != "null"
    return text if plain and not (in_list and "?" in text) else json.dumps(text, ensure_ascii=False)
