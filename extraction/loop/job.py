"""What the loop is given for one document, and what it hands back."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from extraction.core.records import Critique, Json, Row, Status
from extraction.documents.document import Document
from extraction.models.question import Ask, Traits


@dataclass(frozen=True, slots=True)
class Models:
    """The models that the loop may ask, and the way to ask them."""

    ask: Ask
    extractor: Traits
    checker: Traits | None = None


@dataclass(frozen=True, slots=True)
class Job:
    subject: str
    """The document's content hash."""
    document: Document
    prior: Row = field(default_factory=lambda: Row(Status.PENDING))
    """The row so far, less the cells whose column has been reworded or whose model has changed.

    Models' readings in it are judged again without a call. People's cells are kept, and take part in the rules.
    """
    reopened: Mapping[str, Critique] = field(default_factory=dict)
    """Columns that a person or an agent doubts, and why. Each gets one fresh strategy, past the view's cap."""
    offered: Mapping[str, Json] = field(default_factory=dict)
    """Values that an agent offers, each as `{"value", "quotes", "caption"}`. They are checked, and witness nothing."""


@dataclass(frozen=True, slots=True)
class Outcome:
    row: Row
    """Its `usage` counts the replies used for this job alone."""
    lesson: Json = None
    """What the row teaches, for `Knowledge.taught`. It quotes the document, and replaces the row's last lesson."""
