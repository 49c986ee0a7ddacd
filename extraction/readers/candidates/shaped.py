"""Candidates for columns whose values are known by their shape: numbers, dates, codes, links."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from extraction.page.boundary import neighbour
from extraction.page.locate import typed
from extraction.page.sheet import Sheet, Span, Spot
from extraction.readers.candidates.candidate import CLEAR_PLACE, GOOD_GUESS, GUESS, LABELLED, Candidate
from extraction.readers.candidates.captions import DATED, Setting, is_amount, is_prose, settings
from extraction.readers.candidates.vocabulary import NO_FIT, Fit, caption_words, vocabulary
from extraction.readers.candidates.wording import TOTALS, says, word_set
from extraction.schema.view import Column, ColumnType
from extraction.values.mention import Kind
from extraction.values.words import has_digit, words

_CLOSING = word_set("columns.closing")
_LAST = word_set("columns.last")
_OPENING = word_set("columns.opening")
_SHARE = word_set("columns.share")
_SPACED_CODE = re.compile(r"(?:^|(?<=: ))(?:[A-Z]{1,4} |[A-Z/-]*\d[\w/-]* )(?:[A-Z\d][A-Z\d/-]* ?){1,5}$")
_YEAR = re.compile(r"(?:19|20)\d\d(?![\w/-]|[.,]\d)")
_TOWN = re.compile(r"[A-ZÀ-Þ][\w-]+(?: [\w-]+){0,2},(?: [a-zà]{1,3})?")
"""As in "Dijon, le" and "Zürich,"."""
_DATELINE_WITHIN = 12
"""A letter's date stands within so many lines of its head."""

# The share of its caption's score that a value keeps, by how the two stand. A half is a guess; a third is no label.
_UNDER = 0.99
"""Of a caption beside and an equal one above, the one beside wins."""
_UNDER_WITH_OWN_CAPTION = 0.6
_IN_A_COLUMN = 0.45
"""A table's heading names each row's figure, and not the document's."""
_IN_PROSE = 0.85
"""A label in a sentence yields to the same label in a form."""
_WRONG_END = 0.35
"""The start of a period where its end is wanted, or a later value after one caption."""
_LAST_OF_SEVERAL, _ONE_OF_SEVERAL, _UNDER_A_WRONG_HEADING = 0.62, 0.6, 0.3
"""Figures that share a caption are guesses for an equation to choose among; sums tend to stand last."""
_WRONG_SHAPE = 0.5
"""It misses the column's pattern, or is a sum where a count is wanted."""
_SUM_FOR_A_RATE, _BARE_FIGURE, _BARE_FIGURE_IN_TEXT = 0.9, 0.85, 0.4
"""A figure with no decimals or currency yields to one with them, and in "Net 30" is hardly a sum at all."""


def captioned(sheet: Sheet, kind: Kind) -> list[tuple[Spot, Setting]]:
    found: list[tuple[Spot, Setting]] = []
    for index in range(len(sheet.lines)):
        spots = _codes(sheet, index) if kind is Kind.IDENTIFIER else sheet.spots_in(kind, index)
        if kind is Kind.DATE and (wrapped := list(_wrapped_dates(sheet, index))):
            spots = sorted(spots + wrapped, key=lambda spot: spot.span)
        if spots:
            found += zip(spots, settings(sheet, kind, spots), strict=True)
    return found


def _wrapped_dates(sheet: Sheet, index: int) -> Iterator[Spot]:
    """Dates that a narrow cell, or the end of a line, breaks before their year."""
    following = sheet.phrases_in(index + 1) if index + 1 < len(sheet.lines) else []
    for lower in following:
        year = _YEAR.match(lower.text)
        upper = sheet.above(lower.span) if year else None
        if not year or not upper or upper.span.line != index:
            continue
        for date in sheet.scanner.in_text(Kind.DATE, f"{upper.text} {year[0]}"):
            if date.start < len(upper.text) < date.end:
                spans = (
                    upper.span._replace(start=upper.span.start + date.start),
                    lower.span._replace(end=lower.span.start + year.end()),
                )
                yield Spot(date.value, spans, date.other, unexplained=date.unexplained)


