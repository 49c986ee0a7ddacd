"""The few phrases around each column's likeliest values, for a model that is slow and easily distracted."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from extraction.page.kinds import kind_of
from extraction.page.sheet import Sheet, Span
from extraction.readers.candidates.candidate import FIRM, LABELLED, Candidate
from extraction.readers.candidates.captions import is_prose
from extraction.readers.candidates.survey import Survey
from extraction.readers.free.label import contenders, shortlist
from extraction.readers.model.passages import Excerpt, excerpt
from extraction.schema.view import Column
from extraction.values.mention import Kind
from extraction.values.scanner import SCANNED
from extraction.values.words import has_digit

_CLOSE_RIVAL = 0.2
_BEFORE, _AFTER = 110, 30
"""Characters of running text shown around a value."""


def snippets(survey: Survey, columns: Sequence[Column], budget: int) -> Excerpt:
    """Each leading candidate with its caption, and rivals, so that to agree is to choose.

    Columns with nothing labelled get whole lines instead, up to `budget` tokens.
    """
    shown: dict[Span, list[Span]] = {}
    kinds: dict[Kind, dict[str, str]] = {}
    unlabelled = [column for column in columns if column.shape or not _leaders(survey, column)]
    blind = [c for c in unlabelled if c.shape or kind_of(c) not in SCANNED or _open(survey, c)]

    def show(column: Column, candidate: Candidate) -> None:
        shown.setdefault(candidate.spot.span, list(_around(survey.sheet, column, candidate)))
        kinds.setdefault(kind_of(column), {}).setdefault(
            str(candidate.spot.value), survey.sheet.quote(candidate.spot.spans)
        )

    for column in columns:
        for candidate in _leaders(survey, column):
            show(column, candidate)
    for column in columns:
        seen = kinds.setdefault(kind_of(column), {})
        rivals = (c for c in contenders(survey, column) if str(c.spot.value) not in seen and c.caption)
        rivals = (c for c in rivals if all(c.spot.span.line != span.line for span in shown))
        if len(seen) < 2 and column not in blind and (rival := next(rivals, None)):
            show(column, rival)
    lines = excerpt(survey, blind, budget, whole_if_it_fits=False) if blind else Excerpt("", frozenset())
    blocks = [block for block in _blocks(survey.sheet, shown) if block not in lines.text]
    complete = lines.complete | {column.name for column in unlabelled if column not in blind}
    options = {c.key: _options(survey, c, kinds[kind_of(c)]) for c in columns if c not in blind and kinds[kind_of(c)]}
    return Excerpt("\n".join(filter(None, [lines.text, *blocks])), complete, options)


def _options(survey: Survey, column: Column, printed: dict[str, str]) -> tuple[str | None, ...]:
    """Left free, the model miscopies or says null. It may not abstain from a clear label that has a rival."""
    must_choose = len(printed) > 1 and any(candidate.score >= FIRM for candidate in survey.candidates(column)[:1])
    return (*sorted(printed.values()), *([] if must_choose else [None]))


def _leaders(survey: Survey, column: Column) -> list[Candidate]:
    found = [candidate for candidate in shortlist(survey, column) if candidate.score >= LABELLED]
    return [candidate for candidate in found[:3] if candidate.score > found[0].score - _CLOSE_RIVAL]


def _open(survey: Survey, column: Column) -> bool:
    """Whether any printed value is not known to be something else."""
    found = survey.candidates(column)
    explained = {str(c.spot.value) for c in found if c.taken_by or c.score < 0}
    return any(str(candidate.spot.value) not in explained for candidate in found)


def _around(sheet: Sheet, column: Column, candidate: Candidate) -> Iterator[Span]:
    first, last = candidate.spot.span, candidate.spot.spans[-1]
    phrase = sheet.phrase_at(first)
    if is_prose(phrase.text):
        if first.start < _BEFORE / 2 and first.line and is_prose(before := sheet.lines[first.line - 1].text):
            yield Span(first.line - 1, before.find(" ", max(len(before) - _BEFORE + first.start, 0)) + 1, len(before))
        text = sheet.lines[first.line].text
        start = text.find(" ", first.start - _BEFORE) + 1 if first.start > _BEFORE else 0
        yield Span(first.line, start, max(text.rfind(" ", 0, first.end + _AFTER), first.end))
        yield from candidate.spot.spans[1:]
        return
    caption = candidate.caption.strip()
    if caption and caption not in phrase.text:
        near = (p for at in range(first.line, max(first.line - 6, -1), -1) for p in sheet.phrases_in(at)[::-1])
        yield from [
            p.span for p in near if p.span < first and (caption in p.text or caption.startswith(f"{p.text}, "))
        ][:1]
    yield from (sheet.phrase_at(span).span for span in candidate.spot.spans)
    if kind_of(column) is Kind.NAME and candidate.reason and (below := sheet.below(last)) and has_digit(below.text):
        yield below.span


def _blocks(sheet: Sheet, shown: dict[Span, list[Span]]) -> Iterator[str]:
    """The snippets in page order, each phrase once."""
    seen: set[Span] = set()
    for _, spans in sorted(shown.items()):
        fresh = [span for span in spans if span not in seen]
        seen.update(fresh)
        if fresh:
            joints = ["", *(" " if a.line == b.line else "\n" for a, b in pairwise(fresh))]
            yield "".join(joint + sheet.text(span) for joint, span in zip(joints, fresh, strict=True))
