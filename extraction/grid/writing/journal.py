"""What `export --new` remembers: which documents have gone out under a layout, and with which values."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from extraction.core.records import Status
from extraction.grid.extract import Extract
from extraction.grid.trust import TRUSTED
from extraction.operations.holds import unique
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
        gone: set[int] = set()
        remarks: list[str] = []
        replaced: dict[int, Exported] = {}
        lapsed: dict[str, Exported] = {}
        for then in exported.under(self._store, self._view_id, self._layout):
            successors = [found for found in by_hash[then.hash] if rows.overlap(found[0].pages, then.pages)]
            if any(now.row_id in again for now, _, _ in successors):
                exported.drop(self._store, self._view_id, self._layout, then)
                continue
            # While a row stands, `unique` holds its repeats for a person. Afterwards only this record knows of it.
            standing = {key for now, _, status in successors if status != Status.REJECTED for key in now.claims}
            lapsed |= {key: then for key in then.claims if key not in standing}
            gone |= {now.row_id for now, _, _ in successors}
            remarks += filter(None, (_change(then, *found) for found in successors))
            if not successors and then.row_id in by_row:
                replaced[then.row_id] = then
        new = []
        for now in (by_row[row_id] for row_id in self._extract.ids if row_id not in gone):
            before = replaced.get(now.row_id)
            if before and self._is_saved_again(before, now) and now.row_id not in again:
                continue
            if now.row_id not in again and (twin := next(filter(None, map(lapsed.get, now.claims)), None)):
                remarks.append(self._remark(now, "repeats", twin, "is not written"))
                continue
            if before:
                remarks.append(self._remark(now, "has replaced", before, "is written as a new one"))
            self._keep(now)
            new.append(now.row_id)
        earlier = len(self._extract.ids) - len(new)
        return replace(self._extract, ids=new, earlier=earlier, changed=tuple(dict.fromkeys(remarks)))

    def _is_saved_again(self, then: Exported, now: Exported) -> bool:
        """The file has other bytes: the same bill saved again, or another one under a name that is used again."""
        self._keep(then._replace(row_id=0))  # it stays on record, in case it comes back, but is no longer this row's
        if same := not _differing(then, now):
            self._keep(now._replace(at=then.at))
        return same

    def _keep(self, entry: Exported) -> None:
        exported.keep(self._store, self._view_id, self._layout, entry)

    def _remark(self, now: Exported, relation: str, then: Exported, outcome: str) -> str:
        name = rows.name_of(self._store, now.row_id)
        return f"{name} {relation} a document that was exported on {then.at[:10]}, and {outcome}."

    def _today(self) -> list[tuple[Exported, str, str]]:
        """Every document of the view, whichever batch is being exported, with its name and status."""
        heads = (rows.head(self._store, row_id) for row_id in listing.select(self._store, self._view_id))
        own = [head for head in heads if head and head.hash and not head.duplicate_of]
        found = []
        for head, record in zip(own, self._extract.records([head.id for head in own]), strict=True):
            values = {name: fingerprint(record["values"][name]) for name in self._columns}
            claims = unique.keys_of(self._extract.view, record["values"])
            entry = Exported(head.hash or "", head.pages, head.id, values, claims)
            found.append((entry, record["file"], record["status"]))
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
