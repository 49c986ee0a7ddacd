"""`extends`: a view that starts from another."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from extraction.core.records import Json
from extraction.schema.spec import STORED, ColumnSpec, as_mapping, fold, listed

_ADDED_TO = ("rules", "unique", "lookups")


def merged(base: dict[str, Json], own: dict[str, Json], base_folder: Path | None) -> dict[str, Json]:
    """Columns are joined key by key, lists of rules are added to, and any other key replaces the base's.

    The view's own rules come first, so that an error in one still points at its line.
    """
    base, own = _folded(base), _folded(own)
    if "lookups" in base and base_folder:
        lookups = map(_folded, listed(base["lookups"]))
        base["lookups"] = [lookup | {"file": _anchored(lookup["file"], base_folder)} for lookup in lookups]
    joined = {key: value for key, value in base.items() if key != "name"} | own
    for key in _ADDED_TO:
        if key in base and key in own:
            joined[key] = [*listed(own[key]), *listed(base[key])]
    if isinstance(base.get("exports"), dict) and isinstance(own.get("exports"), dict):
        joined["exports"] = base["exports"] | own["exports"]
    columns, changes = as_mapping(base["columns"]), as_mapping(own.get("columns", {}))
    if isinstance(changes, dict):
        joined["columns"] = columns | {name: _column(columns.get(name), change) for name, change in changes.items()}
    del joined["extends"]
    return joined


def with_labels(view: dict[str, Json], name: str, labels: Mapping[str, Sequence[str]], folder: Path | None) -> Json:
    """A view that gives these columns these labels, and is otherwise the same. It may be saved in another folder."""
    columns = {column: {"labels": list(captions)} for column, captions in labels.items()}
    return {"name": name} | merged(view, {"extends": name, "columns": columns}, folder)


def _anchored(file: str, folder: Path) -> str:
    return file if file.startswith(STORED) else str(folder / file)


def _column(base: Json, own: Json) -> Json:
    if base is None or not isinstance(own, str | dict | None):
        return own
    base, own = (_folded(c if isinstance(c, dict) else ColumnSpec.long_form(c)) for c in (base, own))
    return own if "formula" in own or not _is_inherited(base) else base | own


def _is_inherited(column: dict[str, Json]) -> bool:
    return ColumnSpec.model_validate(column).inherit


def offered_formulas(joined: dict[str, Json], own: dict[str, Json]) -> list[str]:
    """The base's formula columns with `inherit: false`. They give way where the view has made their operands unfit."""
    columns, changes = joined["columns"], as_mapping(_folded(own).get("columns", {}))
    if not (isinstance(columns, dict) and isinstance(changes, dict)):
        return []
    bases = {name: _folded(c) for name, c in columns.items() if name not in changes and isinstance(c, dict)}
    return [name for name, column in bases.items() if "formula" in column and not _is_inherited(column)]


def _folded(mapping: dict[str, Json]) -> dict[str, Json]:
    return {fold(key): value for key, value in mapping.items() if value is not None}
