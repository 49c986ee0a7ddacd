"""Rows as files under critique/, review/ and approved/.

They are made from the rows whenever they are read, so they cannot be forged, go stale, or outlive a forgotten file.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import NamedTuple, TypeAlias
from urllib.parse import quote, unquote

from extraction.core.errors import UsageError
from extraction.core.records import Critique, Json, Row, Status
from extraction.operations.files.folders import APPROVED, BY_THE_LOOP, CRITIQUE, REVIEW, FileVersion
from extraction.readers.registry import CRITIC
from extraction.store import listing, rows, views
from extraction.store.database import Store
from extraction.store.review import places as stored_places
from extraction.store.review.versions import of_row

MayRead: TypeAlias = Callable[[str], bool]

_HELD = (Status.REVIEW, Status.FAILED, Status.REJECTED)
_FOLDER = {Status.VERIFIED: APPROVED, Status.APPROVED: APPROVED, Status.REVIEW: REVIEW, Status.FAILED: REVIEW}
_SUFFIX = ".json"
_WITHHELD = "The row is no longer in review, so the words of this critique are kept with its result."


class Place(NamedTuple):
    """Where a row stands among the folders."""

    row_id: int
    view: str
    file_id: int
    file: str
    version: int
    status: Status
    shown_status: Status
    """With `shown_file`, of the row whose values this one shows: its own, unless it is a duplicate."""
    shown_file: str
    stale: bool
    """The file has been written since the row was read."""
    part: int | None = None
    """Where the file holds several documents."""

    def path(self, folder: str) -> str:
        return _path(folder, self.view, self.file)

    def paths(self) -> list[str]:
        """The files that show this row now."""
        if self.status == Status.PENDING:
            return []
        return [self.path(folder) for folder in (CRITIQUE, _FOLDER.get(self.status)) if folder]

    def shows_values_to(self, may_read: MayRead) -> bool:
        """Values are for readers of approved/ unless the row is held: a pending row may keep those that had passed."""
        folders = (CRITIQUE, REVIEW) if self.shown_status in _HELD else (APPROVED,)
        return any(may_read(_path(folder, self.view, self.shown_file)) for folder in folders)

    def is_known_to(self, may_read: MayRead) -> bool:
        return may_read(self.path(CRITIQUE)) or self.shows_values_to(may_read)


def places(
    store: Store, *, view: str | None = None, file_id: int | None = None, row_id: int | None = None
) -> list[Place]:
    """Each keyword that is given narrows them. In the order of their files."""
    return list(map(Place._make, stored_places.matching(store, view, file_id, row_id)))


def doubted(store: Store, view: str | None) -> list[Place]:
    """The rows that are held, or whose last change was a re-reading on request. The newest change comes first."""
    return list(map(Place._make, stored_places.doubted(store, view)))


def at(store: Store, path: str) -> Place:
    """The row that a clean path shows."""
    _, _, view, file = [*path.split("/", 3), "", "", ""][:4]
    for place in map(Place._make, stored_places.called(store, unquote(view), unquote(file.removesuffix(_SUFFIX)))):
        if path in place.paths():
            return place
    raise UsageError(f"{path}: the workspace has no such file. A row leaves a folder when its status changes.")


def versions(store: Store, place: Place, folder: str) -> list[FileVersion]:
    """A critique has a version for each of the row's. A result has only the newest, as no other is vouched for."""
    found = [FileVersion(made.version, made.at, made.actor, None) for made in of_row(store, place.row_id)]
    return found if folder == CRITIQUE else found[-1:]


def result(store: Store, place: Place) -> dict[str, Json]:
    """What review/ and approved/ hold: the row as a line of a `.jsonl` export."""
    (record,) = listing.records(store, views.current(store, place.view), [place.row_id])
    return _heading(place) | record


def critique(store: Store, place: Place, may_read: MayRead, version: int | None = None) -> dict[str, Json]:
    """What critique/ holds: the doubts that stand, and those that a re-reading has answered.

    Our own messages quote values, so they are withheld from a reader who may not see the row's.
    """
    if version in (None, place.version):
        head = rows.head(store, place.row_id)
        row = rows.load(store, head) if head and place.status != Status.PENDING else Row(Status.PENDING)
        then = place
    elif found := [old.row for old in rows.versions(store, place.row_id) if old.number == version]:
        row = found[0]
        then = place._replace(version=version or 0, status=row.status, shown_status=row.status)
    else:
        raise UsageError(f"{place.path(CRITIQUE)} has no version {version}. Its versions are 1 to {place.version}.")
    is_open = place.shows_values_to(may_read) and then.shows_values_to(may_read)
    readings = [reading for cell in row.cells.values() for reading in cell.readings]
    outside = [reading.flaw for reading in readings if reading.reader == CRITIC.name and reading.flaw]
    standing = [*row.problems, *(problem for cell in row.cells.values() for problem in cell.problems)]
    if then.shown_file != then.file:
        standing = [Critique("duplicate", f"The same bytes as {then.shown_file}.")]
    earlier = dict.fromkeys([*(doubt for reading in readings for doubt in reading.prompted_by), *outside])

    def told(doubts: list[Critique]) -> Iterator[dict[str, Json]]:
        for doubt in doubts:
            hidden = not (is_open or doubt in outside or doubt.code == "duplicate")
            yield {k: v for k, v in asdict(doubt).items() if v is not None} | ({"message": _WITHHELD} if hidden else {})

    return _heading(then) | {
        "critiques": list(told(standing)),
        "answered": list(told([doubt for doubt in earlier if doubt not in standing])),
    }


def _heading(place: Place) -> dict[str, Json]:
    return {
        "view": place.view,
        "fileId": place.file_id,
        "file": place.file,
        "version": place.version,
        "status": place.status,
    }


def _path(folder: str, view: str, file: str) -> str:
    return f"{folder}/{BY_THE_LOOP}/{_escaped(view, whole=True)}/{_escaped(file)}{_SUFFIX}"


def _escaped(name: str, whole: bool = False) -> str:
    """A name as part of a clean path. A local path or a URL may have parts that one cannot, and becomes one part."""
    whole = whole or not {"", ".", ".."}.isdisjoint(name.split("/"))
    name = re.sub(
        r"[%\\/]|^\.+$" if whole else r"[%\\]", lambda found: f"%{ord(found[0][0]):02X}" * len(found[0]), name
    )
    if name.isprintable() and unicodedata.is_normalized("NFC", name):
        return name
    return "".join(character if " " <= character <= "~" else quote(character) for character in name)
