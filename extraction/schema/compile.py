"""A draft to a typed view: what is written wins, then pins, then cues, then the model."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PureWindowsPath
from types import MappingProxyType
from typing import Literal

from extraction.core.errors import ViewError
from extraction.core.records import Json
from extraction.models.question import Ask, Traits
from extraction.schema.columns import Builder, Entry
from extraction.schema.computed.formulas import with_computed
from extraction.schema.computed.layouts import layouts_of
from extraction.schema.describing.guess import ask_types
from extraction.schema.draft import Draft
from extraction.schema.kinds import Kind, Scope
from extraction.schema.rules.equations import equation_of
from extraction.schema.rules.syntax import RuleError, parse_rule
from extraction.schema.source import Place
from extraction.schema.spec import RuleSpec, fold
from extraction.schema.view import About, Column, Rule, Shape, View

_FALLBACKS = ("text", "decimal", "date", "boolean", "json")
_SAME_KIND = {"integer": "decimal", "datetime": "date", "url": "text"}


@dataclass(frozen=True)
class Compiled:
    view: View
    pins: dict[str, Json]
    """With these, the same draft compiles to the same view with no model."""
    reasons: dict[str, dict[str, str]]
    """For each column, or `column.field`, the reason for each choice: `type`, `mode`, `required` and so on."""


def compile_view(
    draft: Draft,
    pins: Mapping[str, Json] = MappingProxyType({}),
    ask: Ask | None = None,
    model: Traits | None = None,
    *,
    trial: bool = False,
) -> Compiled:
    """Raises ViewError, always before the model is asked. A `trial` only checks, and leaves open types open."""
    builder = Builder(draft, pins)
    view = _view(draft, builder)
    while not trial and (undecided := builder.undecided()):
        for entry in undecided:
            _narrow(draft, builder, entry)
        still_open = builder.undecided()
        answers = ask_types(still_open, ask, model) if ask and model else [None] * len(still_open)
        for entry, answer in zip(still_open, answers, strict=True):
            _decide(draft, builder, entry, answer)
            entry.pinned = bool(answer) or not (ask and model)  # a model that gave no answer is asked again next time
        view = _view(draft, builder)
    return Compiled(view, builder.pins(), builder.reasons())


def _suits(draft: Draft, builder: Builder, entry: Entry, type_name: str) -> bool:
    """Whether the view's rules allow an open column to be of this type."""
    before = entry.inferred
    builder.retype(entry, before.decided(type_name, ""))
    try:
        _view(draft, builder)
    except ViewError:
        return False
    finally:
        builder.retype(entry, before)
    return True


def _narrow(draft: Draft, builder: Builder, entry: Entry) -> None:
    """Settle an open column whose rules leave it one kind of type."""
    if not builder.may_be_in_a_rule(entry):
        return
    allowed = [name for name in _FALLBACKS if _suits(draft, builder, entry, name)]
    if len(allowed) <= 1:
        guess = entry.inferred.type
        chosen = allowed[0] if allowed and _SAME_KIND.get(guess) != allowed[0] else guess
        builder.retype(entry, entry.inferred.decided(chosen, "the rules allow no other kind"))
        _view(draft, builder)  # where they allow none, this says why


def _decide(draft: Draft, builder: Builder, entry: Entry, answer: str | None) -> None:
    guess = entry.inferred
    options = [(answer, "the model chose it")] if answer and (answer != guess.type or answer == "text") else []
    options += [(guess.type, guess.reasons["type"]), *((name, "the rules allow it") for name in _FALLBACKS)]
    free = not builder.may_be_in_a_rule(entry)
    suitable = (option for option in options if free or _suits(draft, builder, entry, option[0]))
    builder.retype(entry, guess.decided(*next(suitable, options[0])))


