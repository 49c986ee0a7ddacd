"""What a small model may answer for a column: any value of its kind that it was shown, or words that are printed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property

from extraction.core.records import Json
from extraction.language import meanings, pattern
from extraction.models.embedded.form import Copied, Fields, Form, OneOf, Option, Several, Written
from extraction.page.kinds import kind_of
from extraction.page.sheet import Phrase, Span
from extraction.readers.model.short_page import Shown
from extraction.schema.view import Column, Mode, Shape
from extraction.values.mention import Kind
from extraction.values.periods import EXACTLY, periods
from extraction.values.scanner import SCANNED
from extraction.values.words import words

QUOTE = "_quote"
"""Ends the key of the sentence that a judgement rests on."""
_LONGEST = {Kind.TEXT: 240, Kind.ADDRESS: 160}
_USUALLY_LONGEST, _LONGEST_WRITTEN, _LONGEST_QUOTE = 100, 400, 300
"""In characters. They keep a model that misses a value's end from copying the page."""
_MOST_ENTRIES = 20
_FIGURE = re.compile(r"[-−]?\d(.*\d)?")
_SENTENCE_END = re.compile(r"(?<=[^\W\d]{3}[.;!?])\s+")


class Answers:
    def __init__(self, shown: Shown) -> None:
        self._shown, self._sheet = shown, shown.sheet
        self._options: dict[Column, dict[Option, Json]] = {}

    def fields(self, columns: tuple[Column, ...]) -> Fields:
        forms: list[tuple[str, Form]] = []
        for column in columns:
            if column.mode is Mode.JUDGED:
                forms.append((column.key + QUOTE, OneOf(self._sentences)))
            forms.append((column.key, self._form(column)))
        return Fields(tuple(forms))

    def said(self, column: Column, fields: dict[str, Json]) -> Json:
        """A column's answer in the page's own words, for the loop to find and type."""
        if column.mode is Mode.JUDGED:
            return {"answer": fields[column.key], "quote": fields[column.key + QUOTE]}
        return self._printed(column, fields[column.key])

    def placed(self, column: Column, said: Json) -> Json:
        """A contract names its state many times. The place to show is the one among the column's own words."""
        line = self._shown.line_with(said, column) if kind_of(column) is Kind.TEXT and isinstance(said, str) else ""
        return {"value": said, "quotes": [line]} if line and column.mode is Mode.COPIED else said

    def _printed(self, column: Column, answer: Json) -> Json:
        if answer is None:
            return None
        if column.shape is Shape.RECORD:
            return {part.key: self.said(part, answer) for part in column.parts}
        if column.shape is Shape.RECORDS:
            return [{part.key: self.said(part, record) for part in column.parts} for record in answer]
        if column.shape is Shape.LIST:
            return [self._printed(column.parts[0], entry) for entry in dict.fromkeys(answer)]
        return self._values(column).get(answer, answer.rstrip(",;:") if isinstance(answer, str) else answer)

    def _form(self, column: Column) -> Form:
        if column.mode is Mode.JUDGED:
            return OneOf(column.choices or (True, False))
        if column.mode is Mode.WRITTEN:
            return Written(_LONGEST_WRITTEN)
        if column.shape is Shape.RECORD:
            return self.fields(column.parts)
        if column.shape is Shape.RECORDS:
            return Several(self.fields(column.parts), _MOST_ENTRIES)
        if column.shape is Shape.LIST:
            return Several(self._form(column.parts[0]), _MOST_ENTRIES)
        # Where our parser finds no value, the model may still point at one, which keeps the cell from passing as empty.
        values = self._values(column)
        return (
            OneOf(tuple(values)) if values else Copied(self._passages, _LONGEST.get(kind_of(column), _USUALLY_LONGEST))
        )

    def _values(self, column: Column) -> dict[Option, Json]:
        """Each way for the model to write a value that it was shown, with what that says."""
        if column not in self._options:
            self._options[column] = {}
            for option, said in self._ways(column):
                self._options[column].setdefault(option, said)
        return self._options[column]

    def _ways(self, column: Column) -> Iterator[tuple[Option, Json]]:
        """A model that may not write a value the way it likes to falls back on another value, so both ways are open."""
        kind = kind_of(column)
        spots = self._shown.spots(kind) if kind in SCANNED else []
        quotes = [self._sheet.quote(spot.spans) for spot in spots]
        for quote in quotes:
            figure = _FIGURE.search(quote) if kind is Kind.NUMBER else None
            yield figure[0] if figure else quote, quote
        for spot, quote in zip(spots, quotes, strict=True):
            yield Decimal(spot.value) if kind is Kind.NUMBER else str(spot.value), quote
        if kind is Kind.NUMBER:
            yield from self._periods(column)
        if spots and kind in (Kind.DATE, Kind.MONTH, Kind.YEAR):  # "2020 to present" has no end
            yield from ((word, None) for word in self._shown.text.split() if pattern("dates.open_ends").fullmatch(word))

    def _periods(self, column: Column) -> Iterator[tuple[Option, Json]]:
        """For a column that counts months or days, "six months" and "two (2) years" are values too."""
        units = {meanings("periods.units").get(word) for word in words(column.description)}
        for spot in self._shown.spots(Kind.DURATION) if units - {None} else ():
            quote = self._sheet.quote(spot.spans)
            for period in periods(quote) if len(periods(quote)) == 1 else ():
                for unit in filter(None, units):
                    if times := 1 if unit == period.unit else EXACTLY.get((period.unit, unit)):
                        claim = {"value": f"{period.count * times:f}", "quotes": [quote]}
                        yield quote, claim
                        yield period.count * times, claim

    @cached_property
    def _passages(self) -> tuple[str, ...]:
        """Each phrase with those stacked under it: a copy may wrap, but not run on into the next cell."""
        lines, joined, passages = set(self._shown.lines), set[Span](), []
        for first in (phrase for index in self._shown.lines for phrase in self._sheet.phrases_in(index)):
            if first.span in joined:
                continue
            stack: list[Phrase] = [first]
            for phrase in self._sheet.column_from(first):
                if phrase.span.line not in lines or stack[-1].span in joined:
                    break
                stack.append(phrase)
            joined.update(phrase.span for phrase in stack)
            passages.append(" ".join(self._shown.cut(phrase.text) for phrase in stack))
        return tuple(passages)

    @cached_property
    def _sentences(self) -> tuple[str, ...]:
        found = (sentence for passage in self._passages for sentence in _SENTENCE_END.split(passage))
        phrases = (phrase.text for index in self._shown.lines for phrase in self._sheet.phrases_in(index))
        return tuple(dict.fromkeys(text[:_LONGEST_QUOTE] for text in (*found, *phrases) if words(text)))