def _codes(sheet: Sheet, index: int) -> list[Spot]:
    """A line's identifiers: not amounts or bracketed asides, and whole where they are printed with spaces."""
    text, spots = sheet.lines[index].text, sheet.spots_in(Kind.IDENTIFIER, index)
    if not spots:
        return []
    amounts = [spot for spot in sheet.spots_in(Kind.NUMBER, index) if spot.unit or re.search(r"\.\d\d$", spot.value)]
    spots = [s for s in spots if text[s.span.start - 1 : s.span.start] != "(" and not any(map(s.overlaps, amounts))]
    for phrase in sheet.phrases_in(index):
        match = _SPACED_CODE.search(phrase.text)
        if match and has_digit(match[0]) and words(match[0])[:1] != ("no",):
            whole = Spot(match[0], (Span(index, phrase.span.start + match.start(), phrase.span.end),))
            if any(map(whole.overlaps, spots)) and not any(map(whole.overlaps, sheet.spots_in(Kind.DATE, index))):
                spots = [spot for spot in spots if not spot.overlaps(whole)] + [whole]
    return sorted((_with_rest_below(sheet, spot) for spot in spots), key=lambda spot: spot.span)


def _with_rest_below(sheet: Sheet, code: Spot) -> Spot:
    """A code whose cell breaks it after a hyphen or a slash."""
    phrase = sheet.phrase_at(code.span)
    joint = phrase.text[code.span.end - phrase.span.start :]
    below = neighbour(sheet, code.span, below=True) if joint in ("-", "/") else None
    if below is None or " " in below.text or not has_digit(below.text):
        return code
    return Spot(code.value + joint + below.text, (code.span._replace(end=phrase.span.end), below.span))


def takes_a_percentage(column: Column) -> bool:
    said = f"{column.name} {column.description}"
    return "%" in said or not _SHARE.isdisjoint(words(said))


def scanned_candidates(column: Column, kind: Kind, found: list[tuple[Spot, Setting]]) -> Iterator[Candidate]:
    takes_percent = takes_a_percentage(column)
    closing = _is_closing(column)
    an_end = (_OPENING | _CLOSING).intersection(words(column.name)) if kind in DATED else frozenset()
    for spot, setting in found:
        if (spot.unit == "%" and not takes_percent) or typed(column, spot.other or spot.value) is None:
            continue
        fit, caption = _fit(column, kind, setting, closing)
        score = fit.score
        if score > 0 and kind is Kind.NUMBER:
            score *= _likeness(column, spot, setting, takes_percent)
        if score > 0 and column.pattern and not re.search(column.pattern, str(spot.value)):
            score *= _WRONG_SHAPE
        if score > 0 and setting.condition and vocabulary(column).is_ruled_out_after(setting.condition):
            score = min(score, GUESS)
        if an_end and not (fit.exact or setting.ranged or says(caption, an_end)):
            score = min(score, GOOD_GUESS)  # "This lease is dated" has the description's words, and is not its start
        in_row = setting.stacked and caption == setting.above and not says(setting.beside, TOTALS)
        yield Candidate(spot, score, caption, fit.exact, in_row=in_row)


@lru_cache(maxsize=20_000)
def _fit(column: Column, kind: Kind, setting: Setting, closing: bool) -> tuple[Fit, str]:
    """The better of the captions beside and above, discounted where other values share it."""
    names = vocabulary(column)
    if setting.defined_as and (defined := names.fit(setting.defined_as)).exact:
        return defined, setting.defined_as
    beside = names.fit(setting.beside) if setting.beside else NO_FIT
    above = names.fit(setting.above) if setting.above else NO_FIT
    if beside.score < 0 and (not above.exact or setting.stacked):
        return beside, setting.beside
    crossed = beside.score >= LABELLED and above.score >= LABELLED and setting.company > 1
    if crossed:
        return Fit(max(beside.score, above.score), True), f"{setting.beside}, {setting.above}"
    sideways = (
        beside.score * _share(kind, setting, closing, above) * (_IN_PROSE if setting.prose and beside.exact else 1)
    )
    downward = above.score * _share_from_above(setting)
    if setting.ranged and bool(setting.position) != closing:
        downward *= _WRONG_END
    if downward > max(sideways, 0):
        return above._replace(score=downward), setting.above
    if above.score < 0 and sideways <= 0:
        return above, setting.above
    return beside._replace(score=sideways), setting.beside or setting.above


