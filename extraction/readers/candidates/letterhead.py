"""Names and addresses that have no label, known by the conventions of a business letter."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache

from extraction.language import listed
from extraction.page import parties
from extraction.page.parties import Entry, entry_of
from extraction.page.sheet import Phrase, Sheet, Spot
from extraction.readers.candidates.blocks import Blocks
from extraction.readers.candidates.candidate import CLEAR_PLACE, FIRM, GOOD_GUESS, HINTED, LIKELY, Candidate
from extraction.readers.candidates.captions import is_prose
from extraction.readers.candidates.titles import LARGE_TYPE, first_page
from extraction.readers.candidates.wording import one_of, word_set
from extraction.schema.view import Column
from extraction.values import names
from extraction.values.words import fold, has_digit, words

_SENDING = word_set("columns.sending")
_RECEIVING = word_set("columns.receiving")
_SELF_BILLING = re.compile(one_of("parties.self_billing"), re.IGNORECASE)
_AMOUNT = re.compile(r"(?<![\d.])\d+[.,]\d\d(?![\d.])")

# A sender's score is the sum of its signs. It is firm as the first name and a solid one, or with two marks.
_FIRST, _SOLID, _FIRST_AND_SOLID, _LEGAL_FORM, _EACH_MARK, _BEST_PLACE = 0.25, 0.1, 0.1, 0.05, 0.12, 0.9
_LATER_BLOCK = 0.45
"""An address block after the first is only a candidate."""
_HEAD_LINES, _WINDOW_LINES = 12, 25
"""Within how many lines a letterhead starts, and an addressee's block."""
_LETTERHEAD = 0.11
"""The share of a page's height that lies above an envelope's window."""
_MOST_NAMES = 12
_SAME_BLOCK, _UNDER_A_NAME = 0.5, 2.2
"""Spaces between lines, in line heights."""


@lru_cache(maxsize=2000)
def is_sender(column: Column) -> bool:
    said = words(f"{column.name} {column.description}")
    role = next((word for word in said if word in _SENDING | _RECEIVING), None)
    return column.place == "top" or role in _SENDING


@lru_cache(maxsize=2000)
def is_addressee(column: Column) -> bool:
    return not is_sender(column) and bool(_RECEIVING & set(words(f"{column.name} {column.description}")))


@lru_cache(maxsize=2000)
def with_usual_captions(column: Column) -> Column:
    """A party's column, with the captions that head the parties' blocks on letters and forms ranked after its own."""
    if not (is_sender(column) or is_addressee(column)):
        return column
    own, other = listed("parties.sender_captions"), listed("parties.addressee_captions")
    if is_addressee(column):
        own, other = other, own
    if column.labels:
        return replace(column, learned=(*column.learned, *own))
    # One word, such as "Customer" or "To", is part of too many other captions to rule anything out.
    ruled_out = (*(caption for caption in other if " " in caption), *listed("parties.other_captions"))
    return replace(column, labels=own, not_labels=(*column.not_labels, *ruled_out))


def _is_whole(address: Spot) -> bool:
    """Whether an address has a postcode and more than the town that goes with it."""
    return names.has_postcode(address.value) and (
        len(address.spans) > 1 or not has_digit(address.value.split()[0]) or address.value.count(",") > 1
    )


