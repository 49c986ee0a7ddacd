"""What one page shows of the document that it belongs to."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from functools import cached_property

from extraction import language
from extraction.documents.document import GAP, Document, Page
from extraction.page.excerpt import excerpt, from_one
from extraction.page.kinds import kind_of
from extraction.page.sheet import Sheet
from extraction.readers.candidates.candidate import GUESS, LABELLED, LIKELY, Candidate
from extraction.readers.candidates.captions import is_prose
from extraction.readers.candidates.letterhead import is_sender
from extraction.readers.candidates.survey import Survey
from extraction.readers.candidates.titles import Title, main_title
from extraction.schema.view import Column, ColumnType, View
from extraction.values.mention import Kind

_CENTS = re.compile(r"\d[.,]\d\d(?![.,]?\d)")


class Signs:
    """Each sign is worked out when it is first asked for: most pages are passed over on the cheap ones."""

    def __init__(self, view: View, document: Document, page: Page) -> None:
        self.view, self.page, self._document = view, page, document

    @cached_property
    def count(self) -> tuple[int, int | None] | None:
        """The page's own number as it is printed, and of how many pages, if that is said."""
        for phrase in (phrase for line in self.page.lines for phrase in line.text.split(GAP)):
            if found := language.pattern("pages.numbering").search(phrase):
                own, *rest = (int(digits) for digits in found.groups() if digits)
                return own, rest[0] if rest else None
        return None

    @cached_property
    def has_data(self) -> bool:
        """The page is the rendering of an XML file, or comes with one."""
        return bool(self._alone.xml) or self._alone.kind in ("xml", "json")

    @cached_property
    def title(self) -> Title | None:
        if self.view.about is None or not self.page.lines:
            return None
        if self.has_data:
            return self._survey.title
        return main_title(self._sheet, self.view.about)

    @property
    def is_headed(self) -> bool:
        """It has the heading of a document that the view is about."""
        return bool(self.title and self.title.is_of_the_kind and self.title.bare)

    @property
    def is_something_else(self) -> bool:
        return bool(self.title and not self.title.is_of_the_kind)

    @cached_property
    def number(self) -> Candidate | None:
        """What identifies the document. A view names that before any other code."""
        return self._best((c for c in self.view.columns if kind_of(c) is Kind.IDENTIFIER), LIKELY)

    @cached_property
    def date(self) -> Candidate | None:
        return self._best((c for c in self.view.columns if kind_of(c) is Kind.DATE), LABELLED)

    @cached_property
    def sender(self) -> Candidate | None:
        return self._best((c for c in self.view.columns if kind_of(c) is Kind.NAME and is_sender(c)), GUESS)

    @cached_property
    def total(self) -> Candidate | None:
        """The amount with which a document closes: the one that the view requires, or else its last."""
        amounts = [column for column in reversed(self.view.columns) if column.type is ColumnType.DECIMAL]
        return self._best(sorted(amounts, key=lambda column: not column.required), LABELLED)

    @cached_property
    def sums(self) -> list[Decimal]:
        """The sums of money outside running text. They are known by their shape, so in any language."""
        sheet = self._sheet
        return [
            abs(Decimal(spot.value))
            for spot in sheet.spots(Kind.NUMBER)
            if spot.unit != "%"
            and (spot.unit or _CENTS.search(sheet.text(spot.span)))
            and not is_prose(sheet.phrase_at(spot.span).text)
        ]

    @cached_property
    def is_dated(self) -> bool:
        """It prints a date, under whatever caption."""
        return bool(self._sheet.spots(Kind.DATE))

    def prints(self, words: str) -> bool:
        return bool(words) and any(words.casefold() in line.text.casefold() for line in self.page.lines)

    def repeats(self, code: Candidate | None) -> bool:
        """Whether it prints this code whole, and not as a part of a longer code or of a sum."""
        if code is None:
            return False
        whole = re.compile(rf"(?<!\w)(?<!\d[.,/-]){re.escape(str(code.spot.value))}(?!\w|[.,]\d)", re.IGNORECASE)
        return any(whole.search(line.text) for line in self.page.lines)

    @cached_property
    def _sheet(self) -> Sheet:
        return Sheet(self._alone, self.view.locale)

    @cached_property
    def _alone(self) -> Document:
        """As if it were the whole document, so that the text of a message counts as much as any page."""
        alone = from_one(excerpt(self._document, self.page.number, self.page.number))
        return replace(alone, pages=tuple(replace(page, cover=False) for page in alone.pages))

    @cached_property
    def _survey(self) -> Survey:
        return Survey(self.view, self._alone)

    def _best(self, columns: Iterable[Column], least: float) -> Candidate | None:
        """For the first of these columns."""
        column = next(iter(columns), None)
        found = self._survey.candidates(column) if column and self.page.lines else []
        return found[0] if found and found[0].score >= least else None
