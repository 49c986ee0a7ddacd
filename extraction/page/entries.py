"""Finding a model's list on the page, entry by entry, and telling whether it accounts for every line of its table."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import combinations

from extraction.core.records import Json, Span, Witness
from extraction.page.claims import Checker, Claim, is_typed
from extraction.page.derive import Operand, work_out_number
from extraction.page.finder import digits
from extraction.page.kinds import kind_of
from extraction.page.locate import Located, is_nothing, together
from extraction.page.sheet import Sheet, shared_width
from extraction.page.yearless import SHORT_DAY, with_year
from extraction.schema.view import Column, Mode, Shape
from extraction.values.mention import Kind
from extraction.values.words import fold

_ROW_REACH = 3
"""How many lines from its row's main line a field may stand, as wrapped cells do."""

Options = dict[str, list[Located]]
"""For each field of an entry that has a value, every place that prints it."""


def check(checker: Checker, column: Column, said: Json) -> Located:
    """A model's answer for any column: a claim, a record of claims or a list. Bare words are a copy of the print."""
    if column.shape is Shape.RECORD and isinstance(said, dict):
        fields = {p.name: _of(column, check(checker, p, said.get(p.key, said.get(p.name))), p) for p in column.parts}
        values = {name: found.value for name, found in fields.items()}
        is_empty = all(value is None for value in values.values())
        return together(None if is_empty else values, list(fields.values()))
    if not (isinstance(said, dict) and "value" in said) or column.shape in (Shape.FREE, Shape.RECORD):
        return checker.locator.locate(column, said)
    if column.shape and isinstance(said["value"], list) and column.mode is not Mode.WRITTEN:
        return _list(checker, column, said["value"])
    return checker.locator.locate(column, said["value"]) if column.shape else checker.check(column, Claim.of(said))


def _of(column: Column, found: Located, part: Column, record: int | None = None) -> Located:
    """A field's flaw as its column's."""
    field = None if column.shape is Shape.LIST else part.name
    return replace(found, flaw=found.flaw and replace(found.flaw, column=column.name, field=field, record=record))


def _list(checker: Checker, column: Column, entries: Sequence[Json]) -> Located:
    values: list[Json] = []
    rows: list[list[Located]] = []
    used: set[Span] = set()
    line = -1
    for entry in entries:
        said = entry if column.shape is Shape.RECORDS else {column.parts[0].key: entry}
        parts = [part for part in column.parts if isinstance(said, dict) and not is_nothing(said.get(part.key))]
        if not parts:
            continue
        options = {part.name: _options(checker, part, said[part.key]) for part in parts}
        line = _main_line(options, line, used)
        fields = {}
        for part in parts:
            found = _on_row(checker, part, said[part.key], options[part.name], line, used)
            fields[part.name] = _of(column, found, part, len(values) + 1)
            used.update(found.spans)
        record = {part.name: fields[part.name].value if part.name in fields else None for part in column.parts}
        values.append(record if column.shape is Shape.RECORDS else record[column.parts[0].name])
        rows.append(list(fields.values()))
    found = together([value for value in values if value is not None] or None, [f for row in rows for f in row])
    if not found.spans or found.flaw or _is_computed(rows) or not _accounts_for_every_line(checker.sheet, rows):
        return found
    if any(len(row) < len(column.parts) and _leaves_a_cell(checker.sheet, row) for row in rows):
        return found
    return replace(found, witnesses=found.witnesses | {Witness.BOUNDARY})


def line_of_entry(checker: Checker, column: Column, entries: Sequence[Json], number: int) -> int:
    """The main line of a list's entry, counted from 1."""
    line = -1
    for entry in entries[:number]:
        said = {part: entry.get(part.key) for part in column.parts if not is_nothing(entry.get(part.key))}
        options = {part.name: _options(checker, part, value) for part, value in said.items()}
        line = _main_line(options, line + 1, set())
    return line


def _options(checker: Checker, part: Column, value: Json) -> list[Located]:
    if part.mode is Mode.JUDGED or part.mode is Mode.WRITTEN or part.shape:
        return []
    options = checker.printed(part, value)
    if kind_of(part) is Kind.NUMBER and is_typed(Kind.NUMBER, value) and Decimal(value):
        # The sign of a debit is in its column's heading.
        for spot in checker.sheet.spots_with(Kind.NUMBER, f"{-Decimal(value):f}"):
            options.append(checker.worked_out(part, value, f"{spot.value}, taken as {value}", [spot.spans]))
    return options


def _main_line(options: Options, previous: int, used: set[Span]) -> int:
    """The line that prints most of an entry's fields; of equals, the next after the entry before."""
    fields_on: Counter[int] = Counter()
    for places in options.values():
        fields_on.update({found.spans[0].line for found in places if found.spans[0] not in used})

    def worth(line: int) -> tuple[int, bool, int]:
        return fields_on[line], line >= previous, -abs(line - previous)

    return max(fields_on, key=worth, default=max(previous, 0))


