"""Checks that a rule makes sense for its columns' types, before anything is run."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from enum import StrEnum

from extraction.schema.rules.syntax import COMPARISONS, Node, RuleError
from extraction.schema.suggest import suggestion
from extraction.schema.view import Column, ColumnType, Shape

WHOLE_DIGITS = 20
PLACES = 18
"""Decimals are exact up to this many digits before and after the point: 38 in all, as polars allows."""


class Kind(StrEnum):
    NUMBER = "a number"
    TEXT = "text"
    TRUTH = "true or false"
    DATE = "a date"
    LIST = "a list"
    RECORD = "a record"
    UNKNOWN = "not settled yet"


SINGLE_VALUES = (Kind.NUMBER, Kind.DATE, Kind.TEXT, Kind.TRUTH)
KINDS = {
    ColumnType.INTEGER: Kind.NUMBER,
    ColumnType.DECIMAL: Kind.NUMBER,
    ColumnType.BOOLEAN: Kind.TRUTH,
    ColumnType.DATETIME: Kind.DATE,
}
_LITERALS = {"number": Kind.NUMBER, "text": Kind.TEXT, "date": Kind.DATE, "true": Kind.TRUTH, "false": Kind.TRUTH}


def fits(number: Decimal) -> bool:
    """Whether a number can be held and compared exactly."""
    return number.is_finite() and number.adjusted() < WHOLE_DIGITS and places(number) <= PLACES


def places(number: Decimal) -> int:
    return max(0, -int(number.as_tuple().exponent))


def is_date(text: str) -> bool:
    try:
        datetime.fromisoformat(text)
    except ValueError:
        return False
    return text[4:5] == "-"


@dataclass(frozen=True)
class Scope:
    """The columns that a rule may read. Those in `open`, by (column, field), have no type yet."""

    columns: Mapping[str, Column]
    open: frozenset[tuple[str, str | None]] = frozenset()

    def target(self, node: Node) -> Column:
        """The column, or the field of one, that a reference names."""
        column = self.columns[node.value]
        if node.field is None:
            return column
        fields = {part.name: part for part in column.parts} if column.shape != Shape.LIST else {}
        if node.field not in fields:
            advice = suggestion(node.field, fields, "fields") if fields else 'Name its fields under "items:".'
            raise RuleError(f'uses "{node.field}", which is not a field of "{node.value}". {advice}')
        return fields[node.field]

    def kind(self, node: Node) -> Kind:
        """What a part of a rule yields. Raises RuleError where its own parts do not suit it."""
        if node.op in _LITERALS:
            return _literal(node)
        if node.op == "column":
            is_list = self.columns[node.value].shape in (Shape.RECORDS, Shape.LIST)
            entry = self.entry(node)
            return Kind.LIST if is_list else entry
        if node.op in (*COMPARISONS, "in"):
            for other in node.args[1:]:
                self.compare(node.op, node.args[0], other)
            return Kind.TRUTH
        if node.op in ("+", "-"):
            return self.added(node)
        if node.branches:
            return self.chosen(node)
        if node.op in ("sum", "within"):
            return self.over_entries(node)
        if node.op == "round" and node.args[1:] and not (node.args[1].value.isdigit() and node.args[1].op == "number"):
            raise RuleError("must round to a whole number of places, as in round(total, 2).")
        takes, gives = _SIGNATURES[node.op]
        for arg in node.args:
            self.need(arg, *takes)
        return gives

    def entry(self, node: Node) -> Kind:
        """The kind of a reference or, for a list, of one entry."""
        column = self.target(node)
        if column.shape == Shape.LIST and node.field is None:
            column = column.parts[0]
            if (node.value, column.name) in self.open:
                return Kind.UNKNOWN
        if (node.value, node.field) in self.open:
            return Kind.UNKNOWN
        return Kind.RECORD if column.shape else KINDS.get(column.type, Kind.TEXT)

    def need(self, node: Node, *kinds: Kind) -> Kind:
        found = self.kind(node)
        if found not in (*kinds, Kind.UNKNOWN):
            raise _mismatch(node, found, kinds[0])
        return found

    def compare(self, op: str, left: Node, right: Node) -> None:
        equality = op in ("=", "!=", "in")
        allowed = SINGLE_VALUES if equality else (Kind.NUMBER, Kind.DATE)
        sides = [side for side in (left, right) if not (side.op == "text" and is_date(side.value))]
        kinds = [self.need(side, *allowed) for side in sides]
        if len(sides) == 1:
            self.need(sides[0], Kind.DATE, *((Kind.TEXT,) if equality else ()))
        elif len(set(kinds) - {Kind.UNKNOWN}) > 1:
            raise RuleError(f"compares {left.text}, {kinds[0]}, with {right.text}, {kinds[1]}. {_RETYPE}")
        choices = self.target(left).choices if left.op == "column" else ()
        if choices and right.op == "text" and right.value not in choices:
            advice = suggestion(right.value, choices, "choices")
            raise RuleError(f"compares {left.text} with {right.text}, which is not one of its choices. {advice}")

    def chosen(self, node: Node) -> Kind:
        """Whichever value is chosen, it is of one kind."""
        if node.op == "if":
            self.need(node.args[0], Kind.TRUTH)
        kinds = [self.need(branch, *SINGLE_VALUES) for branch in node.branches]
        known = next((kind for kind in kinds if kind != Kind.UNKNOWN), Kind.UNKNOWN)
        for branch in node.branches:
            self.need(branch, known)
        return known

    def added(self, node: Node) -> Kind:
        """A date plus or minus a number of days is a date; a date minus a date is a number of days."""
        left = self.need(node.args[0], Kind.NUMBER, Kind.DATE)
        spans = node.op == "-" and left != Kind.NUMBER
        right = self.need(node.args[1], Kind.NUMBER, *((Kind.DATE,) if spans else ()))
        if right == Kind.DATE:
            return Kind.NUMBER
        return Kind.UNKNOWN if spans and right == Kind.UNKNOWN else left

    def over_entries(self, node: Node) -> Kind:
        entries = node.args[-1]
        self.need(entries, Kind.LIST)
        if entries.op != "column":
            raise _mismatch(entries, Kind.NUMBER, Kind.LIST)
        found, wanted = self.entry(entries), Kind.NUMBER if node.op == "sum" else self.kind(node.args[0])
        if found == Kind.RECORD:
            raise RuleError(f'uses all of {entries.text}. Name one of its fields, as in "{entries.text}.amount".')
        if Kind.UNKNOWN not in (found, wanted) and found != wanted:
            raise _mismatch(entries, found, wanted)
        return Kind.NUMBER if node.op == "sum" else Kind.TRUTH


_RETYPE = 'Correct the rule, or give the column a "type:".'
_SIGNATURES: dict[str, tuple[tuple[Kind, ...], Kind]] = {
    **dict.fromkeys(("*", "/", "negative", "abs", "round"), ((Kind.NUMBER,), Kind.NUMBER)),
    **dict.fromkeys(("and", "or", "not"), ((Kind.TRUTH,), Kind.TRUTH)),
    "is null": (tuple(Kind), Kind.TRUTH),
    "length": ((Kind.TEXT, Kind.LIST), Kind.NUMBER),
    "count": ((Kind.LIST,), Kind.NUMBER),
    "days": ((Kind.DATE,), Kind.NUMBER),
    "today": ((), Kind.DATE),
}


def _literal(node: Node) -> Kind:
    if node.op == "number" and not fits(Decimal(node.value)):
        raise RuleError(f"has {node.text}: more than {WHOLE_DIGITS} digits before the point or {PLACES} after it.")
    if node.op == "date" and not is_date(node.value):
        raise RuleError(f"has {node.text}, which is not a date. Write year-month-day.")
    return _LITERALS[node.op]


def _mismatch(node: Node, found: Kind, wanted: Kind) -> RuleError:
    advice = _RETYPE if node.op == "column" else "Correct the rule."
    if wanted == Kind.TRUTH and found == Kind.NUMBER:
        advice = f'Compare it with something, as in "{node.text} > 0".'
    elif found == Kind.LIST:
        advice = 'Use sum() or count(), or put the rule under the list\'s own "rules:".'
    return RuleError(f"needs {wanted}, but {node.text} is {found}. {advice}")
