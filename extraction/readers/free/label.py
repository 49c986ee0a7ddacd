"""The label reader: the value whose caption, or place on the page, best fits the column."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import replace

from extraction.core.records import Answer, Reading
from extraction.page.kinds import identity, kind_of
from extraction.page.locate import Located, is_nothing, typed
from extraction.readers.base import Found, Request
from extraction.readers.candidates.candidate import FIRM, HINTED, LABELLED, Candidate
from extraction.readers.candidates.captions import is_amount
from extraction.readers.candidates.survey import Survey
from extraction.readers.candidates.vocabulary import caption_words, vocabulary
from extraction.readers.candidates.wording import word_set
from extraction.schema.view import Column, ColumnType
from extraction.values.mention import Kind
from extraction.values.scanner import SCANNED
from extraction.values.words import has_digit

_MARGIN = 0.025
"""Two values whose scores are closer than this are tied."""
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
    if not labelled and _all_accounted_for(survey, column):
        return [Reading("label", Answer.ABSENT, note="no label for it, and no such value unaccounted for", weak=True)]
    leaders = [candidate for candidate in labelled if candidate.score > labelled[0].score - _MARGIN][:4]
    return [_reading(survey, column, candidate, tied=len(leaders) > 1) for candidate in leaders]


def _all_accounted_for(survey: Survey, column: Column) -> bool:
    """Whether every printed value that could be the column's is known to be something else."""
    kind, sheet = kind_of(column), survey.sheet
    if kind not in SCANNED or column.required or any(page.ocr for page in sheet.document.pages):
        return False
    candidates = survey.candidates(column)
    explained = {str(c.spot.value) for c in candidates if c.taken_by or (c.score < 0 and column.not_labels)}
    open_ = [c for c in candidates if str(c.spot.value) not in explained]
    if kind is Kind.IDENTIFIER:  # postcodes and telephone numbers look like codes, but have no such caption
        open_ = [c for c in open_ if c.score > 0 or names_a_number(c.caption)]
    # A label with figures that we cannot parse is no proof of absence.
    printed = (p for p in sheet.phrases if vocabulary(column).fit(p.text.split(":")[0]).exact)
    near = (other for p in printed for other in (p, sheet.right_of(p), sheet.below(p.span)) if other)
    return not open_ and not any(has_digit(phrase.text) for phrase in near)


def _reading(survey: Survey, column: Column, candidate: Candidate, tied: bool) -> Reading:
    found = Located() if is_nothing(candidate.spot.value) else survey.locator.at(column, candidate.spot)
    note = candidate.reason or f'labelled "{candidate.short_caption}"'
    lacks_time = column.type is ColumnType.DATETIME and not column.day_only and "T" not in str(found.value)
    weak = tied or lacks_time or candidate.score < FIRM
    return replace(survey.reading("place" if candidate.reason else "label", found, note), weak=weak, tied=tied)
