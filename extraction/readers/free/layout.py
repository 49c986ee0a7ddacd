"""The layout reader: replays where settled rows of the same layout had each column.

A place is described by marks such as its caption and position. Each earlier row points at whatever bears its marks
in the new document, and the layout is trusted where they agree. One that points elsewhere demotes it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from extraction.core.records import Json, Reading
from extraction.page.kinds import identity, kind_of
from extraction.page.locate import Located, typed
from extraction.page.sheet import Phrase, Sheet, Span, Spot
from extraction.readers.base import Found, Marks, Request, Teaching
from extraction.readers.candidates.captions import is_amount, is_table_row
from extraction.readers.candidates.survey import Survey
from extraction.readers.candidates.vocabulary import caption_words
from extraction.readers.free.label import names_a_number
from extraction.schema.view import Column, ColumnType, Mode
from extraction.values.mention import Kind
from extraction.values.names import has_legal_form
from extraction.values.scanner import SCANNED
from extraction.values.words import has_digit

TEACHERS_NEEDED = 2
"""How many rows, each settled without the layout's help, must agree before it is trusted."""

_VOTES = 5
_BLOCK = range(-3, 13)
"""The lines around a sum in which an unknown figure can change what it means. A page break may fall among them."""

Place = tuple[Spot, Marks]
Company = set[tuple[str, int]]
"""The captions of the values of one kind, with their lines."""


def read_layout(request: Request) -> Iterator[Found]:
    for column in request.columns:
        if teachings := request.teachings.get(column.name):
            for reading in replay(request.survey, column, teachings):
                yield Found(column.name, reading)


def fingerprint(sheet: Sheet) -> Marks:
    """The first page's captions and other fixed words, each with the margin that it starts at."""
    marks: set[str] = set()
    for phrase in sheet.phrases:
        if sheet.page(phrase.span) > 1 or len(marks) >= 80:
            break
        head = re.split(r"[:\d]", phrase.text)[0]
        if 0 < len(caption_words(head)) <= 5 and not is_table_row(sheet, phrase.span.line):
            marks.add(f"{_key(head)}@{round(phrase.box.left / 12)}")
    return frozenset(marks)


def teach(survey: Survey, column: Column, value: Json) -> dict[str, Json] | None:
    """The `places` and `company` of a Teaching, as JSON, if there is anything to teach."""
    wanted = identity(column, value)
    holds = [(spot, marks) for spot, marks in _places(survey, column) if wanted in _identities(column, spot)]
    if not holds and (value is not None or kind_of(column) not in SCANNED):
        return None
    scores = {candidate.spot.span: candidate.score for candidate in survey.candidates(column)}
    holds.sort(key=lambda place: -scores.get(place[0].span, 0))
    company = {caption for caption, _ in _company(survey, column)}
    return {"places": [sorted(marks) for _, marks in holds[:4]], "company": sorted(company)}


def replay(survey: Survey, column: Column, teachings: Sequence[Teaching]) -> list[Reading]:
    """The reading that earlier rows point at, if they point at one value. People's corrections outrank the rest."""
    places, company = list(_places(survey, column)), _company(survey, column)
    votes = [(t, vote) for t in teachings if (vote := _vote(column, t, places, company))]
    taught = [(teaching, vote) for teaching, vote in votes if teaching.corrected]
    counted = [vote for _, vote in taught or votes][:_VOTES]
    if not counted:
        return []
    agreed = [value for value in counted[0] if all(value in vote for vote in counted)]
    leader = [identity(column, typed(column, c.spot.value)) for c in survey.candidates(column)[:1] if c.score > 0]
    if len(agreed) > 1:  # the teachers happened to print one value in places that differ here
        agreed = [value for value in agreed if value in leader]
    if not agreed:
        return []
    spot = counted[0][agreed[0]]
    note = f"as in {len(counted)} earlier row{'s' * (len(counted) > 1)} of this layout"
    found = survey.locator.at(column, spot) if spot else Located()
    reading = survey.reading("correction" if taught else "layout", found, note)
    return [replace(reading, weak=len(counted) < TEACHERS_NEEDED)]


def _vote(column: Column, teaching: Teaching, places: list[Place], company: Company) -> dict[object, Spot | None]:
    """The values that one earlier row points at."""
    strangers = [line for caption, line in company if caption not in teaching.company]
    if not teaching.places:
        return {} if strangers else {None: None}
    spots = [spot for marks in teaching.places if (spot := _match(column, marks, places))]
    if kind_of(column) is Kind.NUMBER and spots and any(line - spots[0].span.line in _BLOCK for line in strangers):
        return {}
    return {identity(column, typed(column, spot.value)): spot for spot in spots}


