"""Joins what a column's author wrote with what its description implies."""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from typing import Any

from pydantic import BaseModel

from extraction.core.errors import ViewError
from extraction.core.records import Json
from extraction.schema.describing import phrases
from extraction.schema.describing.cues import plain
from extraction.schema.describing.infer import STATED, Inferred, infer
from extraction.schema.draft import Draft
from extraction.schema.keys import fingerprint
from extraction.schema.kinds import fits, is_date
from extraction.schema.source import Place
from extraction.schema.spec import PLAIN_ENTRY, ColumnSpec
from extraction.schema.view import Bound, Column, ColumnType, Mode, Shape

_NUMBERS, _DATES = ("integer", "decimal"), ("date", "datetime")
_SUITED_TYPES = {
    "min": _NUMBERS + _DATES,
    "max": _NUMBERS + _DATES,
    "precision": ("date",),
    "pattern": ("text", "url"),
    "format": ("text",),
    "choices": ("text", *_NUMBERS),
    "items": ("json",),
    "fields": ("json",),
}


@dataclass(eq=False)
class Entry:
    """A column or field on its way to being compiled."""

    name: str
    key: str
    path: str
    place: Place
    spec: ColumnSpec
    wording: str
    """A fingerprint of what the inference rests on."""
    inferred: Inferred
    shape: Shape | None = None
    parts: list[Entry] = field(default_factory=list)
    pinned: bool = True

    @property
    def states_its_type(self) -> bool:
        return _stated_type(self.spec) is not None

    @property
    def is_open(self) -> bool:
        return not self.inferred.settled


