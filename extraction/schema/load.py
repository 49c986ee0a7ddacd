"""A view as its author wrote it, checked as far as it can be without a model."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from extraction.core.errors import ViewError
from extraction.core.records import Json
from extraction.documents.text import decode
from extraction.schema.compile import compile_view
from extraction.schema.draft import Draft
from extraction.schema.extends import merged, offered_formulas
from extraction.schema.pydantic_models import view_of_model
from extraction.schema.source import MAX_CHARACTERS, Source, read_yaml, to_yaml
from extraction.schema.spec import PLAIN_ENTRY, Misplaced, ViewSpec, fold
from extraction.schema.suggest import suggestion

_EXAMPLE = 'Start with "columns:" and, indented under it, lines such as "total: The amount to pay".'
_EXPECTED = {
    "string_type": "should be text. If it holds a colon or brackets, put quotes around it",
    "string_too_short": "should not be empty",
    "too_short": "should not be empty",
    "bool_parsing": "should be true or false",
    "bool_type": "should be true or false",
    "int_parsing": "should be a whole number",
    "float_parsing": "should be a number, such as 0.95",
    "list_type": "should be a list, such as [a, b]",
    "dict_type": 'should hold indented "name: description" lines, with a space after each colon',
    "model_type": 'should be text, or indented "key: value" lines',
}


def load_view(source: str | Path | Mapping[str, Any] | type[BaseModel]) -> Draft:
    """Load a YAML file, a built-in view by name, a mapping or a pydantic model. Raises ViewError."""
    if isinstance(source, type) and issubclass(source, BaseModel):
        source = view_of_model(source)
    if isinstance(source, Mapping):
        return load_text(to_yaml(source), "view", Path.cwd())
    return _load_file(_found(source))


def view_text(source: str | Path) -> str:
    """A view's file as it was written."""
    return decode(_found(source).read_bytes())


def load_text(text: str, origin: str, folder: Path | None = None, within: tuple[Path, ...] = ()) -> Draft:
    """Load YAML text. `origin` names it in errors; other files are relative to `folder`.

    Text that has no folder can extend only a built-in view. `within` holds the files that are extending this one.
    """
    data, source = read_yaml(text, origin)
    if not isinstance(data, dict):
        raise source.error_at(1, f"this is not a view. {_EXAMPLE}")
    base = next((value for key, value in data.items() if fold(key) == "extends"), None)
    if not base:
        return _checked(data, text, source, folder)
    whole = _extended(data, base, source, folder, within)  # so that a stored view does not change with its base
    try:
        return _checked(whole, to_yaml(whole), source, folder)
    except ViewError as error:
        if not (unfit := offered_formulas(whole, data)):
            raise
        whole["columns"] = {name: column for name, column in whole["columns"].items() if name not in unfit}
        try:
            draft = _checked(whole, to_yaml(whole), source, folder)
        except ViewError:
            raise error from None
    draft.notes.append(f"{origin}: {', '.join(unfit)} of {base} is left out, as its formula does not fit your columns.")
    return draft


def _checked(data: Json, text: str, source: Source, folder: Path | None) -> Draft:
    try:
        spec = ViewSpec.model_validate(data)
    except ValidationError as error:
        raise _explained(error, source) from None
    draft = Draft(spec.name or Path(source.origin).stem, text, spec, source, folder)
    compile_view(draft, trial=True)
    return draft


def built_in_views() -> dict[str, Path]:
    """The views that ship with the package, by file stem."""
    package = Path(__file__).resolve().parents[1]
    folder = package / "views" if (package / "views").is_dir() else package.parent / "views"
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


def _extended(data: Json, name: Json, source: Source, folder: Path | None, within: tuple[Path, ...]) -> Json:
    if not isinstance(name, str):
        raise source.error(("extends",), '"extends" takes one view: the name of a built-in one, or a file.')
    beside = folder / name.replace("\\", "/") if folder else None
    try:
        path = beside.resolve() if beside and _is_file(beside) else _built_in(name)
    except ViewError as error:
        raise source.error(("extends",), str(error)) from None
    if path in within:
        raise source.error(("extends",), f"{name} extends itself, directly or through another view. Break the circle.")
    base = _load_file(path, (*within, path))
    try:
        return merged(read_yaml(base.source, str(path))[0], data, base.folder)
    except ValueError as error:
        raise source.error(("columns",), str(error)) from None


def _found(source: str | Path) -> Path:
    path = Path(source).expanduser()
    return path if _is_file(path) else _built_in(str(source))


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False


def _load_file(path: Path, within: tuple[Path, ...] = ()) -> Draft:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_CHARACTERS * 4 + 8)
    except OSError as error:
        raise ViewError(f"{path}: cannot read the view: {error.strerror}.") from None
    if data.startswith((b"%PDF", b"PK\x03\x04", b"{\\rtf")):
        raise ViewError(
            f"{path}: this is a document, not a view. A view is a plain text file of YAML, and comes first."
        )
    return load_text(decode(data), str(path), path.resolve().parent, within)


def _built_in(name: str) -> Path:
    views = built_in_views()
    if name.casefold() in views:
        return views[name.casefold()]
    for path in views.values():
        data, _ = read_yaml(path.read_text(encoding="utf-8"), str(path))
        if str(data.get("name")).casefold() == name.casefold():
            return path
    nearby = [str(path) for path in Path(name).parent.glob("*.y*ml")]
    advice = suggestion(name, [*views, *nearby], "views at hand")
    raise ViewError(f"{name}: there is no such view file, and no built-in view of that name. {advice}")


def _explained(error: ValidationError, source: Source) -> ViewError:
    fault = error.errors()[0]
    place = tuple(step for step in fault["loc"] if step not in ("[key]", PLAIN_ENTRY))
    key = next((step for step in reversed(place) if isinstance(step, str)), "the view")
    cause = fault.get("ctx", {}).get("error")
    if cause:
        return source.error((*place, cause.key) if isinstance(cause, Misplaced) else place, str(cause))
    if len(place) == 2 and place[0] == "columns" and isinstance(fault["input"], list) and key in ViewSpec.model_fields:
        return source.error(place, f'"{key}" is indented under "columns". Move it to the start of the line.')
    if fault["type"] == "missing":
        return source.error(place, f'"{key}" is missing. {_EXAMPLE if place == ("columns",) else "Add it."}')
    if fault["type"] == "literal_error":
        options = fault["ctx"]["expected"].split("'")[1::2]
        advice = suggestion(str(fault["input"]), options, "choices")
        return source.error(place, f'"{fault["input"]}" is not a {key}. {advice}')
    return source.error(place, f'"{key}" {_EXPECTED.get(fault["type"], fault["msg"].removeprefix("Input "))}.')
