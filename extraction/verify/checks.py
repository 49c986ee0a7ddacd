"""A view's constraints and rules as pandera checks."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache, partial
from typing import Any
from urllib.parse import urlsplit

import pandera.polars as pa
import polars as pl

from extraction.schema.rules.expressions import Expressions, frame_name
from extraction.schema.rules.syntax import quoted
from extraction.schema.view import Bound, Column, ColumnType, Rule, Shape, UserCheck, View


@dataclass(frozen=True, eq=False)
class Test:
    """One thing that each row must satisfy."""

    code: str
    passes: pl.Expr
    columns: tuple[str, ...]
    complaint: str = ""
    """For a constraint, what follows the value in the message."""
    rule: Rule | None = None

    @property
    def title(self) -> str:
        """Tells it from the view's other tests in pandera's report."""
        if self.rule:
            return f"{self.rule.text} when {self.rule.when}" if self.rule.when else self.rule.text
        return f"{self.columns[0]}: {self.complaint or self.code}"

    def check(self) -> pa.Check:
        name = self.rule.text if self.rule else self.code
        return pa.Check(lambda data: data.lazyframe.select(self.passes.alias("passes")), name=name, title=self.title)


def tests_of(columns: Sequence[Column], rules: Sequence[Rule], expressions: Expressions) -> list[Test]:
    constraints = [test for column in columns for test in _constraints(column, expressions)]
    return constraints + [Test("rule_failed", expressions.passes(rule), rule.operands, rule=rule) for rule in rules]


_PATTERN_SECONDS = 0.5
"""A value that matches does so in microseconds."""
ENTRIES = "entries"
"""The name of the check that every entry of a list or record passes its own tests."""


def pandera_schema(view: View) -> pa.DataFrameSchema:
    """The view as a schema for frames of its rows, such as `to_frame` gives."""
    names = {column.name for column in view.columns}
    rules = [rule for rule in view.rules if names >= set(rule.operands)]  # a frame has no lookup's line to read
    tests = tests_of(view.columns, rules, Expressions(view.columns, date.today()))
    return schema_of(view.columns, tests, view.checks, view.name)


def schema_of(
    columns: Sequence[Column], tests: Sequence[Test], users: Sequence[UserCheck] = (), name: str | None = None
) -> pa.DataFrameSchema:
    """The tests that hold a row, as a schema. Rules that only warn are left out."""
    typed = {}
    for column in columns:
        checks = [test.check() for test in tests if test.rule is None and test.columns == (column.name,)]
        if column.parts:
            checks.append(pa.Check(partial(_entries_pass, column), name=ENTRIES))
        checks += [user.check for user in users if user.columns == (column.name,)]
        typed[frame_name(column)] = pa.Column(
            _dtype(column), checks, nullable=not column.required, description=column.description
        )
    rules = [test.check() for test in tests if test.rule and test.rule.level == "error"]
    across = [user.check for user in users if len(user.columns) > 1]
    return pa.DataFrameSchema(typed, checks=rules + across, name=name)


def user_schema(user: UserCheck, names: Sequence[str]) -> pa.DataFrameSchema:
    check = copy.copy(user.check)
    check.raise_warning = False  # a warning is reported as a failure of level `warn`
    if len(names) == 1:
        return pa.DataFrameSchema({names[0]: pa.Column(None, check, nullable=True)})
    return pa.DataFrameSchema(checks=check)


def _dtype(column: Column) -> Any:
    """None for decimals, times and what may hold them, whose scale or zone follows the data."""
    plain = {ColumnType.TEXT: pl.String, ColumnType.URL: pl.String, ColumnType.INTEGER: pl.Int64}
    return pl.Date if column.day_only else {**plain, ColumnType.BOOLEAN: pl.Boolean}.get(column.type)


def _entries_pass(column: Column, data: Any) -> pl.LazyFrame:
    """For each row, whether all the entries of a list or record pass their own tests."""
    rows = data.lazyframe.select(pl.col(data.key).alias("entry")).with_row_index("<row>").collect()
    entries = rows.drop_nulls()
    if column.shape != Shape.RECORD:
        entries = entries.filter(pl.col("entry").list.len() > 0).explode("entry")
    values = (
        [pl.col("entry")]
        if column.shape == Shape.LIST
        else [pl.col("entry").struct[i] for i in range(len(column.parts))]
    )
    entries = entries.select("<row>", *(v.alias(frame_name(p)) for v, p in zip(values, column.parts, strict=True)))
    rules = [rule for rule in column.rules if rule.level == "error"]
    tests = tests_of(column.parts, rules, Expressions(column.parts, date.today()))
    failing = entries.filter(~pl.all_horizontal(pl.lit(True), *(test.passes for test in tests)))
    result: pl.LazyFrame = rows.lazy().select(~pl.col("<row>").is_in(failing["<row>"].implode()))
    return result


def _constraints(column: Column, expressions: Expressions) -> Iterator[Test]:
    values, own = pl.col(frame_name(column)), (column.name,)
    if column.required:
        yield Test("required", _filled(column, values).fill_null(False), own)
    for bound, sign in ((column.minimum, ">"), (column.maximum, "<")):
        if bound:
            limit = f'"{bound.value}"' if column.type == ColumnType.DATETIME else bound.value
            rule = Rule(f"{quoted(column.name)} {sign}{'' if bound.exclusive else '='} {limit}", own)
            yield Test("out_of_range", expressions.passes(rule), own, f"but must be {_range(column, bound, sign)}")
    if column.choices:
        numbers = Rule(f"{quoted(column.name)} in ({', '.join(column.choices)})", own)
        among = values.is_in(column.choices) if column.type == ColumnType.TEXT else expressions.passes(numbers)
        yield Test("not_a_choice", among, own, f"which is not one of {', '.join(column.choices)}")
    if column.pattern:
        yield Test("pattern", _matches(values, column.pattern), own, f"which does not match {column.pattern}")
    if form := ("url" if column.type == ColumnType.URL else column.format):
        is_valid, wanted = _FORMATS[form]
        passes = values.is_in(_currencies()) if is_valid is None else _each(values, is_valid)
        yield Test("bad_format", passes, own, f"which is not {wanted}")


def _filled(column: Column, values: pl.Expr) -> pl.Expr:
    if column.shape in (Shape.LIST, Shape.RECORDS):
        return values.list.len() > 0
    if column.shape == Shape.RECORD:
        return pl.any_horizontal(values.struct[index].is_not_null() for index in range(len(column.parts)))
    if column.shape == Shape.FREE:
        return ~values.is_in(["[]", "{}", '""'])
    return values.str.strip_chars() != "" if column.type in (ColumnType.TEXT, ColumnType.URL) else values.is_not_null()


def _range(column: Column, bound: Bound, sign: str) -> str:
    if column.type == ColumnType.DATETIME:
        return f"{'' if bound.exclusive else 'on or '}{'after' if sign == '>' else 'before'} {bound.value}"
    words = {">": ("at least", "more than"), "<": ("at most", "less than")}
    return f"{words[sign][bound.exclusive]} {bound.value}"


def _matches(values: pl.Expr, pattern: str) -> pl.Expr:
    """Polars matches in linear time, but knows no look-around or back-reference; `regex` takes those."""
    whole = rf"\A(?:{pattern})\z"
    try:
        pl.select(pl.lit("").str.contains(whole))
    except pl.exceptions.PolarsError:
        return _each(values, partial(_matches_in_time, pattern))
    return values.str.contains(whole)


def _matches_in_time(pattern: str, text: str) -> bool:
    """Such an engine backtracks, and can take years to find that a short value does not match."""
    import regex

    try:
        return bool(regex.fullmatch(pattern, text, timeout=_PATTERN_SECONDS))
    except TimeoutError:
        return False


def _each(values: pl.Expr, is_valid: Callable[[str], object]) -> pl.Expr:
    def judge(texts: pl.Series) -> pl.Series:
        return pl.Series([text is None or bool(is_valid(text)) for text in texts], dtype=pl.Boolean)

    return values.map_batches(judge, pl.Boolean, is_elementwise=True)


@cache
def _currencies() -> list[str]:
    from babel.core import get_global

    return sorted(get_global("all_currencies"))


def _is_url(text: str) -> bool:
    try:
        parts = urlsplit(text)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.hostname) and not re.search(r"[\s\x00-\x1f]", text)


def has_check_digits(column: Column, value: str) -> bool:
    """Whether the value proves its own characters."""
    if column.format == "vat":
        return value[:2].isalpha() and _is_vat(value)
    return column.format == "iban" and _is_iban(value)


def _is_iban(text: str) -> bool:
    from stdnum import iban

    return bool(iban.is_valid(text, check_country=False))


def _is_vat(text: str) -> bool:
    """Check digits can be tested only where a prefix names the country."""
    from stdnum import vatin

    compact = re.sub(r"[\s./-]", "", text)
    return bool(vatin.is_valid(compact) if compact[:2].isalpha() else re.fullmatch(r"(?=(\D*\d){6})\w{7,15}", compact))


_FORMATS: dict[str, tuple[Callable[[str], object] | None, str]] = {
    "url": (_is_url, "an http or https address"),
    "currency": (None, "a currency code such as EUR"),
    "iban": (_is_iban, "a valid IBAN"),
    "vat": (_is_vat, "a valid VAT number"),
    "email": (re.compile(r"[^\s@<>,;:]+@[\w-]+(\.[\w-]+)+").fullmatch, "an email address"),
}