class Builder:
    def __init__(self, draft: Draft, pins: Mapping[str, Json]) -> None:
        self.draft, self.old_pins = draft, pins
        self.entries = self._entries(draft.spec.columns, ("columns",), "")
        rules = [*draft.spec.rules, *(rule for entry in self.everything() for rule in entry.spec.rules)]
        texts = [draft.spec.sign_off, *(entry.spec.formula for entry in self.entries)]
        self._rule_text = " ".join([*filter(None, texts), *(f"{rule.check} {rule.when}" for rule in rules)])

    def may_be_in_a_rule(self, entry: Entry) -> bool:
        return str(entry.place[1]).replace("`", "``") in self._rule_text or entry.name in self._rule_text

    def everything(self, entries: Sequence[Entry] | None = None) -> Iterator[Entry]:
        for entry in self.entries if entries is None else entries:
            yield entry
            yield from self.everything(entry.parts)

    def undecided(self) -> list[Entry]:
        """Open entries, but not the fields of one, which go if it turns out not to be a list."""
        unsure = {part for entry in self.everything() if entry.is_open for part in entry.parts}
        return [entry for entry in self.everything() if entry.is_open and entry not in unsure]

    def pins(self) -> dict[str, Json]:
        kept = (entry for entry in self.everything() if entry.pinned and not entry.is_open)
        return {entry.path: {"wording": entry.wording, **entry.inferred.model_dump(mode="json")} for entry in kept}

    def reasons(self) -> dict[str, dict[str, str]]:
        return {entry.path: _reasons(entry) for entry in self.everything()}

    def _entries(self, specs: Mapping[str, ColumnSpec], place: Place, prefix: str, nested: bool = False) -> list[Entry]:
        keys = _keys(list(specs))
        return [self._entry(name, keys[name], prefix, (*place, name), spec, nested) for name, spec in specs.items()]

    def _entry(self, name: str, key: str, prefix: str, place: Place, spec: ColumnSpec, nested: bool) -> Entry:
        path, stated = prefix + name.replace(".", "\\."), _stated_type(spec)
        wording = fingerprint([name, spec.description, spec.type, bool(spec.items or spec.fields)])
        if spec.formula:  # its type follows from the formula, and its name and description imply nothing
            given = infer("", "", stated or (("text",), "its formula gives it"), nested)
            return Entry(name, key, path, place, spec, wording, given, pinned=False)
        pin = self.old_pins.get(path)
        inferred = Inferred.model_validate(pin) if pin and pin.get("wording") == wording else None
        if inferred is None or (stated and inferred.type not in stated[0]):
            inferred = infer(name, spec.description, stated, nested)
        entry = Entry(name, key, path, place, spec, wording, inferred)
        self.retype(entry, inferred)
        return entry

    def retype(self, entry: Entry, inferred: Inferred) -> None:
        entry.inferred, entry.shape, entry.parts = inferred, None, []
        if inferred.type == "json":
            entry.shape, specs, under = self._shape(entry)
            entry.parts = self._entries(specs, (*entry.place, under), f"{entry.path}.", nested=True)

    def _shape(self, entry: Entry) -> tuple[Shape, Mapping[str, ColumnSpec], str]:
        spec, inferred = entry.spec, entry.inferred
        if spec.items is not None and spec.fields is not None:
            raise self._error(entry, "fields", 'has both "items" and "fields". Keep "items" for a list of records.')
        if {} in (spec.items, spec.fields):
            raise self._error(entry, "items", "has no fields. Name at least one.")
        if spec.items and PLAIN_ENTRY in spec.items:
            return Shape.LIST, {"item": spec.items[PLAIN_ENTRY]}, "items"
        if spec.items:
            return Shape.RECORDS, spec.items, "items"
        if spec.fields:
            return Shape.RECORD, spec.fields, "fields"
        parts = {name: ColumnSpec.model_validate(part) for name, part in inferred.parts.items()}
        return inferred.shape or Shape.FREE, parts, "description"

    def column(self, entry: Entry) -> Column:
        spec, inferred = entry.spec, entry.inferred
        self._check_keys(entry)
        choices = tuple(dict.fromkeys(spec.choices or inferred.choices))
        return Column(
            name=entry.name,
            key=entry.key,
            description=spec.description.strip() or entry.name.replace("_", " "),
            type=ColumnType("datetime" if inferred.type == "date" else inferred.type),
            mode=_mode(entry)[0],
            required=inferred.required if spec.required is None else spec.required,
            blocking=spec.blocking,
            day_only=inferred.type == "date",
            precision=spec.precision or inferred.precision or "day",
            printed_only=_is_printed_only(spec),
            labels=tuple(spec.labels),
            not_labels=tuple(spec.not_labels),
            place=spec.place,
            xml=tuple(spec.xml),
            pattern=spec.pattern,
            choices=choices,
            format=spec.format or inferred.format,
            shape=entry.shape,
            parts=tuple(map(self.column, entry.parts)),
            **self._range(entry),
        )

    def _check_keys(self, entry: Entry) -> None:
        spec, kind = entry.spec, entry.inferred.type
        for key, types in _SUITED_TYPES.items():
            if getattr(spec, key) and kind not in types:
                raise self._error(entry, key, f'is {kind}, so it cannot have "{key}". Remove that, or set "type:".')
        if spec.formula and (len(entry.place) > 2 or kind == "json"):
            raise self._error(entry, "formula", "cannot have a formula: only a column of single values can.")
        if spec.unique and len(entry.place) > 2:
            raise self._error(entry, "unique", 'is a field, and only columns can be unique. Remove "unique".')
        if kind in _NUMBERS and not all(map(_is_number, spec.choices)):
            raise self._error(entry, "choices", f"is {kind}, so its choices must be numbers.")
        try:
            re.compile(spec.pattern or "")
        except (re.error, OverflowError, RecursionError) as error:
            raise self._error(entry, "pattern", f"has a pattern that is not a regular expression: {error}.") from None

    def _range(self, entry: Entry) -> dict[str, Any]:
        low = self._bound(entry, "min", entry.spec.min or entry.inferred.min)
        high = self._bound(entry, "max", entry.spec.max or entry.inferred.max)
        order: Any = Decimal if entry.inferred.type in _NUMBERS else str
        if low and high and order(low.value) > order(high.value):
            raise self._error(entry, "min", f"has a min of {low.value}, above its max of {high.value}. Swap them.")
        return {"minimum": low, "maximum": high}

    def _bound(self, entry: Entry, key: str, text: str | None) -> Bound | None:
        if text is None:
            return None
        sign = ">" if key == "min" else "<"
        value = text.removeprefix(sign).removeprefix("=").strip()
        numeric = entry.inferred.type in _NUMBERS
        if not (_is_number(value) if numeric else is_date(value)):
            form = "a number like 10000.50, with no comma or unit" if numeric else "a date like 2026-01-31"
            raise self._error(entry, key, f'has a {key} of "{text}". Write {form}.')
        exclusive = text.startswith(sign) and not text.startswith(f"{sign}=")
        return Bound(f"{Decimal(value):f}" if numeric else value, exclusive)

    def _error(self, entry: Entry, key: str, message: str) -> ViewError:
        return self.draft.places.error((*entry.place, key), f'"{entry.name}" {message}')


