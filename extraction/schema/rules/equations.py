"""Recognises the rules that are linear equations, which the solver and corroboration can use."""

from __future__ import annotations

from decimal import Decimal
from typing import TypeAlias

from extraction.schema.kinds import Kind, Scope
from extraction.schema.rules.syntax import Node
from extraction.schema.view import Equation, Term

_Sum: TypeAlias = dict[tuple[str, str | None] | None, Decimal]
"""Coefficients by column and field; the constant is under None."""


class _NotLinear(Exception):
    pass


def equation_of(tree: Node, scope: Scope) -> Equation | None:
    try:
        difference, tolerance = _difference(tree)
        terms = _linear(difference, scope, outermost=True)
    except _NotLinear:
        return None
    if terms.pop(None, 0):
        return None
    found = tuple(Term(factor, *name) for name, factor in terms.items() if name and factor)
    return Equation(found, tolerance + _rounding(difference)) if len({term.column for term in found}) > 1 else None


def _difference(tree: Node) -> tuple[Node, Decimal]:
    """The expression that the rule holds near zero, and how near."""
    if tree.op == "=":
        return Node("-", tree.text, tree.args), Decimal(0)
    if tree.op in ("<", "<=", ">", ">="):
        gap, limit = tree.args if "<" in tree.op else reversed(tree.args)
        if gap.op == "round":
            gap = gap.args[0]
        if gap.op == "abs" and limit.op == "number":
            return gap.args[0], Decimal(limit.value)
    raise _NotLinear


def _rounding(node: Node) -> Decimal:
    """How far rounding can move a sum: half a unit of the last place for each `round`."""
    places = (int(part.args[1].value) if part.args[1:] else 0 for part in node.walk() if part.op == "round")
    return sum((Decimal("0.5").scaleb(-min(place, 18)) for place in places), Decimal(0))


def _linear(node: Node, scope: Scope, outermost: bool) -> _Sum:
    if node.op == "number":
        return {None: Decimal(node.value)}
    if node.op == "sum":
        return {(node.args[0].value, node.args[0].field): Decimal(1)}
    if node.op == "column" and node.field is None and scope.kind(node) == Kind.NUMBER:
        return {(node.value, None): Decimal(1)}
    if node.op == "round" and outermost:
        return _linear(node.args[0], scope, outermost)
    if node.op == "negative":
        return _scaled(_linear(node.args[0], scope, outermost), Decimal(-1))
    if node.op not in ("+", "-", "*", "/"):
        raise _NotLinear
    left, right = (_linear(arg, scope, outermost and node.op in "+-") for arg in node.args)
    if node.op in "+-":
        right = _scaled(right, Decimal(f"{node.op}1"))
        return {name: left.get(name, Decimal(0)) + right.get(name, Decimal(0)) for name in left | right}
    if right.keys() == {None} and right[None]:
        return _scaled(left, right[None] if node.op == "*" else 1 / right[None])
    if left.keys() == {None} and node.op == "*":
        return _scaled(right, left[None])
    raise _NotLinear


def _scaled(terms: _Sum, factor: Decimal) -> _Sum:
    return {name: coefficient * factor for name, coefficient in terms.items()}
