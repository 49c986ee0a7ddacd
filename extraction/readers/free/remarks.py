"""What a document says beside its values: captions, sentences and headings.

A layout knows where values stood, and understands nothing. "Our bank has changed" or "REFUND" can change what any of
them means, so a layout speaks only for documents that say nothing which its teachers did not.
"""

from __future__ import annotations

from collections.abc import Iterator

from extraction.page.boundary import NEXT_LINE
from extraction.page.sheet import Phrase, Sheet, Span
from extraction.readers.base import Marks
from extraction.readers.candidates.candidate import LIKELY
from extraction.readers.candidates.captions import is_amount, is_prose
from extraction.readers.candidates.survey import Survey
from extraction.readers.candidates.titles import LARGE_TYPE
from extraction.readers.candidates.vocabulary import caption_words
from extraction.values.mention import Kind
from extraction.values.words import has_digit

NOTED = "says:"
"""Opens each remark's mark. Alone, it tells a lesson that has no remarks from one that was made without noting them."""


def remarks(survey: Survey) -> Marks:
    return survey.shared(_remarks, NOTED)


def undated(sheet: Sheet, text: str) -> str:
    """Words such as "Paid on 3 July 2026" are the same ones in every month."""
    for day in reversed(sheet.scanner.in_text(Kind.DATE, text)) if has_digit(text) else ():
        text = text[: day.start] + text[day.end :]
    return text


def _remarks(survey: Survey, opening: str) -> Marks:
    sheet = survey.sheet
    in_tables, in_blocks = set(_in_tables(sheet)), set(_in_blocks(survey))
    said = (_said(sheet, phrase, phrase.span in in_blocks) for phrase in sheet.phrases if phrase.span not in in_tables)
    found = {opening + "".join(caption_words(undated(sheet, text))) for text in said if text}
    is_headed = bool(survey.title and survey.title.bare)  # a heading that is gone may have given way to an unknown one
    return frozenset({opening, *found, f"{opening}{'+' if is_headed else '-'}heading"})


def _said(sheet: Sheet, phrase: Phrase, is_in_a_block: bool) -> str:
    """The part of a phrase that is no value, and so should be the same in every document of a layout."""
    caption, colon, _ = f"{phrase.text} ".replace("：", ": ").partition(": ")
    if colon:
        return caption
    line = sheet.phrases_in(phrase.span.line)
    if any(other.span < phrase.span and other.text.endswith(":") for other in line):
        return ""
    is_sentence = is_prose(phrase.text) or sum(word.isalpha() and word.islower() for word in phrase.text.split()) > 1
    is_in_capitals = len(line) == 1 and phrase.text.isupper() and not has_digit(phrase.text)
    is_heading = (is_in_capitals or phrase.box.height > LARGE_TYPE * sheet.usual_height) and not is_in_a_block
    return phrase.text if is_sentence or is_heading else ""


def _in_tables(sheet: Sheet) -> Iterator[Span]:
    """The cells of each line that has a sum, and the lines that a table's texts wrap on to."""
    for index in range(len(sheet.lines)):
        cells, figures = sheet.phrases_in(index), sheet.spots_in(Kind.NUMBER, index)
        if len(cells) < 2 or not any(map(is_amount, figures)):
            continue
        yield from (cell.span for cell in cells if not cell.text.endswith(":"))
        if len(cells) > 2 and len(figures) > 1:
            text = max(cells, key=lambda cell: sum(map(str.isalpha, cell.text)))
            for below in sheet.column_from(text, NEXT_LINE):
                if any(map(is_amount, sheet.spots_in(Kind.NUMBER, below.span.line))):
                    break
                yield below.span


def _in_blocks(survey: Survey) -> Iterator[Span]:
    """The likely values, and the lines under them: a customer's address may be in capitals too."""
    for column in survey.view.columns:
        for candidate in survey.candidates(column)[:1] if not column.shape else ():
            phrase = survey.sheet.phrase_at(candidate.spot.span)
            if candidate.score >= LIKELY and candidate.caption:
                yield from (p.span for p in (phrase, *survey.sheet.column_from(phrase, NEXT_LINE)))
