"""What the rest of the page says about a column's candidates, beyond each one's own caption."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import replace
from decimal import Decimal

from extraction.readers.candidates.candidate import FIRM, HINTED, LABELLED, LIKELY, Candidate
from extraction.readers.candidates.captions import is_amount, is_prose
from extraction.readers.candidates.shaped import is_end_of_a_period
from extraction.readers.candidates.titles import Title, title_in
from extraction.readers.candidates.vocabulary import caption_words, vocabulary
from extraction.readers.candidates.wording import OWED, SETTLEMENTS, says
from extraction.schema.view import About, Column

_IN_THE_TITLE = 0.86
"""A number in the document's own heading ranks above the last resorts of a long list of labels."""
_DOUBTED = 0.7
"""The share of its score that a candidate keeps where the page speaks against it. The best label is no longer firm."""
_ANOTHER_DOCUMENTS, _VAGUE = 0.75, 0.6
"""The same for a date of another document than the heading's, and for a caption that several codes share."""
_STILL_OWED = 0.5
"""The same for a balance, where the column wants what was billed."""
_BARE_AT_THE_HEAD, _BARE, _BARE_OF_ANOTHER = 0.79, 0.55, 0.2
"""A bare "Date" is barely firm at the head of the page, a guess further down, and no label for a later column."""
_HEAD_LINES = 20
_ONE_STEP_ON = 0.04
"""Puts the figure after an adjustment ahead of the one before it, by more than a tie's margin."""
_ALIKE = 0.06
"""Captions whose scores differ by less than this name the column equally well."""
_AT_THE_FOOT = 1.6
"""Gives a column's total back most of the score that it lost for standing in a column."""
_TALLEST_TABLE = 100
_SMALL_SHARE = 50
"""An adjustment under one part in this many, such as a rounding, is often printed without its sign."""


def by_title(found: list[Candidate], about: About, title: Title, is_date: bool) -> list[Candidate]:
    """A number or date in the heading is the document's own. On a credit note, the "invoice date" is not."""
    in_title = next((c for c in found if c.score >= HINTED and c.spot.span.overlaps(title.phrase.span)), None)
    has_rivals = len({c.spot.value for c in found if c.score >= LABELLED}) > 1

    def weighed(candidate: Candidate) -> Candidate:
        if candidate is in_title and title.fits:
            return replace(candidate, score=max(candidate.score, _IN_THE_TITLE))
        has_own = title.bare if is_date else in_title and title.fits and in_title.spot.value != candidate.spot.value
        named = title_in(about, caption_words(candidate.caption)) if has_rivals and has_own else None
        if named and named[0] not in title.key and title.key not in named[0]:
            return replace(candidate, score=candidate.score * _ANOTHER_DOCUMENTS)
        return candidate

    return [weighed(candidate) if candidate.score > 0 else candidate for candidate in found]


def by_repetition(found: list[Candidate]) -> list[Candidate]:
    """A one-word caption that stands by several different codes, as "Number" may, names none of them."""
    uses = Counter(said for said, _ in {(caption_words(c.caption), c.spot.value) for c in found if c.score >= FIRM})
    vague = {said for said, count in uses.items() if count > 1 and len(said) == 1 and len(said[0]) < 4}
    return [replace(c, score=c.score * _VAGUE) if caption_words(c.caption) in vague else c for c in found]


def by_precedence(column: Column, found: list[Candidate], is_first: bool, same_language: bool) -> list[Candidate]:
    """A bare "Date" or "No." belongs to the view's first column of that kind, unless the view says otherwise.

    That is a clear label only at the head of a document whose other captions we could have recognised.
    """

    def weighed(candidate: Candidate) -> Candidate:
        if column.labels or not 0 < candidate.score < FIRM or not vocabulary(column).is_bare(candidate.caption):
            return candidate
        clear = same_language and not is_end_of_a_period(column) and candidate.spot.span.line < _HEAD_LINES
        return replace(candidate, score=_BARE_OF_ANOTHER if not is_first else _BARE_AT_THE_HEAD if clear else _BARE)

    return [weighed(candidate) for candidate in found]


def by_adjustment(column: Column, found: list[Candidate]) -> list[Candidate]:
    """Follow the arithmetic down a block of sums: prefer the figure that comes after what the description says.

    A figure that adds up others under like captions comes after those.
    """
    amounts = [candidate for candidate in found if is_amount(candidate.spot) and Decimal(candidate.spot.value)]
    comes_after = vocabulary(column).comes_after
    results: dict[Candidate, float] = {}
    for at, before in enumerate(amounts):
        worth = results.get(before, before.score)
        if worth < LABELLED:
            continue
        for end in range(at + 2, min(at + 5, len(amounts))):
            steps, after = amounts[at + 1 : end], amounts[end]
            alike = all(abs(figure.score - worth) < _ALIKE for figure in (*steps, after)) and not before.in_row
            if (
                after.score >= 0
                and (alike or all(comes_after(step.caption) for step in steps))
                and _adds_up(before, steps, after)
            ):
                results |= {step: step.score * _DOUBTED for step in steps if alike}
                results[before], results[after] = worth * _DOUBTED, max(after.score, worth + _ONE_STEP_ON)
                break
    superseded = {c.spot.value for c, score in results.items() if score < c.score}
    scores = (
        results.get(c, c.score * _DOUBTED if c.spot.value in superseded and c.score > 0 else c.score) for c in found
    )
    return [replace(c, score=score) for c, score in zip(found, scores, strict=True)] if results else found


def _adds_up(before: Candidate, steps: list[Candidate], after: Candidate) -> bool:
    start, end = Decimal(before.spot.value), Decimal(after.spot.value)
    change = sum((Decimal(step.spot.value) for step in steps), Decimal(0))
    return end - start == change or (start - end == change and abs(change) < abs(start) / _SMALL_SHARE)


def by_column_sum(found: list[Candidate]) -> list[Candidate]:
    """A figure that adds up those above it in its column is the table's total, and no row's."""
    above: dict[str, list[Decimal]] = defaultdict(list)
    weighed = []
    for candidate in found:
        if candidate.in_row and is_amount(candidate.spot):
            value, rows = Decimal(candidate.spot.value), above[candidate.caption]
            if len(rows) > 1 and value and value == sum(rows):
                candidate = replace(candidate, score=min(candidate.score * _AT_THE_FOOT, LIKELY), in_row=False)
                rows.clear()
            elif len(rows) < _TALLEST_TABLE:
                rows.append(value)
        weighed.append(candidate)
    return weighed


def by_settlement(column: Column, found: list[Candidate]) -> list[Candidate]:
    """Beside a payment or an old debt, neither that nor what is left to pay is what was billed."""
    if vocabulary(column).is_owed or says(column.name, SETTLEMENTS):
        return found
    settled = {
        abs(Decimal(c.spot.value))
        for c in found
        if is_amount(c.spot) and says(c.caption, SETTLEMENTS) and not c.in_row and not is_prose(c.caption)
    }

    def is_a_balance(figure: Candidate) -> bool:
        if figure.score <= 0:
            return False
        if says(figure.caption, OWED):
            return bool(settled - {0, abs(Decimal(figure.spot.value))})
        return says(figure.caption, SETTLEMENTS) and not figure.exact

    return [replace(c, score=c.score * _STILL_OWED) if is_a_balance(c) else c for c in found]
