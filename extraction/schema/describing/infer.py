"""Everything that a description says of its column, with the reason for each finding."""

from __future__ import annotations

import re
from typing import Literal

from pydantic import BaseModel

from extraction.language import any_of, pattern
from extraction.schema.describing import phrases
from extraction.schema.describing.cues import Cue, plain, type_cue
from extraction.schema.view import Precision, Shape

_READ = 1500
"""Cues are sought in this many characters."""
STATED = "the view says so"


class Inferred(BaseModel, frozen=True):
    """Stored in the workspace as a column's pin."""

    type: str
    """One of the seven types, or `date`."""
    settled: bool = True
    required: bool = False
    written: bool = False
    format: Literal["currency", "iban", "vat", "email"] | None = None
    choices: list[str] = []
    min: str | None = None
    max: str | None = None
    precision: Precision | None = None
    shape: Shape | None = None
    parts: dict[str, dict[str, str]] = {}
    reasons: dict[str, str]
    description: str = ""

    def decided(self, type_name: str, reason: str) -> Inferred:
        return _details(self.description, Cue(type_name, reason, settled=True))


def infer(name: str, description: str, stated: tuple[tuple[str, ...], str] | None, nested: bool) -> Inferred:
    """`stated` holds the types that the column's other keys allow, and why."""
    name, description = name[:_READ], description[:_READ]
    if stated:
        types, reason = stated
        said = type_cue(name, description, nested) if len(types) > 1 else None
        cue = Cue(said.type, said.reason) if said and said.type in types else Cue(types[0], reason)
    elif (cue := type_cue(name, description, nested)).type == "json" and nested:
        cue = Cue("text", 'a field holds one value unless it has a "type" or "items"')
    return _details(description.strip() or name.replace("_", " "), cue)


def _details(description: str, cue: Cue) -> Inferred:
    found: dict[str, phrases.Said | None] = {"required": phrases.required(description)}
    if cue.type == "text":
        found["choices"] = phrases.choices(description)
        found["format"] = phrases.text_format(description)
        found["written"] = phrases.written(description)
    elif cue.type in ("integer", "decimal", "date", "datetime"):
        found |= phrases.limits(description, dated=cue.type.startswith("date"))
    if cue.type == "date":
        found["precision"] = phrases.precision(description)
    said = {key: finding for key, finding in found.items() if finding}
    reasons = {"type": cue.reason} | {key: f'it says "{finding.words}"' for key, finding in said.items()}
    values = {key: finding.value for key, finding in said.items()}
    if cue.type == "json":
        values["shape"], values["parts"], reasons["shape"] = _shape(description, cue.reason == STATED)
    return Inferred(type=cue.type, settled=cue.settled, reasons=reasons, description=description, **values)


_MANY, _PLURAL = pattern("descriptions.many"), pattern("descriptions.plural")
_ONE, _FREE = pattern("descriptions.one_record"), pattern("descriptions.free_form")


def _field(words: str, subject: str) -> dict[str, str]:
    """People date a job or a course of study by its month, or only by its year."""
    is_loose = pattern("descriptions.careers").search(subject) and pattern("descriptions.career_dates").fullmatch(words)
    return {"description": words} | ({"precision": "year"} if is_loose else {})


def _shape(description: str, stated: bool) -> tuple[Shape, dict[str, dict[str, str]], str]:
    text = plain(description)
    if fields := phrases.fields(description):
        subject = text[: text.find(plain(fields.words))]
        many = _MANY.search(text) or (_PLURAL.match(subject) and not _ONE.search(text))
        parts = {name: _field(words, subject) for name, words in fields.value.items()}
        return Shape.RECORDS if many else Shape.RECORD, parts, f'it names the fields "{fields.words}"'
    if (_FREE.search(text) and not re.search(rf"\b{any_of('descriptions.lists')}\b", text)) or _ONE.search(text):
        return Shape.FREE, {}, "it names no fields"
    if stated and not (_MANY.search(text) or _PLURAL.match(text)):
        return Shape.FREE, {}, "it names no fields"
    entry = phrases.entry(description)
    cue = type_cue("", entry, nested=True)
    type_name = cue.type if cue.settled and cue.type not in ("json", "boolean") else "text"
    return Shape.LIST, {"item": {"description": entry, "type": type_name}}, "it describes a plain list"
