"""The audit sample: verified cells drawn at random, for a person to check."""

from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from extraction.operations.access.roles import Action
from extraction.operations.quality import audit
from extraction.server.api.given import LARGEST, Caller, Id, NamedView, Workspace, needs
from extraction.server.api.shapes import Asked
from extraction.store.database import Store
from extraction.store.review import samples

router = APIRouter(tags=["Audit sample"])


class Item(BaseModel):
    id: int
    row: int
    file: str
    column: str
    value: Any
    page: int | None
    box: list[float] | None
    right: bool | None
    by: list[str] = Field(description="Who gave that verdict.")


class Heading(BaseModel):
    id: int
    drawn: str


class Sample(Heading):
    population: int
    size: int
    checked: int
    wrong: int
    bound: float = Field(description="The highest error rate among the other verified cells, at 95% confidence.")
    items: list[Item]
    samples: list[Heading] = Field(description="All the view's samples, newest first.")


class Drawing(Asked):
    size: int = Field(ge=1, le=1000)


class Check(Asked):
    right: bool
    value: Any = Field(None, description="The right value of a wrong cell. Without it, the cell is rejected.")


@router.get("/views/{view:path}/audit", dependencies=[needs(Action.READ)])
def read_sample(
    store: Workspace,
    edition: NamedView,
    sample: Annotated[int | None, Query(ge=1, le=LARGEST, description="A sample's id; by default, the latest.")] = None,
) -> Sample | None:
    with store.snapshot():
        found = audit.report(store, edition.view.name, sample)
        return _shown(store, edition.view_id, found) if found else None


@router.post("/views/{view:path}/audit", dependencies=[needs(Action.REVIEW)], status_code=201)
def draw_sample(store: Workspace, edition: NamedView, caller: Caller, asked: Drawing) -> Sample:
    return _shown(store, edition.view_id, audit.draw(store, edition.view.name, asked.size, actor=caller.name))


@router.post("/audit/{item}", dependencies=[needs(Action.REVIEW)], status_code=204)
def check_item(store: Workspace, caller: Caller, item: Id, asked: Check) -> None:
    audit.record(store, item, asked.right, caller.name, asked.value)


def _shown(store: Store, view_id: int, found: audit.Audit) -> Sample:
    figures = {name: getattr(found, name) for name in Sample.model_fields if name not in ("items", "samples")}
    headings = [Heading(id=id_, drawn=samples.heading(store, id_)[0]) for id_ in samples.of_view(store, view_id)]
    return Sample(**figures, items=[_item(item) for item in found.items], samples=headings)


def _item(item: audit.Item) -> Item:
    evidence = item.cell.evidence
    return Item(
        id=item.id,
        row=item.row_id,
        file=item.file,
        column=item.column,
        value=item.cell.value,
        page=evidence.page if evidence else None,
        box=list(evidence.box) if evidence else None,
        right=item.right,
        by=list(item.by),
    )
