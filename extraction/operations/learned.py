"""The captions that a view has learned in a workspace, to show and to keep as `labels`."""

from __future__ import annotations

from dataclasses import replace

from extraction.loop.knowledge import Knowledge
from extraction.schema.compile import Compiled
from extraction.schema.draft import Draft
from extraction.schema.extends import with_labels
from extraction.schema.source import read_yaml, to_yaml
from extraction.schema.view import View
from extraction.store import lessons
from extraction.store.database import Store


def with_learned(store: Store, view_id: int, compiled: Compiled) -> Compiled:
    knowledge = Knowledge().taught(lessons.between(store, view_id))
    return replace(compiled, view=knowledge.with_captions(compiled.view))


def labelled_text(draft: Draft, view: View) -> str:
    """The view's YAML with what it has learned after each column's own labels."""
    labels = {column.name: (*column.labels, *column.learned) for column in view.columns if column.learned}
    written, _ = read_yaml(draft.source, draft.name)
    return to_yaml(with_labels(written, draft.name, labels, draft.folder))
