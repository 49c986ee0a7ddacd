"""Says why a rule failed, quoting the numbers: "net + tax is 120.00, not 119.00"."""

from __future__ import annotations

from datetime import datetime, time
from decimal import Decimal
from typing import Any

import polars as pl

from extraction.schema.frames import shown
from extraction.schema.kinds import Kind
from extraction.schema.rules.expressions import Expressions
from extraction.schema.rules.syntax import COMPARISONS, Node
from extraction.schema.view import ColumnType, Rule

_WANTED = {"<": "less than", "<=": "at most", ">": "more than", ">=": "at least", "!=": "other than"}
_WANTED_DATE = {"<": "before", "<=": "on or before", ">": "after", ">=": "on or after", "!=": "other than"}


class Explainer:
    """Explains one rule's failures. The parts that a message quotes are worked out for all failing rows at once."""

    def __init__(self, rule: Rule, expressions: Expressions) -> None:
        self.rule, self.scope = rule, expressions.scope
        self.tree = expressions.parse(rule.text)
        self.sides = _sides(self.tree)
        self.divisors = [node.args[1] for node in self.tree.walk() if node.op == "/"]
        columns = [node for node in self.tree.walk() if node.op == "column" and self.scope.kind(node) != Kind.LIST]
        totals = [node for node in self.tree.walk() if node.op in ("sum", "count")]
        self.operands = list({node.text: node for node in columns + totals}.values())
        self.nodes = [*(self.sides[1:] if self.sides else ()), *self.divisors, *self.operands]
        self.parts = [expressions.of(node).alias(f"<{index}>") for index, node in enumerate(self.nodes)]

    def messages(self, failing: pl.DataFrame) -> list[str]:
        rows = failing.with_columns(self.parts).select(f"<{i}>" for i in range(len(self.parts))).rows()
        details = [self.detail(dict(zip(self.nodes, row, strict=True))) for row in rows]
        details = details or [f"{self.rule.text} does not hold"] * len(failing)
        return [f"{self.rule.message.rstrip('.')}: {detail}" if self.rule.message else detail for detail in details]

    def detail(self, values: dict[Node, Any]) -> str:
        if zero := next((node for node in self.divisors if values[node] == 0), None):
            return f"{self.rule.text} divides by {zero.text}, which is zero"
        if not self.sides or None in (values[self.sides[1]], values[self.sides[2]]):
            facts = ", ".join(f"{node.text} is {self.show(node, values[node])}" for node in self.operands)
            return f"{self.rule.text} does not hold: {facts}".removesuffix(": ")
        op, left, right = self.sides
        found, wanted = self.show(left, values[left]), self.show(right, values[right])
        if op == "=":
            return f"{left.text} is {found}, not {wanted}"
        if _reads_columns(right):
            wanted = f"{right.text} ({wanted})"
        words = _WANTED_DATE if self.scope.kind(left) == Kind.DATE else _WANTED
        return f"{left.text} is {found}, but must be {words[op]} {wanted}"

    def show(self, node: Node, value: Any) -> str:
        if value is None:
            return "empty"
        if node.op in ("number", "date"):
            return node.text
        if isinstance(value, Decimal):
            whole, _, fraction = f"{value:f}".partition(".")
            return f"{whole}.{fraction.rstrip('0').ljust(2 if self.is_money(node) else 0, '0')}".rstrip(".")
        if isinstance(value, datetime):
            return value.date().isoformat() if value.time() == time() else value.isoformat(" ")
        return str(value).lower() if isinstance(value, bool) else shown(value)

    def is_money(self, node: Node) -> bool:
        if node.op == "column":
            return self.scope.target(node).type == ColumnType.DECIMAL
        return node.op not in ("count", "length") and any(map(self.is_money, node.args))


def _sides(tree: Node) -> tuple[str, Node, Node] | None:
    """A comparison's sign and sides, where `abs(a - b) <= 0.02` counts as `a = b`."""
    if tree.op not in COMPARISONS:
        return None
    left, right = tree.args
    if "<" in tree.op and left.op == "abs" and left.args[0].op == "-" and right.op == "number":
        first, second = left.args[0].args
        if Decimal(right.value) <= 1:
            return ("=", second, first) if second.args and not first.args else ("=", first, second)
    if tree.op == "=" and right.args and not left.args:
        left, right = right, left
    return (tree.op, left, right) if _reads_columns(left) else None


def _reads_columns(node: Node) -> bool:
    return any(part.op in ("column", "today") for part in node.walk())
