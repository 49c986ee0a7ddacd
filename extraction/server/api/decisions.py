"""Changing one row. Each change answers with the row as it then stands."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from typing import Any

from fastapi import APIRouter
from pydantic import Field

from extraction.core.records import Json, Row
from extraction.operations.access.roles import Action
from extraction.operations.addressing import column_named, original_of
from extraction.operations.files.sources import from_stored
from extraction.operations.review import decide, matches, parts
from extraction.operations.review.lines import lines_of
from extraction.operations.review.notes import add_note
from extraction.operations.review.re_extract import re_extract
from extraction.operations.revise import document_of
from extraction.schema.view import Column, ColumnType, Shape
from extraction.server.api import shapes
from extraction.server.api.given import LARGEST, Caller, NamedRow, Shared, Workspace, edition_of, needs
from extraction.server.api.rows import whole
from extraction.server.context import Context
from extraction.store import files, rows
from extraction.store.database import Store
from extraction.store.rows import Head

router = APIRouter(prefix="/rows/{row}", tags=["Decisions"], dependencies=[needs(Action.REVIEW)])


class Change(shapes.Asked):
    seen: int = Field(description="The row's `version` as you last saw it. If it has a newer one, the answer is 409.")
    note: str = Field("", max_length=2000, description="Needed to overrule a failing rule; else the answer is 428.")


class Decision(Change):
    column: str | None = Field(None, min_length=1, description="One cell; by default, the whole row.")


class Reopening(Change):
    column: str


class Correction(Reopening):
    value: Any = Field(description="As a person would type it, or as the page prints it. Null empties the cell.")
    exact: bool = Field(False, description="Decimals are as this API gives them: 1.234 is never a thousand.")


class Restoring(Change):
    version: int = Field(ge=1, le=LARGEST)


class Splitting(Change):
    page: int = Field(ge=1, le=LARGEST, description="The page of the file at which another document begins.")


class Joining(Change):
    page: int | None = Field(None, ge=1, le=LARGEST, description="One that begins none; by default, the row's first.")


class Matching(Change):
    table: str
    line: int | None = Field(ge=1, le=LARGEST, description="Of the table, as offered. Null takes the choice back.")
    name: str | None = Field(None, description="The name that you saw on that line, in case the table has changed.")


class Trial(shapes.Asked):
    values: dict[str, Any]


class Reopened(shapes.WholeRow):
    escalated: bool
    message: str


@router.post("/preview", response_model=shapes.Preview)
def preview(store: Workspace, head: NamedRow, asked: Trial) -> Json:
    """The row as it would be with these values, its rules checked. Nothing is saved."""
    row = decide.preview(
        store, head, {name: _entered(store, head, name, value) for name, value in asked.values.items()}
    )
    view, document = edition_of(store, head).view, document_of(store, original_of(store, head))
    given = [column_named(view, name).name for name in asked.values]
    found = lines_of(view, replace(row, cells={name: row.cells[name] for name in given}), document)
    return _verdict(row) | {"lines": {name: list(map(shapes.Line.of, places)) for name, places in found.items()}}


@router.post("/corrections", response_model=shapes.WholeRow)
def correct(store: Workspace, head: NamedRow, caller: Caller, asked: Correction) -> Json:
    value = _entered(store, head, asked.column, asked.value, asked.exact)
    decide.correct(store, head, asked.column, value, caller.name, asked.note, asked.seen)
    return whole(store, head.id)


@router.post("/approve", response_model=shapes.WholeRow)
def approve(store: Workspace, head: NamedRow, caller: Caller, asked: Decision) -> Json:
    decide.approve(store, head, asked.column, caller.name, asked.note, asked.seen)
    return whole(store, head.id)


@router.post("/reject", response_model=shapes.WholeRow)
def reject(store: Workspace, head: NamedRow, caller: Caller, asked: Decision) -> Json:
    decide.reject(store, head, asked.column, caller.name, asked.note, asked.seen)
    return whole(store, head.id)


@router.post("/notes", response_model=shapes.WholeRow)
def note(store: Workspace, head: NamedRow, caller: Caller, asked: Change) -> Json:
    add_note(store, head, caller.name, asked.note, asked.seen)
    return whole(store, head.id)


@router.post("/restore", response_model=shapes.WholeRow)
def restore(store: Workspace, head: NamedRow, caller: Caller, asked: Restoring) -> Json:
    decide.restore(store, head, asked.version, caller.name, asked.note, asked.seen)
    return whole(store, head.id)


@router.post("/undo", response_model=shapes.WholeRow)
def undo(store: Workspace, head: NamedRow, caller: Caller, asked: Change) -> Json:
    decide.undo(store, head, caller.name, asked.note, asked.seen)
    return whole(store, head.id)


@router.post("/matches", response_model=shapes.WholeRow)
def match(store: Workspace, head: NamedRow, caller: Caller, asked: Matching) -> Json:
    """Take the row's name for that on a line of a lookup table, in every row that prints it so. No cell changes."""
    if asked.line is None:
        matches.unchoose(store, head, asked.table, caller.name, asked.seen)
    else:
        matches.choose(store, head, asked.table, asked.line, caller.name, asked.seen, asked.name)
    return whole(store, head.id)


