"""A value that readers proposed for one cell, and what each kind of reading counts as."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from extraction.core.records import Json, Part, Reading, Witness
from extraction.readers.model.grounding import is_unusable
from extraction.readers.model.look import DENIED, PARTIAL
from extraction.readers.registry import CORRECTION, LOOK, named

OPENS = {"ambiguous": Part.MEANING, "illegible": Part.CHARACTERS}
"""Flaws that leave a reading on the page with one part in doubt. Any other refuses it."""


def speaks_as(reading: Reading, witness: Witness) -> bool:
    return not reading.weak and witness in named(reading.reader).witnesses


def is_capable(reading: Reading) -> bool:
    return speaks_as(reading, Witness.SECOND_READER)


def is_refused(reading: Reading) -> bool:
    """Whether an answer was given that cannot stand."""
    is_answer = reading.reader != LOOK.name and not is_unusable(reading)
    return is_answer and reading.flaw is not None and reading.flaw.code not in OPENS


@dataclass(frozen=True)
class Proposal:
    """One value, or absence."""

    readings: tuple[Reading, ...]
    """Those that give it."""
    backers: tuple[Reading, ...] = ()
    """Those that point at the same print and make out more, less or other characters of it."""
    look: Reading | None = None
    witnesses: frozenset[Witness] = frozenset()

    @cached_property
    def lead(self) -> Reading:
        """The reading to show: one that is no guess, and a caption's, which knows the place, before a model's."""
        return min(self.readings, key=lambda reading: (reading.weak, not reading.flaw, bool(reading.model)))

    @property
    def value(self) -> Json:
        return self.lead.value

    @property
    def is_empty(self) -> bool:
        """Nothing is printed for it. A "false" may rest on that too."""
        return self.value is None or (self.value is False and not any(reading.spans for reading in self.readings))

    @property
    def is_guess(self) -> bool:
        return all(reading.weak for reading in self.readings)

    @property
    def has_capable_model(self) -> bool:
        return any(map(is_capable, self.readings))

    @property
    def is_correction(self) -> bool:
        return any(reading.reader == CORRECTION.name for reading in self.readings)

    @property
    def fault(self) -> str:
        """What a second look found wrong with it, if one did."""
        flaw = self.look.flaw if self.look and not self.look.weak else None
        return flaw.code if flaw and flaw.code in (DENIED, PARTIAL) else ""
