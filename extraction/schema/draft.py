"""A view that is loaded but not yet compiled."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from extraction.core.errors import ViewError
from extraction.schema.keys import check_key
from extraction.schema.source import Place, Source, read_yaml, to_yaml
from extraction.schema.spec import CheckNote, ViewSpec
from extraction.schema.suggest import suggestion
from extraction.schema.view import UserCheck

_AT_HAND: dict[str, Any] = {}
"""The pandera checks that this process has been given, by key, so that a stored view finds its own again."""


@dataclass(frozen=True)
class Draft:
    name: str
    source: str
    """YAML text that loads to the same view by itself. Of a check from Python it holds only a note."""
    spec: ViewSpec
    places: Source
    folder: Path | None = None
    """Where the view's file is, if it has one."""

    @property
    def notes(self) -> list[str]:
        """Lines that may not have been read as their author meant."""
        return self.places.notes

    @property
    def checks(self) -> tuple[UserCheck, ...]:
        notes = self.spec.python_checks or ()
        return tuple(UserCheck(_AT_HAND.get(n.key), tuple(n.columns), n.key, n.level) for n in notes)

    def known(self, place: Place, names: Sequence[str]) -> tuple[str, ...]:
        """The names, if they are those of columns. Raises ViewError."""
        if not names:
            raise self.places.error(place, f'"{place[0]}" has an empty group. Name its columns.')
        for name in names:
            if name not in self.spec.columns:
                advice = suggestion(name, self.spec.columns, "columns")
                raise self.places.error((*place, name), f'"{place[0]}" uses "{name}", which is not a column. {advice}')
        return tuple(names)

    def with_checks(self, checks: Mapping[Any, Any]) -> Draft:
        """The draft with just these pandera checks: one or a list for each column name or tuple of names."""
        from pandera.api.checks import Check

        wanted = f"{self.name}: give checks as {{column name or names: pandera.Check(...)}}."
        if not isinstance(checks, Mapping):
            raise ViewError(wanted)
        notes = []
        for names, given in checks.items():
            columns = tuple(names) if isinstance(names, tuple) else (names,)
            for name in columns:
                if name not in self.spec.columns:
                    advice = suggestion(str(name), self.spec.columns, "columns")
                    raise ViewError(f'{self.name}: a check uses "{name}", which is not a column. {advice}')
            for check in given if isinstance(given, Sequence) else [given]:
                if not isinstance(check, Check) or not columns:
                    raise ViewError(wanted)
                _AT_HAND[key := check_key(check, columns)] = check
                notes.append(
                    CheckNote(key=key, columns=list(columns), level="warn" if check.raise_warning else "error")
                )
        return self.with_check_notes(notes)

    def with_check_notes(self, notes: Sequence[CheckNote]) -> Draft:
        data, _ = read_yaml(self.source, self.places.origin)
        source = to_yaml(data | {"python_checks": [note.model_dump() for note in notes]})
        return replace(self, source=source, spec=self.spec.model_copy(update={"python_checks": list(notes)}))
