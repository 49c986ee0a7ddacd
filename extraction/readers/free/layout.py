"""The layout reader: replays where settled rows of the same layout had each column.

Each earlier row points at whatever bears its marks in the new document, and the layout is trusted where they agree.
One that points elsewhere demotes it. One that never met something which this document holds or says has no say.
A single row proves no layout. It can be a precedent: one witness, which needs another in the document at hand.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence, Set
from dataclasses import replace
from functools import cached_property
from itertools import islice

from extraction.core.records import Json, Reading
from extraction.page.kinds import identity, kind_of
from extraction.page.locate import Located, typed
from extraction.page.sheet import Span, Spot
from extraction.readers.base import Found, Marks, Request, Teaching
from extraction.readers.candidates.candidate import FIRM
from extraction.readers.candidates.letterhead import is_sender
from extraction.readers.candidates.survey import Survey
from extraction.readers.free.anchors import has_shifted, match, point_alike, share_a_place
from extraction.readers.free.derived import worked_out
from extraction.readers.free.label import (
    all_accounted_for,
    has_label_with_figures,
    is_clearly_whole,
    may_follow_from_a_period,
)
from extraction.readers.free.marks import (
    Place,
    claimants,
    counts,
    head_mark,
    hints,
    letterhead,
    neighbours,
    places,
    surroundings,
)
from extraction.readers.free.marks import fingerprint as fingerprint
from extraction.readers.free.remarks import NOTED, free_captions, rows_that_bear_on, said_in
from extraction.readers.free.solver import adds_up_without, solved
from extraction.schema.view import Column
from extraction.values.mention import Kind
from extraction.values.scanner import SCANNED

TEACHERS_NEEDED = 2
"""How many rows, each settled without the layout's help, must agree before it is trusted."""

_VOTES = 5
_MOST_PLACES = 4
_BLOCK = range(-3, 13)
"""The lines around a sum in which an unknown figure can change what it means. A page break may fall among them."""
_FEW_TO_A_PAGE = (Kind.IBAN, Kind.VAT, Kind.EMAIL, Kind.URL)
"""Another value of such a kind may replace the usual one, wherever it stands."""
_UNCLEAR = "ends:unclear"
"""In a teacher's company: the page did not show where its value ends, and that value was right all the same."""
_LABELLED = "label:printed"
"""In a teacher's company: the column's label stood near figures."""
_PERIOD = "period:printed"
"""In a teacher's company: a span of time was printed, and the date was empty all the same."""

Vote = dict[Hashable, Spot | None]
"""The values that one earlier row points at, by their identity."""


def read_layout(request: Request) -> Iterator[Found]:
    for column in request.columns:
        teachings = request.teachings.get(column.name)
        reading = _Replay(request.survey, column, teachings).reading() if teachings else None
        if reading and not _have_parties_changed_places(request, column, reading):
            yield Found(column.name, reading)
        elif reading and reading.reader == "correction":
            yield Found(column.name, replace(reading, weak=True))


def _have_parties_changed_places(request: Request, column: Column, reading: Reading) -> bool:
    """Whether the name in another party's place is one that sent earlier documents of this layout."""
    if kind_of(column) is not Kind.NAME or is_sender(column) or not reading.value:
        return False
    mark, senders = head_mark(reading.value), filter(_names_the_sender, request.columns)
    teachings = (teaching for sender in senders for teaching in request.teachings.get(sender.name, ()))
    headed = [teaching for teaching in teachings if mark in teaching.company]
    return bool(headed) and not any(teaching.corrected for teaching in headed)  # or it only seemed to be the sender


def teach(survey: Survey, column: Column, value: Json) -> dict[str, Json] | None:
    """The `places` and `company` of a Teaching, as JSON, if there is anything to teach."""
    wanted = identity(column, value)
    holds = [place for place in places(survey, column) if wanted in _identities(column, place.spot)]
    if not holds and (value is not None or kind_of(column) not in SCANNED):
        return None
    scores = {candidate.spot.span: candidate.score for candidate in survey.candidates(column)}
    holds.sort(key=lambda place: -scores.get(place.spot.span, 0))
    del holds[_MOST_PLACES:]
    company = {other.key for other in neighbours(survey, column)} | {key for key, _ in claimants(survey, column)}
    if holds and not is_clearly_whole(survey, column, holds[0].spot):
        company.add(_UNCLEAR)
    if not holds and has_label_with_figures(survey, column):
        company.add(_LABELLED)
    if not holds and may_follow_from_a_period(survey, column):
        company.add(_PERIOD)
    if _names_the_sender(column):
        company.add(letterhead(survey, column))
    for place in holds:
        company |= surroundings(survey, column, place.spot) | counts(survey, column, place.spot)
    said = said_in(survey)
    company |= said.remarks | said.entries | (set() if holds else hints(survey, column))
    company |= rows_that_bear_on(survey, column, is_nought=True)
    return {"places": [sorted(place.marks) for place in holds], "company": sorted(company)}


