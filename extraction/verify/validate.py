"""Judges a batch of rows with the view's pandera schema, and puts each failure into words."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from typing import TypeAlias, TypeVar

import pandera.polars as pa
import polars as pl
from pandera.errors import SchemaErrors

from extraction.core.records import Json, Level
from extraction.schema.frames import Unfit, held, shown, to_series
from extraction.schema.rules.expressions import Expressions, frame_name
from extraction.schema.view import Column, ColumnType, Rule, Shape, UserCheck, View
from extraction.verify.checks import Test, schema_of, tests_of, user_schema
from extraction.verify.messages import Explainer

Rows: TypeAlias = Sequence[Mapping[str, Json]]
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Failure:
    code: str
    message: str
    columns: tuple[str, ...]
    level: Level = "error"
    record: int | None = None
    """Which entry of a list, counted from 1."""
    field: str | None = None
    """The field at fault; for a record's rule, None unless it reads only one."""
    rule: Rule | None = None


class _Threw(Exception):
    """A check raised instead of answering."""


# pandera raises TypeError while it lists the failures of rows whose records have different fields empty.
_THROWN = (_Threw, TypeError, pl.exceptions.PolarsError, pl.exceptions.PanicException, ValueError, OverflowError)
"""The last two come from dates that polars can hold and Python cannot."""


def validate(view: View, rows: Rows) -> list[list[Failure]]:
    """Each row's failures. No value, however odd, raises or changes the verdict on another row."""
    failures = _judge(view.columns, view.rules, date.today()).judge(rows)
    for user in view.checks:
        for index, failure in _user_failures(view, user, rows):
            failures[index].append(failure)
    return failures


def needs_sign_off(view: View, rows: Rows) -> list[bool]:
    """Which rows a person must approve: all but those for which the `sign_off` rule is known to be false."""
    if not isinstance(view.sign_off, Rule) or not rows:
        return [view.sign_off == "always"] * len(rows)
    expressions = Expressions(view.columns, date.today())
    needed = expressions.of(expressions.parse(view.sign_off.text)).fill_null(True)
    frame = _frame([view.column(name) for name in view.sign_off.operands], rows)
    return _row_safe(frame, lambda part: part.select(needed).to_series().to_list(), lambda _: True)


def _frame(columns: Sequence[Column], rows: Rows) -> pl.DataFrame:
    return pl.DataFrame([to_series(c, [row.get(c.name) for row in rows]).alias(frame_name(c)) for c in columns])


def _row_safe(frame: pl.DataFrame, run: Callable[[pl.DataFrame], list[T]], thrown: Callable[[str], T]) -> list[T]:
    """One result a row. Where `run` throws, as on overflow, the frame is halved until the row at fault is alone."""
    try:
        return run(frame)
    except _THROWN as error:
        if len(frame) == 1:
            return [thrown(str(error).partition("\n")[0])]
    half = len(frame) // 2
    return _row_safe(frame[:half], run, thrown) + _row_safe(frame[half:], run, thrown)


def _verdicts(schema: pa.DataFrameSchema, frame: pl.DataFrame) -> list[bool]:
    """Whether each row passes a schema of one check."""
    try:
        schema.validate(frame, lazy=True)
    except SchemaErrors as errors:
        error = errors.schema_errors[0]
        if error.check_output is None and error.reason_code.name == "CHECK_ERROR":
            raise _Threw(str(error.failure_cases)) from None
        output = error.check_output
        passes: list[bool] = [] if output is None else output.lazy().collect().to_series().to_list()
        if len(passes) == len(frame):
            return passes
        if len(frame) > 1:
            raise _Threw("one answer for many rows") from None
        return [False]
    return [True] * len(frame)


def _failed_titles(schema: pa.DataFrameSchema, frame: pl.DataFrame) -> list[set[str]]:
    """For each row, the titles of the tests that it fails."""
    failed: list[set[str]] = [set() for _ in range(len(frame))]
    try:
        schema.validate(frame, lazy=True)
    except SchemaErrors as errors:
        for error in errors.schema_errors:
            title = getattr(error.check, "title", None)
            if title is None:  # a list's entries, and empty required cells, have tests that say more
                continue
            if error.check_output is None and len(frame) > 1:
                raise _Threw(str(error.failure_cases)) from None
            passes = [False] if error.check_output is None else error.check_output.lazy().collect().to_series()
            for titles, passed in zip(failed, passes, strict=True):
                if not passed:
                    titles.add(title)
    return failed


@lru_cache(maxsize=128)
def _judge(columns: tuple[Column, ...], rules: tuple[Rule, ...], today: date) -> _Judge:
    return _Judge(columns, rules, today)


