"""One document as the readers share it: every column's candidates, ranked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cached_property
from typing import TypeVar, cast

from extraction.core.records import Reading
from extraction.documents.document import Document
from extraction.page.elements import Elements
from extraction.page.kinds import kind_of
from extraction.page.locate import Located, Locator
from extraction.page.sheet import Sheet, Span, Spot
from extraction.readers.candidates.answers import answers
from extraction.readers.candidates.blocks import Blocks, is_labelled
from extraction.readers.candidates.candidate import CLEAR_PLACE, FIRM, GUESS, LABELLED, LIKELY, Candidate
from extraction.readers.candidates.captions import Setting
from extraction.readers.candidates.context import (
    by_adjustment,
    by_column_sum,
    by_precedence,
    by_repetition,
    by_settlement,
    by_title,
)
from extraction.readers.candidates.letterhead import Letterhead, is_addressee, is_sender, with_usual_captions
from extraction.readers.candidates.shaped import (
    captioned,
    dateline,
    end_of_first_range,
    scanned_candidates,
    the_only_one,
)
from extraction.readers.candidates.titles import Title, main_title
from extraction.readers.candidates.vocabulary import caption_words, vocabulary
from extraction.schema.view import About, Column, ColumnType, Mode, View
from extraction.values.mention import Kind
from extraction.values.names import bare_name
from extraction.values.scanner import SCANNED
from extraction.values.thesaurus import sense
from extraction.values.words import fold

Key = TypeVar("Key", bound=Hashable)
Result = TypeVar("Result")

_ON_A_COVER = 0.5
"""What a message says of its attachment is a guess beside what the attachment says."""
_BETTER_BY = 0.004
"""Less than one rank in the longest list of labels: any real lead takes a print for its column."""
_YIELDED = 0.39
"""Just short of LABELLED: an exact label that another column took stays on offer to an equation."""
_SHARED_CUES = 4
"""A page that has this many of the view's words is in its language."""


