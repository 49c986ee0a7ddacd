"""Cells and rows, and the account of how each came to be.

Values are held in their JSON form throughout: decimals as strings, dates and times as ISO 8601.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal, NamedTuple, TypeAlias

from extraction.core.light import light

Json: TypeAlias = Any
Level: TypeAlias = Literal["error", "warn"]


class Status(StrEnum):
    VERIFIED = "verified"
    REVIEW = "review"
    UNCHECKED = "unchecked"
    APPROVED = "approved"
    REJECTED = "rejected"
    DUPLICATE = "duplicate"
    FAILED = "failed"
    PENDING = "pending"


class Answer(StrEnum):
    """What a reader says of a cell. Only the first two are votes."""

    FOUND = "found"
    ABSENT = "absent"
    CANNOT_TELL = "cannot_tell"


class Box(NamedTuple):
    """A rectangle in points, from the top left corner of the upright page."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def union(self, other: Box) -> Box:
        return Box(min(self[0], other[0]), min(self[1], other[1]), max(self[2], other[2]), max(self[3], other[3]))


class Span(NamedTuple):
    """A stretch of a document's line number `line`, counted from 0 through all pages."""

    line: int
    start: int
    end: int

    def overlaps(self, other: Span) -> bool:
        return self.line == other.line and self.start < other.end and other.start < self.end


@light
class Evidence:
    """Where a value is printed. Pages, and lines within a page, count from 1."""

    page: int
    line: int
    quote: str
    box: Box


@light
class Critique:
    """Why a cell, or a row where `column` is None, is in doubt. `record` counts a list's entries from 1."""

    code: str
    message: str
    column: str | None = None
    record: int | None = None
    field: str | None = None
    page: int | None = None
    line: int | None = None
    level: Level = "error"


class Part(StrEnum):
    """The four claims that a value makes. A cell is verified when each has been answered."""

    CHARACTERS = "characters"
    """Is this what is printed?"""
    MEANING = "meaning"
    """Is this what those characters say here?"""
    ROLE = "role"
    """Is it this column's value?"""
    EXTENT = "extent"
    """Is it all of it: the whole name, every record, truly nothing?"""


class Witness(StrEnum):
    """What can speak for a value. `verify.parts` says which parts each one can see."""

    TEXT_LAYER = "text_layer"
    TWO_TRANSCRIPTIONS = "two_transcriptions"
    PICTURE = "picture"
    CHECK_DIGIT = "check_digit"
    EXACT_SUM = "exact_sum"
    PARSER = "parser"
    MODEL_VALUE = "model_value"
    XML = "xml"
    CAPTION = "caption"
    PLACE = "place"
    MODEL = "model"
    SECOND_MODEL = "second_model"
    SECOND_LOOK = "second_look"
    EQUATION = "equation"
    LAYOUT = "layout"
    PRECEDENT = "precedent"
    BOUNDARY = "boundary"
    SECOND_READER = "second_reader"


@light
class Finding:
    """How one part of a cell's value stands."""

    part: Part
    answered: bool
    witnesses: tuple[Witness, ...]
    message: str
    """Who answered it, or why it is open, in a clerk's words."""


@light
class Derivation:
    """How a value that is not printed follows from others that are."""

    working: str
    """For a person: "8.00 + 0.20 = 8.20"."""
    operands: tuple[Evidence, ...]


@light
class Reading:
    """One reader's answer for one cell."""

    reader: str
    answer: Answer
    value: Json = None
    evidence: Evidence | None = None
    flaw: Critique | None = None
    """Why the answer cannot stand: it is not on the page, not of the type, or the reply was unusable."""
    note: str = ""
    """How the reader got there, in words for a person."""
    attempt: int = 0
    """0 for a first reading, then the number of the re-extraction."""
    prompted_by: tuple[Critique, ...] = ()
    model: str | None = None
    weak: bool = False
    """It is only a guess: it may suggest a value, and is no witness for it."""
    tied: bool = False
    """The reader found other values as likely as this one."""
    proof: str = ""
    """The equation among printed values that backs the reading, if one does."""
    saw_all: bool = True
    """The reader saw every passage that could hold the value, so its "absent" means something."""
    said: Json = None
    """A model's own words, from which the value is typed and located afresh whenever the row is judged."""
    caption: str = ""
    """The printed words that make it this column's value."""
    derivation: Derivation | None = None
    other: Json = None
    """The second way to read the same print: an ambiguous date's, or another transcription's."""
    witnesses: tuple[Witness, ...] = ()
    """What the page itself shows for the value, whoever read it."""
    spans: tuple[Span, ...] = ()
    """Exactly which characters it rests on."""


@light
class Cell:
    """One value and its verdict. A cell that is approved or rejected is a person's, and the loop leaves it alone."""

    value: Json
    status: Status
    confidence: float | None = None
    support: str | None = None
    """The kind of corroboration, such as `model+label`; `confidence` is that kind's rate of being right."""
    reader: str | None = None
    evidence: Evidence | None = None
    problems: tuple[Critique, ...] = ()
    first: Json = None
    attempts: int = 0
    readings: tuple[Reading, ...] = ()
    findings: tuple[Finding, ...] = ()
    """One for each part. A person's cell, and one judged by an earlier release, has none."""
    derivation: Derivation | None = None
    other: Json = None
    """The second way to read the same print, where that is what is in doubt."""


@dataclass(frozen=True, slots=True)
class Usage:
    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached_tokens: int = 0
    """Those of the prompt tokens that the endpoint had in its cache."""

    def __add__(self, other: Usage) -> Usage:
        return Usage(
            self.calls + other.calls,
            self.prompt_tokens + other.prompt_tokens,
            self.completion_tokens + other.completion_tokens,
            self.cached_tokens + other.cached_tokens,
        )


@dataclass(frozen=True, slots=True)
class Row:
    """One document's cells, by column name, and the problems that belong to no single cell."""

    status: Status
    cells: dict[str, Cell] = field(default_factory=dict)
    problems: tuple[Critique, ...] = ()
    usage: Usage = Usage()
    readings: tuple[Reading, ...] = ()
    """Answers about the document as a whole: whether it is what the view is about."""