def _view(draft: Draft, builder: Builder) -> View:
    spec, about = draft.spec, draft.spec.about
    columns = tuple(_with_rules(draft, entry, builder.column(entry)) for entry in builder.entries)
    scope, lookups = with_computed(draft, builder.entries, _scope(builder.entries, columns))
    columns = tuple(scope.columns[column.name] for column in columns)
    own_scope = Scope({column.name: column for column in columns}, scope.open)
    for check in draft.checks:
        if worked_out := next((name for name in check.columns if spec.columns[name].formula), None):
            raise ViewError(f'{draft.name}: a check from Python cannot read "{worked_out}", a formula. Write a rule.')
    own_unique = [(name,) for name, column in spec.columns.items() if column.unique]
    groups = [draft.known(("unique", index), group.columns) for index, group in enumerate(spec.unique)]
    messages = {tuple(group.columns): group.message for group in reversed(spec.unique) if group.message}
    return View(
        name=draft.name,
        columns=columns,
        rules=_rules(draft, ("rules",), spec.rules, scope),
        about=About(about.description, *map(tuple, (about.titles, about.not_titles, about.xml))) if about else None,
        locale=spec.locale and _locale(draft, spec.locale),
        split=spec.split,
        max_attempts=spec.max_attempts,
        min_confidence=spec.min_confidence,
        checks=tuple(check for check in draft.checks if check.check is not None),
        absent_checks=tuple(check for check in draft.checks if check.check is None),
        unique=tuple(dict.fromkeys([*own_unique, *groups])),
        unique_messages=tuple(messages.items()),
        lookups=lookups,
        layouts=layouts_of(draft, own_scope),
        sign_off=_sign_off(draft, own_scope),
        watch=tuple(_folder(draft, name) for name in spec.watch),
    )


def _scope(entries: Sequence[Entry], columns: Sequence[Column]) -> Scope:
    open_columns: set[tuple[str, str | None]] = {(entry.name, None) for entry in entries if entry.is_open}
    open_fields = {(entry.name, part.name) for entry in entries for part in entry.parts if part.is_open}
    return Scope({column.name: column for column in columns}, frozenset(open_columns | open_fields))


def _with_rules(draft: Draft, entry: Entry, column: Column) -> Column:
    parts = tuple(_with_rules(draft, *pair) for pair in zip(entry.parts, column.parts, strict=True))
    place = (*entry.place, "rules")
    if entry.spec.rules and column.shape not in (Shape.RECORDS, Shape.RECORD):
        message = f'"{entry.name}" has no fields for these rules to read. Move them to the view\'s own "rules:".'
        raise draft.places.error(place, message)
    return replace(column, parts=parts, rules=_rules(draft, place, entry.spec.rules, _scope(entry.parts, parts)))


def _rules(draft: Draft, place: Place, specs: Sequence[RuleSpec], scope: Scope) -> tuple[Rule, ...]:
    return tuple(_rule(draft, (*place, index, "check"), spec, scope) for index, spec in enumerate(specs))


def _rule(draft: Draft, place: Place, spec: RuleSpec, scope: Scope) -> Rule:
    trees = []
    for text in filter(None, (spec.check, spec.when)):
        try:
            trees.append(parse_rule(text, tuple(scope.columns)))
            scope.need(trees[-1], Kind.TRUTH)
            if not any(node.op == "column" for tree in trees for node in tree.walk()):
                raise RuleError("reads no column. Put a column's name in backticks if it looks like text.")
        except RuleError as error:
            where = place if text == spec.check else (*place[:-1], "when")
            raise draft.places.error(where, f'rule "{text[:200]}" {error}') from None
    operands = tuple(dict.fromkeys(name for tree in trees for name in tree.operands))
    equation = None if spec.when else equation_of(trees[0], scope)
    return Rule(spec.check, operands, spec.level, spec.message, equation, spec.when)


def _sign_off(draft: Draft, scope: Scope) -> Rule | Literal["always"] | None:
    text = draft.spec.sign_off
    if text is None or fold(text) in ("never", "false", "no"):
        return None
    if fold(text) in ("always", "true", "yes"):
        return "always"
    return _rule(draft, ("sign_off",), RuleSpec(check=text), scope)


def _folder(draft: Draft, name: str) -> str:
    path = PureWindowsPath(name)  # it reads both kinds of slash
    if path.anchor or ".." in path.parts or not path.parts:
        raise draft.places.error(
            ("watch",), f'"{name}" is not inside the workspace. Name a folder, such as "incoming".'
        )
    return path.as_posix()


def _locale(draft: Draft, name: str) -> str:
    from babel import Locale, UnknownLocaleError

    try:
        return str(Locale.parse(re.sub(r"[- ]", "_", name)))
    except (UnknownLocaleError, ValueError):
        message = f'"{name}" is not a locale. Give a language and a country, such as en_GB or de_DE.'
        raise draft.places.error(("locale",), message) from None
