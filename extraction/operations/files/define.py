"""Loading a view that a key has sent. Unlike a view in a file, it can name nothing outside the workspace."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from extraction.core.errors import UsageError
from extraction.operations.files import folders
from extraction.operations.files.folders import INCOMING, INSIDE, OUTGOING
from extraction.schema.draft import Draft
from extraction.schema.load import built_in_views, load_text
from extraction.schema.source import read_yaml, to_yaml
from extraction.schema.spec import fold
from extraction.store import views
from extraction.store.database import Store


def load_given(store: Store, view: str | Mapping[str, Any], replace: bool = False) -> Draft:
    """From YAML text, a mapping, or the name of a built-in view; never from a path. Raises UsageError."""
    text = view if isinstance(view, str) else to_yaml(view)
    if built_in := built_in_views().get(text.strip().casefold()):
        text = built_in.read_text(encoding="utf-8")
    _check_base(text)
    draft = load_text(text, "view")
    if not draft.spec.name:
        raise UsageError('The view has no name. Begin it with a line such as "name: Bills".')
    if any(folders.is_outgoing(folders.clean(folder, folder=True)) for folder in draft.spec.watch):
        raise draft.places.error(("watch",), f"no view can watch {'/, '.join(OUTGOING)}/. Name another folder.")
    for index in range(len(draft.spec.lookups)):
        _check_lookup(store, draft, index)
    if not replace and views.sources(store).get(draft.name) not in (None, draft.source):
        raise UsageError(f'There is a view called "{draft.name}" already. Use another name, or give replace: true.')
    return draft


def _check_base(text: str) -> None:
    """Before loading, which would look on the disk for views to suggest."""
    data, places = read_yaml(text, "view")
    for key, base in data.items() if isinstance(data, dict) else ():
        if fold(key) == "extends" and base and str(base).casefold() not in built_in_views():
            raise places.error(("extends",), f"only a built-in view can be extended: {', '.join(built_in_views())}.")


def _check_lookup(store: Store, draft: Draft, index: int) -> None:
    name = draft.spec.lookups[index].file
    try:
        if not name.startswith(INSIDE):
            raise UsageError(f"a lookup can only be a file in the workspace, such as {INSIDE}lists/suppliers.csv.")
        path = folders.path_of(folders.find(store, name.removeprefix(INSIDE)))
        if name != INSIDE + path:
            raise UsageError(f"write it as {INSIDE}{path}.")
        if path.split("/")[0] in (INCOMING, *OUTGOING):
            raise UsageError(f"{path} is in one of the loop's folders. Keep a lookup in another, such as lists/.")
    except UsageError as error:
        raise draft.places.error(("lookups", index, "file"), str(error)) from None
