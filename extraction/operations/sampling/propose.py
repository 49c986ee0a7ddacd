"""A first view from a few sample files. Nothing is kept in a workspace."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from extraction.core.errors import DocumentError, UsageError
from extraction.documents.pool import ParserPool
from extraction.models import notice
from extraction.models.caller import Caller
from extraction.operations.files import sources
from extraction.operations.sampling.asking import asked_columns
from extraction.operations.sampling.captions import shared_columns
from extraction.operations.session import Options, destination
from extraction.page.sheet import Sheet
from extraction.schema.describing.starter import Proposal
from extraction.store.database import Store

_SAMPLES = 5
"""Enough to tell what the documents share, and quick even if they are scans."""


def propose(paths: Sequence[str], options: Options, tell: Callable[[str], None]) -> tuple[str, list[Proposal]]:
    """What each document is, where a model says so, and the columns."""
    endpoints = options.endpoints()[:1]
    sheets = _read(paths, options.passwords, tell)
    about, columns = "", shared_columns(sheets)
    if endpoints:
        for sentence in (destination(endpoints), *notice.warnings(endpoints)):
            tell(sentence)
        with Caller(endpoints=endpoints) as caller:
            about, asked = asked_columns(sheets, caller.ask, endpoints[0].traits)
        if not asked:
            about = ""
            tell("The samples print none of the model's examples, so these columns come from the captions alone.")
        # The model is asked for single values only; the tables' headings give the lists.
        columns = [*asked, *(column for column in columns if column.fields)] if asked else columns
    if not columns:
        advice = "Say in a sentence what to extract" + ("." if endpoints else ", or name a model with --model.")
        raise UsageError(f"The samples print no captions with values. {advice}")
    return about, columns


def _read(paths: Sequence[str], passwords: Sequence[str], tell: Callable[[str], None]) -> list[Sheet]:
    sheets: list[Sheet] = []
    with TemporaryDirectory() as folder, Store(Path(folder), create=True) as store, ParserPool(passwords, 1) as pool:
        for source in sources.gather(store, paths).sources:
            try:
                sheets.append(Sheet(pool.submit(source.read()).result()))
            except DocumentError as error:
                tell(f"{source.path} is left out: {error}")
            if len(sheets) == _SAMPLES:
                break
    if not sheets:
        raise UsageError(f"{', '.join(paths)}: no sample could be read. Name a folder that holds documents.")
    return sheets
