"""Files that hold several documents: where each begins, and the rows that they have."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field

from extraction.store.database import Store, to_json


@dataclass(frozen=True, slots=True)
class Stack:
    """How a view divides some bytes. Pages count from 1, and each table is by the page that may begin a document."""

    starts: tuple[int, ...] = ()
    """The first page of each document after the first."""
    length: int = 0
    doubts: dict[int, str] = field(default_factory=dict)
    """Pages that were left with the document before them, and why they may begin one."""
    by_people: dict[int, bool] = field(default_factory=dict)
    by_models: dict[int, bool] = field(default_factory=dict)

    def parts(self) -> list[str | None]:
        """Each document's pages, as `Head.pages` has them."""
        if not self.starts:
            return [None]
        ends = [start - 1 for start in self.starts] + [self.length]
        return [f"{first}-{last}" for first, last in zip((1, *self.starts), ends, strict=True)]


def get(store: Store, view_id: int, digest: str | None) -> Stack:
    """Bytes of which nothing is known are one document."""
    found = store.one("SELECT stack FROM stacks WHERE hash = ? AND view_id = ?", digest, view_id)
    if found is None:
        return Stack()
    kept = json.loads(found)
    tables = {
        name: {int(page): said for page, said in kept[name].items()} for name in kept.keys() - {"starts", "length"}
    }
    return Stack(tuple(kept["starts"]), kept["length"], **tables)


def keep(store: Store, view_id: int, digest: str, stack: Stack) -> None:
    store.query("INSERT OR REPLACE INTO stacks VALUES (?, ?, ?)", digest, view_id, to_json(asdict(stack)))


def files_with(store: Store, view_id: int, digest: str) -> list[int]:
    """The files whose rows have these bytes: the original, then its copies."""
    found = store.query(
        """SELECT file_id FROM rows WHERE hash = ? AND view_id = ? GROUP BY file_id
           ORDER BY min(duplicate_of NOT NULL), file_id""",
        *(digest, view_id),
    )
    return [file_id for (file_id,) in found]


def add_row(store: Store, beside: int) -> int:
    """A pending row for the same file, view and batch as another. `number` gives it its part."""
    return int(
        store.one(
            """INSERT INTO rows (view_id, file_id, batch, part)
               SELECT view_id, file_id, batch, (SELECT max(part) + 1 FROM rows WHERE file_id = r.file_id)
               FROM rows r WHERE id = ? RETURNING id""",
            beside,
        )
    )


def number(store: Store, parts: dict[int, int]) -> None:
    """Give each of a file's rows its part, in two steps, since no two may have the same number at any moment."""
    for sign in (-1, 1):
        for row_id, part in parts.items():
            store.query("UPDATE rows SET part = ? WHERE id = ?", sign * part, row_id)


def retire(store: Store, row_id: int, heir: int) -> None:
    """Delete a row whose document has gone, and keep its history in case that comes back.

    The versions pass to another row of the file under negative numbers, which are not shown as that row's own.
    """
    for (version,) in store.query("SELECT version FROM row_versions WHERE row_id = ?", row_id):
        store.query(
            """UPDATE row_versions SET row_id = ?1,
               version = (SELECT min(coalesce(min(version), 0), 0) - 1 FROM row_versions WHERE row_id = ?1)
               WHERE row_id = ?2 AND version = ?3""",
            *(heir, row_id, version),
        )
    store.query("DELETE FROM rows WHERE id = ?", row_id)
