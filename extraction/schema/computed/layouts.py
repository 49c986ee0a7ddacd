"""Compiling a view's saved export layouts."""

from __future__ import annotations

import re
from dataclasses import replace

from extraction.schema.computed.formulas import reported, typed_by
from extraction.schema.draft import Draft
from extraction.schema.kinds import Kind, Scope
from extraction.schema.rules.syntax import parse_formula, parse_rule
from extraction.schema.spec import LayoutSpec
from extraction.schema.suggest import suggestion
from extraction.schema.view import Column, ColumnType, Layout, Shape

DATE_PART = re.compile(r"YYYY|YY|MMM|MM?|DD?", re.IGNORECASE)


def layouts_of(draft: Draft, scope: Scope) -> tuple[Layout, ...]:
    return tuple(_layout(draft, name, spec, scope) for name, spec in draft.spec.exports.items())


def _layout(draft: Draft, name: str, spec: LayoutSpec, scope: Scope) -> Layout:
    place = ("exports", name)
    if spec.dates and sorted(part[0].upper() for part in DATE_PART.findall(spec.dates)) != ["D", "M", "Y"]:
        raise draft.places.error((*place, "dates"), f'"{spec.dates}" is not a form of date, such as DD/MM/YYYY.')
    if spec.each:
        lists = [column.name for column in scope.columns.values() if column.shape == Shape.RECORDS]
        if spec.each not in lists:
            advice = suggestion(spec.each, lists, "lists") if lists else "The view has none."
            raise draft.places.error((*place, "each"), f'"{spec.each}" is not a list of records. {advice}')
        entry = replace(scope.columns[spec.each], shape=Shape.RECORD)
        scope = Scope({**scope.columns, spec.each: entry}, scope.open)

    names, read = tuple(scope.columns), {spec.each}
    columns: dict[str, Column | None] = dict.fromkeys(spec.columns)
    for heading, text in spec.columns.items():
        if text and text.strip():
            with reported(draft, (*place, "columns", heading), text):
                tree = parse_formula(text, names)
                columns[heading] = typed_by(Column(heading, "", "", ColumnType.TEXT), tree, scope)
            read.update(tree.operands)
    if spec.where:
        with reported(draft, (*place, "where"), spec.where):
            condition = parse_rule(spec.where, names)
            scope.need(condition, Kind.TRUTH)
        read.update(condition.operands)
    used = tuple(column for column in scope.columns.values() if column.name in read)
    return Layout(name, tuple(columns.items()), used, spec.each, spec.where, spec.dates)
