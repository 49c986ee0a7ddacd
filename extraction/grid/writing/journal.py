"""What `export --new` remembers: which documents have gone out under a layout, and with which values."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from extraction.grid.extract import Extract
from extraction.grid.trust import TRUSTED
from extraction.schema.keys import fingerprint
from extraction.store import listing, rows
from extraction.store.holds import exported
from extraction.store.holds.exported import Exported


class Journal:
    """Use it inside a transaction, so that two exports at once cannot both write a row."""

    def __init__(self, extract: Extract, layout: str, columns: Sequence[str]) -> None:
        self._extract, self._layout, self._columns = extract, layout, columns
        self._store, self._view_id = extract.store, extract.edition.view_id

    def take_new(self, again: Collection[int] = ()) -> Extract:
        """The rows that have not gone out, which now count as gone; and a remark on each that has changed since.

        A document is known by its content, so moving or copying its file does not make it new.
        """
        today = self._today()
        by_hash, by_row = defaultdict(list), {entry.row_id: entry for entry, _, _ in today}
        for found in today:
            by_hash[found[0].hash].append(found)
        gone, remarks = set(), []
        for then in exported.under(self._store, self._view_id, self._layout):
            successors = [found for found in by_hash[then.hash] if rows.overlap(found[0].pages, then.pages)]
            if any(now.row_id in again for now, _, _ in successors):
                exported.drop(self._store, self._view_id, self._layout, then)
            elif successors:
                gone |= {now.row_id for now, _, _ in successors}
                remarks += filter(None, (_change(then, *found) for found in successors))
            elif then.row_id in by_row:
                remarks += self._replaced(then, by_row[then.row_id], gone)
        new = [row_id for row_id in self._extract.ids if row_id not in gone]
        for row_id in new:
            exported.keep(self._store, self._view_id, self._layout, by_row[row_id])
        earlier = len(self._extract.ids) - len(new)
        return replace(self._extract, ids=new, earlier=earlier, changed=tuple(remarks))

    def _replaced(self, then: Exported, now: Exported, gone: set[int]) -> list[str]:
        """The file has other bytes: the same bill saved again, or another one under a name that is used again."""
        if now.row_id not in self._extract.ids:
            return []
        # The old content stays on record, in case it comes back, but it is no longer this row's.
        exported.keep(self._store, self._view_id, self._layout, then._replace(row_id=0))
        if not _differing(then, now):
            exported.keep(self._store, self._view_id, self._layout, now._replace(at=then.at))
            gone.add(now.row_id)
            return []
        name = rows.name_of(self._store, now.row_id)
        return [f"{name} has replaced a document that was exported on {then.at[:10]}, and is written as a new one."]

    def _today(self) -> list[tuple[Exported, str, str]]:
        """Every document of the view, whichever batch is being exported, with its name and status."""
        heads = (rows.head(self._store, row_id) for row_id in listing.select(self._store, self._view_id))
        own = [head for head in heads if head and head.hash and not head.duplicate_of]
        found = []
        for head, record in zip(own, self._extract.records([head.id for head in own]), strict=True):
            values = {name: fingerprint(record["values"][name]) for name in self._columns}
            found.append((Exported(head.hash or "", head.pages, head.id, values), record["file"], record["status"]))
        return found


def _change(then: Exported, now: Exported, name: str, status: str) -> str | None:
    if now.pages != then.pages:
        change = "its file has been split or joined"
    elif status not in TRUSTED:
        change = f"its status is now {status}"
    elif differing := _differing(then, now):
        change = f"its {' and '.join(differing)} changed"
    else:
        return None
    return f"{name} was exported on {then.at[:10]}, and {change}."


def _differing(then: Exported, now: Exported) -> list[str]:
    """A column that the layout has gained since is no change of the row's."""
    return [name for name, value in now.values.items() if then.values.get(name, value) != value]
