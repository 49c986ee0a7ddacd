"""The only replies that a small model may give to a question, and their grammar.

A JSON schema cannot say "words that this page prints", which is what keeps such a model from inventing or miscopying.
"""

from __future__ import annotations

import json
from dataclasses import dataclass
from decimal import Decimal
from typing import TypeAlias

from pydantic import BaseModel, field_validator

from extraction.core.records import Json

Option: TypeAlias = str | bool | Decimal


@dataclass(frozen=True, slots=True)
class OneOf:
    options: tuple[Option, ...]


@dataclass(frozen=True, slots=True)
class Copied:
    """A run of whole words from one of the passages."""

    passages: tuple[str, ...]
    longest: int
    """In characters."""


@dataclass(frozen=True, slots=True)
class Written:
    longest: int


@dataclass(frozen=True, slots=True)
class Several:
    entry: Form
    most: int


@dataclass(frozen=True, slots=True)
class Fields:
    """A JSON object. Any field may be null, so the model can always say that there is none."""

    forms: tuple[tuple[str, Form], ...]


Form: TypeAlias = OneOf | Copied | Written | Several | Fields


class Filled(BaseModel):
    """The shape of the reply to a question that has a form."""

    text: str
    """The form as the model filled it in, in JSON, with each field starting a line."""
    probabilities: list[float]
    """The model's, for each line."""

    @field_validator("text")
    @classmethod
    def _is_json(cls, text: str) -> str:
        json.loads(text)
        return text


def filled_in(reply: dict[str, Json]) -> dict[str, Json]:
    """The fields of a reply whose shape is `Filled`."""
    fields: dict[str, Json] = json.loads(reply["text"], parse_float=Decimal, parse_int=Decimal)
    return fields


def probability_of(key: str, reply: dict[str, Json]) -> float:
    """How likely the model found its answer for one field, among all the answers that it could give."""
    probability, is_inside = 1.0, False
    for line, of_line in zip(reply["text"].split("\n"), reply["probabilities"], strict=True):
        if line.startswith('  "'):
            is_inside = line.startswith(f"  {_json(key)}:")
        probability *= of_line if is_inside else 1.0
    return probability


def grammar(form: Fields) -> str:
    """In llguidance's dialect of Lark, which both engines take."""
    rules: list[str] = []
    lines = ' ",\\n" '.join(_pair(key, part, rules, indent="  ") for key, part in form.forms)
    return "\n".join(["%llguidance {}", f'start: "{{\\n" {lines} "\\n}}"', *rules])


def _rule(form: Form, rules: list[str]) -> str:
    """Adds the form's rules, and gives its name. A capital makes it one token of the lexer, which is quicker."""
    match form:
        case OneOf(options):
            name, body = (
                "OPTION",
                " | ".join(_json(_json(option)) for option in options),
            )
        case Copied(passages, longest):
            source = _json({"substring_words": "\n".join(_json(passage)[1:-1] for passage in passages)})
            # The second pattern keeps a copy within one passage, and from ending inside an escape.
            limits = rf'/[^\s][^\n]{{0,{longest}}}/ & /([^\n"\\]|\\.)*[^\s"\\]/'
            name, body = "COPIED", f'"\\"" (%regex {source} & {limits}) "\\""'
        case Written(longest):
            name, body = "WRITTEN", rf'/"[^"\\\x00-\x1f]{{1,{longest}}}"/'
        case Several(entry, most):
            one = _rule(entry, rules)
            # Spaced as the model would write it. Denied its own way to start, it prefers null.
            marks = ("[\n    ", ",\n    ", "\n  ]") if isinstance(entry, Fields) else ("[", ", ", "]")
            opening, between, closing = map(_json, marks)
            name, body = "several", f"{opening} {one} ({between} {one}){{0,{most - 1}}} {closing}"
        case Fields(forms):
            pairs = [_pair(key, part, rules) for key, part in forms]
            name, body = "fields", '"{" ' + ' ", " '.join(pairs) + ' "}"'
    name += str(len(rules))
    rules.append(f"{name}: {body}")
    return name


def _pair(key: str, form: Form, rules: list[str], indent: str = "") -> str:
    value = '"null"' if form == OneOf(()) else f'({_rule(form, rules)} | "null")'
    return _json(f"{indent}{_json(key)}: ") + " " + value


def _json(value: object) -> str:
    """Letters stay as they are printed: a model copies "é" better than its escape."""
    if isinstance(value, Decimal):
        return f"{value:f}"
    return json.dumps(value, ensure_ascii=False)
