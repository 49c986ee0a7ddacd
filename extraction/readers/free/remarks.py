"""What a document says beside its values: captions, sentences, headings, entries and rows that are no goods.

A layout knows where values stood, and understands nothing. "Our bank has changed" or "REFUND" can change what any of
them means, so a layout speaks only for documents that say nothing which its teachers did not.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from extraction.page.kinds import kind_of
from extraction.page.sheet import Phrase, Sheet
from extraction.readers.base import Marks
from extraction.readers.candidates.answers import TICKED
from extraction.readers.candidates.captions import is_amount, is_prose
from extraction.readers.candidates.survey import Survey
from extraction.readers.candidates.titles import LARGE_TYPE
from extraction.readers.candidates.vocabulary import caption_words, vocabulary
from extraction.readers.candidates.wording import CHARGES, DEDUCTIONS, OWED, SETTLEMENTS, TAXES, says
from extraction.readers.free.regions import regions
from extraction.schema.view import Column
from extraction.values.mention import Kind
from extraction.values.words import has_digit

NOTED = "says:"
"""Opens each remark's mark. Alone, it tells a lesson that has no remarks from one that was made without noting them."""

_ENTRY = "entry:"
_AFTER_A_SUM = "$"
"""Stands as the caption of what follows the last sum of a line."""
_FIGURES = "9"
"""Ends the mark of an entry that has a figure."""
_MANY_ENTRIES = 6
"""Fewer different entries may be states, such as "Sent" and "Overdue", and the next one may be "Paid"."""
_NOT_SOLD = TAXES | DEDUCTIONS | SETTLEMENTS | OWED
_LINK = re.compile(r"https?://\S+")
_NOT_NOUGHT = re.compile("[1-9]")


class Said:
    """A document's words, as marks."""

    def __init__(self, survey: Survey) -> None:
        self._survey, self._sheet = survey, survey.sheet
        self._regions = regions(survey)
        self._remarks: set[str] = set()
        self.entries: set[str] = set()
        """What stands after each caption, or after a sum: "Terms: Net 30", "400.00  PAID"."""
        self.adjustments: set[str] = set()
        """The rows of a table that may be a tax, a deduction or a payment."""
        self.charges: set[str] = set()
        """Those that may be shipping or the like. Most sums simply take them in."""
        self.goods: set[str] = set()
        """The other rows. A charge under a name that we do not know, such as its carrier's, is among them."""
        self.dated_notes: set[str] = set()
        """The lines among a table's rows that give a date. Each may describe an item, or put off the payment."""
        self.with_figures: set[str] = set()
        """The captions whose entries have figures. We may have failed to parse those."""
        for index in range(len(self._sheet.lines)):
            phrases = self._sheet.phrases_in(index)
            for left, phrase, right in zip([None, *phrases], phrases, [*phrases[1:], None], strict=False):
                if phrase.span in self._regions.tables:
                    self._note_cell(phrase, is_first=left is None)
                else:
                    self._note(left, phrase, right)

    @cached_property
    def remarks(self) -> Marks:
        """The captions, sentences and headings, and the currencies."""
        title = self._survey.title
        # A heading that is gone may have given way to an unknown one.
        heading = "+heading" if title and title.bare else "-heading"
        # Another currency may bring another account or tax, and "CAD" in a row may only seem to say what "$" means.
        currencies = "+".join(sorted({spot.value for spot in self._sheet.spots(Kind.CURRENCY)}))
        priced = {f"priced:{spot.unit}" for spot in self._sheet.spots(Kind.NUMBER) if spot.unit not in ("", "%")}
        return frozenset(NOTED + mark for mark in ("", heading, f"in:{currencies}", *priced, *self._remarks))

    def _note(self, left: Phrase | None, phrase: Phrase, right: Phrase | None) -> None:
        caption, colon, entry = (part.strip() for part in f"{phrase.text} ".replace("：", ": ").partition(": "))
        is_in_a_block = phrase.span in self._regions.blocks
        if colon:
            self._note_caption(caption, entry or (right.text if right else ""))
            if (entry or not right) and not is_in_a_block:
                self._note_entry(caption, entry)
        elif left and self._is_entry_of(left, phrase):
            if not is_in_a_block:
                self._note_entry(left.text, phrase.text)
        elif not is_in_a_block or _is_a_sentence(phrase.text):
            self._note_caption(caption, right.text if right else "")

    def _is_entry_of(self, left: Phrase, phrase: Phrase) -> bool:
        if left.text.endswith(":"):
            return True
        is_large = phrase.box.height > LARGE_TYPE * self._sheet.usual_height
        is_a_caption = not has_digit(left.text) and left.span not in self._regions.blocks
        return is_a_caption and not is_large and not _is_a_sentence(phrase.text)

    def _note_caption(self, caption: str, entry: str) -> None:
        words = self._words(caption)
        self._remarks.add(words)
        if has_digit(entry):
            self.with_figures.add(f"figures:{words}")

    def _note_entry(self, caption: str, entry: str) -> None:
        """Its figures may differ, though a nought or a blank is no figure. A sentence is a remark, wherever it is."""
        words = self._words(entry)
        if _is_a_sentence(entry):
            self._remarks.add(words)
        else:
            key = caption if caption == _AFTER_A_SUM else self._words(caption)
            self.entries.add(f"{_ENTRY}{key}={words}{_FIGURES if _NOT_NOUGHT.search(entry) else ''}")

    def _note_cell(self, phrase: Phrase, is_first: bool) -> None:
        """What was sold may be anything. Any other row changes what the sums under it mean."""
        if phrase.span in self._regions.blocks or not caption_words(phrase.text):
            return
        sums = list(filter(is_amount, self._sheet.spots_in(Kind.NUMBER, phrase.span.line)))
        if not sums and self._sheet.spots_in(Kind.DATE, phrase.span.line):
            self.dated_notes.add(f"note:{self._words(phrase.text)}")
        if sums and not is_first and sums[-1].span.end <= phrase.span.start:
            self._note_entry(_AFTER_A_SUM, phrase.text)
        elif any(spot.value.startswith("-") for spot in sums) or "%" in phrase.text or says(phrase.text, _NOT_SOLD):
            self.adjustments.add(f"row:{self._words(phrase.text)}")
        elif says(phrase.text, CHARGES):
            self.charges.add(f"row:{self._words(phrase.text)}")
        elif sums:
            self.goods.add(f"row:{self._words(phrase.text)}")

    def _words(self, text: str) -> str:
        """A text less what differs in every document: its dates, its links, and which month or weekday it names."""
        scanner = self._sheet.scanner
        said = caption_words(undated(self._sheet, _LINK.sub("", text)))
        ticked = "☒" if TICKED.search(text) else ""
        return "".join("@" if scanner.is_of_the_calendar(word) else word for word in said) + ticked


