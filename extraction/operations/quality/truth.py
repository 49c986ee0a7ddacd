"""Reading a user's own labels, from CSV or JSON Lines, as values of a view's columns."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from extraction.core.errors import UsageError
from extraction.core.records import Json
from extraction.documents.text import decode
from extraction.operations.holds.conventions import DECIMAL_COMMA, enter_among, examples
from extraction.operations.holds.tables import read_table
from extraction.schema.view import Column, ColumnType, Shape, View
from extraction.values.words import fold

UNKNOWN = "?"
_NUMBERS = (ColumnType.DECIMAL, ColumnType.INTEGER)
_FORMULA_GUARD = re.compile(r"^'(?=\s*[=+\-@＝＋－＠])")
"""The apostrophe that our CSV export puts before text that a spreadsheet would take for a formula."""


@dataclass(frozen=True, slots=True)
class Label:
    line: int
    file: str
    values: dict[str, Json]
    """None where the document has no such value. A column that is left out is unknown."""


@dataclass(frozen=True, slots=True)
class Truth:
    path: Path
    labels: list[Label]
    ignored: list[str]
    """Headers or keys that are not columns of the view."""


def read_truth(path: Path, view: View) -> Truth:
    names = [column.name for column in view.columns]
    own = "_file" if "file" in names else "file"
    as_json = path.suffix.lower() in (".jsonl", ".ndjson", ".json")
    raw = list(_json_lines(path, own) if as_json else _csv(path, own, names))
    by_fold = {fold(name): name for name in names}
    spelled = {key: key if key in names else by_fold.get(fold(key)) for label in raw for key in label.values}
    if not any(spelled.values()):
        raise UsageError(f"{path}: it labels no column of this view. Give values for some of {', '.join(names)}.")
    typist = _Typist(view, raw, spelled)
    labels = []
    for label in raw:
        given = {name: value for key, value in label.values.items() if (name := spelled[key]) and value != UNKNOWN}
        try:
            labels.append(Label(label.line, label.file, {n: typist.typed(n, value) for n, value in given.items()}))
        except UsageError as error:
            raise UsageError(f"{path}:{label.line}: {error}") from None
    return Truth(path, labels, [key for key, name in spelled.items() if not name and key.lstrip("_") != "status"])


def _csv(path: Path, own: str, names: list[str]) -> Iterator[Label]:
    for line, guarded in read_table(path, [own], names).records:
        cells = {header: _FORMULA_GUARD.sub("", text) for header, text in guarded.items()}
        if not (file := cells.pop(own)):
            raise UsageError(f'{path}:{line}: "{own}" is empty. Name the document that this line is about.')
        yield Label(line, file, cells)


def _json_lines(path: Path, own: str) -> Iterator[Label]:
    try:
        text = decode(path.read_bytes())
    except OSError as error:
        raise UsageError(f"{path}: cannot read these labels: {error.strerror}. Check the path.") from None
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            entry = json.loads(line, parse_float=Decimal)
        except (ValueError, RecursionError):
            entry = None
        entry = entry if isinstance(entry, dict) else {}
        nested = next((entry[key] for key in ("truth", "values") if isinstance(entry.get(key), dict)), None)
        file = entry.pop(own if nested is None else "file", None)
        if not file or not isinstance(file, str):
            raise UsageError(f'{path}:{number}: each line must be one JSON object, like {{"{own}": "a.pdf", ...}}.')
        part = entry.get("part") if nested is not None else None
        yield Label(number, f"{file}#{part}" if part else file, entry if nested is None else nested)


class _Typist:
    """Types labels as a person's entries. Where one could be read two ways, the file's other labels decide."""

    def __init__(self, view: View, labels: list[Label], spelled: dict[str, str | None]) -> None:
        self._view = view
        kinds = {key: view.column(name).type for key, name in spelled.items() if name}
        texts = [(kinds.get(k), v) for label in labels for k, v in label.values.items() if isinstance(v, str)]
        numbers = [text for kind, text in texts if kind in _NUMBERS]
        days = [text for kind, text in texts if kind is ColumnType.DATETIME]
        self._points = not any(map(DECIMAL_COMMA.match, numbers))
        self._telling = [*examples(ColumnType.DECIMAL, numbers), *examples(ColumnType.DATETIME, days)]

    def typed(self, name: str, value: Json) -> Json:
        column = self._view.column(name)
        if isinstance(value, str) and column.shape is Shape.LIST and not value.lstrip().startswith("["):
            value = [entry for entry in value.split(";") if entry.strip()]
        elif isinstance(value, str) and column.shape in (Shape.RECORDS, Shape.RECORD, Shape.LIST) and value:
            with suppress(ValueError):  # `enter` says what is wrong with it
                value = json.loads(value, parse_float=Decimal)
        value = self._exact(column, value)
        return _labelled_fields(column, enter_among(self._view, name, value, self._telling), value)

    def _exact(self, column: Column, value: Json) -> Json:
        """In a file with no decimal comma, 1.250 is not a thousand and a quarter."""
        if isinstance(value, list) and column.shape in (Shape.RECORDS, Shape.LIST):
            return [self._exact(column.parts[0] if column.shape is Shape.LIST else column, entry) for entry in value]
        if isinstance(value, dict):
            parts = {part.name: part for part in column.parts}
            return {key: self._exact(parts[key], entry) if key in parts else entry for key, entry in value.items()}
        plain = self._points and column.type in _NUMBERS and re.fullmatch(r"-?\d+\.\d+", str(value))
        return Decimal(value) if plain else value


def _labelled_fields(column: Column, entered: Json, given: Json) -> Json:
    """A record's field that was left out is unknown, not empty."""
    if entered and column.shape is Shape.RECORDS:
        return [{key: record[key] for key in original} for record, original in zip(entered, given, strict=True)]
    return {key: entered[key] for key in given} if entered and column.shape is Shape.RECORD else entered
