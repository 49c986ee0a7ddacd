"""Rules as polars expressions. All numbers are decimals of one wide scale, so products keep their digits."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any

import polars as pl

from extraction.schema.kinds import PLACES, WHOLE_DIGITS, Kind, Scope
from extraction.schema.rules.syntax import Node, parse_rule
from extraction.schema.view import Column, ColumnType, Rule, Shape

NUMBER = pl.Decimal(WHOLE_DIGITS + PLACES, PLACES)
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    **{"=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "and": operator.and_, "or": operator.or_},
}
_RESERVED = re.compile(r"\^.*\$|\*|check_output", re.DOTALL)


def frame_name(column: Column) -> str:
    """The column's name in a frame that is judged: its own, unless polars or pandera reads that as something else."""
    return f"<{column.key}>" if _RESERVED.fullmatch(column.name) else column.name


class Expressions:
    """Builds expressions over a frame of `columns`."""

    def __init__(self, columns: Sequence[Column], today: date) -> None:
        self.scope = Scope({column.name: column for column in columns})
        self.today = today

    def parse(self, text: str) -> Node:
        return parse_rule(text, tuple(self.scope.columns))

    def passes(self, rule: Rule) -> pl.Expr:
        """False where the rule is broken or divides by zero; true where it holds or is skipped."""
        tree = self.parse(rule.text)
        condition = self.parse(rule.when) if rule.when else None
        passes = self.skipped(tree) | self.of(tree).fill_null(self.any_empty(_operands(tree)))
        return passes | ~self.of(condition).fill_null(False) if condition else passes

    def skipped(self, tree: Node) -> pl.Expr:
        """Whether an operand is empty, other than those that the rule itself tests with `is null` or `coalesce`."""
        tests = (node for node in tree.walk() if node.op in ("is null", "coalesce"))
        tested = {part.value for node in tests for part in _operands(node, deep=True)}
        operands = [node for node in _operands(tree) if (node.args[0] if node.args else node).value not in tested]
        return self.any_empty(operands)

    def any_empty(self, operands: Sequence[Node]) -> pl.Expr:
        return pl.any_horizontal(pl.lit(False), *(self.of(node).is_null() for node in operands))

    def of(self, node: Node) -> pl.Expr:
        op, args = node.op, node.args
        match op:
            case "column":
                return self.column(node)
            case "number":
                return pl.lit(Decimal(node.value), NUMBER)
            case "text":
                return pl.lit(node.value, pl.String)
            case "true" | "false":
                return pl.lit(op == "true")
            case "date" | "today":
                return _moment(node.value or self.today.isoformat())
            case "=" | "!=" | "<" | "<=" | ">" | ">=":
                return self.compare(op, *args)
            case "in":
                return pl.any_horizontal(pl.lit(False), *(self.compare("=", args[0], option) for option in args[1:]))
            case "within":
                return self.of(args[1]).list.contains(self.of(args[0]))
            case "is null":
                empty = self.of(args[0]).is_null()
                return empty | (self.of(args[0]).list.len() == 0) if self.scope.kind(args[0]) == Kind.LIST else empty
            case "not":
                return ~self.of(args[0])
            case "negative":
                return -self.of(args[0])
            case "+" | "-" if self.scope.kind(args[0]) == Kind.DATE:
                return self.date_arithmetic(node)
            case "/":
                divisor = self.of(args[1])
                return self.of(args[0]) / pl.when(divisor != 0).then(divisor)
            case _ if op in _OPERATORS:
                result: pl.Expr = _OPERATORS[op](self.of(args[0]), self.of(args[1]))
                return result
        return self.call(node)

    def call(self, node: Node) -> pl.Expr:
        first = self.of(node.args[0])
        match node.op:
            case "if":
                return pl.when(first).then(self.of(node.args[1])).otherwise(self.of(node.args[2]))
            case "coalesce":
                return pl.coalesce(map(self.of, node.args))
            case "abs":
                return first.abs()
            case "round":
                return first.round(min(int(node.args[1].value), PLACES) if node.args[1:] else 0, "half_away_from_zero")
            case "days":
                return _days(first, self.of(node.args[1]))
            case "sum":
                return pl.when(first.list.drop_nulls().list.len() > 0).then(first.list.sum().cast(NUMBER))
        is_list = self.scope.kind(node.args[0]) == Kind.LIST
        return (first.list.len() if is_list else first.str.len_chars()).cast(NUMBER)

    def column(self, node: Node) -> pl.Expr:
        column, target = self.scope.columns[node.value], self.scope.target(node)
        values = pl.col(frame_name(column))
        if column.shape == Shape.LIST:
            return values.list.eval(_comparable(column.parts[0], pl.element()))
        if node.field is None:
            return _comparable(column, values)
        index = column.parts.index(target)
        if column.shape == Shape.RECORD:
            return _comparable(target, values.struct[index])
        return values.list.eval(_comparable(target, pl.element().struct[index]))

    def compare(self, op: str, *sides: Node) -> pl.Expr:
        dated = Kind.DATE in map(self.scope.kind, sides)
        values = [_moment(side.value) if dated and side.op == "text" else self.of(side) for side in sides]
        if dated and any(map(self.is_day, sides)):
            values = [value.dt.date().dt.truncate(self.unit_of(sides)) for value in values]
        result: pl.Expr = _OPERATORS[op](*values)
        return result

    def unit_of(self, sides: Sequence[Node]) -> str:
        """Dates are compared as finely as the loosest column allows, so that a month equals any day in it."""
        columns = (node for side in sides for node in side.walk() if node.op == "column")
        precisions = {self.scope.target(node).precision for node in columns}
        return "1y" if "year" in precisions else "1mo" if "month" in precisions else "1d"

    def is_day(self, node: Node) -> bool:
        """Whether a date has no time of day, so that any moment of that day equals it."""
        if node.op == "column":
            return self.scope.target(node).day_only
        if node.branches:
            return all(map(self.is_day, node.branches))
        return self.is_day(node.args[0]) if node.args else len(node.value) <= len("2000-01-01")

    def date_arithmetic(self, node: Node) -> pl.Expr:
        left, right = map(self.of, node.args)
        if self.scope.kind(node.args[1]) == Kind.DATE:
            return _days(right, left)
        span = pl.duration(days=right.clip(-(10**7), 10**7).cast(pl.Int64))
        return left + span if node.op == "+" else left - span


def _operands(node: Node, deep: bool = False) -> list[Node]:
    """The columns that a tree reads. A sum stands for its column, since it is empty when no entry has a value."""
    if node.op == "column" or (node.op == "sum" and not deep):
        return [node]
    return [operand for arg in node.args for operand in _operands(arg, deep)]


def _comparable(column: Column, values: pl.Expr) -> pl.Expr:
    if column.type in (ColumnType.INTEGER, ColumnType.DECIMAL):
        return values.cast(NUMBER)
    return values.cast(pl.Datetime("us")) if column.type == ColumnType.DATETIME else values


def _moment(text: str) -> pl.Expr:
    moment = datetime.fromisoformat(text)
    moment = moment.replace(tzinfo=None) - (moment.utcoffset() or timedelta())
    return pl.lit(moment, pl.Datetime("us"))


def _days(start: pl.Expr, end: pl.Expr) -> pl.Expr:
    return (end.dt.date() - start.dt.date()).dt.total_days().cast(NUMBER)
