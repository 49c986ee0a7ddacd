"""Reading one row: its cells, pages, candidates and history."""

from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import BaseModel

from extraction.core.errors import UsageError
from extraction.core.records import Json, Row, Status
from extraction.core.status import DECIDED
from extraction.documents.document import Page
from extraction.operations.access.roles import Action
from extraction.operations.addressing import column_named, original_of, path_of
from extraction.operations.holds import flagged
from extraction.operations.prior import prior
from extraction.operations.review.candidates import candidates
from extraction.operations.review.history import history
from extraction.operations.review.lines import lines_of
from extraction.operations.review.matches import Match, matches
from extraction.operations.revise import document_of
from extraction.schema.view import View
from extraction.server import picking
from extraction.server.api import shapes
from extraction.server.api.given import Id, NamedRow, Shared, Workspace, edition_of, needs
from extraction.store import listing, rows
from extraction.store.database import Store
from extraction.store.holds import claims
from extraction.store.review import stacks, versions
from extraction.store.rows import Head

router = APIRouter(prefix="/rows/{row}", tags=["Rows"], dependencies=[needs(Action.READ)])


class Word(BaseModel):
    text: str
    box: list[float]


class Candidate(BaseModel):
    value: Any
    page: int
    box: list[float]
    quote: str
    context: str


class Version(BaseModel):
    version: int
    at: str
    actor: str
    action: str
    note: str | None
    summary: str
    status: Status
    values: dict[str, Any]
    cells: dict[str, Status]


def whole(store: Store, row_id: int) -> dict[str, Json]:
    """The row and its version from one moment, or a reviewer could approve values that they have not seen."""
    with store.snapshot():
        if not (head := rows.head(store, row_id)):
            raise HTTPException(404, f"There is no row {row_id}. Its file may have been forgotten.")
        edition, original = edition_of(store, head), original_of(store, head)
        (record,) = listing.records(store, edition, [head.id])
        row, stack = rows.load(store, original), _stack(store, original)
        notes = [made for made in versions.notes(store, original.id) if made.action != flagged.ACTION]
        repeats = [shapes.Repeated(row=other, file=path_of(store, other)) for other in claims.repeated(store, head.id)]
    return record | {
        "id": head.id,
        "view": edition.view.name,
        "version": head.version,
        "hash": head.hash,
        "duplicate_of": head.duplicate_of,
        "repeats": repeats,
        "pages": [
            {"number": page.number, "width": page.width, "height": page.height}
            for page in document_of(store, original).pages
        ],
        "stack": stack,
        "matches": _matches(store, head),
        "notes": [{"actor": made.actor, "at": made.at, "note": made.note} for made in notes],
        "evidence": {
            name: shapes.Grounds.model_validate(cell, from_attributes=True) for name, cell in row.cells.items()
        },
        "start_at": _least_supported(edition.view, row),
    }


@router.get("", response_model=shapes.WholeRow)
def read_row(store: Workspace, head: NamedRow) -> Json:
    return whole(store, head.id)


@router.get("/pages/{page}/image", response_class=Response, responses={200: {"content": {"image/jpeg": {}}}})
def page_image(context: Shared, store: Workspace, head: NamedRow, page: Id) -> Response:
    """A picture of the page. The file's own bytes are never served, so nothing in a document can run."""
    return Response(context.picture(store, head.hash or "", _page(store, head, page)), media_type="image/jpeg")


@router.get("/pages/{page}/words")
def page_words(store: Workspace, head: NamedRow, page: Id) -> list[Word]:
    words = picking.words_of(_page(store, head, page))
    return [Word(text=word.text, box=[round(edge, 1) for edge in word.box]) for _, word in words]


@router.get("/pages/{page}/text")
def picked_text(
    store: Workspace,
    head: NamedRow,
    page: Id,
    column: str,
    first: Annotated[int, Query(description="A word's place in the page's `words`, from 0.")],
    last: int,
    field: Annotated[str | None, Query(description="Under a list column, the field that the text is for.")] = None,
) -> dict[str, str]:
    """The `text` of some words, as a value for a column. Part of a date or an amount gives all of it."""
    wanted = column_named(edition_of(store, head).view, column)
    if field and not any(part.name == field for part in wanted.parts):
        raise UsageError(f'{wanted.name} has no field "{field}".')
    wanted = next((part for part in wanted.parts if part.name == field), wanted)
    return {"text": picking.picked(_page(store, head, page), wanted, first, last)}


@router.get("/candidates")
def other_candidates(store: Workspace, head: NamedRow, column: str) -> list[Candidate]:
    """Other values on the page that the cell might have, likeliest first."""
    document = document_of(store, original_of(store, head))
    return [
        Candidate(value=value, page=at.page, box=list(at.box), quote=at.quote, context=picking.around(document, at))
        for value, at in candidates(store, head, column, limit=5)
    ]


@router.get("/lines")
def list_lines(store: Workspace, head: NamedRow) -> dict[str, list[shapes.Line]]:
    """For each column that holds a list, where each of its entries is printed."""
    original = original_of(store, head)
    edition = edition_of(store, head)
    found = lines_of(edition.view, prior(store, edition, original), document_of(store, original))
    return {name: list(map(shapes.Line.of, places)) for name, places in found.items()}


@router.get("/history")
def row_history(store: Workspace, head: NamedRow) -> list[Version]:
    """Every version, oldest first."""
    with store.snapshot():
        pairs = zip(history(store, head), rows.versions(store, original_of(store, head).id), strict=True)
        return [
            Version(
                **{name: getattr(entry, name) for name in ("version", "at", "actor", "action", "note", "summary")},
                status=entry.status,
                values={name: cell.value for name, cell in version.row.cells.items()},
                cells={name: cell.status for name, cell in version.row.cells.items()},
            )
            for entry, version in pairs
        ]


def _page(store: Store, head: Head, number: int) -> Page:
    for page in document_of(store, original_of(store, head)).pages:
        if page.number == number:
            return page
    raise HTTPException(404, f"The document has no page {number} that can be read.")


def _matches(store: Store, head: Head) -> list[Match]:
    try:
        return matches(store, head)
    except UsageError:  # a table cannot be read, as the row's problems say
        return []


def _stack(store: Store, head: Head) -> shapes.Stack:
    beside = rows.parts_of(store, head.view_id, head.file_id)
    parts = [shapes.Part(row=part.id, first=part.span[0], last=part.span[-1]) for part in beside if part.pages]
    doubts = [page for page in stacks.get(store, head.view_id, head.hash).doubts if page in head.span]
    return shapes.Stack(parts=parts, doubts=[] if head.status in DECIDED else doubts)


def _least_supported(view: View, row: Row) -> str | None:
    """A failed rule holds all its operands. The likeliest culprit has a problem of its own, or the least backing."""

    def support(name: str) -> tuple[bool, bool, int]:
        cell = row.cells[name]
        agreeing = {reading.reader for reading in cell.readings if reading.value == cell.value and not reading.flaw}
        failed = {problem.code == "rule_failed" for problem in cell.problems}
        return True not in failed, False not in failed, len(agreeing)

    doubted = [name for name, cell in row.cells.items() if cell.status in (Status.REVIEW, Status.REJECTED)]
    computed = {column.name for column in view.columns if column.formula}  # only their operands can be mended
    return min((name for name in doubted if name not in computed), key=support, default=None)