def said_in(survey: Survey) -> Said:
    return survey.shared(_said, None)


def rows_that_bear_on(survey: Survey, column: Column, is_nought: bool) -> set[str]:
    """The rows of a table that could change a column's value, or fill it where it is empty or nought."""
    said, kind = said_in(survey), kind_of(column)
    if kind is not Kind.NUMBER:
        return said.dated_notes if kind is Kind.DATE else set()
    if says(f"{column.name} {column.description}", CHARGES) and not vocabulary(column).takes_in(CHARGES):
        return said.adjustments | said.charges | said.goods
    return said.adjustments | said.charges if is_nought else said.adjustments


def free_captions(companies: Iterable[Marks]) -> tuple[str, ...]:
    """How the marks begin of the entries that are free to differ, as a salesperson's name is: rows have had many."""
    entries = defaultdict(set)
    for mark in {mark for company in companies for mark in company if mark.startswith(_ENTRY)}:
        caption, _, words = mark.partition("=")
        entries[caption].add(words.removesuffix(_FIGURES))
    entries.pop(_ENTRY + _AFTER_A_SUM, None)  # it is no one caption, and "PAID" may follow any sum
    return tuple(f"{caption}=" for caption, seen in entries.items() if len(seen) >= _MANY_ENTRIES)


def undated(sheet: Sheet, text: str) -> str:
    """Words such as "Paid on 3 July 2026" are the same ones in every month."""
    for day in reversed(sheet.scanner.in_text(Kind.MONTH, text)) if has_digit(text) else ():
        text = text[: day.start] + text[day.end :]
    return text


def _said(survey: Survey, _: None) -> Said:
    return Said(survey)


def _is_a_sentence(text: str) -> bool:
    return is_prose(text) or sum(word.isalpha() and word.islower() for word in text.split()) > 1
