"""What a run does before its work, so that rules from outside the documents hold from the first row on."""

from __future__ import annotations

from extraction.operations.holds import lookups, python_checks, unique
from extraction.operations.progress import Progress
from extraction.schema.compile import compile_view
from extraction.schema.draft import Draft
from extraction.schema.load import load_text
from extraction.store import views
from extraction.store.database import Store
from extraction.store.views import Edition


def runnable(store: Store, draft: Draft, progress: Progress) -> Draft:
    """The draft with the Python checks of its last run, unless it says which it has. Lookup files are tried."""
    if draft.spec.lookups:
        _, pins = views.register(store, draft.name)
        lookups.stamp(store, compile_view(draft, pins).view)
    stored = views.sources(store).get(draft.name)
    if draft.spec.python_checks is not None or stored is None:
        return draft
    notes = load_text(stored, draft.name).spec.python_checks or []
    if not (kept := [note for note in notes if set(note.columns) <= draft.spec.columns.keys()]):
        return draft
    names = ", ".join(dict.fromkeys(name for note in kept for name in note.columns))
    progress.notice(f"Checks from Python still apply to {names}. To drop them, run extraction.View(..., checks={{}}).")
    return draft.with_check_notes(kept)


def prepare(store: Store, edition: Edition) -> None:
    unique.enrol(store, edition)
    python_checks.reopen_unseen(store, edition)
