"""How a run tells whoever is watching what it is doing."""

from __future__ import annotations


class Progress:
    """Says nothing; override what you want to show. Methods may be called from any thread."""

    def notice(self, message: str) -> None:
        """One line that the user should see: where documents go, or what the run is waiting for."""

    def update(self, stage: str, done: float, total: float) -> None:
        """How far a stage has come. It has ended when the two are equal."""
