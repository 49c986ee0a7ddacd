"""Values and verdicts in words, for people who read a report or a spreadsheet."""

from __future__ import annotations

from extraction.core.records import Json, Status

MEANINGS = {
    Status.VERIFIED: "Typed, on the page, valid and corroborated.",
    Status.APPROVED: "A person approved or corrected it.",
    Status.REVIEW: "Needs a person. The best value found is shown.",
    Status.UNCHECKED: "Written by the model, so it cannot be verified.",
    Status.REJECTED: "A person rejected it.",
    Status.DUPLICATE: "The same bytes as another file.",
    Status.FAILED: "The file could not be read.",
    Status.PENDING: "The run stopped before it was settled.",
}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def short_path(path: str) -> str:
    folder, _, name = path.rpartition("/")
    return f"…/{name}" if folder and len(path) > 28 else path


def in_full(value: Json) -> str:
    if isinstance(value, list):
        return ("\n" if _is_nested(value) else "; ").join(map(in_full, value))
    if isinstance(value, dict):
        return ", ".join(f"{name}: {in_full(part)}" for name, part in value.items() if part is not None)
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def in_brief(value: Json) -> str:
    return count(len(value), "record") if isinstance(value, list) and _is_nested(value) else in_full(value)


def is_table(value: Json) -> bool:
    """A list of records that all have the same fields."""
    if not (isinstance(value, list) and value):
        return False
    return all(isinstance(entry, dict) and entry.keys() == value[0].keys() for entry in value)


def _is_nested(value: list[Json]) -> bool:
    return any(isinstance(entry, dict | list) for entry in value)


def reason(problem: dict[str, Json]) -> str:
    return f"{'Warning: ' if problem.get('level') == 'warn' else ''}{problem['message']}"


def cell_note(cell: dict[str, Json]) -> str:
    """A cell's status, its problems and its place, one a line."""
    confidence = "" if cell["confidence"] is None else f", confidence {cell['confidence']:.2f}"
    place = [f'Page {cell["page"]}: "{" ".join(cell["quote"].split())[:200]}"'] if cell["page"] else []
    return "\n".join([f"{cell['status']}{confidence}", *map(reason, cell["problems"]), *place])


def row_reasons(record: dict[str, Json]) -> list[str]:
    """Each problem of a row once, with the columns that it concerns."""
    own = [reason(problem) for problem in record["problems"]]
    columns: dict[str, list[str]] = {}
    for name, cell in record["cells"].items() if record["status"] != Status.DUPLICATE else ():
        for text in dict.fromkeys(map(reason, cell["problems"])):
            columns.setdefault(text, []).append(name)
    return own + [f"{', '.join(names)}: {text}" for text, names in columns.items() if text not in own]
