"""Asks a model for the types that cues leave open."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from extraction.models.question import Ask, Question, Traits
from extraction.schema.columns import Entry

# Everyday words, because a small model knows these better than the names of types.
_TYPES = {
    "text": "text",
    "count": "integer",
    "amount": "decimal",
    "yes or no": "boolean",
    "web link": "url",
    "list": "json",
    "date": "date",
    "date and time": "datetime",
}
_SYSTEM = (
    "You design spreadsheets. Say what kind of value a column holds: text (a name, a code or words), "
    "count (a whole number), amount (money or a measurement), yes or no, web link, list (several entries), "
    "date, or date and time."
)
_EXAMPLES = (
    ("ship", "The vessel carrying the goods", "text"),
    ("retainer", "What the client pays up front", "amount"),
    ("crew", "Sailors on board", "count"),
    ("insured", "The parcel is insured", "yes or no"),
    ("closing", "Closing of the sale", "date"),
    ("lot", "Batch marking on the label", "text"),
    ("stops", "Stations the train calls at", "list"),
    ("wingspan", "Wingspan of the aircraft", "amount"),
    ("portal", "Online portal for returns", "web link"),
    ("finish", "Surface finish of the part", "text"),
)


class ValueKind(BaseModel):
    kind: Literal["text", "count", "amount", "yes or no", "web link", "list", "date", "date and time"]


def ask_types(entries: Sequence[Entry], ask: Ask, model: Traits) -> list[str | None]:
    """One question a column, so that rewording one asks only about that one. None where there is no answer."""
    examples = tuple((_prompt(name, text), json.dumps({"kind": kind})) for name, text, kind in _EXAMPLES)
    prompts = [_prompt(entry.name, entry.inferred.description) for entry in entries]
    questions = [Question(model, "compile", _SYSTEM, prompt, ValueKind, 32, examples=examples) for prompt in prompts]
    answers = [_TYPES.get((reply.data or {}).get("kind", "")) for reply in ask(questions)] if questions else []
    return [answer and _weighed(answer, entry, model) for answer, entry in zip(answers, entries, strict=True)]


def _weighed(answer: str, entry: Entry, model: Traits) -> str:
    """A small model says "text" when it does not know, which is no reason to drop a guess. A field is not a list."""
    unsure = model.small and answer == "text"
    return entry.inferred.type if unsure or (answer == "json" and len(entry.place) > 2) else answer


def _prompt(name: str, description: str) -> str:
    return f"Column: {name}\nDescription: {description[:600]}"
