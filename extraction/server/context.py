"""What every route and tool shares."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from extraction.operations.session import Options
from extraction.server.background import Background
from extraction.store.database import Store


@dataclass(frozen=True, slots=True)
class Context:
    root: Path
    options: Options
    background: Background

    @classmethod
    def of(cls, workspace: Path | str | None, options: Options) -> Context:
        """Makes the workspace if there is none. Close `background` when done."""
        with Store(workspace, create=True) as store:
            return cls(store.root, options, Background(store.root, options))

    def open(self) -> Store:
        """A connection of its own for one request; use it in a `with`."""
        return Store(self.root)
