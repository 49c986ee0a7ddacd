"""The layout reader: replays where settled rows of the same layout had each column.

A place is described by marks such as its caption and position. The marks that a layout's teachers share are the
anchor. A newest teacher that shares none with the older ones leaves the anchor untrusted: that is how drift demotes it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from extraction.core.records import Answer, Json, Reading
from extraction.readers.survey import Survey
from extraction.readers.vocabulary import caption_words
from extraction.schema.view import Column, Mode
from extraction.values.mention import Kind
from extraction.values.names import has_legal_form
from extraction.values.scanner import SCANNED
from extraction.values.words import has_digit
from extraction.verify.kinds import identity, kind_of
from extraction.verify.locate import typed
from extraction.verify.sheet import Phrase, Sheet, Span, Spot

TEACHERS_NEEDED = 2
"""How many rows, each settled without the layout's help, must agree before it is trusted."""

Marks = frozenset[str]


@dataclass(frozen=True, slots=True)
class Teaching:
    """Where one settled row had one column."""

    places: tuple[Marks, ...]
    """The marks of each place that prints the value."""
    absent: Marks | None
    """For an empty cell: the captions of the other values of its kind."""
    corrected: bool
    """A person put this value in place of the readers' own."""


def fingerprint(sheet: Sheet) -> Marks:
    """The first page's captions and other fixed words, each with the margin that it starts at."""
    marks = set()
    for phrase in sheet.phrases:
        if sheet.page(phrase.span) > 1 or len(marks) >= 80:
            break
        head = re.split(r"[:\d]", phrase.text)[0]
        if 0 < len(caption_words(head)) <= 5:
            marks.add(f"{_key(head)}@{round(phrase.box.left / 12)}")
    return frozenset(marks)


def teach(survey: Survey, column: Column, value: Json) -> tuple[list[list[str]], list[str] | None]:
    """The `places` and `absent` of a Teaching, as JSON."""
    if value is None:
        return [], sorted(_captions(survey, column)) if kind_of(column) in SCANNED else None
    wanted = identity(column, value)
    holds = ((spot, marks) for spot, marks in _places(survey, column) if wanted in _identities(column, spot))
    scores = {candidate.spot.span: candidate.score for candidate in survey.candidates(column)}
    return [sorted(marks) for _, marks in sorted(holds, key=lambda place: -scores.get(place[0].span, 0))[:6]], None


def replay(survey: Survey, column: Column, teachings: Sequence[Teaching]) -> list[Reading]:
    """The reading that earlier rows point at, if they point at just one value. Teachings come weightiest first."""
    newest = teachings[0]
    reader = "correction" if newest.corrected else "layout"
    if newest.absent is not None:
        absences = [teaching.absent for teaching in teachings if teaching.absent is not None]
        if not _captions(survey, column) <= frozenset().union(*absences):
            return []
        note = f"{len(absences)} earlier rows of this layout have none"
        return [Reading(reader, Answer.ABSENT, note=note, weak=len(absences) < TEACHERS_NEEDED)]
    places = list(_places(survey, column))
    anchors = [anchor for marks in newest.places for anchor in _anchors(column, marks, teachings[1:])]
    for anchor, teachers in sorted(anchors, key=lambda found: found[1] < TEACHERS_NEEDED):
        if spot := _only_match(column, anchor, places):
            note = f"where {teachers} earlier row{'s' * (teachers > 1)} of this layout had it"
            reading = survey.reading(reader, survey.locator.at(column, spot), note)
            return [replace(reading, weak=teachers < TEACHERS_NEEDED)]
    return []


def _anchors(column: Column, anchor: Marks, others: Sequence[Teaching]) -> Iterator[tuple[Marks, int]]:
    """The anchor as each further teacher narrows it to what they share, with how many teachers that is."""
    # A figure's caption is what it means, whereas the line above a name may be just another varying text.
    needed = (
        ("beside:", "above:") if kind_of(column) in SCANNED and _captions_in(anchor) else ("beside:", "above:", "at:")
    )
    teachers = 1
    yield anchor, teachers
    for other in others:
        common = max((anchor & marks for marks in other.places), key=len, default=frozenset())
        if any(mark.startswith(needed) for mark in common):
            anchor, teachers = common, teachers + 1
            yield anchor, teachers
        elif other.places and teachers < TEACHERS_NEEDED:
            return


def _captions_in(marks: Marks) -> Marks:
    return frozenset(mark for mark in marks if mark.startswith(("beside:", "above:")))


def _only_match(column: Column, anchor: Marks, places: list[tuple[Spot, Marks]]) -> Spot | None:
    """Captions find the value wherever a longer table has pushed it; rank and position only break ties."""
    captions = _captions_in(anchor)
    ranked = captions | {mark for mark in anchor if mark.startswith("rank:")}
    for needed in (captions, ranked, anchor) if captions else (anchor,):
        found = [(spot, marks) for spot, marks in places if needed <= marks]
        if len({identity(column, typed(column, spot.value)) for spot, _ in found}) == 1:
            spot, marks = found[0]
            return spot if {mark for mark in anchor if mark.startswith("form:")} <= marks else None
    return None


def _identities(column: Column, spot: Spot) -> list[object]:
    return [identity(column, typed(column, value)) for value in (spot.value, spot.other) if value is not None]


def _captions(survey: Survey, column: Column) -> Marks:
    return frozenset(
        _key(s.above if s.above and not s.beside.endswith(":") else s.beside)
        for _, s in survey.captioned(kind_of(column))
    )


def _places(survey: Survey, column: Column) -> Iterator[tuple[Spot, Marks]]:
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


def _text_places(survey: Survey, kind: Kind, phrase: Phrase) -> Iterator[tuple[Spot, Marks]]:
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
