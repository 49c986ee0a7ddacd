"""A compiled view, as JSON and as a table."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rich.text import Text

from extraction.cli.terminal import console, say, styled, table
from extraction.core.records import Json
from extraction.schema.compile import Compiled
from extraction.schema.view import Column, Rule


def describe(compiled: Compiled) -> dict[str, Json]:
    view = compiled.view
    return {
        "name": view.name,
        "about": view.about.description if view.about else None,
        "locale": view.locale,
        "columns": _describe_columns(compiled, view.columns, ""),
        "rules": [_describe_rule(rule) for rule in view.rules],
        "unique": view.unique,
        "max_attempts": view.max_attempts,
        "min_confidence": view.min_confidence,
    }


def _describe_columns(compiled: Compiled, columns: Sequence[Column], prefix: str) -> dict[str, Json]:
    described = {}
    for column in columns:
        path = _path(prefix, column)
        low, high = column.minimum, column.maximum
        optional = {
            "day_only": column.day_only,
            "precision": column.precision != "day" and column.precision,
            "printed_only": column.printed_only,
            "shape": column.shape,
            "exclusive_min" if low and low.exclusive else "min": low and low.value,
            "exclusive_max" if high and high.exclusive else "max": high and high.value,
            "pattern": column.pattern,
            "choices": column.choices,
            "format": column.format,
            "formula": column.formula and column.formula.text,
            "labels": column.labels,
            "learned": column.learned,
            "fields": _describe_columns(compiled, column.parts, f"{path}."),
            "rules": [_describe_rule(rule) for rule in column.rules],
        }
        described[column.name] = {
            "description": column.description,
            "type": column.type,
            "required": column.required,
            "mode": column.mode,
            "blocking": column.blocking,
            **{key: value for key, value in optional.items() if value},
            "reasons": compiled.reasons.get(path, {}),
        }
    return described


def _describe_rule(rule: Rule) -> dict[str, Json]:
    return {"check": rule.text, "when": rule.when, "level": rule.level, "message": rule.message}


def _path(prefix: str, column: Column) -> str:
    return prefix + column.name.replace(".", "\\.")


def show(compiled: Compiled) -> None:
    view = compiled.view
    say(view.name + (f": {view.about.description}" if view.about else ""), "bold")
    say()
    grid = table(["column", "type", "mode", "constraints", "why"])
    for cells in _lines(compiled, view.columns, "", 0):
        grid.add_row(*cells)
    console().print(grid)
    rules = [_rule_text(rule) for rule in view.rules]
    rules += [f"each of {column.name}: {_rule_text(rule)}" for column in view.columns for rule in column.rules]
    rules += [f"unique: {', '.join(group)}" for group in view.unique]
    rules += [f"in {lookup.file.name}: {', '.join(lookup.operands)}" for lookup in view.lookups]
    if rules:
        say()
        say("Rules", "bold")
    for rule in rules:
        say(f"  {rule}")
    taught = [column for column in view.columns if column.learned]
    if taught:
        say()
        say("Captions learned from documents (--out FILE writes them into the view as labels)", "bold")
    for column in taught:
        say(f"  {column.name}: {' | '.join(column.learned)}")


def _lines(compiled: Compiled, columns: Sequence[Column], prefix: str, depth: int) -> Iterator[list[Text]]:
    for column in columns:
        path = _path(prefix, column)
        detail = column.precision if column.day_only else column.shape
        texts = ["  " * depth + column.name, column.type + (f" ({detail})" if detail else ""), column.mode]
        why = (styled(f"{choice}: {reason}", "dim") for choice, reason in compiled.reasons.get(path, {}).items())
        yield [*map(styled, texts), styled(_constraints(column)), Text("\n").join(why)]
        yield from _lines(compiled, column.parts, f"{path}.", depth + 1)


def _constraints(column: Column) -> str:
    low, high = column.minimum, column.maximum
    said = [
        column.formula and f"= {column.formula.text}",
        column.required and "required",
        column.printed_only and "only if printed",
        not column.blocking and "not blocking",
        low and f"{'>' if low.exclusive else '>='} {low.value}",
        high and f"{'<' if high.exclusive else '<='} {high.value}",
        column.pattern and f"matches {column.pattern}",
        column.choices and f"one of {' | '.join(column.choices)}",
        column.format,
    ]
    return ", ".join(text for text in said if isinstance(text, str) and text)


def _rule_text(rule: Rule) -> str:
    return rule.text + (f" when {rule.when}" if rule.when else "") + (" (warning)" if rule.level == "warn" else "")
