"""Fingerprints that tell what a change to a view costs."""

from __future__ import annotations

import hashlib
import json
from dataclasses import fields, is_dataclass
from functools import partial
from types import CodeType, FunctionType
from typing import Any

from extraction.schema.describing.phrases import printed_only
from extraction.schema.view import Column, View


def reading_key(column: Column) -> str:
    """Changes when the column must be read again. Choices count, since a model is asked to pick among them."""
    meaning = [column.name, column.description, column.type, column.mode, column.day_only, column.choices, column.shape]
    clues = [column.labels, column.not_labels, column.place, column.xml]
    # These two count only where they say something new, so that the keys of stored readings stay as they are.
    if column.precision != "day" or column.printed_only != bool(printed_only(column.description)):
        meaning += [column.precision, column.printed_only]
    return fingerprint([meaning, clues, [reading_key(part) for part in column.parts]])


def verdict_key(view: View) -> str:
    """Changes when rows must be judged again."""
    lookups = [[lookup.file.name, lookup.columns, lookup.level, lookup.message] for lookup in view.lookups]
    checks = sorted(check.key for check in (*view.checks, *view.absent_checks))
    within = [view.columns, view.rules, checks, view.about, view.locale, view.min_confidence, view.max_attempts]
    if not view.split:  # only then, so that the keys of stored views stay as they are
        within.append("unsplit")
    # These count only where a view has them, so that the keys of stored verdicts stay as they are.
    finding = [[lookup.by_name, lookup.line] for lookup in view.lookups if lookup.by_name or lookup.line]
    return fingerprint([within, view.unique, lookups, view.sign_off, *finding, *view.unique_messages])


def check_key(check: Any, columns: tuple[str, ...]) -> str:
    """Changes when a pandera check may judge otherwise."""
    said = [check.name, check.error, check.raise_warning, _behaviour(check._check_kwargs)]
    return fingerprint([columns, said, _behaviour(check._check_fn)])


def fingerprint(value: object) -> str:
    return hashlib.sha256(json.dumps(value, default=_plain).encode()).hexdigest()[:16]


def _plain(value: Any) -> object:
    if is_dataclass(value):
        # Defaults are left out, so that a field added in a later version changes no stored key.
        return {f.name: getattr(value, f.name) for f in fields(value) if getattr(value, f.name) != f.default}
    return str(value)


def _behaviour(value: Any, depth: int = 0) -> object:
    """What a user's function does, as far as can be told, in a form that is the same in every process."""
    inner = partial(_behaviour, depth=depth + 1)
    if depth > 8:
        return None
    if isinstance(value, FunctionType):
        used = [value.__globals__.get(name) for name in value.__code__.co_names]
        held = [cell.cell_contents for cell in value.__closure__ or ()]
        constants = [item for item in used if not callable(item)]
        return inner([value.__code__, value.__defaults__, held, constants])
    if isinstance(value, CodeType):
        return [value.co_code.hex(), value.co_names, inner(value.co_consts)]
    if isinstance(value, partial):
        return inner([value.func, value.args, value.keywords])
    if isinstance(value, dict):
        return inner(list(value.items()))
    if isinstance(value, set | frozenset):
        return sorted(map(repr, value))
    if isinstance(value, list | tuple):
        return [inner(item) for item in value]
    shown = repr(value)
    return type(value).__name__ if " at 0x" in shown or shown.startswith("<module") else shown
