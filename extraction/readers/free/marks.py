"""How a layout describes a document: the marks of each place that could hold a column, and what else it holds.

Marks are stored with lessons, so a mark's spelling never changes, and a new one must allow for lessons without it.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, takewhile
from typing import NamedTuple

from extraction.documents.document import GAP
from extraction.page.boundary import lines_under
from extraction.page.kinds import kind_of
from extraction.page.sheet import Phrase, Sheet, Span, Spot
from extraction.readers.base import Marks
from extraction.readers.candidates.candidate import LIKELY, Candidate
from extraction.readers.candidates.captions import Setting, is_amount
from extraction.readers.candidates.survey import Survey
from extraction.readers.candidates.titles import first_page
from extraction.readers.candidates.vocabulary import caption_words
from extraction.readers.free.label import names_a_number
from extraction.readers.free.remarks import said_in, undated
from extraction.schema.view import Column, ColumnType, Mode
from extraction.values.mention import Kind
from extraction.values.names import bare_name, has_legal_form
from extraction.values.scanner import SCANNED
from extraction.values.words import has_digit

_SUM = re.compile(r"\d[.,]\d\d(?![\d.,%])")
"""Two on a line make it a table's row. The scanner is not asked: it must first learn the sender's habits."""
_RATE = re.compile(r"(\d[\d.,]*) ?%")
_MOST_MARKS = 80
_CAPTION_WORDS = 5
_BLOCK_LINES = 4
_MOST_COUNTED = 20
_MARGIN, _GRID = 12, 6
"""In points: how coarsely a caption's margin and a value's position are told, so that a reprint keeps its marks."""


class Place(NamedTuple):
    spot: Spot
    marks: Marks


class Neighbour(NamedTuple):
    """Another value of a column's kind, by its caption."""

    key: str
    spot: Spot
    in_prose: bool


def fingerprint(sheet: Sheet) -> Marks:
    """The first page's captions and other fixed words, each with the margin that it starts at."""
    marks: set[str] = set()
    for phrase in first_page(sheet):
        if len(marks) >= _MOST_MARKS:
            break
        head = re.split(r"[:\d]", phrase.text)[0]
        if 0 < len(caption_words(head)) <= _CAPTION_WORDS and len(_SUM.findall(sheet.lines[phrase.span.line].text)) < 2:
            marks.add(f"{_key(head)}@{round(phrase.box.left / _MARGIN)}")
    return frozenset(marks)


def neighbours(survey: Survey, column: Column) -> list[Neighbour]:
    """The captioned values of the column's kind, other than a table's. A line that says 0.00 changes nothing."""
    kind = kind_of(column)
    found = []
    for spot, setting in survey.captioned(kind) if kind in SCANNED else ():
        caption = setting.beside or setting.above
        if setting.in_row or (setting.stacked and not setting.beside):
            continue
        if kind is Kind.NUMBER and not (float(spot.value) and (is_amount(spot) or column.type is ColumnType.INTEGER)):
            continue
        if kind is not Kind.IDENTIFIER or names_a_number(caption):
            found.append(Neighbour(_key(undated(survey.sheet, caption)), spot, setting.prose))
    return found


def claimants(survey: Survey, column: Column) -> list[tuple[str, Candidate]]:
    """What the readers would take for the column's value, each by its caption or its place."""
    likely = (candidate for candidate in survey.candidates(column) if candidate.score >= LIKELY)
    return [(_key(candidate.reason or candidate.caption), candidate) for candidate in likely]


def hints(survey: Survey, column: Column) -> set[str]:
    """Where an empty column's value might be after all: in an entry with figures, or after a caption with anything
    of the column's in it, in a table's rows too.
    """
    hinted = (c for c in survey.candidates(column) if c.score > 0 and c.caption and not c.taken_by)
    found = {f"hint:{word}" for candidate in hinted for word in caption_words(candidate.caption)[-1:]}
    return found | said_in(survey).with_figures


def surroundings(survey: Survey, column: Column, spot: Spot) -> Marks:
    """The marks of what follows a value in its phrase and in its block. Anything new there may be more of it."""
    sheet, kind, last = survey.sheet, kind_of(column), spot.spans[-1]
    rest = sheet.lines[last.line].text[last.end :].partition(GAP)[0]
    said = "".join(caption_words(undated(sheet, rest))) if kind in SCANNED else ""  # "a year", "extended to"
    lines = islice(lines_under(sheet, last), 1 if kind in SCANNED else _BLOCK_LINES)
    under = "".join("9" if has_digit(line.text) else "a" for line in lines)
    if kind is Kind.NAME and not under.startswith("9") and not has_legal_form(spot.value):
        under = bare_name(spot.value)  # with no street under it, it may be a department, or "Cash sale"
    return frozenset({f"then:{said}", f"shape:{_shape(rest)}/{under}"})


def counts(survey: Survey, column: Column, spot: Spot) -> Marks:
    """How many figures stand with a value. If there are more than a teacher had, it may be only one part of several.

    A count has the marks of all smaller ones too, so fewer figures are nothing new.
    """
    sheet, kind = survey.sheet, kind_of(column)
    if kind is Kind.IDENTIFIER:
        later = (phrase for phrase in sheet.phrases_in(spot.span.line) if phrase.span.start > spot.spans[-1].end)
        tallies = {"after": len(list(takewhile(lambda phrase: not caption_words(phrase.text), later)))}
    else:
        tallies = _figures_with(survey, spot) if kind is Kind.NUMBER else {}
    return frozenset(f"{side}:{n}" for side, count in tallies.items() for n in range(1, min(count, _MOST_COUNTED) + 1))


