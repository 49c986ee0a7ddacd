"""The JSON that routes return, as OpenAPI describes it. Decimals are strings, as in a `.jsonl` export."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from extraction.core.records import Status, Usage


class Asked(BaseModel):
    """A request's body. A misspelt field is refused: ignoring `colum` would approve a whole row."""

    model_config = ConfigDict(extra="forbid")


class Problem(BaseModel):
    code: str
    message: str
    level: str = "error"


class Cell(BaseModel):
    status: Status
    confidence: float | None
    attempts: int
    first: Any
    reader: str | None
    page: int | None
    quote: str | None
    box: list[float] | None = Field(description="Left, top, right and bottom, in points.")
    problems: list[Problem]


class Verdict(BaseModel):
    status: Status
    problems: list[Problem]
    values: dict[str, Any]
    cells: dict[str, Cell]


class Layout(BaseModel):
    name: str
    rows: int


class Row(Verdict):
    id: int
    file: str
    usage: Usage


class ListedRow(Row):
    layout: Layout | None = None


class PageSize(BaseModel):
    width: float
    height: float


class Note(BaseModel):
    actor: str
    at: str
    note: str


class WholeRow(Row):
    view: str
    version: int = Field(description="Send it back as `seen` with a change.")
    hash: str | None = Field(description="The SHA-256 of the file.")
    duplicate_of: int | None
    pages: list[PageSize]
    notes: list[Note]
    start_at: str | None = Field(description="The cell in review that has the least support.")
