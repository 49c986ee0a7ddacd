"""Which of a batch's documents should wait for another. Folders are often sorted by sender."""

from __future__ import annotations

from collections.abc import Iterable

from extraction.loop.case import Case
from extraction.loop.knowledge import are_alike
from extraction.readers.free.remarks import said_in
from extraction.schema.view import Column, Mode


def pupils(cases: Iterable[Case], has_a_model: bool) -> set[Case]:
    """Those that may need no call once another of them is settled: one that a model has read, or is about to."""
    unread = {case: _unread(case) for case in cases}
    teachers = [case for case, doubted in unread.items() if not doubted and _was_read(case)]
    waiting = set()
    for case, doubted in unread.items():
        if doubted and all(map(_can_be_learned, doubted)) and any(_could_teach(other, case) for other in teachers):
            waiting.add(case)
        elif doubted and has_a_model:
            teachers.append(case)
    return waiting


def _was_read(case: Case) -> bool:
    return any(reading.model for readings in case.readings.values() for reading in readings)


def _unread(case: Case) -> list[Column]:
    """The columns that are in doubt, and that no model has read."""
    unlocked = (column for column in case.view.columns if case.is_open and column.name not in case.locked)
    doubted = (column for column in unlocked if case.verdicts[column.name].doubts)
    return [column for column in doubted if not any(reading.model for reading in case.readings[column.name])]


def _can_be_learned(column: Column) -> bool:
    return not column.shape and column.mode in (Mode.COPIED, Mode.NORMALISED)


def _could_teach(teacher: Case, pupil: Case) -> bool:
    if not are_alike(teacher.fingerprint, pupil.fingerprint):
        return False
    # Entries and rows are left out: whether those are new depends on every other row that the layout knows.
    return said_in(pupil.survey).remarks <= said_in(teacher.survey).remarks
