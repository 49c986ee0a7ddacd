"""The audit sample: verified cells drawn at random, for a person to check."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from extraction.operations.access.roles import Action
from extraction.operations.quality import audit
from extraction.server.api.given import Caller, Id, NamedView, Workspace, needs
from extraction.server.api.shapes import Asked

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


class Sample(BaseModel):
    drawn: str
    population: int
    size: int
    checked: int
    wrong: int
    bound: float = Field(description="The highest error rate among the other verified cells, at 95% confidence.")
    items: list[Item]


class Drawing(Asked):
    size: int = Field(ge=1, le=1000)


class Check(Asked):
    right: bool
    value: Any = Field(None, description="The right value of a wrong cell. Without it, the cell is rejected.")


@router.get("/views/{view:path}/audit", dependencies=[needs(Action.READ)])
def latest_sample(store: Workspace, edition: NamedView) -> Sample | None:
    with store.snapshot():
        found = audit.report(store, edition.view.name)
    return _shown(found) if found else None


@router.post("/views/{view:path}/audit", dependencies=[needs(Action.REVIEW)], status_code=201)
def draw_sample(store: Workspace, edition: NamedView, caller: Caller, asked: Drawing) -> Sample:
    return _shown(audit.draw(store, edition.view.name, asked.size, actor=caller.name))


@router.post("/audit/{item}", dependencies=[needs(Action.REVIEW)], status_code=204)
def check_item(store: Workspace, caller: Caller, item: Id, asked: Check) -> None:
    audit.record(store, item, asked.right, caller.name, asked.value)


def _shown(found: audit.Audit) -> Sample:
    figures = {name: getattr(found, name) for name in Sample.model_fields if name != "items"}
    return Sample(**figures, items=[_item(item) for item in found.items])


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
    )
