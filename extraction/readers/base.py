"""What a reader is: it takes a request, and answers at once or with a question for a model."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from extraction.core.records import Critique, Reading, Witness
from extraction.models.question import Question, Reply, Traits
from extraction.readers.candidates.survey import Survey
from extraction.schema.view import Column

NO_MODEL = Traits("none", 0, small=False, trusted=False)

Marks: TypeAlias = frozenset[str]


@dataclass(frozen=True, slots=True)
class Teaching:
    """Where one settled row had one column."""

    places: tuple[Marks, ...]
    """The marks of each place that prints the value; none for an empty cell."""
    company: Marks
    """The captions of the values of its kind. A document with another, such as a discount, is a new case."""
    corrected: bool
    """A person put this value in place of the readers' own."""
    is_precedent: bool = False
    """A capable model read the cell blind, and it was verified with no help from a layout. It holds for one sender."""


@dataclass(frozen=True, slots=True)
class Request:
    """The columns to read in one document, and what is known so far."""

    survey: Survey
    model: Traits
    columns: tuple[Column, ...]
    critiques: Mapping[str, Sequence[Critique]] = field(default_factory=dict)
    earlier: Mapping[str, Sequence[Reading]] = field(default_factory=dict)
    teachings: Mapping[str, Sequence[Teaching]] = field(default_factory=dict)
    """Where earlier rows of the same layout had each column."""
    doubted: Mapping[str, Sequence[Reading]] = field(default_factory=dict)
    """The readings to look at again, for a reader that checks others."""


class Found(NamedTuple):
    column: str
    reading: Reading


@dataclass(frozen=True, slots=True)
class Inquiry:
    """A question for a model, and how to turn its reply into readings."""

    question: Question
    hear: Callable[[Reply], Iterable[Found]]


class Cost(Enum):
    FREE = auto()
    CALL = auto()
    RETRY = auto()
    """A call that counts toward the view's `max_attempts`."""


def _nothing(request: Request) -> Iterable[Found | Inquiry]:
    return ()


@dataclass(frozen=True, slots=True)
class Reader:
    name: str
    """What its readings are signed with."""
    who: str
    """What a person is told it is."""
    cost: Cost
    witnesses: tuple[Witness, ...]
    """What it can speak for. A reading of its counts as these, unless it is only a guess."""
    read: Callable[[Request], Iterable[Found | Inquiry]] = _nothing
    """Left out where its readings come from another reader's work, from outside, or from an earlier release."""
