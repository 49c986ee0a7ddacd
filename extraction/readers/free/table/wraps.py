"""Giving the lines of text between two records to the record that they belong to. `belonging` says if that is sure."""

from __future__ import annotations

import re

from extraction.page.sheet import Sheet
from extraction.readers.free.table.rows import TableLine
from extraction.readers.free.table.table import Table
from extraction.values.words import fold

# Spaces between lines, in line heights.
_WRAPPED, _LEADING = 0.9, 1.0
"""The most that parts a record from more of its text, below and above."""
NEARER_BY = 0.15
"""Text between two records is the upper one's, unless it is this much nearer to the lower."""
OVERLAPPING = -0.2
"""Lines closer than this are cells of one row, set at different heights."""
_DETAIL = re.compile(r"[^:\d]{2,30}:")
"""A caption opens the line, as in "Serial no.: 17"."""


def attach(sheet: Sheet, table: Table, loose: list[TableLine], following: TableLine | None) -> None:
    previous = table.records[-1] if table.records and not table.closed else None
    if following:
        if loose and _is_a_heading(sheet, table, loose[-1], following):
            table.sections.append(loose[-1].index)
            loose = loose[:-1]
        leading = _leading(sheet, loose, previous, following)
        loose = loose[: len(loose) - len(leading)]
        following.wraps += [line.index for line in leading]
        for line in reversed(leading):
            for name, spans in line.texts.items():
                following.texts[name] = spans + following.texts.get(name, [])
    if previous:
        trailing = _trailing(sheet, loose, previous)
        previous.wraps += [line.index for line in trailing]
        for line in trailing:
            for name, spans in line.texts.items():
                if fold(sheet.quote(spans)):
                    previous.texts.setdefault(name, []).extend(spans)
        # Between two pages stand a footer and a letterhead.
        if following and sheet.lines[previous.index].page == sheet.lines[following.index].page:
            _note_dropped(sheet, table, loose[len(trailing) :])


def _is_a_heading(sheet: Sheet, table: Table, line: TableLine, following: TableLine) -> bool:
    if not following.texts or len(line.texts) != 1 or line.figures:
        return False
    text = _text(sheet, line, line)
    if goes_on(text, _text(sheet, following, line)):
        return False
    table.sectioned |= not table.records and space_between(sheet, line.index, following.index) > OVERLAPPING
    return table.sectioned and text[0].isupper() and len(text.split()) <= 4


def _leading(sheet: Sheet, loose: list[TableLine], previous: TableLine | None, following: TableLine) -> list[TableLine]:
    """The lines that a record's text starts with, where its figures stand lower than its first line."""
    leading: list[TableLine] = []
    for line in reversed(loose):
        under = leading[0] if leading else following
        before, after = space_between(sheet, line.index - 1, line.index), space_between(sheet, line.index, under.index)
        if not line.texts or after > _LEADING:
            break
        is_cut_short = previous and _is_cut_short(_text(sheet, previous, line), _text(sheet, under, line))
        needed = under.texts.keys().isdisjoint(line.texts) or (after < before + NEARER_BY and is_cut_short)
        if not (needed or previous is None or after < before - NEARER_BY):
            break
        leading.insert(0, line)
    return leading


def _is_cut_short(previous: str, text: str) -> bool:
    """Whether a text starts in lower case in a table whose texts do not."""
    return text[:1].islower() and not previous[:1].islower()


def _trailing(sheet: Sheet, loose: list[TableLine], previous: TableLine) -> list[TableLine]:
    trailing: list[TableLine] = []
    for line in loose:
        last = trailing[-1] if trailing else previous
        if line.ragged or line.figures or space_between(sheet, last.index, line.index) > _WRAPPED:
            break
        trailing.append(line)
    return trailing


def _note_dropped(sheet: Sheet, table: Table, dropped: list[TableLine]) -> None:
    """Lines between two records that went to neither. Under a note or a captioned detail stands more of the same."""
    texts = [text for line in dropped if fold(text := _text(sheet, line, line))]
    if not texts or dropped[0].ragged:
        return
    if _DETAIL.match(texts[0]) and not any(line.figures for line in dropped):
        table.has_asides = True
    else:
        table.accounted_for = False


def goes_on(upper: str, lower: str) -> bool:
    """Whether the words alone show that the lower line is more of the upper."""
    return (lower[:1].islower() and not upper[:1].islower()) or upper.endswith((",", "-", ":")) or lower[:1] in "(•-"


def _text(sheet: Sheet, line: TableLine, like: TableLine) -> str:
    """What a line has in the first field that another has a text in."""
    return sheet.quote(line.texts.get(next(iter(like.texts), ""), ()))


def space_between(sheet: Sheet, upper: int, lower: int) -> float:
    """The space between two lines, in line heights."""
    one, two = sheet.phrases_in(upper)[0].box, sheet.phrases_in(lower)[0].box
    same_page = sheet.lines[upper].page == sheet.lines[lower].page
    return (two.top - one.bottom) / max(two.height, 1) if same_page else float("inf")