def _on_row(checker: Checker, part: Column, value: Json, options: list[Located], line: int, used: set[Span]) -> Located:
    def distance(found: Located) -> tuple[bool, int, bool, bool]:
        lines = min(abs(span.line - line) for span in found.spans)
        return (
            lines > _ROW_REACH or (lines > 0 and found.spans[0] in used),
            lines,
            found.spans[0] in used,
            bool(found.derivation),
        )

    nearest = min(options, key=distance, default=None)
    if nearest and not distance(nearest)[0]:
        return nearest
    if part.mode is Mode.JUDGED:
        return _judged(checker, part, value, line)
    return _from_row(checker, part, value, line) or nearest or _nowhere(checker, part, value, line)


def _judged(checker: Checker, part: Column, value: Json, line: int) -> Located:
    """A judgement on an entry rests on its row."""
    return checker.locator.locate(part, {"answer": value, "quote": checker.sheet.lines[line].text}, line)


def _from_row(checker: Checker, part: Column, value: Json, line: int) -> Located | None:
    """A field that follows from its row: a day that is printed without its year, or one step from two figures."""
    kind, sheet = kind_of(part), checker.sheet
    if not is_typed(kind, value):
        return None
    if kind is Kind.DATE:
        for match in SHORT_DAY.finditer(sheet.lines[line].text):
            if working := with_year(sheet, date.fromisoformat(value[:10]), match[0]):
                return checker.worked_out(part, value, working, [(Span(line, *match.span()),)])
        return None
    figures = [] if part.printed_only else sheet.spots_in(Kind.NUMBER, line)
    for pair in combinations(figures, 2):
        operands = [Operand(sheet.quote(spot.spans), (Decimal(spot.value),)) for spot in pair]
        if working := work_out_number(Decimal(value), operands, whole=False):
            return checker.worked_out(part, value, working, [spot.spans for spot in pair])
    return None


def _nowhere(checker: Checker, part: Column, value: Json, line: int) -> Located:
    if checker.from_picture and not part.shape and part.mode is not Mode.WRITTEN:
        return checker.misread(part, value, str(value))
    return checker.locator.locate(part, value, line)


def _is_computed(rows: list[list[Located]]) -> bool:
    """Some step between two of a row's figures may give a wrong value by chance, so such a list needs a look."""
    return any(found.derivation and len(found.derivation.operands) > 1 for row in rows for found in row)


def _accounts_for_every_line(sheet: Sheet, rows: list[list[Located]]) -> bool:
    """Whether the entries are whole cells of consecutive lines, and neither neighbouring line looks like one more.

    Where an entry wraps, the page does not show whether a line goes with the figures above it or below.
    """
    if any(len({span.line for found in row for span in found.spans}) != 1 for row in rows):
        return False
    lines = {span.line for row in rows for found in row for span in found.spans}
    first, last = min(lines), max(lines)
    if len(rows[0]) < 2 or any(fold(sheet.lines[i].text) for i in range(first, last) if i not in lines):
        return False
    for row in rows:
        cells = [span for found in row for span in found.spans]
        if any(_leaves_words(sheet, span, cells) for span in cells):
            return False
    return not _could_belong(sheet, first - 1, rows[0], is_above=True) and not _could_belong(sheet, last + 1, rows[-1])


def _leaves_a_cell(sheet: Sheet, row: list[Located]) -> bool:
    """Whether an entry's line has a cell that none of its fields took, and that an empty one may belong in."""
    taken = [span for found in row for span in found.spans]
    cells = (phrase.span for phrase in sheet.phrases_in(taken[0].line) if fold(phrase.text))
    return not all(any(cell.overlaps(span) for span in taken) for cell in cells)


def _leaves_words(sheet: Sheet, span: Span, spans: list[Span]) -> bool:
    """Whether a text was cut out of a longer cell. A figure may leave its unit behind."""
    text = sheet.text(span)
    if len(digits(text)) * 2 > len(fold(text)):
        return False
    phrase = sheet.phrase_at(span)
    taken = "".join(sheet.text(other) for other in spans if other.overlaps(phrase.span))
    return len(re.sub(r"\d", "", fold(phrase.text))) > len(re.sub(r"\d", "", fold(taken)))


def _could_belong(sheet: Sheet, index: int, row: list[Located], is_above: bool = False) -> bool:
    """Whether a line has something under the entries' text, or under most of their columns. A header has no digits."""
    if not 0 <= index < len(sheet.lines):
        return False
    phrases, cells = sheet.phrases_in(index), [sheet.box(found.spans[0]) for found in row if found.spans]
    in_line = [cell for cell in cells if any(shared_width(cell, phrase.box) > 0 for phrase in phrases)]
    if is_above:
        return len(in_line) < 2 or sum(bool(digits(phrase.text)) for phrase in phrases) > 1
    widest = max(cells, key=lambda cell: cell.right - cell.left)
    bottom = max(sheet.box(span).bottom for found in row for span in found.spans)
    is_close = phrases[0].box.top - bottom < 2 * widest.height
    is_flush = any(abs(phrase.box.left - widest.left) < widest.height for phrase in phrases)
    return len(in_line) == len(cells) or (is_close and is_flush)
