"""A view that is loaded but not yet compiled."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from extraction.core.errors import ViewError
from extraction.schema.source import Source
from extraction.schema.spec import ViewSpec
from extraction.schema.suggest import suggestion
from extraction.schema.view import UserCheck


@dataclass(frozen=True)
class Draft:
    name: str
    source: str
    """YAML text that loads to the same view, apart from `checks`."""
    spec: ViewSpec
    places: Source
    folder: Path | None = None
    """Where the view's file is, if it has one."""
    checks: tuple[UserCheck, ...] = ()

    @property
    def notes(self) -> list[str]:
        """Lines that may not have been read as their author meant."""
        return self.places.notes

    def with_checks(self, checks: Mapping[Any, Any]) -> Draft:
        """Add pandera checks, one or a list for each column name or tuple of names."""
        from pandera.api.checks import Check

        added = []
        for names, given in checks.items():
            columns = (names,) if isinstance(names, str) else tuple(names)
            for name in columns:
                if name not in self.spec.columns:
                    advice = suggestion(str(name), self.spec.columns, "columns")
                    raise ViewError(f'{self.name}: a check uses "{name}", which is not a column. {advice}')
            for check in given if isinstance(given, Sequence) else [given]:
                if not isinstance(check, Check) or not columns:
                    raise ViewError(f"{self.name}: give checks as {{column name or names: pandera.Check(...)}}.")
                added.append(UserCheck(check, columns))
        return replace(self, checks=(*self.checks, *added))
