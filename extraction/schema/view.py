"""A compiled view: typed columns and parsed rules, with nothing left to guess."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import StrEnum
from functools import cached_property
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any, Literal

from extraction.core.records import Level

Precision = Literal["day", "month", "year"]


class ColumnType(StrEnum):
    TEXT = "text"
    INTEGER = "integer"
    DECIMAL = "decimal"
    BOOLEAN = "boolean"
    URL = "url"
    JSON = "json"
    DATETIME = "datetime"


class Mode(StrEnum):
    """What "on the page" means for a column."""

    COPIED = "copied"
    NORMALISED = "normalised"
    JUDGED = "judged"
    WRITTEN = "written"
    COMPUTED = "computed"


class Shape(StrEnum):
    """The form of a JSON column, and so what its `parts` are."""

    RECORDS = "records"
    """A list of records; the parts are a record's fields."""
    LIST = "list"
    """A list of plain values; the one part describes an entry."""
    RECORD = "record"
    """One record; the parts are its fields."""
    FREE = "free"


@dataclass(frozen=True, slots=True)
class Term:
    """`coefficient * column`, or `coefficient * sum(column.field)`."""

    coefficient: Decimal
    column: str
    field: str | None = None


@dataclass(frozen=True, slots=True)
class Equation:
    """A rule that says that its terms add up to zero, give or take `tolerance`."""

    terms: tuple[Term, ...]
    tolerance: Decimal


@dataclass(frozen=True, slots=True)
class Rule:
    text: str
    operands: tuple[str, ...]
    """The columns that it reads; under a list column, the fields."""
    level: Level = "error"
    message: str | None = None
    equation: Equation | None = None
    """Set where the rule is an unconditional linear equation among two or more columns."""
    when: str | None = None
    """The condition under which it applies. Columns that only the condition reads come last in `operands`."""


@dataclass(frozen=True, slots=True)
class Formula:
    """An expression in the rules' language that gives a value."""

    text: str
    operands: tuple[str, ...]
    """The columns and the named lookups that it reads."""


@dataclass(frozen=True, slots=True)
class Bound:
    """One end of a range: a number or an ISO 8601 date, as text."""

    value: str
    exclusive: bool = False


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    key: str
    """The name as an ASCII identifier, unique among its siblings, for wire schemas."""
    description: str
    type: ColumnType
    mode: Mode = Mode.COPIED
    required: bool = False
    blocking: bool = True
    day_only: bool = False
    """A datetime column that holds a day without a time."""
    labels: tuple[str, ...] = ()
    """Words printed beside the value, best first."""
    not_labels: tuple[str, ...] = ()
    """Words printed beside values that look right and are not."""
    place: Literal["top"] | None = None
    """Where the value stands when it has no label."""
    xml: tuple[str, ...] = ()
    """Paths to the value in XML; for a record's field, from the record's element."""
    pattern: str | None = None
    choices: tuple[str, ...] = ()
    format: Literal["currency", "iban", "vat", "email"] | None = None
    shape: Shape | None = None
    parts: tuple[Column, ...] = ()
    rules: tuple[Rule, ...] = ()
    """Rules for each record of a list."""
    minimum: Bound | None = None
    maximum: Bound | None = None
    printed_only: bool = False
    """The description asks for a value only if it is printed, so none is worked out."""
    precision: Precision = "day"
    """The least that a date must give. A value keeps what is printed: 2022-03-14, 2022-03 or 2022."""
    learned: tuple[str, ...] = ()
    """Captions that a model has judged to name this column. The loop adds them; they are no part of the view's file."""
    formula: Formula | None = None
    """The value is worked out from other cells, and never read."""

    def __hash__(self) -> int:
        # Columns key the readers' caches, and hashing every label each time would cost more than those save.
        return hash(self.name)


@dataclass(frozen=True, slots=True)
class About:
    """What every document of the view must be."""

    description: str
    titles: tuple[str, ...] = ()
    """Headings that such a document carries."""
    not_titles: tuple[str, ...] = ()
    """Headings of its look-alikes."""
    xml: tuple[str, ...] = ()
    """Paths to the element that holds such a document in an XML file."""

    def __hash__(self) -> int:
        return hash(self.description)  # as for a column


