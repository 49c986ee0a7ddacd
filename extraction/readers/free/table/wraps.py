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
_NEW_PARAGRAPH = 1.5
_DETAIL = re.compile(r"[^:\d]{2,30}: ?\S*\d")
"""A caption and a code or a figure, as in "Serial no.: 17". "Free gift: care kit" may be a record."""


def attach(sheet: Sheet, table: Table, loose: list[TableLine], following: TableLine | None) -> None:
    previous = table.records[-1] if table.records and not table.closed else None
    if following:
        if loose and _is_a_heading(sheet, table, loose[-1], following):
            table.sections.add(loose[-1].index)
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
    text = _text(sheet, line)
    if goes_on(text, _text(sheet, following, beside=line)):
        return False
    table.sectioned |= not table.records and space_between(sheet, line.index, following.index) > OVERLAPPING
    return table.sectioned and text[0].isupper() and len(text.split()) <= 4


def _leading(sheet: Sheet, loose: list[TableLine], previous: TableLine | None, following: TableLine) -> list[TableLine]:
    """The lines that a record's text starts with, where its figures stand lower than its first line."""
    leading: list[TableLine] = []
    for line in reversed(loose):
        under = leading[0] if leading else following
        before, after = space_between(sheet, line.index - 1, line.index), space_between(sheet, line.index, under.index)
        if not fold(_text(sheet, line)) or after > _LEADING:
            break
        is_cut_short = previous and _is_cut_short(_text(sheet, previous, beside=line), _text(sheet, under, beside=line))
        needed = under.texts.keys().isdisjoint(line.texts) or (after < before + NEARER_BY and is_cut_short)
        if not (needed or previous is None or after < before - NEARER_BY):
            break
        leading.insert(0, line)
    return leading


def _is_cut_short(previous: str, text: str) -> bool:
    """Whether a text starts in lower case in a table whose texts do not."""
    return _starts_small(text) and not _starts_small(previous)


def _starts_small(text: str) -> bool:
    """A name such as "iPad" does not."""
    return text[:1].islower() and text[:2].islower()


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
    texts = [line for line in dropped if fold(_text(sheet, line))]
    if not texts or dropped[0].ragged:
        return
    apart = (line for line in texts[1:] if space_between(sheet, line.index - 1, line.index) > _NEW_PARAGRAPH)
    if all(_DETAIL.match(_text(sheet, line)) for line in (texts[0], *apart)) and not any(x.figures for x in dropped):
        table.has_asides = True
    else:
        table.accounted_for = False


def goes_on(upper: str, lower: str) -> bool:
    """Whether the words alone show that the lower line is more of the upper."""
    return _is_cut_short(upper, lower) or upper.endswith((",", "-", ":")) or lower[:1] in "(•-"


def _text(sheet: Sheet, line: TableLine, beside: TableLine | None = None) -> str:
    """A line's first text or, to compare it with another line, its text in the same field as that one's."""
    name = next(iter((beside or line).texts), "")
    return sheet.quote(line.texts.get(name, ()))


def space_between(sheet: Sheet, upper: int, lower: int) -> float:
    """The space between two lines, in line heights."""
    one, two = sheet.phrases_in(upper)[0].box, sheet.phrases_in(lower)[0].box
    same_page = sheet.lines[upper].page == sheet.lines[lower].page
    return (two.top - one.bottom) / max(two.height, 1) if same_page else float("inf")