class _Replay:
    """One column of one document, as earlier rows see it."""

    def __init__(self, survey: Survey, column: Column, teachings: Sequence[Teaching]) -> None:
        self._survey, self._column, self._teachings = survey, column, teachings
        self._neighbours = neighbours(self._survey, column)
        self._claimants = claimants(self._survey, column)
        self._matches: dict[Marks, Place | None] = {}
        self._whole: dict[Spot, bool] = {}
        self._around: dict[Spot, Marks] = {}

    def reading(self) -> Reading | None:
        """The value that earlier rows point at, if they point at one. People's corrections outrank the rest."""
        corrections = [t for t in self._teachings if t.corrected and self._is_for_this_sender(t)]
        taught = _first_votes(map(self._offer, corrections))
        others = [teaching for teaching in self._teachings if not teaching.corrected]
        counted = taught or self._votes(list(filter(self._said_as_much, others)))
        agreed = [value for value in counted[0] if all(value in vote for vote in counted)] if counted else []
        if len(agreed) > 1:  # the teachers happened to print one value in places that differ here
            lines = {spot.span.line for value in agreed if (spot := counted[0][value])}
            # A label can choose between two lines. It cannot between a row's price and its amount.
            agreed = [value for value in agreed if value == self._leader and len(lines) == len(agreed)]
        if not agreed or (not taught and self._is_disproved(agreed[0])):
            return None
        spot = counted[0][agreed[0]]
        note = f"as in {len(counted)} earlier row{'s' * (len(counted) > 1)} of this layout"
        found = self._survey.locator.at(self._column, spot) if spot else Located()
        if not corrections and len(counted) == 1 and self._is_a_precedent(others, counted[0]):
            return self._survey.reading("precedent", found, note)
        reading = self._survey.reading("correction" if taught else "layout", found, note)
        alike = self._votes(list(filter(self._said_as_much, corrections))) if taught else counted
        return replace(reading, weak=len(alike) < TEACHERS_NEEDED)

    def _is_a_precedent(self, teachings: Sequence[Teaching], vote: Vote) -> bool:
        """Whether the only teacher with a say is a witness. No other row may point elsewhere, even one with no say."""
        own = next(teaching for teaching in teachings if self._said_as_much(teaching) and self._vote(teaching))
        if not own.is_precedent or any(vote.keys().isdisjoint(other) for other in self._votes(teachings)):
            return False
        if None in vote:  # its "none" had no second witness, so this page must give one
            return all_accounted_for(self._survey, self._column) or adds_up_without(self._survey, self._column)
        return not self._may_be_chance(own, vote)

    def _may_be_chance(self, teaching: Teaching, vote: Vote) -> bool:
        """Whether a teacher printed its value in several places, and one of those holds another value here."""
        unmatched = (anchor for anchor in teaching.places if not self._is_in_place(anchor))
        others = [place for place in self._places if self._identity(place.spot) not in vote]
        return len(vote) > 1 or any(share_a_place(anchor, other.marks) for anchor in unmatched for other in others)

    def _said_as_much(self, teaching: Teaching) -> bool:
        if NOTED not in teaching.company:
            return True
        said = said_in(self._survey)
        return said.remarks <= teaching.company and self._has_met(teaching, said.entries)

    def _has_met(self, teaching: Teaching, marks: Set[str]) -> bool:
        """Whether these entries and rows are known to leave the column where a teacher had it."""
        return all(
            any(mark in other.company and point_alike(teaching, other) for other in self._teachings)
            or mark.startswith(self._free_captions)
            for mark in marks - teaching.company
        )

    def _has_a_new_row(self, teaching: Teaching, spot: Spot | None) -> bool:
        """Whether a table has a row, such as "Deposit" or "Carriage", that may change the value or be it."""
        is_nought = spot is None or (kind_of(self._column) is Kind.NUMBER and not float(spot.value))
        rows = rows_that_bear_on(self._survey, self._column, is_nought)
        return NOTED in teaching.company and not self._has_met(teaching, rows)

    def _votes(self, teachings: Sequence[Teaching]) -> list[Vote]:
        return _first_votes(map(self._vote, teachings))

    def _vote(self, teaching: Teaching) -> Vote:
        if not teaching.places:
            return {} if self._may_be_filled(teaching) or self._has_a_new_row(teaching, None) else {None: None}
        vote = self._pointed_at(filter(self._is_in_place, teaching.places))
        first = next(iter(vote.values()), None)
        return {} if first is None or self._is_new(teaching, first, vote) else vote

    def _offer(self, correction: Teaching) -> Vote:
        """What a correction points at, whatever is new around it. Were it silent, the overruled value would be back."""
        if not correction.places:
            return {} if self._may_be_filled(correction) else {None: None}
        return self._pointed_at(correction.places)

    def _pointed_at(self, anchors: Iterable[Marks]) -> Vote:
        return {self._identity(place.spot): place.spot for anchor in anchors if (place := self._match(anchor))}

    def _may_be_filled(self, teaching: Teaching) -> bool:
        """Whether the document holds something that a teacher whose cell was empty did not."""
        for other in self._neighbours:
            if other.key not in teaching.company and not (other.in_prose and other.spot.span in self._explained):
                return True
        if any(key not in teaching.company for key, _ in self._claimants):
            return True
        if NOTED in teaching.company and not self._hints <= teaching.company:
            return True
        if _PERIOD not in teaching.company and self._may_be_derived:
            return True
        return _LABELLED not in teaching.company and self._is_labelled

    def _is_new(self, teaching: Teaching, spot: Spot, vote: Vote) -> bool:
        """Whether the document holds something that the teacher lacked, and that bears on the value it points at."""
        if any(key not in teaching.company and self._identity(c.spot) not in vote for key, c in self._claimants):
            return True
        if NOTED in teaching.company and not self._surroundings(spot) <= teaching.company:
            return True
        if self._has_a_new_row(teaching, spot):
            return True
        strangers = [other for other in self._neighbours if other.key not in teaching.company]
        if kind_of(self._column) is Kind.NUMBER:
            return any(other.spot.span.line - spot.span.line in _BLOCK for other in strangers if not other.in_prose)
        if kind_of(self._column) in _FEW_TO_A_PAGE:
            return any(o.spot.span not in self._explained and self._identity(o.spot) not in vote for o in strangers)
        return _UNCLEAR not in teaching.company and not self._is_whole(spot)

    def _is_for_this_sender(self, teaching: Teaching) -> bool:
        """Templates travel: that one sender's letterhead misleads says nothing of another's."""
        if not _names_the_sender(self._column):
            return True
        if any(mark.startswith("head:") for mark in teaching.company):
            return letterhead(self._survey, self._column) in teaching.company
        # An older lesson does not say whose letterhead it overruled, so it overrules no clear one.
        return not any(candidate.score >= FIRM for _, candidate in self._claimants)

    def _is_disproved(self, value: Hashable) -> bool:
        """Whether the page itself says otherwise: by lines that are to be added up, or by an equation."""
        column = self._column
        if kind_of(column) is not Kind.NUMBER:
            return False
        if (worked := worked_out(self._survey, column)) and value != worked.value:
            return True
        return any(r.proof and identity(column, r.value) != value for r in solved(self._survey, column))

    def _is_in_place(self, anchor: Marks) -> bool:
        place = self._match(anchor)
        return place is not None and not has_shifted(self._column, anchor, place)

    def _match(self, anchor: Marks) -> Place | None:
        if anchor not in self._matches:
            self._matches[anchor] = match(self._column, anchor, self._places, self._labelled)
        return self._matches[anchor]

    def _is_whole(self, spot: Spot) -> bool:
        if spot not in self._whole:
            self._whole[spot] = is_clearly_whole(self._survey, self._column, spot)
        return self._whole[spot]

    def _surroundings(self, spot: Spot) -> Marks:
        if spot not in self._around:
            survey, column = self._survey, self._column
            self._around[spot] = surroundings(survey, column, spot) | counts(survey, column, spot)
        return self._around[spot]

    def _identity(self, spot: Spot) -> Hashable:
        return identity(self._column, typed(self._column, spot.value))

    @cached_property
    def _places(self) -> list[Place]:
        return places(self._survey, self._column)

    @cached_property
    def _free_captions(self) -> tuple[str, ...]:
        return free_captions(teaching.company for teaching in self._teachings)

    @cached_property
    def _labelled(self) -> set[Span]:
        return {candidate.spot.span for _, candidate in self._claimants if candidate.caption}

    @cached_property
    def _explained(self) -> set[Span]:
        """The values that are plainly something else."""
        return {c.spot.span for c in self._survey.candidates(self._column) if c.taken_by or c.score < 0}

    @cached_property
    def _hints(self) -> set[str]:
        return hints(self._survey, self._column)

    @cached_property
    def _may_be_derived(self) -> bool:
        return may_follow_from_a_period(self._survey, self._column)

    @cached_property
    def _leader(self) -> Hashable:
        return next((self._identity(c.spot) for c in self._survey.candidates(self._column)[:1] if c.score > 0), None)

    @cached_property
    def _is_labelled(self) -> bool:
        return has_label_with_figures(self._survey, self._column)


def _first_votes(votes: Iterable[Vote]) -> list[Vote]:
    return list(islice(filter(None, votes), _VOTES))


def _identities(column: Column, spot: Spot) -> list[Hashable]:
    return [identity(column, typed(column, value)) for value in (spot.value, spot.other) if value is not None]


def _names_the_sender(column: Column) -> bool:
    return kind_of(column) is Kind.NAME and is_sender(column)
