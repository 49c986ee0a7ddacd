"""Giving the lines of text between two records to the record that they belong to."""

from __future__ import annotations

from extraction.page.sheet import Sheet
from extraction.readers.free.table.rows import TableLine
from extraction.readers.free.table.table import Table
from extraction.values.words import fold

# Spaces between lines, in line heights.
_WRAPPED, _LEADING = 0.9, 1.0
"""The most that parts a record from more of its text, below and above."""
_NEARER_BY = 0.15
"""Text between two records is the upper one's, unless it is this much nearer to the lower."""
_OVERLAPPING = -0.2
"""Lines closer than this are cells of one row, set at different heights."""
_SMALLER = 0.95
"""Type under this share of a record's own is a remark on that record."""


def attach(sheet: Sheet, table: Table, loose: list[TableLine], following: TableLine | None) -> None:
    previous = table.records[-1] if table.records and not table.closed else None
    if following:
        loose = _without_heading(sheet, table, loose, following)
        leading = _leading(sheet, loose, previous, following)
        loose = loose[: len(loose) - len(leading)]
        for line in reversed(leading):
            for name, spans in line.texts.items():
                following.texts[name] = spans + following.texts.get(name, [])
    if previous:
        trailing = _trailing(sheet, loose, previous)
        _note_doubts(sheet, table, trailing, loose[len(trailing) :], following)
        for line in trailing:
            for name, spans in line.texts.items():
                if fold(sheet.quote(spans)):
                    previous.texts.setdefault(name, []).extend(spans)


def _without_heading(sheet: Sheet, table: Table, loose: list[TableLine], following: TableLine) -> list[TableLine]:
    if not (following.texts and loose and len(loose[-1].texts) == 1 and not loose[-1].figures):
        return loose
    text = _text(sheet, loose[-1])
    if _goes_on(text, _text(sheet, following)):
        return loose
    table.sectioned |= not table.records and _space(sheet, loose[-1].index, following.index) > _OVERLAPPING
    return loose[:-1] if table.sectioned and text[0].isupper() and len(text.split()) <= 4 else loose


def _leading(sheet: Sheet, loose: list[TableLine], previous: TableLine | None, following: TableLine) -> list[TableLine]:
    """The lines that a record's text starts with, where its figures stand lower than its first line."""
    leading: list[TableLine] = []
    for line in reversed(loose):
        under = leading[0] if leading else following
        before, after = _space(sheet, line.index - 1, line.index), _space(sheet, line.index, under.index)
        if not line.texts or after > _LEADING:
            break
        needed = not under.texts or (after < before + _NEARER_BY and _is_cut_short(sheet, previous, under))
        if not (needed or previous is None or after < before - _NEARER_BY):
            break
        leading.insert(0, line)
    return leading


def _is_cut_short(sheet: Sheet, previous: TableLine | None, line: TableLine) -> bool:
    """Whether a text starts in lower case in a table whose texts do not."""
    return previous is not None and _text(sheet, line)[:1].islower() and not _text(sheet, previous)[:1].islower()


def _trailing(sheet: Sheet, loose: list[TableLine], previous: TableLine) -> list[TableLine]:
    trailing: list[TableLine] = []
    for line in loose:
        last = trailing[-1] if trailing else previous
        if line.ragged or line.figures or _space(sheet, last.index, line.index) > _WRAPPED:
            break
        trailing.append(line)
    return trailing


def _note_doubts(
    sheet: Sheet, table: Table, trailing: list[TableLine], dropped: list[TableLine], following: TableLine | None
) -> None:
    previous = table.records[-1]
    texts = [line for line in trailing if fold(_text(sheet, line))]
    if texts:
        first, end = texts[0], trailing[-1].index
        nearer = following is None or (
            _space(sheet, first.index - 1, first.index) < _space(sheet, end, end + 1) - _NEARER_BY
        )
        plain = nearer or _goes_on(_text(sheet, previous), _text(sheet, first)) or _is_a_remark(sheet, previous, first)
        table.hangs |= plain
        table.guessed |= not plain
    # Between two pages stand a footer and a letterhead; under a note, more of that note.
    if following and sheet.lines[previous.index].page == sheet.lines[following.index].page and dropped:
        table.accounted_for &= dropped[0].ragged or not any(fold(_text(sheet, line)) for line in dropped)


def _goes_on(upper: str, lower: str) -> bool:
    return (lower[:1].islower() and not upper[:1].islower()) or upper.endswith((",", "-", ":")) or lower[:1] in "(•-"


def _is_a_remark(sheet: Sheet, record: TableLine, line: TableLine) -> bool:
    """Whether a line is set in smaller type than a record's text, or further in."""
    if not record.texts:
        return False
    own, other = (sheet.box(next(iter(one.texts.values()))[0]) for one in (record, line))
    return other.height < _SMALLER * own.height or other.left > own.left + own.height / 2


def _text(sheet: Sheet, line: TableLine) -> str:
    return sheet.quote(next(iter(line.texts.values()), ()))


def _space(sheet: Sheet, upper: int, lower: int) -> float:
    """The space between two lines, in line heights."""
    one, two = sheet.phrases_in(upper)[0].box, sheet.phrases_in(lower)[0].box
    same_page = sheet.lines[upper].page == sheet.lines[lower].page
    return (two.top - one.bottom) / max(two.height, 1) if same_page else float("inf")
