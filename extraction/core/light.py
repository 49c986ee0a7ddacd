"""For the records of which reading one page makes thousands."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True)
def light(cls: type[T]) -> type[T]:
    """A dataclass that mypy holds frozen. One that Python holds frozen takes three times as long to make or pickle."""
    return dataclass(slots=True, unsafe_hash=True)(cls)