@router.post("/split", response_model=shapes.WholeRow)
def split(store: Workspace, head: NamedRow, caller: Caller, context: Shared, asked: Splitting) -> Json:
    """Give the pages from `page` on a row of their own. The answer is the row of the pages before it."""
    answer = _holding(store, parts.split(store, head, asked.page, caller.name, asked.note, asked.seen), head.span[0])
    _have_read(store, context, head, caller.name)
    return answer


@router.post("/join", response_model=shapes.WholeRow)
def join(store: Workspace, head: NamedRow, caller: Caller, context: Shared, asked: Joining) -> Json:
    """Make the row one with the row before it, or lift the doubt on one of its pages."""
    answer = _holding(store, parts.join(store, head, caller.name, asked.note, asked.seen, asked.page), head.span[0])
    _have_read(store, context, head, caller.name)
    return answer


@router.post("/re-extract", response_model=Reopened)
async def read_again(head: NamedRow, caller: Caller, context: Shared, asked: Reopening) -> Json:
    """Have a model read one cell with a strategy that it has not had. It waits its turn behind any run."""

    def work(store: Store) -> Json:
        done = re_extract(store, head, asked.column, context.options, caller.name, asked.note, asked.seen)
        return whole(store, head.id) | {"escalated": done.escalated, "message": done.message}

    return await asyncio.wrap_future(context.background.call(work))


def _have_read(store: Store, context: Context, head: Head, actor: str) -> None:
    """Rows whose pages changed have had no model yet, and someone in a browser cannot start the next run."""
    if file := files.by_id(store, head.file_id):
        context.background.submit(edition_of(store, head).view.name, [from_stored(store, file)], actor)


def _holding(store: Store, row_ids: list[int], page: int) -> Json:
    """Of a file's rows, the one that has this page."""
    heads = (rows.head(store, row_id) for row_id in row_ids)
    return whole(store, next(head.id for head in heads if head and page in head.span))


def _verdict(row: Row) -> dict[str, Json]:
    return {
        "status": row.status,
        "problems": [{"code": p.code, "message": p.message, "level": p.level} for p in row.problems],
        "values": {name: cell.value for name, cell in row.cells.items()},
        "cells": {name: rows.cell_verdict(cell) for name, cell in row.cells.items()},
    }


def _entered(store: Store, head: Head, name: str, value: Json, exact: bool = False) -> object:
    """A decimal that comes back as we gave it means what it meant, though a person's `1.234` is ambiguous."""
    column = column_named(edition_of(store, head).view, name)
    cell = rows.load(store, original_of(store, head)).cells.get(column.name)
    ours: set[tuple[str, str]] = set()
    _with_decimals(column, cell and cell.value, lambda field, text: ours.add((field, text)))
    return _with_decimals(column, value, lambda field, text: _number(text) if exact or (field, text) in ours else text)


def _with_decimals(column: Column, value: Json, convert: Callable[[str, str], object]) -> Json:
    if isinstance(value, str) and column.type is ColumnType.DECIMAL:
        return convert(column.name, value)
    if isinstance(value, list) and column.shape in (Shape.LIST, Shape.RECORDS):
        return [_with_decimals(column.parts[0] if column.shape is Shape.LIST else column, e, convert) for e in value]
    if isinstance(value, dict) and column.parts:
        fields = {part.name: part for part in column.parts}
        return {name: _with_decimals(fields[name], v, convert) if name in fields else v for name, v in value.items()}
    return value


def _number(text: str) -> Decimal | str:
    return Decimal(text) if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", text) else text