def _match(column: Column, anchor: Marks, places: list[Place]) -> Spot | None:
    """Captions find the value wherever a longer table has pushed it; rank and position only break ties."""
    captions, form, rank, position = (
        frozenset(mark for mark in anchor if mark.startswith(kinds))
        for kinds in (("beside:", "above:"), "form:", "rank:", "at:")
    )
    # One of two captions may be a neighbouring text that varies. So may the only one of a name, but not of a figure.
    singly = [frozenset({caption}) for caption in sorted(captions, reverse=True)] * (len(captions) > 1)
    tries = [
        needed | tiebreak for needed in [captions, *singly] if needed for tiebreak in (frozenset(), position, rank)
    ]
    for needed in tries + [position] * (not captions or kind_of(column) not in SCANNED):
        found = [(spot, marks) for spot, marks in places if needed <= marks]
        if len({identity(column, typed(column, spot.value)) for spot, _ in found}) == 1:
            return found[0][0] if form <= found[0][1] else None
    return None


def _identities(column: Column, spot: Spot) -> list[object]:
    return [identity(column, typed(column, value)) for value in (spot.value, spot.other) if value is not None]


def _company(survey: Survey, column: Column) -> Company:
    kind = kind_of(column)
    found = survey.captioned(kind) if kind in SCANNED else []
    if kind is Kind.NUMBER:
        found = [(s, setting) for s, setting in found if is_amount(s) or column.type is ColumnType.INTEGER]
    captions = (
        (setting.beside or setting.above, spot.span.line)
        for spot, setting in found
        if not (setting.prose or setting.in_row or (setting.stacked and not setting.beside))
    )
    return {(_key(text), line) for text, line in captions if kind is not Kind.IDENTIFIER or names_a_number(text)}


def _places(survey: Survey, column: Column) -> Iterator[Place]:
    kind, sheet = kind_of(column), survey.sheet
    if column.shape or column.mode is Mode.WRITTEN:
        return
    if kind is Kind.JUDGEMENT:
        yield from ((c.spot, frozenset({f"beside:{_key(c.caption)}"})) for c in survey.candidates(column) if c.caption)
    elif kind in SCANNED:
        found = survey.captioned(kind)
        last = {(_key(setting.beside), setting.position): spot for spot, setting in found}
        for spot, setting in found:
            beside, above = _key(setting.beside), _key(setting.above)
            marks = {f"beside:{beside}/{setting.position}"} if beside else set()
            marks |= {f"above:{above}/{setting.position}"} if above and (beside or not setting.stacked) else set()
            marks |= {"rank:last"} if last[_key(setting.beside), setting.position] is spot else set()
            marks |= (
                {"form:" + re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", spot.value))}
                if kind is Kind.IDENTIFIER
                else set()
            )
            yield spot, frozenset(marks | {_position(sheet, spot.span)})
    else:
        for phrase in sheet.phrases:
            if sheet.page(phrase.span) > 1:
                break
            yield from _text_places(survey, kind, phrase)


def _text_places(survey: Survey, kind: Kind, phrase: Phrase) -> Iterator[Place]:
    sheet = survey.sheet
    caption = re.match(r"([^:]{2,40}): +(?=\S)", phrase.text)
    spot = survey.blocks.spot(kind, phrase, caption.end() if caption else 0)
    if spot is None or spot.span.line != phrase.span.line:
        return
    marks = {_position(sheet, spot.span)} | ({"form:company"} if has_legal_form(spot.value) else set())
    if caption:
        marks.add(f"beside:{_key(caption[1])}")
    else:
        left = [other for other in sheet.phrases_in(phrase.span.line) if other.span < phrase.span][-1:]
        near = {"beside": left[0] if left else None, "above": sheet.above(phrase.span)}
        marks |= {f"{side}:{_key(p.text)}" for side, p in near.items() if p and not has_digit(p.text) and _key(p.text)}
    yield spot, frozenset(marks)


def _position(sheet: Sheet, span: Span) -> str:
    box = sheet.box(span)
    return f"at:{sheet.page(span)}/{round(box.left / 6)}/{round(box.top / 6)}"


def _key(caption: str) -> str:
    return "".join(caption_words(caption)[-5:])
