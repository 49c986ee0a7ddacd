"""Helping someone with no view file: proposing columns, trying a view on a document, and adding a column."""

from __future__ import annotations

import tempfile
from collections.abc import Mapping
from pathlib import Path

from extraction.core.errors import UsageError
from extraction.core.records import Json
from extraction.operations.files import folders
from extraction.operations.files.sources import Inputs, from_bytes
from extraction.operations.run.batch import run_view
from extraction.operations.session import Options
from extraction.schema.describing.starter import drafted
from extraction.schema.draft import Draft
from extraction.schema.load import load_text
from extraction.schema.source import read_yaml, to_yaml
from extraction.schema.spec import as_mapping, fold
from extraction.store import listing, views
from extraction.store.database import Store


def proposed(wanted: str) -> dict[str, Json]:
    """A view with a column for each thing that is asked for, as `metaviews new` drafts it."""
    view: dict[str, Json] = read_yaml(drafted(wanted, "Draft"), "view")[0]
    return view


def tried(store: Store, draft: Draft, name: str, data: bytes, options: Options) -> dict[str, Json]:
    """The row that a document would get. The run has a workspace of its own, so this one keeps nothing of it."""
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder) / "trial", create=True) as scratch:
        for lookup in draft.spec.lookups:
            path = lookup.file.removeprefix(folders.INSIDE)
            folders.write(scratch, path, folders.read(store, path), "trial")
        report = run_view(scratch, draft, Inputs([from_bytes(name, data)]), options)
        if report.stopped:
            raise report.stopped
        ids = listing.select(scratch, report.edition.view_id)
        return next(listing.records(scratch, report.edition, ids)) | {"documents": len(ids)}


def with_column(store: Store, view: str, name: str, column: Mapping[str, str]) -> Draft:
    """The view as it was last run, with one more column at its end."""
    draft = views.draft(store, view)
    if any(name.casefold() == other.casefold() for other in draft.spec.columns):
        raise UsageError(f'The view "{draft.name}" has a column called "{name}" already. Use another name.')
    written, _ = read_yaml(draft.source, draft.places.origin)
    key = next(key for key in written if fold(key) == "columns")
    columns = as_mapping(written[key]) | {name: column}
    return load_text(to_yaml(written | {key: columns}), draft.places.origin, draft.folder)
