"""From what a person types to the row and the column that they mean."""

from __future__ import annotations

import difflib
import os

from extraction.core.errors import UsageError
from extraction.schema.view import Column, View
from extraction.store import listing, rows, views
from extraction.store.database import Store
from extraction.store.rows import Head
from extraction.store.views import Edition


def rows_of(store: Store, file: str | os.PathLike[str], view: str | None = None) -> list[tuple[Edition, Head]]:
    """The file's row in this view, or in every view that has one. Never empty."""
    found = []
    for name in [view] if view else views.names(store):
        edition = views.current(store, name)
        if (row_id := listing.find(store, edition.view_id, file)) and (head := rows.head(store, row_id)):
            found.append((edition, head))
    if not found:
        raise UsageError(f'{store.root}: no row has the file "{os.fspath(file)}". Check the name, or run a view on it.')
    return found


def column_named(view: View, name: str) -> Column:
    names = [column.name for column in view.columns]
    alike = [name] if name in names else [other for other in names if other.casefold() == name.casefold()]
    if len(alike) == 1:
        return view.column(alike[0])
    close = difflib.get_close_matches(name, names, n=1)
    advice = f'Did you mean "{close[0]}"?' if close else f"It has {', '.join(names)}."
    raise UsageError(f'The view "{view.name}" has no column "{name}". {advice}')


def read_column_named(view: View, name: str) -> Column:
    """A column that can be read again or decided on, which a formula cannot."""
    column = column_named(view, name)
    if column.formula:
        operands = " or ".join(view.behind([column.name])) or "the view"
        raise UsageError(f'{column.name} is worked out by "{column.formula.text}". Go to {operands} instead.')
    return column


def row_of(store: Store, file: str | os.PathLike[str], view: str | None = None) -> tuple[Edition, Head]:
    """The one row that a person means to change."""
    found = rows_of(store, file, view)
    if len(found) > 1:
        names = " and ".join(f'"{edition.view.name}"' for edition, _ in found)
        raise UsageError(f"{os.fspath(file)} has a row in {names}. Name one with --view.")
    return found[0]


def edition_of(store: Store, head: Head) -> Edition:
    """The current edition of the row's view."""
    return views.current(store, views.name_of(store, head.view_id))


def original_of(store: Store, head: Head) -> Head:
    """The row whose cells this one shows, as it stands: its own, unless it is a duplicate."""
    return rows.head(store, head.duplicate_of or head.id) or head


def path_of(store: Store, row_id: int) -> str:
    return rows.name_of(store, row_id) or "The file"
