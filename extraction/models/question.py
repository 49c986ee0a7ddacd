"""What is asked of a model and what comes back. Cheap to import: no client library is loaded here."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from typing import TypeAlias

from pydantic import BaseModel

from extraction.core.records import Json, Usage
from extraction.models.embedded.form import Fields, grammar


@dataclass(frozen=True, slots=True)
class Traits:
    """What a reader must know of a model to put a question to it and weigh the answer."""

    name: str
    """Identifies the model in stored replies and readings."""
    context_tokens: int
    small: bool
    """It runs on this machine's CPU: keep prompts short, and do not take it as its own witness."""
    trusted: bool = True
    """Its answers count as a witness. A local model earns that by how it measures."""
    sees_pictures: bool = False
    """It may be sent pictures of scanned pages."""
    judges: bool = True
    """Its word on which column a caption names is worth remembering. A local model earns that apart from `trusted`."""


@dataclass(frozen=True, slots=True)
class Question:
    model: Traits
    purpose: str
    """The reader's name, or `compile`."""
    system: str
    prompt: str
    shape: type[BaseModel]
    max_tokens: int
    subject: str = ""
    """The content hash of the document that the prompt quotes, so that the reply can be erased with it."""
    examples: tuple[tuple[str, str], ...] = ()
    """Worked prompts and their replies, sent as earlier turns."""
    pictures: tuple[bytes, ...] = ()
    """JPEG files, sent after the prompt."""
    form: Fields | None = None
    """For an embedded model: the only replies that it may give. The shape is then `Filled`."""

    @property
    def key(self) -> str:
        """The same for the same question to the same model about the same document."""
        parts = [self.model.name, self.subject, self.system, self.examples, self.prompt, schema_of(self.shape)]
        parts += [hashlib.sha256(picture).hexdigest() for picture in self.pictures]
        parts += [grammar(self.form)] if self.form else []
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


@lru_cache(maxsize=1000)
def schema_of(shape: type[BaseModel]) -> dict[str, Json]:
    """Pydantic takes a millisecond or more to write it each time. The result is shared: do not change it."""
    return shape.model_json_schema()


class Fault(StrEnum):
    """Why a reply holds no answer. All but STOPPED concern that question alone."""

    CUT_OFF = "cut_off"
    MALFORMED = "malformed"
    REFUSED = "refused"
    FILTERED = "filtered"
    TOO_LONG = "too_long"
    """The prompt overflowed the model's context, or the endpoint dropped part of it."""
    NO_PICTURES = "no_pictures"
    """The question has pictures, and the model takes none."""
    STOPPED = "stopped"
    """Not answered: the run is stopping, or there is a cause that the user can cure. Its row stays pending."""


@dataclass(frozen=True, slots=True)
class Reply:
    data: dict[str, Json] | None
    """The answer, validated against the question's shape and keyed by alias; None where there is a fault."""
    usage: Usage = field(default_factory=Usage)
    fault: Fault | None = None
    detail: str = ""

    def is_curable(self, model: Traits) -> bool:
        """Whether other settings, or a larger allowance at the provider, could bring an answer to the same question."""
        return self.fault in (Fault.CUT_OFF, Fault.TOO_LONG) and not model.small


Ask: TypeAlias = Callable[[Sequence[Question]], list[Reply]]
"""Answers questions in order, concurrently where it can. It does not raise: an outage gives STOPPED replies."""
