"""What a document says beside its values: captions, sentences and headings.

A layout knows where values stood, and understands nothing. "Our bank has changed" or "REFUND" can change what any of
them means, so a layout speaks only for documents that say nothing which its teachers did not.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from extraction.language import pattern
from extraction.page.boundary import NEXT_LINE
from extraction.page.kinds import kind_of
from extraction.page.sheet import Phrase, Sheet, Span
from extraction.readers.base import Marks
from extraction.readers.candidates.candidate import GUESS
from extraction.readers.candidates.captions import is_amount, is_prose
from extraction.readers.candidates.survey import Survey
from extraction.readers.candidates.titles import LARGE_TYPE
from extraction.readers.candidates.vocabulary import caption_words
from extraction.values.mention import Kind
from extraction.values.names import is_address_line
from extraction.values.scanner import SCANNED
from extraction.values.words import has_digit

NOTED = "says:"
"""Opens each remark's mark. Alone, it tells a lesson that has no remarks from one that was made without noting them."""


class _Remark(NamedTuple):
    words: str
    has_figures: bool
    """It is the caption of an entry that has figures."""


def remarks(survey: Survey) -> Marks:
    return survey.shared(_marks, NOTED)


def entries_with_figures(survey: Survey) -> set[str]:
    """The marks of the captions whose entries have figures. We may have failed to parse those."""
    return {f"figures:{remark.words}" for remark in survey.shared(_remarks, NOTED) if remark.has_figures}


def undated(sheet: Sheet, text: str) -> str:
    """Words such as "Paid on 3 July 2026" are the same ones in every month."""
    for day in reversed(sheet.scanner.in_text(Kind.DATE, text)) if has_digit(text) else ():
        text = text[: day.start] + text[day.end :]
    return text


def _marks(survey: Survey, opening: str) -> Marks:
    said = (opening + remark.words for remark in survey.shared(_remarks, opening))
    is_headed = bool(survey.title and survey.title.bare)  # a heading that is gone may have given way to an unknown one
    # Another currency may bring another account or tax, and "CAD" in a row may only seem to say what "$" means.
    currencies = "+".join(sorted({spot.value for spot in survey.sheet.spots(Kind.CURRENCY)}))
    return frozenset({opening, *said, f"{opening}{'+' if is_headed else '-'}heading", f"{opening}in:{currencies}"})


def _remarks(survey: Survey, _: str) -> list[_Remark]:
    sheet, found = survey.sheet, []
    in_tables, varying = set(_in_tables(sheet)), {*_in_blocks(survey), *_of_the_paging(sheet)}
    for phrase in (phrase for phrase in sheet.phrases if phrase.span not in in_tables):
        caption, colon, entry = f"{phrase.text} ".replace("：", ": ").partition(": ")
        if colon or not _is_a_value(sheet, phrase, phrase.span in varying):
            following = sheet.right_of(phrase)
            entry = entry.strip() or (following.text if following else "")
            found.append(_Remark("".join(caption_words(undated(sheet, caption.strip()))), has_digit(entry)))
    return found


def _is_a_value(sheet: Sheet, phrase: Phrase, varies: bool) -> bool:
    """Whether a phrase may well differ from one document of a layout to the next."""
    left = next((other.text for other in reversed(sheet.phrases_in(phrase.span.line)) if other.span < phrase.span), "")
    if left.endswith(":"):
        return True
    if is_prose(phrase.text) or sum(word.isalpha() and word.islower() for word in phrase.text.split()) > 1:
        return False
    is_large = phrase.box.height > LARGE_TYPE * sheet.usual_height
    return varies or (bool(left) and not has_digit(left) and not is_large)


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
    """The texts that are values, with the lines that go on from them, and every line of an address."""
    sheet = survey.sheet
    yield from (phrase.span for phrase in sheet.phrases if is_address_line(phrase.text))
    for column in survey.view.columns:
        found = survey.candidates(column) if not column.shape and kind_of(column) not in SCANNED else []
        likely = [candidate for candidate in found[:1] if candidate.score >= GUESS]
        for candidate in (*likely, *(other for other in found if other.score < 0)):  # such as "Ship to"
            phrase = sheet.phrase_at(candidate.spot.span)
            yield from (p.span for p in (phrase, *sheet.column_from(phrase, NEXT_LINE)))


def _of_the_paging(sheet: Sheet) -> Iterator[Span]:
    """What only a longer document has: page numbers, and a running head with the document's number or date."""
    numbering = pattern("pages.numbering")
    for index, line in enumerate(sheet.lines):
        is_a_head = index and line.page != sheet.lines[index - 1].page and has_digit(line.text)
        yield from (phrase.span for phrase in sheet.phrases_in(index) if is_a_head or numbering.search(phrase.text))
