"""The grid, its evidence and its charts as HTML, for notebooks and for the .html export. Templates escape all text."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from PIL.Image import Image

from extraction.core.errors import DocumentError, UsageError
from extraction.core.records import Json, Status
from extraction.grid import wording
from extraction.grid.display import evidence
from extraction.grid.display.charts import charts
from extraction.grid.display.evidence import Picture
from extraction.grid.display.palette import PALETTE
from extraction.grid.display.pictures import encoded, trimmed
from extraction.grid.display.tally import tally
from extraction.grid.extract import Extract
from extraction.schema.view import ColumnType

NOTEBOOK_ROWS = 25
EVIDENCE_ROWS = 500
"""Cuttings take about 70 kB a row, and a browser must still open the report."""


@dataclass(frozen=True, repr=False)
class Drawing:
    """Draws itself in a notebook, and prints as text elsewhere."""

    _html: str
    _text: str
    _image: Image | None = None

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it as `.html`, or a page as `.png`."""
        page = _render("page.html", title="Metadata Views", body=self._html).encode("utf-8", "replace")
        forms = {".html": page} | ({".png": encoded(self._image)} if self._image else {})
        target = Path(path).expanduser()
        if target.suffix.lower() not in forms:
            raise UsageError(f"{target}: this can be saved as {' or '.join(forms)}.")
        target.write_bytes(forms[target.suffix.lower()])

    def _repr_html_(self) -> str:
        return self._html

    def _repr_png_(self) -> bytes | None:
        return encoded(self._image) if self._image else None

    def __repr__(self) -> str:
        return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in self._text.split("\n"))


def grid_html(extract: Extract) -> str:
    """The first rows. Of a long grid, those that need a person come first."""
    ids = extract.ids if len(extract.ids) <= NOTEBOOK_ROWS else _doubtful_first(extract)[:NOTEBOOK_ROWS]
    return _render("grid.html", **_table(extract, ids), hidden=len(extract.ids) - len(ids))


def show(extract: Extract, column: str | None, passwords: Sequence[str]) -> Drawing:
    """The pages of the extract's one row, with one column marked, or all."""
    (record,) = extract.records()
    cells = {name: cell for name, cell in record["cells"].items() if column in (None, name)}
    try:
        pages = evidence.marked_pages(evidence.document_of(extract.store, extract.ids[0]), cells.values(), passwords)
    except DocumentError as error:
        raise DocumentError(f"{record['file']}: {error}", error.code) from None
    pictures = [Picture.of(trimmed(image), number) for number, image in pages.items()]
    html = _render("shown.html", record=record, cells=cells, pictures=pictures)
    lines = [f"{n} = {wording.in_brief(record['values'][n])}: {wording.cell_note(cell)}" for n, cell in cells.items()]
    return Drawing(html, "\n".join([f"{record['file']}: {record['status']}", *lines]), next(iter(pages.values())))


def report(extract: Extract) -> Drawing:
    drawn = charts(tally(extract))
    return Drawing(_render("charts.html", charts=drawn), "\n".join(map(str, drawn)))


def whole_report(extract: Extract) -> Iterator[str]:
    """One page that needs no other file, a piece at a time."""
    read = set(extract.ids) - set(extract.having(Status.FAILED, Status.DUPLICATE))
    evidenced = [row_id for row_id in _doubtful_first(extract) if row_id in read][:EVIDENCE_ROWS]
    return _template("report.html").generate(
        **_table(extract, extract.ids),
        title=extract.view.name,
        written=datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC"),
        left_out=extract.counts(extract.left_out),
        anchors=set(evidenced),
        without_evidence=len(read) - len(evidenced),
        documents=(_document(extract, *row) for row in zip(evidenced, extract.records(evidenced), strict=True)),
        charts=charts(tally(extract)),
    )


def _doubtful_first(extract: Extract) -> list[int]:
    return list(dict.fromkeys([*extract.having(Status.REVIEW, Status.FAILED), *extract.ids]))


def _table(extract: Extract, ids: Sequence[int]) -> dict[str, Any]:
    return {
        "view": extract.view,
        "counts": extract.counts(),
        "rows": zip(ids, extract.records(ids), strict=True),
        "numbers": {c.name for c in extract.view.columns if c.type in (ColumnType.DECIMAL, ColumnType.INTEGER)},
    }


def _document(extract: Extract, row_id: int, record: dict[str, Json]) -> dict[str, Any]:
    try:
        found, trouble = evidence.cuttings(evidence.document_of(extract.store, row_id), record["cells"]), None
    except DocumentError as error:
        found, trouble = {}, str(error)
    return {"id": row_id, "record": record, "cuttings": found, "trouble": trouble}


def _render(name: str, **context: object) -> str:
    return _template(name).render(context)


def _template(name: str) -> jinja2.Template:
    return _environment().get_template(name)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    for name in ("in_full", "in_brief", "is_table", "reason", "cell_note", "row_reasons", "short_path"):
        environment.filters[name] = getattr(wording, name)
    environment.globals |= {"palette": PALETTE, "meanings": wording.MEANINGS, "counted": wording.count}
    return environment