class Letterhead:
    def __init__(self, sheet: Sheet, blocks: Blocks, two_parties: bool) -> None:
        """With `two_parties` the document names its addressee too, who must not be taken for its sender."""
        self._sheet, self._blocks, self._two_parties = sheet, blocks, two_parties

    def senders(self, taken: list[Candidate], ruled_out: list[Spot]) -> list[Candidate]:
        free = [spot for spot in self._free(taken, ruled_out) if not self._is_addressed(spot)]
        other_is_known = bool(taken) or any(map(self._is_addressed, self._names))
        if self._is_self_billed:
            blocks = [spot for spot in free if self._has_address(spot)]
            return [
                Candidate(spot, GOOD_GUESS, reason="the addressee of a self-billed invoice") for spot in blocks[1:2]
            ]
        found = self._by_marks(free or self._bare_names(taken)[:1], other_is_known)
        if principal := self._principal:
            agents = [replace(candidate, score=min(candidate.score, GOOD_GUESS)) for candidate in found]
            return [Candidate(principal, LIKELY, reason="the party on whose behalf it is written"), *agents]
        return found

    def _by_marks(self, free: list[Spot], other_is_known: bool) -> list[Candidate]:
        """The first name on the page, unless another shows more marks of being the sender's own."""
        # A trade name often stands just above the legal one, which is the name wanted.
        leading = [spot for spot in free if spot.span.line <= free[0].span.line + 2]
        head = next((spot for spot in leading if names.has_legal_form(spot.value)), free[0] if free else None)
        marks = {spot: self._marks(spot, free) for spot in free}
        level = [spot for spot in free if head and (spot is head or self._is_beside(head, spot))]
        head = max(level, key=lambda spot: (marks[spot], spot is head), default=None)
        found = []
        for spot in free:
            first, legal = spot is head and spot.span.line < _HEAD_LINES, names.has_legal_form(spot.value)
            solid = self.is_solid(spot)
            score = HINTED + _FIRST * first + _SOLID * solid + _LEGAL_FORM * legal + _EACH_MARK * min(marks[spot], 2)
            if other_is_known or self._is_no_addressee(spot, marks):
                score += _FIRST_AND_SOLID * (first and solid)
                # Without a legal form it may be a trade name, whose company is named further down.
                unclaimed = other_is_known and any(names.has_legal_form(other.value) for other in free)
                if first and solid and self._two_parties and not unclaimed:
                    score = max(score, CLEAR_PLACE)
            else:
                score = min(score, LIKELY if first else GOOD_GUESS)
            reason = "the name that heads the page" if first else "a name on the page"
            found.append(Candidate(spot, min(score, _BEST_PLACE), reason=reason))
        return found

    def _is_no_addressee(self, name: Spot, marks: dict[Spot, int]) -> bool:
        """The text's first name is the addressee's where the sender's is only in a logo, or stands to its right."""
        others = [spot for spot in marks if names.bare_name(spot.value) != names.bare_name(name.value)]
        if marks[name] >= 2 and all(marks[other] < marks[name] for other in others):
            return True
        if any(self._is_beside(name, other) for other in others):
            return False
        if not self._two_parties:
            return True
        document = self._sheet.document
        at_the_top = document.kind == "text" or self._sheet.box(name.span).top < _LETTERHEAD * document.pages[0].height
        heads_all = not name.span.line or (marks[name] and others)
        return bool(heads_all and (at_the_top or marks[name])) and all(marks[o] <= marks[name] for o in others)

    def addressees(self, taken: list[Candidate], ruled_out: list[Spot]) -> list[Candidate]:
        """The first name with an address under it that is nobody else's."""
        free = self._free(taken, ruled_out)
        if addressed := [spot for spot in free if self._is_addressed(spot)]:
            return [Candidate(spot, CLEAR_PLACE, reason="the name that is addressed") for spot in addressed]
        blocks = [spot for spot in free if spot.span.line < _WINDOW_LINES and self._has_address(spot)]
        alone = len({names.bare_name(spot.value) for spot in blocks}) == 1
        sure = alone and any(c.score >= FIRM for c in taken) and not self._is_self_billed
        scores = [CLEAR_PLACE if sure else GOOD_GUESS] + [_LATER_BLOCK] * len(blocks)
        blocks = blocks or (self._bare_names(taken)[:1] if taken and not self._names else [])
        return [Candidate(s, score, reason="the address block") for s, score in zip(blocks, scores, strict=False)]

    def is_solid(self, name: Spot) -> bool:
        """Whether a name has a legal form or an address, as a party's does."""
        return names.has_legal_form(name.value) or self._has_address(name)

    def _is_addressed(self, name: Spot) -> bool:
        """Whether a name has an honorific after it, or a salutation before it or in the line above."""
        phrase, above = self._sheet.phrase_at(name.span), self._sheet.above(name.span, _SAME_BLOCK)
        saluted = parties.SALUTATION.match(phrase.text) and name.span.start > phrase.span.start
        return bool(saluted or (above and parties.SALUTATION.fullmatch(above.text)) or names.is_addressed(phrase.text))

    @cached_property
    def _is_self_billed(self) -> bool:
        """Whether the customer wrote the document, on its own letterhead."""
        return self._two_parties and any(_SELF_BILLING.search(phrase.text) for phrase in self._first_page)

    @cached_property
    def _principal(self) -> Spot | None:
        for phrase in self._first_page:
            if phrase.span.line < _HEAD_LINES and (lead := parties.ON_BEHALF.match(phrase.text)):
                return self._blocks.name(phrase, lead.end())
        return None

    @cached_property
    def _first_page(self) -> list[Phrase]:
        return list(first_page(self._sheet))

    def _is_beside(self, one: Spot, other: Spot) -> bool:
        """Two blocks side by side give no clue as to which is the sender's."""
        return other is not one and abs(other.span.line - one.span.line) <= 1 and other.span.start != one.span.start

    def _bare_names(self, taken: list[Candidate]) -> list[Spot]:
        """On a page with no address and no legal form, the capitalised phrases at its head."""
        phrases = (p for p in self._sheet.phrases[:5] if self._could_be_name(p) and p.text[0].isupper())
        spots = (self._blocks.name(phrase) for phrase in phrases if not has_digit(phrase.text))
        return [spot for spot in spots if spot and not any(spot.overlaps(c.spot) for c in taken)]

    def address_under(self, name: Spot | None) -> Iterator[Candidate]:
        """The address that goes with a name, or with no name the first on the page."""
        starts = self._sheet.phrases[:8]
        if name:
            phrase = self._sheet.phrase_at(name.spans[-1])
            rest = re.match(r"\W*", self._sheet.lines[phrase.span.line].text[name.spans[-1].end : phrase.span.end])
            offset = name.spans[-1].end - phrase.span.start + (rest.end() if rest else 0)
            if spot := self._blocks.address(phrase, offset):
                yield Candidate(
                    spot, CLEAR_PLACE if _is_whole(spot) else GOOD_GUESS, reason="the address under the name"
                )
                return
        if spot := next(filter(None, map(self._blocks.address, starts)), None):
            yield Candidate(spot, GOOD_GUESS, reason="the first address on the page")

    def _free(self, taken: list[Candidate], ruled_out: list[Spot]) -> list[Spot]:
        others, places = {names.bare_name(str(c.spot.value)) for c in taken}, [c.spot for c in taken] + ruled_out
        return [s for s in self._names if names.bare_name(s.value) not in others and not any(map(s.overlaps, places))]

    @cached_property
    def _names(self) -> list[Spot]:
        """On the first page: names with a legal form, and other phrases that head an address."""
        found: list[Spot] = []
        for phrase in self._first_page:
            if len(found) > _MOST_NAMES:
                break
            if not self._is_priced(phrase) and self._could_be_name(phrase) and (spot := self._blocks.name(phrase)):
                town = names.has_postcode(phrase.text) and phrase.text.count(",") < 2 and " " not in spot.value
                plain = not town and not (
                    has_digit(spot.value) or names.is_address_line(spot.value) or self._in_address(phrase)
                )
                if names.has_legal_form(spot.value) or (plain and self._has_address(spot)):
                    found += [] if any(map(spot.overlaps, found)) else [spot]
        return found

    def _could_be_name(self, phrase: Phrase) -> bool:
        text = phrase.text[: names.name_end(phrase.text)]
        if entry_of(phrase.text) not in (Entry.NAME, Entry.ADDRESS) or parties.is_name_tail(text):
            return False
        return not (is_prose(text) or self._blocks.is_caption(phrase) or names.CONTACT.match(text))

    def _is_priced(self, phrase: Phrase) -> bool:
        """Whether a phrase is an item of a table or a sum, going by the amounts in it or on its line."""
        amounts = self._amounts_by_line[phrase.span.line]
        return amounts > 1 or bool(amounts and _AMOUNT.search(phrase.text))

    @cached_property
    def _amounts_by_line(self) -> list[int]:
        return [len(_AMOUNT.findall(line.text)) for line in self._sheet.lines]

    def _in_address(self, phrase: Phrase) -> bool:
        above = self._sheet.above(phrase.span, reach=_SAME_BLOCK)
        follows = above and (names.is_address_line(above.text) or names.has_legal_form(above.text))
        return bool(follows and above and names.name_end(above.text) == len(above.text.rstrip(" ,;:")))

    def _has_address(self, name: Spot) -> bool:
        phrase = self._sheet.phrase_at(name.spans[-1])
        if names.is_address_line(self._sheet.lines[phrase.span.line].text[name.spans[-1].end : phrase.span.end]):
            return True
        for following, _ in zip(self._sheet.column_from(phrase, reach=_UNDER_A_NAME), range(3), strict=False):
            if self._is_priced(following):
                return False
            if names.is_address_line(following.text) and not names.has_legal_form(following.text):
                return True
            if not has_digit(following.text) and names.has_legal_form(following.text):
                return False
        return False

    def _marks(self, name: Spot, free: list[Spot]) -> int:
        """How many marks of a sender a name bears: large type, a return address, a repeat, its own domain."""
        phrase, bare = self._sheet.phrase_at(name.span), names.bare_name(name.value)
        large = phrase.box.height > LARGE_TYPE * self._sheet.usual_height
        return_address = names.is_address_line(phrase.text[name.span.end - phrase.span.start :])
        repeated = sum(names.bare_name(other.value) == bare for other in free) > 1
        domain = any(len(host) > 3 and (host in bare or bare in host) for host in self._hosts)
        return large + return_address + repeated + domain

    @cached_property
    def _hosts(self) -> set[str]:
        return {
            fold(host)
            for host in re.findall(r"(?:www\.|https?://(?!www))([\w-]+)\.", self._sheet.document.text.lower())
        }