def _is_number(text: str) -> bool:
    try:
        return fits(Decimal(text))
    except InvalidOperation:
        return False


def _stated_type(spec: ColumnSpec) -> tuple[tuple[str, ...], str] | None:
    """The types that the column's other keys allow, the likeliest first, and why."""
    if spec.type:
        return (spec.type,), STATED
    if spec.items is not None or spec.fields is not None:
        return ("json",), "it has items or fields"
    if spec.precision:
        return ("date",), 'it has "precision"'
    if limit := spec.min or spec.max:
        return (_DATES if is_date(limit.lstrip("<>= ")) else ("decimal", "integer", *_DATES)), "it has a min or max"
    for key in ("pattern", "format", "choices"):
        if getattr(spec, key):
            numbered = key != "choices" or all(map(_is_number, spec.choices))
            return (_SUITED_TYPES[key] if numbered else ("text",)), f'it has "{key}"'
    return None


def _is_printed_only(spec: ColumnSpec) -> bool:
    return bool(phrases.printed_only(spec.description)) if spec.printed_only is None else spec.printed_only


def _mode(entry: Entry) -> tuple[Mode, str]:
    spec, inferred = entry.spec, entry.inferred
    if spec.formula:
        return Mode.COMPUTED, "it has a formula"
    if spec.mode:
        return Mode(spec.mode), STATED
    if (spec.format or inferred.format) == "currency":
        return Mode.NORMALISED, "a symbol or name becomes a currency code"
    if inferred.type == "boolean":
        return Mode.JUDGED, "true or false is judged from a quote"
    if inferred.type == "text" and (spec.choices or inferred.choices):
        return Mode.JUDGED, "a choice is judged from a quote"
    if inferred.written:
        return Mode.WRITTEN, inferred.reasons["written"]
    return Mode.COPIED, "the value is printed on the page"


def _reasons(entry: Entry) -> dict[str, str]:
    reasons = {"type": "", "mode": _mode(entry)[1], "required": "nothing says that it is"} | entry.inferred.reasons
    reasons.pop("written", None)
    given = ("required", "format", "choices", "min", "max", "pattern", "precision", "printed_only")
    if said := phrases.printed_only(entry.spec.description):
        reasons["printed_only"] = f'it says "{said.words}"'
    return reasons | {key: STATED for key in given if getattr(entry.spec, key) not in (None, [])}


def _keys(names: Sequence[str]) -> dict[str, str]:
    """An identifier for each name. A name that is one already keeps it, whatever its siblings are called."""
    keys: dict[str, str] = {}
    for name in sorted(names, key=lambda name: _identifier(name) != name):
        key = _identifier(name)
        keys[name] = f"{key}_{fingerprint(name)[:6]}" if key in keys.values() else key
    return keys


def _identifier(name: str) -> str:
    key = re.sub(r"[^a-z0-9]+", "_", plain(name)).strip("_")[:48]
    if not key[:1].isalpha():
        return f"column_{key or fingerprint(name)[:6]}"
    return f"{key}_value" if keyword.iskeyword(key) or key in dir(BaseModel) else key
