"""Days that are printed without their year, as on a statement: "10/02", "3 Apr"."""

from __future__ import annotations

import re
from datetime import date

from extraction.page.finder import digits
from extraction.page.sheet import Sheet
from extraction.values.dates import month_number
from extraction.values.mention import Kind

SHORT_DAY = re.compile(r"(?<![\d/.-])\d\d?[/.-]\d\d?\.?(?![\d/.-])|\b\d\d?\.? ?[^\W\d_]{3,}|[^\W\d_]{3,}\.? \d\d?\b")

_TWO_FIGURES = re.compile(r"(\d\d?)([/.-])(\d\d?)")
_YEAR_REACH = 183
"""Such a day is taken to lie within this many days of a date that has a year."""


def with_year(sheet: Sheet, day: date, text: str) -> str:
    """How a printed day and month are this date, or nothing."""
    if not names_day_and_month(text, day) or len(re.findall(r"\d+", text)) > 2 or len(digits(text)) > 4:
        return ""
    dated = [date.fromisoformat(spot.value[:10]) for spot in sheet.spots(Kind.DATE) if not spot.other]
    near = [other for other in dated if abs((day - other).days) <= _YEAR_REACH]
    if not near or not _is_in_order(sheet, day, text, dated):
        return ""
    return f'"{text}", with the year from {near[0]} = {day}'


def names_day_and_month(text: str, day: date) -> bool:
    figures = [int(figure) for figure in re.findall(r"\d+", text)]
    if day.day not in figures:
        return False
    figures.remove(day.day)
    months = [month_number(word) for word in re.findall(r"[^\W\d_]{3,}", text)]
    return day.month in (months if any(months) else figures)


def _is_in_order(sheet: Sheet, day: date, text: str, dated: list[date]) -> bool:
    """Whether 03/04 is this day: by the order of the document's other dates, or else by the period that it covers."""
    if not (figures := _TWO_FIGURES.search(text)):
        return True
    for found in sheet.scanner.in_text(Kind.DATE, f"{figures[0]}{figures[2]}{day.year}"):
        if not found.other:
            return found.value == str(day)
        if len(orders := _orders(sheet, figures[2])) == 1:
            return (int(figures[1]) == day.day) in orders
        covered = [value for value in (found.value, found.other) if str(min(dated)) <= value <= str(max(dated))]
        return covered == [str(day)]
    return False


def _orders(sheet: Sheet, mark: str) -> set[bool]:
    """The orders, True for day first, shown by cells such as 13/10 that can be read in only one way."""
    cells = (_TWO_FIGURES.fullmatch(phrase.text) for phrase in sheet.phrases)
    pairs = ((int(cell[1]), int(cell[3])) for cell in cells if cell and cell[2] == mark)
    return {first > second for first, second in pairs if 0 < min(first, second) <= 12 < max(first, second) <= 31}
