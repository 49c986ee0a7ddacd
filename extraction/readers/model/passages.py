"""Which of a document's lines a model is shown, when it cannot or need not see them all."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log

from extraction.models.tokens import estimate_tokens
from extraction.page.columns import in_columns
from extraction.page.kinds import kind_of
from extraction.page.sheet import Phrase, Spot
from extraction.readers.candidates.candidate import LABELLED
from extraction.readers.candidates.captions import is_amount, is_prose, is_table_row
from extraction.readers.candidates.survey import Survey
from extraction.readers.candidates.vocabulary import vocabulary
from extraction.readers.free.label import shortlist
from extraction.schema.view import Column, ColumnType, Mode, Shape
from extraction.values.mention import Kind
from extraction.values.names import has_legal_form
from extraction.values.scanner import SCANNED
from extraction.values.thesaurus import sense
from extraction.values.words import fold, words

_OPENING = 24
"""The lines of a letterhead or a cover page, where the parties are named."""
_UNDER_A_HEADING = 8
_TABLE_ENDS = 3


@dataclass(frozen=True, slots=True)
class Excerpt:
    text: str
    complete: frozenset[str]
    """The columns for which it holds every line that could matter."""


def excerpt(survey: Survey, columns: Sequence[Column], budget: int, first: Sequence[list[int]] = ()) -> Excerpt:
    """The lines that matter to the columns, taken in turns by rank after `first`, until `budget` tokens are spent."""
    texts = in_columns(survey.sheet)
    if estimate_tokens(whole := "\n".join(filter(None, texts))) <= budget:
        return Excerpt(whole, frozenset(column.name for column in columns))
    wanted = {column.name: list(_passages(survey, column)) for column in columns}
    ranked = sorted((rank, at, lines) for at, found in enumerate(wanted.values()) for rank, lines in enumerate(found))
    taken: set[int] = set()
    for lines in [*first, *(lines for _, _, lines in ranked)]:
        fresh = [index for index in lines if index not in taken and 0 <= index < len(texts)]
        if (cost := sum(estimate_tokens(texts[index]) + 1 for index in fresh)) <= budget:
            taken.update(fresh)
            budget -= cost
    if not taken and texts:  # one line alone is over the budget
        return Excerpt(texts[next((lines[0] for _, _, lines in ranked if lines[0] >= 0), 0)][: 3 * budget], frozenset())
    # What was left out may print a value in a way that our parser does not know, so no "none" is the last word.
    return _showing(survey, columns if len(taken) == len(texts) else (), taken)


def abridged(survey: Survey, columns: Sequence[Column], budget: int) -> Excerpt:
    """As `excerpt`, less the middle of a long table where every column's value seems to be elsewhere."""
    sheet = survey.sheet
    rows = [index for index in range(len(sheet.lines)) if is_table_row(sheet, index)]
    middle = set(rows[_TABLE_ENDS:-_TABLE_ENDS])
    if len(middle) > _TABLE_ENDS and all(_is_elsewhere(survey, column, middle) for column in columns):
        shown = _showing(survey, columns, set(range(len(sheet.lines))) - middle)
        if estimate_tokens(shown.text) <= budget:
            return shown
    return excerpt(survey, columns, budget)


def _is_elsewhere(survey: Survey, column: Column, lines: set[int]) -> bool:
    if kind_of(column) not in (*SCANNED, Kind.NAME, Kind.ADDRESS):
        return False
    likely = {c.spot.span.line for c in survey.candidates(column) if c.score >= LABELLED}
    if likely:
        return not likely & lines
    return _holds_every_candidate(survey, column, set(range(len(survey.sheet.lines))) - lines)


def _showing(survey: Survey, columns: Sequence[Column], taken: set[int]) -> Excerpt:
    texts = in_columns(survey.sheet)
    everything = len(taken) == len(texts)
    complete = (c.name for c in columns if everything or _holds_every_candidate(survey, c, taken))
    shown = (("...\n" if at and at - 1 not in taken else "") + texts[at] for at in sorted(taken))
    ending = "" if len(texts) - 1 in taken else "..."
    return Excerpt("\n".join(filter(None, [*shown, ending])), frozenset(complete))


def _plain(text: str) -> str:
    return text if fold(text) else ""


