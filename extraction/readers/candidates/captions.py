"""The words printed beside a value: before it, to its left, above it, or in a definition after it."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from extraction.page.sheet import Phrase, Sheet, Span, Spot
from extraction.readers.candidates.vocabulary import caption_words
from extraction.readers.candidates.wording import one_of, word_set
from extraction.values.mention import Kind

DATED = (Kind.DATE, Kind.MONTH, Kind.YEAR)

_PROSE = 9
"""A phrase of this many words is running text."""
_TALLEST_STACK = 12
"""How far up a column of values its heading is sought."""
_NEXT_ROW = 1.0
"""The most space between two rows of a table, in line heights."""
_JOINING = word_set("captions.joining")
_CLAUSE_END = re.compile(r"[,;.] |[^\W\d]+\.?:")
_A_SUM = re.compile(r"\D{0,4}\d[\d.,' ]*[.,]\d\d[^\d%]{0,4}")
_WITH_A_VALUE = re.compile(r":.*\d|\d[.,]\d\d(?! ?%)\b")
_SENTENCE_END = re.compile(r"(?<=[a-z]{4})[.;!?] (?=[A-Z])")
_DEFINITION = re.compile(rf'\s*\((?:{one_of("captions.defining")},? )*["“]([^"”]{{3,40}})["”]\)')


class Setting(NamedTuple):
    """How one printed value is captioned."""

    beside: str = ""
    above: str = ""
    position: int = 0
    """How many values of its sort stand between the caption beside it and itself."""
    company: int = 1
    """How many values of its sort share that caption."""
    stacked: bool = False
    """It is one of a column of values, so the caption above is a table's heading."""
    prose: bool = False
    run_in: bool = False
    """It follows its caption after a mere space, as the 30 of "Net 30" does."""
    ranged: bool = False
    """It is one end of a period, such as 1/3/26 - 7/3/26."""
    in_row: bool = False
    """It is one of several figures after a text, as in a row of a table."""
    defined_as: str = ""
    """The name that a contract gives it: 1 May 2026 (the "Closing Date")."""
    condition: str = ""
    """What its clause goes on to say of a date: 3 May "with 2% discount"."""


def is_amount(spot: Spot) -> bool:
    """Whether a number looks like a sum or a measure, and not like a count, a code or a rate."""
    return spot.unit != "%" and bool(spot.unit or "." in spot.value)


def is_table_row(sheet: Sheet, index: int) -> bool:
    return sum(map(is_amount, sheet.spots_in(Kind.NUMBER, index))) > 1


def is_prose(text: str) -> bool:
    return len(caption_words(text)) >= _PROSE


def settings(sheet: Sheet, kind: Kind, spots: list[Spot]) -> list[Setting]:
    """The setting of each of one line's spots."""
    return [_setting(sheet, kind, spot, spots) for spot in spots]


def _setting(sheet: Sheet, kind: Kind, spot: Spot, on_line: list[Spot]) -> Setting:
    text, phrase = sheet.lines[spot.span.line].text, sheet.phrase_at(spot.span)
    peers = on_line
    if kind is Kind.NUMBER and len(on_line) > 1:
        priced = any(other.unit not in ("", "%") for other in on_line)
        peers = [other for other in on_line if other is spot or (is_amount(other) and (other.unit or not priced))]
    at = first = last = [id(other) for other in peers].index(id(spot))
    while first and _adjoin(text, peers[first - 1], peers[first]):
        first -= 1
    while last + 1 < len(peers) and _adjoin(text, peers[last], peers[last + 1]):
        last += 1
    lead = text[peers[first - 1].span.end if first else 0 : peers[first].span.start]
    beside = next((part for part in reversed(lead.split("\t")) if _says_something(part)), "")
    prose = is_prose(phrase.text)
    if prose and not first and spot.span.line and "\t" not in lead and is_prose(sheet.lines[spot.span.line - 1].text):
        beside = f"{sheet.lines[spot.span.line - 1].text} {beside}"
    if prose:
        beside = _SENTENCE_END.split(beside)[-1]
    inline = _says_something(text[phrase.span.start : peers[first].span.start]) and peers[first].span >= phrase.span
    above, stacked = (
        ("", False)
        if inline and first == last
        else _heading(sheet, kind, peers[first] if peers[first].span >= phrase.span else spot)
    )
    in_row = kind is Kind.NUMBER and bool(beside) and not inline and sum(o.unit != "%" for o in on_line) > 1
    stacked |= kind is Kind.NUMBER and bool(beside) and not inline and len(on_line) > 1
    joint = text[peers[first].span.end : peers[last].span.start]
    ranged = kind in DATED and last - first == 1 and bool(re.fullmatch(r"\s*(?:[-–—]|[^\W\d]+)\s*", joint))
    return Setting(
        beside.strip(),
        above,
        at - first,
        last - first + 1,
        stacked,
        prose,
        inline and not lead.rstrip().endswith((":", ".")),
        ranged,
        in_row,
        _definition(sheet, spot.spans[-1]) if first == last else "",
        _CLAUSE_END.split(text[spot.span.end : phrase.span.end])[0] if kind in DATED else "",
    )


def _definition(sheet: Sheet, span: Span) -> str:
    if sheet.lines[span.line].text[span.end : span.end + 2].lstrip()[:1] not in ("", "("):
        return ""
    following = " ".join(line.text for line in sheet.lines[span.line : span.line + 2])
    return match[1] if (match := _DEFINITION.match(following, span.end)) else ""


def _adjoin(text: str, one: Spot, other: Spot) -> bool:
    """Whether two values share a caption: nothing stands between them but a dash or a word such as "to"."""
    between = text[one.span.end : other.span.start]
    said = caption_words(between)
    return not said or (said[0] in _JOINING and len(said) == 1)


@lru_cache(maxsize=5000)
def _says_something(text: str) -> bool:
    return any(len(word) > 1 for word in caption_words(text))


def _heading(sheet: Sheet, kind: Kind, spot: Spot) -> tuple[str, bool]:
    span, below = spot.span, sheet.below(spot.spans[-1], reach=_NEXT_ROW)
    stacked = bool(below and _is_value(sheet, kind, below))
    for _ in range(_TALLEST_STACK):
        above = sheet.above(span)
        if above is None:
            break
        if not _is_value(sheet, kind, above):
            return _over(sheet, above, span), stacked
        span, stacked = above.span, True
    return "", stacked


def _is_value(sheet: Sheet, kind: Kind, phrase: Phrase) -> bool:
    return any(spot.span.start <= phrase.span.start < spot.span.end for spot in sheet.spots_in(kind, phrase.span.line))


def _over(sheet: Sheet, phrase: Phrase, span: Span) -> str:
    """The heading over a value; nothing where that phrase is a caption with a value of its own."""
    right = sheet.right_of(phrase)
    follows = right and (_A_SUM.fullmatch(right.text) or (phrase.text.endswith(":") and right.text[0].isdigit()))
    return "" if follows or _WITH_A_VALUE.search(phrase.text) or is_prose(phrase.text) else phrase.text
