"""The label reader: the value whose caption, or place on the page, best fits the column."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import pairwise

from extraction.core.records import Answer, Reading
from extraction.page.boundary import is_whole
from extraction.page.kinds import identity, kind_of
from extraction.page.locate import Located, is_nothing, typed
from extraction.page.parties import runs_on
from extraction.page.sheet import Spot
from extraction.readers.base import Found, Request
from extraction.readers.candidates.candidate import FIRM, HINTED, LABELLED, TIED_WITHIN, Candidate
from extraction.readers.candidates.captions import is_amount
from extraction.readers.candidates.survey import Survey
from extraction.readers.candidates.vocabulary import caption_words, vocabulary
from extraction.readers.candidates.wording import word_set
from extraction.readers.free.derived import worked_out
from extraction.readers.free.solver import solved
from extraction.schema.view import Column, ColumnType
from extraction.values.mention import Kind
from extraction.values.periods import periods
from extraction.values.scanner import SCANNED
from extraction.values.words import has_digit

_MOST_TIED = 4
_NUMBER_WORDS = tuple(word_set("captions.number_words"))


def read_labels(request: Request) -> Iterator[Found]:
    for column in request.columns:
        for reading in _read(request.survey, column):
            yield Found(column.name, reading)


def shortlist(survey: Survey, column: Column) -> list[Candidate]:
    """The best candidate for each distinct value, best first."""
    best: dict[Hashable, Candidate] = {}
    for candidate in survey.candidates(column):
        best.setdefault(identity(column, typed(column, candidate.spot.value)), candidate)
    return list(best.values())


def contenders(survey: Survey, column: Column) -> list[Candidate]:
    """The shortlist less what nobody would take for the value: house numbers for a code, counts for a sum."""

    def plausible(candidate: Candidate) -> bool:
        if kind_of(column) is Kind.IDENTIFIER:
            return bool(candidate.score) or names_a_number(candidate.caption)
        if kind_of(column) is Kind.NAME:
            return not 0 <= candidate.score < HINTED or bool(candidate.taken_by)
        return candidate.score >= LABELLED or column.type is not ColumnType.DECIMAL or is_amount(candidate.spot)

    return list(filter(plausible, shortlist(survey, column)))


def names_a_number(caption: str) -> bool:
    return "".join(caption_words(caption)[-1:]).endswith(_NUMBER_WORDS)


def _read(survey: Survey, column: Column) -> list[Reading]:
    labelled = [candidate for candidate in shortlist(survey, column) if candidate.score >= LABELLED]
    if not labelled and all_accounted_for(survey, column):
        return [Reading("label", Answer.ABSENT, note="no label for it, and no such value unaccounted for", weak=True)]
    leaders = [candidate for candidate in labelled if candidate.score > labelled[0].score - TIED_WITHIN]
    if len(leaders) != 1:
        return [replace(_reading(survey, column, tied), weak=True, tied=True) for tied in leaders[:_MOST_TIED]]
    reading = _reading(survey, column, leaders[0])
    return [reading if _is_firm(survey, column, leaders[0], labelled[1:]) else replace(reading, weak=True)]


def _is_firm(survey: Survey, column: Column, leader: Candidate, others: list[Candidate]) -> bool:
    if leader.score < FIRM or worked_out(survey, column) or not is_clearly_whole(survey, column, leader.spot):
        return False
    if any(identity(column, r.value) != identity(column, leader.spot.value) for r in solved(survey, column)):
        return False
    # The order of a view's labels says which code or date it wants. Sums are parts of one another under any caption.
    by_rank = leader.exact and column.type is not ColumnType.DECIMAL
    return by_rank or not any(other.score >= FIRM and not (other.reason and leader.caption) for other in others)


def is_clearly_whole(survey: Survey, column: Column, spot: Spot) -> bool:
    """Whether the page shows both ends of a value and, if it is a name on several lines, that those belong together."""
    kind, lines = kind_of(column), [survey.sheet.text(span) for span in spot.spans]
    joined = kind is not Kind.NAME or all(runs_on(upper, lower) for upper, lower in pairwise(lines))
    return joined and is_whole(survey.sheet, kind, spot.spans)


def all_accounted_for(survey: Survey, column: Column) -> bool:
    """Whether every printed value that could be the column's is known to be something else."""
    kind, sheet = kind_of(column), survey.sheet
    if kind not in SCANNED or column.required or any(page.ocr for page in sheet.document.pages):
        return False
    candidates = survey.candidates(column)
    explained = {str(c.spot.value) for c in candidates if c.taken_by or (c.score < 0 and column.not_labels)}
    open_ = [c for c in candidates if str(c.spot.value) not in explained]
    if kind is Kind.IDENTIFIER:  # postcodes and telephone numbers look like codes, but have no such caption
        open_ = [c for c in open_ if c.score > 0 or names_a_number(c.caption)]
    return not open_ and not has_label_with_figures(survey, column) and not may_follow_from_a_period(survey, column)


def may_follow_from_a_period(survey: Survey, column: Column) -> bool:
    """Whether a date that is not printed could be worked out, as one can from "30 days net"."""
    can_be_derived = kind_of(column) is Kind.DATE and not column.printed_only
    return can_be_derived and any(periods(line.text) for line in survey.sheet.lines)


def has_label_with_figures(survey: Survey, column: Column) -> bool:
    """Figures that we cannot parse may be the value, so they leave its absence in doubt."""
    sheet = survey.sheet
    printed = (p for p in sheet.phrases if vocabulary(column).fit(p.text.split(":")[0]).exact)
    near = (other for p in printed for other in (p, sheet.right_of(p), sheet.below(p.span)) if other)
    return any(has_digit(phrase.text) for phrase in near)


def _reading(survey: Survey, column: Column, candidate: Candidate) -> Reading:
    found = Located() if is_nothing(candidate.spot.value) else survey.locator.at(column, candidate.spot)
    note = candidate.reason or f'labelled "{candidate.short_caption}"'
    lacks_time = column.type is ColumnType.DATETIME and not column.day_only and "T" not in str(found.value)
    reading = survey.reading("place" if candidate.reason else "label", found, note)
    return replace(reading, weak=lacks_time, caption="" if candidate.reason else candidate.short_caption)