def _holds_every_candidate(survey: Survey, column: Column, taken: set[int]) -> bool:
    open_ = (c for c in survey.candidates(column) if c.score >= 0 and not c.taken_by)
    return kind_of(column) in SCANNED and all(candidate.spot.span.line in taken for candidate in open_)


def _passages(survey: Survey, column: Column) -> Iterator[list[int]]:
    """Runs of lines, the likeliest to hold the column's value first."""
    candidates = shortlist(survey, column)
    yield from (_around(survey, c.spot) for c in candidates[:4] if c.score >= LABELLED)
    if column.shape in (Shape.RECORDS, Shape.LIST):
        yield from _under_headings(survey, column)
    if column.shape is Shape.RECORDS:
        for index in range(len(survey.sheet.lines)):
            if any(map(is_amount, survey.sheet.spots_in(Kind.NUMBER, index))):
                yield [index - 1, index]
    elif kind_of(column) in (Kind.NAME, Kind.ADDRESS, Kind.COMPOUND) or column.mode is Mode.WRITTEN:
        yield list(range(_OPENING // 3))
        yield list(range(_OPENING // 3, _OPENING))
    yield from _by_keywords(survey, column)
    rest = [c for c in candidates if 0 <= c.score < LABELLED and not c.taken_by]
    rest = [c for c in rest if column.type is not ColumnType.DECIMAL or is_amount(c.spot)]
    yield from (_around(survey, candidate.spot) for candidate in rest)
    yield from ([index] for index in range(len(survey.sheet.lines) if not column.shape else 0))


def _around(survey: Survey, spot: Spot) -> list[int]:
    sheet, first, last = survey.sheet, spot.span.line, spot.spans[-1].line
    if is_prose(sheet.lines[first].text):
        return list(range(first - 1, last + 2))
    above = sheet.above(spot.span, reach=2.6)
    return [*([above.span.line] if above else []), *range(first, last + 1)]


def _under_headings(survey: Survey, column: Column) -> Iterator[list[int]]:
    """A list stands by a heading or a caption with its name. Running text only mentions it."""
    sheet, name = survey.sheet, {sense(word) for word in words(column.name)}
    headings = [
        p for p in sheet.phrases if len(words(p.text)) <= len(name) + 4 and name <= set(map(sense, words(p.text)))
    ]

    def entries_under(heading: Phrase) -> int:
        lines = range(heading.span.line - 1, min(heading.span.line + _UNDER_A_HEADING, len(sheet.lines)))
        return sum(has_legal_form(sheet.lines[index].text) or is_table_row(sheet, index) for index in lines)

    for heading in sorted(headings, key=entries_under, reverse=True)[:_UNDER_A_HEADING]:
        index = heading.span.line
        last = index + _UNDER_A_HEADING
        while last + 1 < len(sheet.lines) and "\t" in sheet.lines[last].text + sheet.lines[last + 1].text:
            last += 1  # a table is shown to its end
        yield list(range(index - 2, last + 1))


def _by_keywords(survey: Survey, column: Column) -> Iterator[list[int]]:
    """Passages that use the column's words, the rarer in this document the better."""
    cues = vocabulary(column).cues | {sense(w) for label in column.labels for w in words(label) if len(w) > 3}
    hits = [cues & set(map(sense, words(line.text))) for line in survey.sheet.lines]
    rarity = {cue: log(1 + len(hits) / count) for cue in cues if (count := sum(cue in found for found in hits))}
    scores = [
        sum(rarity[cue] for cue in found.union(*hits[at + 1 : at + 2])) if found else 0 for at, found in enumerate(hits)
    ]
    for index in sorted((at for at, score in enumerate(scores) if score), key=lambda at: -scores[at])[:40]:
        yield (
            [index - 1, index, index + 1, index + 2] if is_prose(survey.sheet.lines[index].text) else [index, index + 1]
        )


def opening(survey: Survey, budget: int) -> str:
    """The document's first lines, up to about `budget` tokens."""
    shown = []
    for line in survey.sheet.lines:
        shown.append(_plain(line.text)[: 4 * budget])
        if (budget := budget - estimate_tokens(shown[-1])) <= 0:
            break
    return "\n".join(filter(None, shown))
