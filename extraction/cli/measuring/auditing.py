"""An audit in the terminal: the cells to check, the person's answers, and the bound."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Sequence

import typer

from extraction.cli.terminal import brief, complain, console, count, say, styled, table
from extraction.core.errors import UsageError
from extraction.operations.quality import audit
from extraction.operations.quality.audit import CONFIDENCE, Audit, Item
from extraction.operations.session import local_user
from extraction.store import views
from extraction.store.database import Store


def view_name(store: Store, given: str | None) -> str:
    names = [views.spelled(store, given)] if given else views.names(store)
    if len(names) != 1:
        advice = f"Name one of {', '.join(map(repr, names))}." if names else "Run a view first."
        raise UsageError(f"{store.root}: this workspace has {count(len(names), 'view')}. {advice}")
    return names[0]


def mark(store: Store, sample: Audit, right: Sequence[str], wrong: Sequence[str]) -> None:
    good, bad = _numbers(sample, right), _numbers(sample, wrong)
    if good & bad:
        raise UsageError(f"Cell {min(good & bad)} is given as both right and wrong. Nothing was saved.")
    with store.transaction():
        for number in sorted(good | bad):
            audit.record(store, number, number in good, local_user())


def _numbers(sample: Audit, given: Sequence[str]) -> set[int]:
    known, numbers = {item.id for item in sample.items}, set()
    for part in ",".join(given).replace(",", " ").split():
        found = re.fullmatch(r"(\d{1,18})(?:-(\d{1,18}))?", part)
        first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
        if first > last or not {first, last} <= known:
            raise UsageError(f'"{part}" names no cells of this sample. Use the numbers that `metaviews audit` lists.')
        numbers |= {number for number in known if first <= number <= last}
    return numbers


def interview(store: Store, sample: Audit) -> None:
    """Each answer is saved as it is given."""
    for item in (item for item in sample.items if item.right is None):
        say()
        say(f"{item.file}  {_place(item)}", "dim")
        say(f"{item.column}: {_value(item)}", "bold")
        while (answer := typer.prompt("Is it right? y, n, or q to stop").strip().lower()[:1]) not in ("y", "n", "q"):
            pass
        if answer == "q":
            return
        while True:
            value = typer.prompt("The right value, if you know it", "", show_default=False) if answer == "n" else ""
            try:
                audit.record(store, item, answer == "y", local_user(), value or None)
                break
            except UsageError as error:
                if not value:
                    raise
                complain(str(error))


def show(sample: Audit) -> None:
    waiting = [item for item in sample.items if item.right is None]
    if waiting:
        cells = table(["cell", "file", "column", "value", "printed"])
        for item in waiting:
            cells.add_row(*map(styled, (item.id, item.file, item.column, _value(item), _place(item))))
        console().print(cells)
        say()
    say(
        f"{sample.view}: {sample.checked:,} of a sample of {sample.size:,} checked, {sample.wrong:,} wrong. It was "
        f"drawn from {count(sample.population, 'verified cell')} on {sample.drawn[:10]}, with seed {sample.seed}."
    )
    if sample.checked and sample.rest:
        percent = math.ceil(sample.bound * 10_000) / 100
        say(
            f"With {CONFIDENCE:.0%} confidence, at most {sample.most_wrong:,} of the other {sample.rest:,} are wrong "
            f"({percent:g}%)." + " Until they are checked, the cells above count as wrong." * bool(waiting)
        )
    if waiting:
        say("Next: compare each with its document, then repeat the command with --right CELLS and --wrong CELLS.")


def print_json(sample: Audit) -> None:
    figures = ("view", "drawn", "seed", "population", "size", "checked", "wrong", "most_wrong", "bound")
    cells = [
        {"cell": item.id, "file": item.file, "column": item.column, "value": item.cell.value, "right": item.right}
        | {name: getattr(item.cell.evidence, name, None) for name in ("page", "quote")}
        for item in sample.items
    ]
    said = {name: getattr(sample, name) for name in figures}
    print(json.dumps(said | {"confidence": CONFIDENCE, "cells": cells}, indent=2))


def _value(item: Item) -> str:
    value = item.cell.value
    return " / ".join(map(brief, value)) if isinstance(value, list) else "(empty)" if value is None else brief(value)


def _place(item: Item) -> str:
    found = item.cell.evidence
    return f'page {found.page}, line {found.line}: "{found.quote[:60]}"' if found else "not on the page"
