"""The rows that one export or drawing is made of."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from extraction.core.records import Json, Status
from extraction.grid.trust import TRUSTED
from extraction.schema.view import Layout, View
from extraction.store import listing
from extraction.store.database import Store
from extraction.store.listing import Selection
from extraction.store.views import Edition


@dataclass(frozen=True, slots=True)
class Extract:
    store: Store
    edition: Edition
    ids: Sequence[int]
    left_out: Sequence[int] = ()
    """Rows that were received, and are not shown because they are neither verified nor approved."""
    decimal_comma: bool = False
    layout: Layout | None = None
    remarks: tuple[str, ...] = ()
    """What the user should know of the rows that are written, or not."""
    earlier: int = 0
    """How many rows are not written because they have been exported before."""
    changed: tuple[str, ...] = ()
    """What has become of such rows since."""

    @property
    def view(self) -> View:
        return self.edition.view

    def records(self, ids: Sequence[int] | None = None) -> Iterator[dict[str, Json]]:
        return listing.records(self.store, self.edition, self.ids if ids is None else ids)

    def counts(self, ids: Sequence[int] | None = None) -> Counter[Status]:
        return Counter(listing.counts(self.store, self.edition.view_id, Selection(self.ids if ids is None else ids)))

    def having(self, *statuses: str) -> list[int]:
        return listing.select(self.store, self.edition.view_id, Selection(self.ids, statuses))

    def trusted(self) -> Extract:
        """Only the verified and approved rows."""
        kept = set(self.having(*TRUSTED))
        return replace(self, ids=[i for i in self.ids if i in kept], left_out=[i for i in self.ids if i not in kept])

    def files(self, ids: Sequence[int]) -> list[tuple[str, str, str | None]]:
        """Each row's file, status and batch."""
        return listing.received(self.store, ids)
