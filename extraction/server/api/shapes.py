"""The JSON that routes return, as OpenAPI describes it. Decimals are strings, as in a `.jsonl` export."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field

from extraction.core.records import Derivation, Finding, Status, Usage
from extraction.operations.review.lines import Placed
from extraction.operations.review.matches import Match
from extraction.schema import view as schema


class Asked(BaseModel):
    """A request's body. A misspelt field is refused: ignoring `colum` would approve a whole row."""

    model_config = ConfigDict(extra="forbid")


class Column(BaseModel):
    name: str
    type: schema.ColumnType
    day_only: bool = Field(description="A datetime that is a date alone.")
    description: str
    choices: list[str]
    shape: schema.Shape | None
    fields: list[str]
    field_types: dict[str, schema.ColumnType]
    formula: str | None = Field(description="Where it is computed from other columns, and cannot be changed.")

    @classmethod
    def of(cls, column: schema.Column) -> Self:
        return cls(
            name=column.name,
            type=column.type,
            day_only=column.day_only,
            description=column.description,
            choices=list(column.choices),
            shape=column.shape,
            fields=[part.name for part in column.parts],
            field_types={part.name: part.type for part in column.parts},
            formula=column.formula.text if column.formula else None,
        )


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


class Tried(Verdict):
    documents: int = Field(description="How many the file holds. This is the row of the first.")


class Line(BaseModel):
    """Where one entry of a list is printed."""

    page: int | None
    box: list[float] | None
    missing: list[str] = Field(description="The fields whose values are not printed there.")

    @classmethod
    def of(cls, placed: Placed) -> Self:
        at = placed.evidence
        return cls(page=at.page if at else None, box=list(at.box) if at else None, missing=list(placed.missing))


class Preview(Verdict):
    lines: dict[str, list[Line]] = Field(description="For the lists among the values that were given.")


class Grounds(BaseModel):
    """Why a cell stands as it does."""

    findings: list[Finding]
    derivation: Derivation | None
    other: Any = Field(description="The second way to read the same print, where that is in doubt.")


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
    number: int
    width: float
    height: float


class Note(BaseModel):
    actor: str
    at: str
    note: str


class Part(BaseModel):
    row: int
    first: int
    last: int


class Stack(BaseModel):
    parts: list[Part] = Field(description="The file's documents, by their pages; none if it is one document.")
    doubts: list[int] = Field(description="This row's pages that may begin another document.")


class Repeated(BaseModel):
    row: int
    file: str


class WholeRow(Row):
    view: str
    version: int = Field(description="Send it back as `seen` with a change.")
    hash: str | None = Field(description="The SHA-256 of the file.")
    duplicate_of: int | None
    repeats: list[Repeated] = Field(description="Earlier rows that have the same values under `unique`.")
    pages: list[PageSize]
    stack: Stack
    matches: list[Match] = Field(description="Names that a lookup table spells otherwise.")
    notes: list[Note]
    evidence: dict[str, Grounds]
    start_at: str | None = Field(description="The cell in review that has the least support.")
