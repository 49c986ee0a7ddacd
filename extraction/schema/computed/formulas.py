"""Compiling formula columns and lookups. Both get their types from the expressions that they stand in."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from extraction.schema.columns import Entry
from extraction.schema.draft import Draft
from extraction.schema.kinds import KINDS, SINGLE_VALUES, Kind, Scope
from extraction.schema.rules.syntax import Node, RuleError, parse_formula, parse_rule
from extraction.schema.source import Place
from extraction.schema.spec import STORED, LookupSpec
from extraction.schema.view import Column, ColumnType, Formula, Lookup, Mode, Precision, Shape

_FIELD_TYPES = (ColumnType.TEXT, ColumnType.DECIMAL, ColumnType.DATETIME, ColumnType.BOOLEAN)
"""A table's field is text, with its leading zeros, unless its use calls for another of these."""
_TYPES = {Kind.NUMBER: ColumnType.DECIMAL, Kind.DATE: ColumnType.DATETIME, Kind.TRUTH: ColumnType.BOOLEAN}
_LOOSEST_FIRST: tuple[Precision, ...] = ("year", "month")
_SQL_TABLES = ("verified", "rows", "cells", "files")


def with_computed(draft: Draft, entries: Sequence[Entry], scope: Scope) -> tuple[Scope, tuple[Lookup, ...]]:
    """The scope with its formula columns typed and a record for each named lookup; and all the lookups."""
    named = _named_lookups(draft)
    names = (*scope.columns, *named)
    trees = {}
    for entry in entries:
        if entry.spec.formula:
            with reported(draft, (*entry.place, "formula"), entry.spec.formula):
                trees[entry.name] = parse_formula(entry.spec.formula, names)
    in_order = _in_order(draft, trees, named)
    formulas = [(entry, trees[name]) for name in in_order for entry in entries if entry.name == name]
    conditions = list(_conditions(draft, names))

    for name in named:
        fields = _fields_read(name, [*trees.values(), *conditions])
        line = Column(name, name, "", ColumnType.JSON, shape=Shape.RECORD, parts=fields)
        scope = Scope({**scope.columns, name: line}, scope.open | {(name, field.name) for field in fields})
    for name in named:
        for field in scope.columns[name].parts:
            options = [_with_field(scope, name, replace(field, type=type_)) for type_ in _FIELD_TYPES]
            scope = next((option for option in options if _suits(option, formulas, conditions)), options[0])
    for entry, tree in formulas:
        with reported(draft, (*entry.place, "formula"), tree.text):
            scope = _with_formula(scope, entry, tree)
    return scope, tuple(_lookup(draft, spec, scope) for spec in draft.spec.lookups)


@contextmanager
def reported(draft: Draft, place: Place, text: str) -> Iterator[None]:
    try:
        yield
    except RuleError as error:
        raise draft.places.error(place, f'formula "{text[:200]}" {error}') from None


def typed_by(column: Column, tree: Node, scope: Scope) -> Column:
    """The column, of the type that this formula gives. Raises RuleError."""
    kind = scope.need(tree, *SINGLE_VALUES)
    read = [scope.target(node) for node in tree.walk() if node.op == "column"]
    dates = [operand for operand in read if operand.type == ColumnType.DATETIME and kind == Kind.DATE]
    has_fraction = any(node.op == "/" or (node.op == "number" and "." in node.value) for node in tree.walk())
    entries = [operand.parts[0] if operand.shape == Shape.LIST else operand for operand in read]
    is_whole = kind == Kind.NUMBER and not has_fraction and all(e.type != ColumnType.DECIMAL for e in entries)
    return replace(
        column,
        type=ColumnType.INTEGER if is_whole else _TYPES.get(kind, ColumnType.TEXT),
        mode=Mode.COMPUTED,
        day_only=kind == Kind.DATE and all(date.day_only for date in dates),
        precision=next((loose for loose in _LOOSEST_FIRST if any(d.precision == loose for d in dates)), "day"),
        formula=Formula(tree.text, tree.operands),
    )


def _with_formula(scope: Scope, entry: Entry, tree: Node) -> Scope:
    column = scope.columns[entry.name]
    if entry.states_its_type:
        scope.need(tree, KINDS.get(column.type, Kind.TEXT))
        column = replace(column, formula=Formula(tree.text, tree.operands))
        return Scope({**scope.columns, entry.name: column}, scope.open)
    still_open = {(entry.name, None)} if scope.kind(tree) == Kind.UNKNOWN else set()
    return Scope({**scope.columns, entry.name: typed_by(column, tree, scope)}, scope.open | still_open)


def _named_lookups(draft: Draft) -> dict[str, LookupSpec]:
    named: dict[str, LookupSpec] = {}
    for index, spec in enumerate(draft.spec.lookups):
        draft.known(("lookups", index, "columns"), list(spec.columns))
        if spec.name is None:
            continue
        if spec.name.casefold() in map(str.casefold, (*draft.spec.columns, *named, *_SQL_TABLES)):
            message = f'"{spec.name}" is the name of a column or of another table. Give this lookup another name.'
            raise draft.places.error(("lookups", index, "name"), message)
        named[spec.name] = spec
    return named


def _in_order(draft: Draft, trees: dict[str, Node], named: dict[str, LookupSpec]) -> list[str]:
    """The formula columns, each after those that it reads."""
    reads = {name: tree.operands for name, tree in trees.items()} | {n: tuple(s.columns) for n, s in named.items()}
    try:
        return [name for name in TopologicalSorter(reads).static_order() if name in trees]
    except CycleError as error:
        circle = error.args[1][::-1]
        place = ("columns", next(name for name in circle if name in trees), "formula")
        raise draft.places.error(place, f"{' needs '.join(circle)}. Break the circle.") from None


def _conditions(draft: Draft, names: tuple[str, ...]) -> Iterator[Node]:
    """The view's rules. One that cannot be parsed is reported where the rules are compiled."""
    for rule in draft.spec.rules:
        for text in filter(None, (rule.check, rule.when)):
            with suppress(RuleError):
                yield parse_rule(text, names)


def _fields_read(lookup: str, trees: Sequence[Node]) -> tuple[Column, ...]:
    nodes = (node for tree in trees for node in tree.walk() if node.op == "column" and node.value == lookup)
    fields = dict.fromkeys(node.field for node in nodes if node.field)
    return tuple(Column(field, f"field_{at}", "", ColumnType.TEXT) for at, field in enumerate(fields))


def _with_field(scope: Scope, lookup: str, field: Column) -> Scope:
    line, field = scope.columns[lookup], replace(field, day_only=field.type == ColumnType.DATETIME)
    parts = tuple(field if part.name == field.name else part for part in line.parts)
    return Scope({**scope.columns, lookup: replace(line, parts=parts)}, scope.open - {(lookup, field.name)})


def _suits(scope: Scope, formulas: Sequence[tuple[Entry, Node]], conditions: Sequence[Node]) -> bool:
    try:
        for entry, tree in formulas:
            scope = _with_formula(scope, entry, tree)
        for tree in conditions:
            scope.need(tree, Kind.TRUTH)
    except RuleError:
        return False
    return True


def _lookup(draft: Draft, spec: LookupSpec, scope: Scope) -> Lookup:
    name, stored = spec.file.replace("\\", "/"), spec.file.startswith(STORED)
    file = Path(name.removeprefix(STORED).lstrip("/")) if stored else (draft.folder or Path()) / name
    line = scope.columns[spec.name] if spec.name else None
    return Lookup(file, tuple(spec.columns.items()), spec.level, spec.message, stored, spec.match == "name", line)
