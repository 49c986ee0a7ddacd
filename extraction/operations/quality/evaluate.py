"""Running a view on labelled files, and counting where it was right, vouched for, and wrong in silence."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, dataclass, field
from pathlib import Path, PurePosixPath
from unicodedata import normalize

from extraction.core.bounds import upper_bound
from extraction.core.errors import UsageError
from extraction.core.records import Json, Status
from extraction.operations.files.sources import Inputs, Source
from extraction.operations.progress import Progress
from extraction.operations.quality.truth import Label, Truth, read_truth
from extraction.operations.run.batch import Report, run_view
from extraction.operations.session import Options, compile_pinned, open_session
from extraction.page.kinds import identity, kind_of
from extraction.schema.draft import Draft
from extraction.schema.view import Column, Shape
from extraction.store import listing, rows
from extraction.store.database import Store
from extraction.store.rows import DECIDED
from extraction.values.mention import Kind
from extraction.values.names import bare_name
from extraction.values.words import fold

_NO_ROW: dict[str, Json] = {"status": Status.FAILED, "cells": {}, "values": {}}
"""For a labelled part that the run did not find."""


@dataclass(frozen=True, slots=True)
class Score:
    """Counts of labelled cells."""

    cells: int = 0
    right: int = 0
    first: int = 0
    """Right at the first reading."""
    fixed: int = 0
    broken: int = 0
    verified: int = 0
    silent: int = 0
    """Verified, and wrong."""

    def __add__(self, other: Score) -> Score:
        return Score(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    @property
    def silent_bound(self) -> float:
        return upper_bound(self.silent, self.verified)


@dataclass(frozen=True, slots=True)
class Mistake:
    file: str
    """As the labels name it."""
    column: str
    status: str
    got: Json
    expected: Json
    in_verified_row: bool = False


@dataclass
class Evaluation:
    report: Report
    columns: dict[str, Score] = field(default_factory=dict)
    mistakes: list[Mistake] = field(default_factory=list)
    """The silent ones first."""
    decided: int = 0
    """Cells that a person has approved or rejected. They say nothing of the extraction, and are not scored."""
    missing: list[str] = field(default_factory=list)
    """Labelled files that were not among the documents."""
    ignored: list[str] = field(default_factory=list)
    supports: Counter[tuple[str, bool]] = field(default_factory=Counter)
    """Verified cells, by their kind of support and whether they were right. Confidence rates are set from these."""

    @property
    def rows_silent(self) -> int:
        """Rows that are verified whole, so that nobody looks at them, and hold a wrong cell."""
        return len({mistake.file for mistake in self.mistakes if mistake.in_verified_row})

    @property
    def total(self) -> Score:
        return sum(self.columns.values(), Score())


def evaluate(
    store: Store, draft: Draft, inputs: Inputs, labels: Path, options: Options, progress: Progress
) -> Evaluation:
    """Files without a label are not read. A fault in the labels is found before any document is."""
    with open_session(store, draft.name, options, progress) as session:
        view = compile_pinned(store, draft, session).view
        if stopped := session.caller.stopped:
            raise stopped
    truth = read_truth(labels, view)
    paired, missing = _pair(truth, inputs.sources)
    sources = list(dict.fromkeys(source for source, _ in paired))
    report = run_view(store, draft, Inputs(sources), options, progress=progress)
    made = Evaluation(report, missing=missing, ignored=truth.ignored)
    made.columns = {c.name: Score() for c in view.columns if any(c.name in label.values for label in paired.values())}
    file_ids = dict(zip(sources, report.intake.file_ids, strict=True))
    for (source, part), label in paired.items():
        ids = [head.id for head in rows.parts_of(store, report.edition.view_id, file_ids[source]) if head.part == part]
        row = next(listing.records(store, report.edition, ids), _NO_ROW)
        for name in label.values:
            _score(made, row, label, view.column(name))
        for head in filter(None, (rows.head(store, row_id) for row_id in ids)):
            for name, cell in rows.load(store, head).cells.items():
                if cell.status == Status.VERIFIED and name in label.values:
                    made.supports[cell.support or "", same(view.column(name), cell.value, label.values[name])] += 1
    made.mistakes.sort(key=lambda mistake: mistake.status != Status.VERIFIED)
    return made


def _pair(truth: Truth, sources: Sequence[Source]) -> tuple[dict[tuple[Source, int], Label], list[str]]:
    """A label names its file by any ending of its path, or by a longer path to it; and its part, if not the first."""
    by_name: dict[str, list[Source]] = {}
    for source in sources:
        by_name.setdefault(_parts(source.path)[-1], []).append(source)
    paired: dict[tuple[Source, int], Label] = {}
    missing = []
    for label in truth.labels:
        ending = None if _parts(label.file)[-1] in by_name else re.fullmatch(r"(.+)#([0-9]{1,9})", label.file)
        file, part = (ending[1], int(ending[2])) if ending else (label.file, 1)
        wanted, place = _parts(file), f"{truth.path}:{label.line}"
        named = by_name.get(wanted[-1], [])
        found = [s for s in named if _parts(s.path) == wanted] or [
            s for s in named if all(a == b for a, b in zip(_parts(s.path)[::-1], wanted[::-1], strict=False))
        ]
        if len(found) > 1:
            raise UsageError(f'{place}: "{label.file}" could be {found[0].path} or {found[1].path}. Give more of it.')
        if not found:
            missing.append(label.file)
        elif (first := paired.setdefault((found[0], part), label)) is not label:
            raise UsageError(f"{place}: {label.file} is also labelled on line {first.line}. Keep one of the two.")
    if not paired:
        raise UsageError(f'{truth.path}: none of its files, such as "{missing[0]}", is among the documents given.')
    order = {source: index for index, source in enumerate(sources)}
    return {key: paired[key] for key in sorted(paired, key=lambda key: (order[key[0]], key[1]))}, missing


def _parts(path: str) -> tuple[str, ...]:
    return PurePosixPath(normalize("NFC", path).replace("\\", "/")).parts or ("",)


def _score(made: Evaluation, row: dict[str, Json], label: Label, column: Column) -> None:
    expected = label.values[column.name]
    cell, got = row["cells"].get(column.name, {"status": Status.FAILED}), row["values"].get(column.name)
    if cell["status"] in DECIDED:
        made.decided += 1
        return
    read = row["status"] != Status.FAILED and cell["status"] not in (Status.FAILED, Status.PENDING)
    right, first = read and same(column, got, expected), read and same(column, cell["first"], expected)
    verified = cell["status"] == Status.VERIFIED
    made.columns[column.name] += Score(
        1, right, first, right and not first, first and not right, verified, verified and not right
    )
    if not right:
        made.mistakes.append(
            Mistake(label.file, column.name, cell["status"], got, expected, row["status"] == Status.VERIFIED)
        )


def same(column: Column, got: Json, expected: Json) -> bool:
    """Case, accents, spacing and punctuation do not count, nor a legal form that only one of two names has."""
    if got in (None, []) or expected in (None, []):
        return got in (None, []) and expected in (None, [])
    if column.shape in (Shape.RECORDS, Shape.LIST) and len(got) != len(expected):
        return False
    if column.shape is Shape.LIST:
        return all(any(same(column.parts[0], entry, wanted) for entry in got) for wanted in expected)
    if column.shape in (Shape.RECORDS, Shape.RECORD):
        pairs = zip(got, expected, strict=True) if column.shape is Shape.RECORDS else [(got, expected)]
        return all(same(p, a.get(p.name), b[p.name]) for a, b in pairs for p in column.parts if p.name in b)
    if column.shape is Shape.FREE:
        return bool(got == expected)
    ours, theirs = identity(column, got), identity(column, expected)
    if kind_of(column) is Kind.NAME:
        return ours == theirs or fold(got) == bare_name(expected) or fold(expected) == bare_name(got)
    return ours == theirs or (kind_of(column) is Kind.DATE and got[:10] == expected)
