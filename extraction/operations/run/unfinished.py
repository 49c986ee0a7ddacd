"""What a view still has to read, and whether a run is seeing to it."""

from __future__ import annotations

from filelock import FileLock, Timeout

from extraction.core.records import Status
from extraction.operations.files import folders, results
from extraction.operations.files.contents import give_content
from extraction.operations.run.batch import lock_file
from extraction.store import files, rows, views
from extraction.store.database import Store
from extraction.store.files import File
from extraction.store.rows import Cause
from extraction.store.runs import record
from extraction.store.views import Edition


def announce(store: Store, edition: Edition, file: File, batch: str | None, actor: str) -> None:
    """Give a new file its row at once, pending, so that it is listed and labelled while it waits.

    A row that has content is left for the run to change: another run may be reading it now.
    """
    with store.transaction():
        head = rows.of_file(store, edition.view_id, file.id)
        if batch and head.batch is None:
            rows.label(store, head.id, batch)
        if head.hash is None:  # or what a person decides while it waits would be about no document
            give_content(store, edition, file.id, file.hash, Cause(actor, "received"))


def unfinished(store: Store, view: str) -> list[File]:
    """The watched files that have no finished row, and the files of any other pending rows."""
    pending = {place.file_id for place in results.places(store, view=view) if place.status == Status.PENDING}
    others = (files.by_id(store, file_id) for file_id in pending)
    return sorted({*folders.waiting(store, view), *(file for file in others if file and file.hash)})


def all_files(store: Store, view: str) -> list[File]:
    """The files that the view has a row for, and whose bytes the workspace holds."""
    found = (files.by_id(store, place.file_id) for place in results.places(store, view=view))
    return sorted({file for file in found if file and file.hash})


def is_running(store: Store, view: str) -> bool:
    """In any process. A killed run has no outcome either, but has lost its lock."""
    view_id = views.id_of(store, view)
    last = record.last(store, view_id)
    if last is None or last["outcome"]:
        return False
    try:
        with FileLock(lock_file(store, view_id), blocking=False):
            return False
    except Timeout:
        return True