@dataclass(frozen=True, slots=True)
class Lookup:
    """A row's values must stand together in one line of a table."""

    file: Path
    columns: tuple[tuple[str, str], ...]
    """Each column of the view with its header in the file."""
    level: Level = "error"
    message: str | None = None
    stored: bool = False
    """`file` is a path inside the workspace, which the view writes after `workspace:`."""
    by_name: bool = False
    """A company's name matches whichever way its legal form is written."""
    line: Column | None = None
    """For a lookup with a name: the line that is found, as a record of the fields that formulas and rules read."""

    @property
    def operands(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.columns)


@dataclass(frozen=True, slots=True)
class Layout:
    """A saved export: the file that another program imports."""

    name: str
    columns: tuple[tuple[str, Column | None], ...]
    """Each heading, with a formula column for what stands under it, or None to leave it empty."""
    scope: tuple[Column, ...]
    """The view's columns that it reads. The list that is named by `each` stands here as one of its records."""
    each: str | None = None
    where: str | None = None
    dates: str | None = None
    """Such as DD/MM/YYYY."""


@dataclass(frozen=True, slots=True, eq=False)
class UserCheck:
    """A `pandera.Check` from Python. It sees only `columns`, and only rows in which none of them is empty."""

    check: Any
    """None where this process does not have it."""
    columns: tuple[str, ...]
    key: str = ""
    """Stands for what the check does, in any process."""
    level: Level = "error"


@dataclass(frozen=True)
class View:
    name: str
    columns: tuple[Column, ...]
    rules: tuple[Rule, ...] = ()
    about: About | None = None
    locale: str | None = None
    max_attempts: int = 3
    min_confidence: float = 0.95
    checks: tuple[UserCheck, ...] = ()
    unique: tuple[tuple[str, ...], ...] = ()
    """Groups of columns whose values no two rows may share."""
    lookups: tuple[Lookup, ...] = ()
    sign_off: Rule | Literal["always"] | None = None
    """Which rows a person must approve even when they are verified."""
    watch: tuple[str, ...] = ("incoming",)
    """The workspace's folders whose files this view extracts."""
    absent_checks: tuple[UserCheck, ...] = ()
    """Checks from Python that belong to the view and cannot be run in this process."""
    split: bool = True
    """A file that holds several documents gives a row for each."""
    unique_messages: tuple[tuple[tuple[str, ...], str], ...] = ()
    """What a reviewer is told, for each `unique` group that has words of its own."""
    layouts: tuple[Layout, ...] = ()

    def column(self, name: str) -> Column:
        return next(column for column in self.columns if column.name == name)

    @cached_property
    def computed(self) -> dict[str, Column | Lookup]:
        """The formula columns and the named lookups, each after those that it reads."""
        steps: dict[str, Column | Lookup] = {lookup.line.name: lookup for lookup in self.lookups if lookup.line}
        steps |= {column.name: column for column in self.columns if column.formula}
        order = TopologicalSorter({name: operands_of(step) for name, step in steps.items()}).static_order()
        return {name: steps[name] for name in order if name in steps}

    @cached_property
    def as_read(self) -> View:
        """The part of the view that a document can answer, which is all that the loop sees."""
        if not self.computed:
            return self

        def is_read(names: Iterable[str]) -> bool:
            return self.computed.keys().isdisjoint(names)

        return replace(
            self,
            columns=tuple(column for column in self.columns if not column.formula),
            rules=tuple(rule for rule in self.rules if is_read(rule.operands)),
            lookups=(),
            layouts=(),
        )

    def behind(self, names: Iterable[str]) -> list[str]:
        """The columns that are read from the document, and on which these columns or lookups rest."""
        found: list[str] = []
        for name in names:
            found += self.behind(operands_of(self.computed[name])) if name in self.computed else [name]
        return list(dict.fromkeys(found))


def operands_of(step: Column | Lookup) -> tuple[str, ...]:
    if isinstance(step, Lookup):
        return step.operands
    return step.formula.operands if step.formula else ()