class _Judge:
    """Judges rows of some columns: a view's, or the records of one of its lists."""

    def __init__(self, columns: tuple[Column, ...], rules: tuple[Rule, ...], today: date) -> None:
        expressions = Expressions(columns, today)
        self.columns = {column.name: column for column in columns}
        self.tests = tests_of(columns, rules, expressions)
        self.schemas = [schema_of(columns, self.tests)]
        if warnings := [test.check() for test in self.tests if test.rule and test.rule.level == "warn"]:
            self.schemas.append(pa.DataFrameSchema(checks=warnings))
        self.explainers = {rule: Explainer(rule, expressions) for rule in rules}
        self.inner = {column: _Judge(column.parts, column.rules, today) for column in columns if column.parts}

    def judge(self, rows: Rows) -> list[list[Failure]]:
        failures = [list(self.misfits(row)) for row in rows]
        unfit = [{failure.columns for failure in row} for row in failures]
        if rows and self.tests:
            frame = _frame(list(self.columns.values()), rows)
            failed = _row_safe(frame, self.failed_titles, lambda _: {test.title for test in self.tests})
            for test in self.tests:
                failing = [index for index, titles in enumerate(failed) if test.title in titles]
                for index, failure in self.failures(test, failing, frame, rows):
                    if not (test.code == "required" and test.columns in unfit[index]):
                        failures[index].append(failure)
        for column, judge in self.inner.items():
            fit = [{} if (column.name,) in unfit[index] else row for index, row in enumerate(rows)]
            for index, failure in _entry_failures(column, judge, fit):
                failures[index].append(failure)
        return failures

    def misfits(self, row: Mapping[str, Json]) -> Iterator[Failure]:
        for name, column in self.columns.items():
            try:
                held(column, row.get(name))
            except Unfit as unfit:
                yield Failure(unfit.code, f"{name} {unfit}", (name,))

    def failed_titles(self, frame: pl.DataFrame) -> list[set[str]]:
        by_schema = [_failed_titles(schema, frame) for schema in self.schemas]
        return [set().union(*titles) for titles in zip(*by_schema, strict=True)]

    def failures(
        self, test: Test, failing: list[int], frame: pl.DataFrame, rows: Rows
    ) -> Iterator[tuple[int, Failure]]:
        if not failing:
            return
        if rule := test.rule:
            overflow = f"{rule.text} cannot be worked out, because its numbers are too large"
            messages = _row_safe(frame[failing], self.explainers[rule].messages, lambda _: overflow)
        else:
            messages = [_complaint(test, self.columns[test.columns[0]], rows[index]) for index in failing]
        for index, message in zip(failing, messages, strict=True):
            yield index, Failure(test.code, message, test.columns, rule.level if rule else "error", rule=rule)


def _complaint(test: Test, column: Column, row: Mapping[str, Json]) -> str:
    if test.code == "required":
        return f"{column.name} is required, but is empty"
    return f"{_fact(column, row)}, {test.complaint}"


def _fact(column: Column, row: Mapping[str, Json]) -> str:
    value = shown(row.get(column.name))
    bare = column.type in (ColumnType.DECIMAL, ColumnType.DATETIME)
    return f"{column.name} is {value.strip(chr(34)) if bare else value}"


def _entry_failures(column: Column, judge: _Judge, rows: Rows) -> Iterator[tuple[int, Failure]]:
    """Failures inside a list or a record, all of whose entries are judged as one batch."""
    places: list[tuple[int, int | None]] = []
    entries: list[Mapping[str, Json]] = []
    for index, row in enumerate(rows):
        value = row.get(column.name)
        if value and column.shape == Shape.RECORD:
            places.append((index, None))
            entries.append(value)
        elif value:
            places += [(index, number) for number in range(1, len(value) + 1)]
            entries += value if column.shape == Shape.RECORDS else [{column.parts[0].name: entry} for entry in value]
    for (index, record), failures in zip(places, judge.judge(entries), strict=True):
        for failure in failures:
            where = f"{column.name}, entry {record}" if record else column.name
            field = failure.columns[0] if len(failure.columns) == 1 and column.shape != Shape.LIST else None
            message = f"{where}: {failure.message}"
            yield index, replace(failure, message=message, columns=(column.name,), record=record, field=field)


def _user_failures(view: View, user: UserCheck, rows: Rows) -> Iterator[tuple[int, Failure]]:
    columns = [view.column(name) for name in user.columns]
    frame = _frame(columns, rows)
    filled = frame.select(pl.all_horizontal(pl.all().is_not_null())).to_series().arg_true().to_list()
    if not filled:
        return
    schema = user_schema(user, frame.columns)
    name = user.check.error or user.check.description or user.check.name
    broken = f"fails the check {name}" if name and name != "<lambda>" else "fails a check from Python"

    def complaints(part: pl.DataFrame) -> list[str]:
        return ["" if passed else broken for passed in _verdicts(schema, part)]

    found = _row_safe(frame[filled], complaints, lambda cause: f"{broken}, as it raised {cause}")
    for index, complaint in zip(filled, found, strict=True):
        if complaint:
            facts = " and ".join(_fact(column, rows[index]) for column in columns)
            level: Level = "warn" if user.check.raise_warning else "error"
            yield index, Failure("check_failed", f"{facts}, which {complaint}", user.columns, level)