def _share_from_above(setting: Setting) -> float:
    if setting.stacked:
        return _IN_A_COLUMN
    return _UNDER_WITH_OWN_CAPTION if setting.beside.endswith(":") else _UNDER


def _share(kind: Kind, setting: Setting, closing: bool, above: Fit) -> float:
    if setting.company == 1:
        return 1.0
    if kind is Kind.NUMBER:
        if above.score < 0:
            return _UNDER_A_WRONG_HEADING
        return _LAST_OF_SEVERAL if setting.position == setting.company - 1 else _ONE_OF_SEVERAL
    wanted = setting.company - 1 if closing and kind in DATED else 0
    return 1.0 if setting.position == wanted else _WRONG_END


def _likeness(column: Column, spot: Spot, setting: Setting, takes_percent: bool) -> float:
    if column.type is ColumnType.INTEGER:
        return _WRONG_SHAPE if is_amount(spot) else 1.0
    if takes_percent and spot.unit == "%":
        return 1.0
    if is_amount(spot):
        return _SUM_FOR_A_RATE if takes_percent else 1.0
    return _BARE_FIGURE if setting.company == 1 and not setting.run_in else _BARE_FIGURE_IN_TEXT


def the_only_one(candidates: list[Candidate], kind: Kind) -> list[Candidate]:
    """Where nothing is labelled and the page prints one value of the kind, however often, that value."""
    values = {str(candidate.spot.value).split("T")[0] for candidate in candidates}
    if any(c.score >= LABELLED or c.score < 0 for c in candidates):
        return candidates
    if len(values) == 1:
        score = CLEAR_PLACE if all(_speaks_for_itself(candidate, kind) for candidate in candidates) else GUESS
        return [replace(candidate, score=score, reason=f"the only {kind} printed") for candidate in candidates]
    timed = [c for c in candidates if kind == Kind.DATE and "T" in c.spot.value]
    if len({candidate.spot.value[:10] for candidate in timed}) != 1:
        return candidates
    return [
        replace(c, score=GOOD_GUESS, reason="the only date printed with a time") if c in timed else c
        for c in candidates
    ]


def _speaks_for_itself(candidate: Candidate, kind: Kind) -> bool:
    """Whether being the only one settles a value's role. "Awarded 1 May" is the only date, and no expiry date."""
    if kind is Kind.DATE:
        stamped = "T" in candidate.spot.value and not candidate.score and not is_prose(candidate.caption)
        return stamped or not caption_words(candidate.caption)
    return kind in (Kind.CURRENCY, Kind.IBAN)


def end_of_first_range(column: Column, found: list[tuple[Spot, Setting]]) -> list[Candidate]:
    """For a column that opens or closes a period, that end of the first period printed."""
    closing = _is_closing(column)
    if not closing and not _OPENING & set(words(f"{column.name} {column.description}")):
        return []
    ends = (spot for spot, setting in found if setting.ranged and bool(setting.position) == closing)
    return [Candidate(spot, GUESS, reason="an end of the first period printed") for spot in ends][:1]


def dateline(found: list[tuple[Spot, Setting]], candidates: list[Candidate]) -> list[Candidate]:
    """The date that a letter carries near its head with no caption at all, or after the name of a town."""
    claimed = {candidate.spot.span for candidate in candidates if candidate.taken_by or candidate.score < 0}
    for spot, setting in found:
        bare = spot.span.line < _DATELINE_WITHIN and not setting.run_in and not setting.beside.endswith(":")
        if spot.span not in claimed and (bare or _TOWN.fullmatch(setting.beside)):
            return [Candidate(spot, GOOD_GUESS, reason="the date at the head of the page")]
    return []


def is_end_of_a_period(column: Column) -> bool:
    return not (_OPENING | _CLOSING).isdisjoint(words(column.name))


def _is_closing(column: Column) -> bool:
    return bool(_CLOSING & set(words(column.name)) or _LAST & set(words(column.description)))
