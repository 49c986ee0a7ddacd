"""Names and addresses that have no label, known by the conventions of a business letter."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from extraction.language import listed
from extraction.page.sheet import Phrase, Sheet, Spot
from extraction.readers.candidates.blocks import Blocks, is_name_tail
from extraction.readers.candidates.candidate import CLEAR_PLACE, FIRM, GOOD_GUESS, HINTED, LIKELY, Candidate
from extraction.readers.candidates.captions import is_prose
from extraction.readers.candidates.titles import LARGE_TYPE
from extraction.readers.candidates.wording import word_set
from extraction.schema.view import Column
from extraction.values import names
from extraction.values.words import fold, has_digit, words

_SENDING = word_set("columns.sending")
_RECEIVING = word_set("columns.receiving")
_AMOUNT = re.compile(r"(?<![\d.])\d+[.,]\d\d(?![\d.])")

# A sender's score is the sum of its signs. It is firm as the first name and a solid one, or with two marks.
_FIRST, _SOLID, _FIRST_AND_SOLID, _LEGAL_FORM, _EACH_MARK, _BEST_PLACE = 0.25, 0.1, 0.1, 0.05, 0.12, 0.9
_LATER_BLOCK = 0.45
"""An address block after the first is only a candidate."""
_SAME_BLOCK, _UNDER_A_NAME = 0.5, 2.2
"""Spaces between lines, in line heights."""


def is_sender(column: Column) -> bool:
    said = words(f"{column.name} {column.description}")
    role = next((word for word in said if word in _SENDING | _RECEIVING), None)
    return column.place == "top" or role in _SENDING


def is_addressee(column: Column) -> bool:
    return not is_sender(column) and bool(_RECEIVING & set(words(f"{column.name} {column.description}")))


def usual_captions(column: Column) -> tuple[str, ...]:
    """How letters and forms head the sender's block and the recipient's."""
    if is_sender(column):
        return listed("parties.sender_captions")
    return listed("parties.addressee_captions") if is_addressee(column) else ()


def _is_whole(address: Spot) -> bool:
    """Whether an address has a postcode and more than the town that goes with it."""
    return names.has_postcode(address.value) and (
        len(address.spans) > 1 or not has_digit(address.value.split()[0]) or address.value.count(",") > 1
    )


class Letterhead:
    def __init__(self, sheet: Sheet, blocks: Blocks) -> None:
        self._sheet, self._blocks = sheet, blocks

    def senders(self, taken: list[Candidate], ruled_out: list[Spot]) -> list[Candidate]:
        """The first name on the page, unless another shows more signs of being the sender's own."""
        free = self._free(taken, ruled_out) or self._bare_names(taken)[:1]
        # A trade name often stands just above the legal one, which is the name wanted.
        leading = [spot for spot in free if spot.span.line <= free[0].span.line + 2]
        head = next((spot for spot in leading if names.has_legal_form(spot.value)), free[0] if free else None)
        found = []
        for spot in free:
            first, signs = spot is head and spot.span.line < 12, self._signs(spot)
            solid = names.has_legal_form(spot.value) or self._has_address(spot)
            score = HINTED + _FIRST * first + _SOLID * solid + _LEGAL_FORM * names.has_legal_form(spot.value)
            score += _EACH_MARK * min(signs, 2)
            if not taken and signs < 2 and any(self._is_beside(spot, other) for other in free):
                score = min(score, LIKELY if first else GOOD_GUESS)
            elif first and solid:
                score += _FIRST_AND_SOLID
            reason = "the name that heads the page" if first else "a name on the page"
            found.append(Candidate(spot, min(score, _BEST_PLACE), reason=reason))
        return found

    def addressees(self, taken: list[Candidate], ruled_out: list[Spot]) -> list[Candidate]:
        """The first name with an address under it that is nobody else's."""
        blocks = [spot for spot in self._free(taken, ruled_out) if spot.span.line < 25 and self._has_address(spot)]
        sure = len({names.bare_name(spot.value) for spot in blocks}) == 1 and any(c.score >= FIRM for c in taken)
        scores = [CLEAR_PLACE if sure else GOOD_GUESS] + [_LATER_BLOCK] * len(blocks)
        blocks = blocks or (self._bare_names(taken)[:1] if taken and not self._names else [])
        return [Candidate(s, score, reason="the address block") for s, score in zip(blocks, scores, strict=False)]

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
        for phrase in self._sheet.phrases:
            if self._sheet.page(phrase.span) > 1 or len(found) > 12:
                break
            if self._could_be_name(phrase) and not self._is_priced(phrase) and (spot := self._blocks.name(phrase)):
                town = names.has_postcode(phrase.text) and phrase.text.count(",") < 2 and " " not in spot.value
                plain = not town and not (
                    has_digit(spot.value) or names.is_address_line(spot.value) or self._in_address(phrase)
                )
                if names.has_legal_form(spot.value) or (plain and self._has_address(spot)):
                    found += [] if any(map(spot.overlaps, found)) else [spot]
        return found

    def _could_be_name(self, phrase: Phrase) -> bool:
        text = phrase.text[: names.name_end(phrase.text)]
        return not (
            is_prose(text) or is_name_tail(text) or self._blocks.is_caption(phrase) or names.CONTACT.match(text)
        )

    def _is_priced(self, phrase: Phrase) -> bool:
        """Whether a phrase is an item of a table or a sum, going by the amounts in it or on its line."""
        line = self._sheet.lines[phrase.span.line].text
        return bool(_AMOUNT.search(phrase.text)) or len(_AMOUNT.findall(line)) > 1

    def _in_address(self, phrase: Phrase) -> bool:
        above = self._sheet.above(phrase.span, reach=_SAME_BLOCK)
        follows = above and (names.is_address_line(above.text) or names.has_legal_form(above.text))
        return bool(follows and above and names.name_end(above.text) == len(above.text.rstrip(" ,;:")))

    def _has_address(self, name: Spot) -> bool:
        phrase = self._sheet.phrase_at(name.spans[-1])
        if names.is_address_line(self._sheet.lines[phrase.span.line].text[name.spans[-1].end : phrase.span.end]):
            return True
        for following, _ in zip(self._sheet.column_from(phrase, reach=_UNDER_A_NAME), range(3), strict=False):
            if names.is_address_line(following.text) and not names.has_legal_form(following.text):
                return True
            if not has_digit(following.text) and names.has_legal_form(following.text):
                return False
        return False

    def _signs(self, name: Spot) -> int:
        """How many marks of a sender a name bears: large type, a return address, a repeat, its own domain."""
        phrase, bare = self._sheet.phrase_at(name.span), names.bare_name(name.value)
        large = phrase.box.height > LARGE_TYPE * self._sheet.usual_height
        return_address = names.is_address_line(phrase.text[name.span.end - phrase.span.start :])
        repeated = sum(names.bare_name(other.value) == bare for other in self._names) > 1
        domain = any(len(host) > 3 and (host in bare or bare in host) for host in self._hosts)
        return large + return_address + repeated + domain

    @cached_property
    def _hosts(self) -> set[str]:
        return {
            fold(host)
            for host in re.findall(r"(?:www\.|https?://(?!www))([\w-]+)\.", self._sheet.document.text.lower())
        }
