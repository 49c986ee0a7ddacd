"""What every route and tool shares."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from extraction.documents.document import Page
from extraction.operations.session import Options
from extraction.server.background import Background
from extraction.server.painter import Painter
from extraction.store import content
from extraction.store.database import Store


@dataclass(frozen=True, slots=True)
class Context:
    root: Path
    options: Options
    background: Background
    painter: Painter

    @classmethod
    def of(cls, workspace: Path | str | None, options: Options) -> Context:
        """Makes the workspace if there is none. Close it when done."""
        with Store(workspace, create=True) as store:
            return cls(store.root, options, Background(store.root, options), Painter(options.passwords))

    def open(self) -> Store:
        """A connection of its own for one request; use it in a `with`."""
        return Store(self.root)

    def picture(self, store: Store, digest: str, page: Page) -> bytes:
        """A JPEG of a page. A scan's was kept when it was read, as turning it upright again takes seconds."""
        return page.picture or self.painter.jpeg(content.get(store, digest), page.number)

    def close(self) -> None:
        self.background.close()
        self.painter.close()