class Survey:
    def __init__(self, view: View, document: Document, subject: str = "") -> None:
        view = view.as_read
        self.view, self.subject = view, subject
        self.sheet = Sheet(document, view.locale)
        self.locator = Locator(self.sheet)
        self.blocks = Blocks(view, self.sheet)
        self.elements = Elements(document, view.about)
        self.title = self._title(view.about) if view.about else None
        self._shared: dict[Hashable, object] = {}
        self._captioned: dict[Kind, list[tuple[Spot, Setting]]] = {}

    def candidates(self, column: Column) -> list[Candidate]:
        """Best first; ties go to the earlier."""
        return self._ranked.get(column.name, [])

    def captioned(self, kind: Kind) -> list[tuple[Spot, Setting]]:
        if kind not in self._captioned:
            self._captioned[kind] = captioned(self.sheet, kind)
        return self._captioned[kind]

    def shared(self, work: Callable[[Survey, Key], Result], key: Key) -> Result:
        """Work on the document that several columns or readers need, done once."""
        if (work, key) not in self._shared:
            self._shared[work, key] = work(self, key)
        return cast(Result, self._shared[work, key])

    def reading(self, reader: str, found: Located, note: str = "") -> Reading:
        return self.locator.reading(reader, found, note)

    def _title(self, about: About) -> Title | None:
        if not (about.xml and self.elements.are_the_document):
            return main_title(self.sheet, about)
        return Title(self.sheet.phrases[0], "", fits=True, bare=True) if self.elements.recognised else None

    @cached_property
    def _ranked(self) -> dict[str, list[Candidate]]:
        columns = [c for c in self.view.columns if c.mode is not Mode.WRITTEN and c.type is not ColumnType.JSON]
        ranked = {column.name: self._rank(self._by_label(column)) for column in columns}
        self._yield_to_better_labels(ranked)
        self._place(columns, ranked)
        self._settle_currency(columns, ranked)
        return {name: self._rank(candidates) for name, candidates in ranked.items()}

    @cached_property
    def _speaks_the_views_language(self) -> bool:
        cues = {cue for column in self.view.columns for cue in vocabulary(column).cues}
        printed = {sense(word) for phrase in self.sheet.phrases for word in caption_words(phrase.text)}
        return len(cues & printed) >= min(_SHARED_CUES, len(self.view.columns))

    def _has_the_words(self, label: str) -> bool:
        """A quick test that spares most documents the search for a label that wraps."""
        return all(fold(word) in self._folded for word in label.split())

    @cached_property
    def _folded(self) -> str:
        return "".join(fold(line.text) for line in self.sheet.lines)

    def _rank(self, candidates: list[Candidate]) -> list[Candidate]:
        return sorted(candidates, key=lambda c: (c.score and -round(c.score, 3), c.spot.spans[0]))

    def _by_label(self, column: Column) -> list[Candidate]:
        kind = kind_of(column)
        if kind in SCANNED:
            found = list(scanned_candidates(column, kind, self.captioned(kind)))
            if kind in (Kind.IDENTIFIER, Kind.DATE):
                is_first = column is next(other for other in self.view.columns if kind_of(other) is kind)
                found = by_precedence(column, found, is_first, not column.labels and self._speaks_the_views_language)
            found = by_repetition(found) if kind is Kind.IDENTIFIER else found
            found = by_settlement(column, by_adjustment(column, by_column_sum(found))) if kind is Kind.NUMBER else found
            if self.title and self.view.about and kind in (Kind.IDENTIFIER, Kind.DATE):
                found = by_title(found, self.view.about, self.title, kind is Kind.DATE)
        elif kind is Kind.JUDGEMENT:
            found = the_only_one(answers(column, self.blocks, self.locator), kind)
        else:
            phrases = [label for label in column.labels if len(label.split()) > 2 and self._has_the_words(label)]
            places = [(label, spans) for label in phrases for spans in self.locator.text.exact(label)]
            found = [
                *self.blocks.labelled(with_usual_captions(column) if kind is Kind.NAME else column, kind),
                *self.blocks.in_sentences(column, places),
            ]
        if not any(page.cover for page in self.sheet.document.pages):
            return found
        return [replace(c, score=c.score * _ON_A_COVER) if self.sheet.is_cover(c.spot.span) else c for c in found]

    def _yield_to_better_labels(self, ranked: dict[str, list[Candidate]]) -> None:
        """Mark each candidate whose caption fits another column better: "Due date" is not the issue date's."""
        claims: dict[Span, list[tuple[float, bool, str]]] = {}
        for name, candidates in ranked.items():
            for candidate in candidates:
                if candidate.score >= LABELLED:
                    claims.setdefault(candidate.spot.span, []).append(
                        (candidate.score, candidate is candidates[0], name)
                    )
        for name, candidates in ranked.items():
            for index, candidate in enumerate(candidates):
                if candidate.spot.span not in claims:
                    continue
                score, is_best, owner = max(claims[candidate.spot.span])
                shared = candidate.exact and candidate.score >= FIRM and not (is_best and self.are_terms(name, owner))
                if (
                    owner != name
                    and score > candidate.score + _BETTER_BY
                    and not shared
                    and (is_best or not candidate.exact)
                ):
                    kept = candidate.score if candidate.exact else 0.0
                    candidates[index] = replace(candidate, score=min(candidate.score, _YIELDED * kept), taken_by=owner)
            ranked[name] = self._rank(candidates)

    def are_terms(self, one: str, other: str) -> bool:
        """Whether an equation holds both columns, so that one printed figure cannot be both."""
        return any(rule.equation and {one, other} <= set(rule.operands) for rule in self.view.rules)

    def _place(self, columns: list[Column], ranked: dict[str, list[Candidate]]) -> None:
        """Where no label speaks, go by the place on the page."""
        letterhead = Letterhead(self.sheet, self.blocks, any(map(is_addressee, columns)))
        kinds = Counter(kind_of(column) for column in columns)
        named = sorted((c for c in columns if kind_of(c) is Kind.NAME or c.place), key=lambda c: not is_sender(c))
        for column in named:
            leader = next((c for c in ranked[column.name][:1] if c.score >= LIKELY), None)
            if leader and (not is_sender(column) or letterhead.is_solid(leader.spot)):
                continue
            taken = [c for other in named if other is not column for c in ranked[other.name][:1] if c.score >= GUESS]
            ruled_out = [candidate.spot for candidate in ranked[column.name] if candidate.score < 0]
            if is_sender(column) or is_addressee(column):
                find = letterhead.senders if is_sender(column) else letterhead.addressees
                found = ranked[column.name] + find(taken, ruled_out)
                ranked[column.name] = self._rank(_beside_a_letterhead(leader, found) if leader else found)
        for column in columns:
            kind, found = kind_of(column), ranked[column.name]
            if kind is Kind.ADDRESS and not is_labelled(found) and (is_sender(column) or is_addressee(column)):
                owners = (c.spot for n in named if is_sender(n) == is_sender(column) for c in ranked[n.name][:1])
                if (owner := next(owners, None)) or is_sender(column):
                    found += letterhead.address_under(owner)
            elif kind in SCANNED - {Kind.NUMBER, Kind.IDENTIFIER, Kind.DURATION} and kinds[kind] == 1:
                ranked[column.name] = the_only_one(found, kind)
            elif kind is Kind.DATE and not is_labelled(found):
                dates = self.captioned(kind)
                found += dateline(dates, found) if is_sender(column) else end_of_first_range(column, dates)

    def _settle_currency(self, columns: list[Column], ranked: dict[str, list[Candidate]]) -> None:
        """Of several currencies, prefer the one that the best-labelled amounts are printed in."""
        amounts = [c for column in columns if column.type is ColumnType.DECIMAL for c in ranked[column.name][:1]]
        amounts = [c for c in amounts if c.score >= LABELLED]
        for column in columns:
            if kind_of(column) is Kind.CURRENCY:
                ranked[column.name] = [
                    replace(c, score=CLEAR_PLACE, reason="printed with the amounts", taken_by=None)
                    if c.score < CLEAR_PLACE and any(_goes_with(c.spot, amount.spot) for amount in amounts)
                    else c
                    for c in ranked[column.name]
                ]


def _beside_a_letterhead(captioned: Candidate, found: list[Candidate]) -> list[Candidate]:
    """A bare name under "Seller" or "From" may be a salesperson's, so it ties with another's clear letterhead."""
    own = bare_name(captioned.spot.value)
    heads = [c for c in found if c.reason and c.score >= FIRM and own not in bare_name(c.spot.value)]
    tied = [replace(c, score=LIKELY) for c in (*heads[:1], captioned)] if heads else [captioned]
    return tied + [c for c in found if c is not captioned and not c.reason and (not heads or c.score < LIKELY)]


def _goes_with(currency: Spot, amount: Spot) -> bool:
    """Whether a sign is an amount's own or, where it has none, stands on its line."""
    return currency.overlaps(amount) if amount.unit else currency.span.line == amount.span.line