def _figures_with(survey: Survey, spot: Spot) -> dict[str, int]:
    """The other lines with its caption and, in a table, the figures in its row and its column. Noughts aside."""
    settings = dict(survey.captioned(Kind.NUMBER))
    own = settings.pop(spot, None)
    if own is None:
        return {}
    others = [(other, setting) for other, setting in settings.items() if float(other.value)]
    again = {other.span.line for other, setting in others if own.beside and _key(setting.beside) == _key(own.beside)}
    tallies = {"again": len(again - {spot.span.line})}
    if own.in_row or not own.beside:
        tallies["across"] = sum(other.span.line == spot.span.line for other, _ in others)
        tallies["down"] = sum(setting.above == own.above for _, setting in others if own.above)
    return tallies


def _shape(text: str) -> str:
    """A text's marks, with "a" for each run of words and "9" for each figure."""
    return re.sub(r"\d[\d.,]*", "9", re.sub(r"[^\W\d]+", "a", "".join(text.split())))


def letterhead(survey: Survey, column: Column) -> str:
    """The mark of whom the page seems to be from."""
    return head_mark("".join(str(leader.spot.value) for leader in survey.candidates(column)[:1]))


def head_mark(name: str) -> str:
    return f"head:{bare_name(name)}"


def places(survey: Survey, column: Column) -> list[Place]:
    kind = kind_of(column)
    if column.shape or column.mode is Mode.WRITTEN:
        return []
    if kind is Kind.JUDGEMENT:
        return [Place(c.spot, frozenset({f"beside:{_key(c.caption)}"})) for c in survey.candidates(column) if c.caption]
    if kind not in SCANNED:
        return survey.shared(_text_places, kind)
    possible = {candidate.spot.span for candidate in survey.candidates(column)}  # no rate is taken for a sum
    return [place for place in survey.shared(_scanned_places, kind) if place.spot.span in possible]


def _scanned_places(survey: Survey, kind: Kind) -> list[Place]:
    found = survey.captioned(kind)
    last = {(_key(setting.beside), setting.position): spot for spot, setting in found}
    values = defaultdict(set)
    for spot, setting in found:
        values[_caption_of(spot, setting)].add(spot.value)
    described = []
    for spot, setting in found:
        beside, above = _key(setting.beside), _key(setting.above)
        marks = {_position(survey.sheet, spot.span)}
        if beside:
            marks.add(f"beside:{beside}/{setting.position}")
        if above and (beside or not setting.stacked):
            marks.add(f"above:{above}/{setting.position}")
        if last[beside, setting.position] is spot:
            marks.add("rank:last")
        if kind is Kind.IDENTIFIER:
            marks.add("form:" + re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", spot.value)))
        marks.update(f"rate:{rate}" for rate in _RATE.findall(setting.beside))
        if beside and (count := len(values[_caption_of(spot, setting)])) > 1:
            marks.add(f"twins:{count}")
        described.append(Place(spot, frozenset(marks)))
    return described


def _caption_of(spot: Spot, setting: Setting) -> tuple[str, int, bool]:
    """What two values under one caption share. The rate in "VAT 20%" is no twin of the sum beside it."""
    return _key(setting.beside), setting.position, spot.unit == "%"


def _text_places(survey: Survey, kind: Kind) -> list[Place]:
    return [place for phrase in first_page(survey.sheet) for place in _text_place(survey, kind, phrase)]


def _text_place(survey: Survey, kind: Kind, phrase: Phrase) -> Iterator[Place]:
    sheet = survey.sheet
    caption = re.match(r"([^:]{2,40}): +(?=\S)", phrase.text)
    offset = caption.end() if caption else 0
    spot = survey.blocks.name(phrase, offset) if kind is Kind.NAME else survey.blocks.spot(kind, phrase, offset)
    if spot is None or spot.span.line != phrase.span.line:
        return
    marks = {_position(sheet, spot.span)} | ({"form:company"} if has_legal_form(spot.value) else set())
    if caption:
        marks.add(f"beside:{_key(caption[1])}")
    else:
        left = [other for other in sheet.phrases_in(phrase.span.line) if other.span < phrase.span][-1:]
        near = {"beside": left[0] if left else None, "above": sheet.above(phrase.span)}
        marks |= {f"{side}:{_key(p.text)}" for side, p in near.items() if p and not has_digit(p.text) and _key(p.text)}
    yield Place(spot, frozenset(marks))


def _position(sheet: Sheet, span: Span) -> str:
    box, page = sheet.box(span), sheet.page(span) - sheet.document.pages[0].number + 1
    return f"at:{page}/{round(box.left / _GRID)}/{round(box.top / _GRID)}"


def lefts(marks: Marks) -> list[int]:
    """In points, how far from the page's left edge each position among these marks is."""
    return [int(mark.split("/")[1]) * _GRID for mark in marks if mark.startswith("at:")]


@lru_cache(maxsize=20_000)
def _key(caption: str) -> str:
    return "".join(caption_words(caption)[-_CAPTION_WORDS:])
