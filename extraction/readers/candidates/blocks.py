"""Candidates for free text: what follows a label, and names and addresses by their place on the page."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, takewhile

from extraction.documents.document import GAP
from extraction.language import listed
from extraction.page import boundary, parties
from extraction.page.parties import Entry, entry_of
from extraction.page.sheet import Phrase, Sheet, Span, Spot, shared_width
from extraction.readers.candidates.candidate import HINTED, LABELLED, Candidate
from extraction.readers.candidates.captions import is_prose, is_table_row
from extraction.readers.candidates.text_captions import view_captions
from extraction.readers.candidates.vocabulary import keys, vocabulary
from extraction.readers.candidates.wording import one_of
from extraction.schema.view import Column, View
from extraction.values import names
from extraction.values.mention import Kind
from extraction.values.words import fold, has_digit, script_of, words

_NAME_CAPTIONS = frozenset(keys(listed("parties.name_captions")))
_NO_PROPER_NOUN = re.compile(rf" (?:{one_of('captions.after_a_proper_noun')}|\w{{3,}}(?:ING|ABLE|LESS))\b")
_PROPER_NOUN = re.compile(r" ?((?:[A-Z][\w&'’-]*)(?: (?:of |& )?[A-Z][\w&'’-]*)*)")

# The share of its caption's score that a text keeps.
_SECOND_CHOICE = 0.6
"""The less likely of the texts beside and under a caption, or one that does not look like the column's kind."""
_IN_A_SENTENCE = 0.9
_TABLE_HEADINGS = 5
"""A line of more phrases than this, with no figure or colon, heads a table."""
_TERSE = 4
"""Under the table, "To" and "From" are a payment slip's, which goes the other way."""
_NAME_LINES = 3
"""The most lines that a name takes, and that stand before it in its block."""

# Spaces between lines, in line heights.
_SAME_CELL, _SAME_PARAGRAPH, _SAME_BLOCK, _UNDER_A_HEADING = 0.3, 0.7, 0.8, 2.6
_FLUSH = 0.5
"""Two lines whose left edges are within this many line heights start at the same margin."""
_CLOSE, _SAME_FORM, _ACROSS = 4, 16, 25
"""From a caption to a text on its right, in line heights: its value, its value if in a form, and too far even so."""
_SECTION_LINES, _SECTION_LEFT, _SECTION_RIGHT = 5, -40, 150
"""How far under a heading its "Name:" may stand, and how many points to its left and right."""
_WRAPS_FROM, _MOST_WRAPS = 25, 6
"""A text of fewer characters does not wrap, and none takes more lines."""
_ADDRESS_LINES, _ADDRESS_WITHIN = 9, 4
"""The most lines that an address takes, and that stand before it."""
_OTHER_SIZE = 0.05
"""Type that differs in height by less than this share is of one size."""


class Blocks:
    def __init__(self, view: View, sheet: Sheet) -> None:
        self._sheet, self._captions_known = sheet, view_captions(view.columns, view.about)

    def labelled(self, column: Column, kind: Kind) -> Iterator[Candidate]:
        cuts = self._captions_known.cuts_for(column)
        for phrase in self._sheet.phrases:
            for caption, fit, rest in cuts(phrase.text):
                if "".join(words(caption)) in _NAME_CAPTIONS and (upright := self._upright_caption(phrase)):
                    caption, fit = upright, vocabulary(column).fit(upright)
                if fit.score < 0:
                    yield from (Candidate(s, -1.0, caption) for s, _ in islice(self._values(kind, phrase, rest), 1))
                elif fit.score >= HINTED:
                    on_a_slip = kind is Kind.NAME and len(caption) <= _TERSE and self._follows_a_table(phrase)
                    for spot, weight in self._values(kind, phrase, rest):
                        yield Candidate(
                            spot, fit.score * weight * (_SECOND_CHOICE if on_a_slip else 1), caption, fit.exact
                        )

    def _follows_a_table(self, phrase: Phrase) -> bool:
        return any(is_table_row(self._sheet, index) for index in range(phrase.span.line))

    def _upright_caption(self, entry: Phrase) -> str:
        """The heading that runs down the left of a block, one character a line, as on Chinese forms."""
        sheet = self._sheet
        left = [phrase for phrase in sheet.phrases_in(entry.span.line) if phrase.span < entry.span][-1:]
        stack = chain(left, *(sheet.column_from(phrase) for phrase in left))
        return "".join(p.text for p in takewhile(lambda p: len(p.text) == 1 and script_of(p.text) == "CJK", stack))

    def _values(self, kind: Kind, caption: Phrase, rest: int) -> Iterator[tuple[Spot, float]]:
        """What a caption may refer to, each with how likely that is."""
        sheet = self._sheet
        if rest < len(caption.text):
            for spot, weight in self._spot(kind, caption, 1.0, rest):
                yield self._with_hanging_line(spot) if kind is Kind.NAME else spot, weight
            return
        if kind is Kind.NAME and (named := self._named_in_section(caption)):
            yield named, 1.0
            return
        right, below = sheet.right_of(caption), sheet.below(caption.span, reach=_UNDER_A_HEADING)
        if right and (colon := re.match(r": *(?=\S)", right.text)):  # a form whose colons stand in a column
            yield from self._spot(kind, right, 1.0, colon.end())
            return
        right = right if right and not self.is_caption(right) else None
        below = below if below and not self.is_caption(below) else None
        line = sheet.lines[caption.span.line].text
        if line.count(GAP) >= _TABLE_HEADINGS and not re.search(r"[\d:]", line):  # what is under it is one row's
            if below:
                yield from self._spot(kind, below, 1.0 if kind is Kind.NAME else _SECOND_CHOICE)
            return
        sideways = right and (
            not below or (not self._heads_row(caption) and _reads_sideways(sheet, caption, right, below))
        )
        if right and (sideways or -shared_width(right.box, caption.box) < _SAME_FORM * caption.box.height):
            yield from self._spot(kind, right, 1.0 if sideways else _SECOND_CHOICE)
        if below:
            yield from self._spot(kind, below, _SECOND_CHOICE if sideways else 1.0)

    def _heads_row(self, caption: Phrase) -> bool:
        """Whether a caption stands in a row of captions, which ends in one that has no value beside it."""
        row = [phrase for phrase in self._sheet.phrases_in(caption.span.line) if phrase.span > caption.span]
        return len(row) > 1 and self.is_caption(row[-1]) and all(len(words(phrase.text)) <= 2 for phrase in row)

    def _with_hanging_line(self, name: Spot) -> Spot:
        """A name with the rest of it, where that wraps under it and no address follows."""
        sheet = self._sheet
        below = [
            phrase
            for phrase, _ in zip(sheet.column_from(sheet.phrase_at(name.span), _SAME_CELL), range(2), strict=False)
        ]
        if len(name.spans) > 1 or not below or names.has_legal_form(name.value) or ":" in below[0].text:
            return name
        flush = abs(below[0].box.left - sheet.box(name.span).left) < _FLUSH * below[0].box.height
        addressed = any(names.is_address_line(phrase.text) or names.CONTACT.search(phrase.text) for phrase in below)
        return self._of(name.span, below[0].span) if flush and not addressed and sheet.document.kind == "pdf" else name

    def _named_in_section(self, heading: Phrase) -> Spot | None:
        """The value of a "Name:" entry in the section that a heading opens."""
        for index in range(heading.span.line, min(heading.span.line + _SECTION_LINES, len(self._sheet.lines))):
            for phrase in self._sheet.phrases_in(index):
                head, _, tail = phrase.text.partition(":")
                near = _SECTION_LEFT < phrase.box.left - heading.box.left < _SECTION_RIGHT
                if near and phrase.span > heading.span and "".join(words(head)) in _NAME_CAPTIONS:
                    value = phrase if tail.strip() else self._sheet.right_of(phrase)
                    offset = len(phrase.text) - len(tail.lstrip()) if tail.strip() else 0
                    return self.name(value, offset) if value else None
        return None

    def _spot(self, kind: Kind, phrase: Phrase, weight: float, offset: int = 0) -> Iterator[tuple[Spot, float]]:
        if spot := self.spot(kind, phrase, offset):
            misfit = kind is Kind.NAME and entry_of(spot.value) is not Entry.NAME
            in_prose = is_prose(phrase.text) and (kind is not Kind.TEXT or not offset)
            is_a_date = kind is Kind.NAME and any(map(spot.overlaps, self._sheet.spots_in(Kind.DATE, spot.span.line)))
            if not is_a_date:
                yield spot, weight * (_SECOND_CHOICE if misfit or in_prose else 1)

    def spot(self, kind: Kind, phrase: Phrase, offset: int = 0) -> Spot | None:
        """The text of this kind that starts `offset` characters into a phrase."""
        if kind is Kind.ADDRESS:
            return self.address(phrase, offset)
        if kind is Kind.NAME:
            return self.party(phrase, offset)
        wrapped = takewhile(lambda below: below.text[0].islower() and ":" not in below.text, self._wraps(phrase))
        return self._of(phrase.span._replace(start=phrase.span.start + offset), *(below.span for below in wrapped))

    def _wraps(self, phrase: Phrase) -> Iterator[Phrase]:
        return islice(
            self._sheet.column_from(phrase, reach=_SAME_PARAGRAPH), _MOST_WRAPS if len(phrase.text) > _WRAPS_FROM else 0
        )

    def is_caption(self, phrase: Phrase) -> bool:
        return self._captions_known.is_caption(phrase.text)

    def name(self, phrase: Phrase, offset: int = 0) -> Spot | None:
        """The name that starts here, without its salutation and with the lines that it wraps on to."""
        offset += parties.name_start(phrase.text[offset:])
        start = phrase.span.start + offset
        spans = [Span(phrase.span.line, start, start + parties.name_end(phrase.text[offset:]))]
        if not re.search(r"[^\W\d_]{2}", self._sheet.text(spans[0])):
            return None
        while len(spans) < _NAME_LINES and (below := self._rest_of_name(phrase, offset)):
            spans.append(below.span._replace(end=below.span.start + names.name_end(below.text)))
            phrase, offset = below, 0
        return self._of(*spans)

    def _rest_of_name(self, phrase: Phrase, offset: int) -> Phrase | None:
        text, below = phrase.text[offset:], self._sheet.below(phrase.span, reach=_SAME_BLOCK)
        if below is None or not boundary.may_wrap(text, below.text):
            return None
        tail = below.text[: names.name_end(below.text)]
        if parties.runs_on(text, tail):
            return below
        in_block = boundary.neighbour(self._sheet, phrase.span._replace(start=phrase.span.start + offset), below=True)
        is_a_person = parties.TITLE.match(text) or (len(text.split()) == 2 and len(tail.split()) > 2)
        full = not is_a_person and not boundary.had_room(self._sheet, phrase, below)
        return below if in_block and full and parties.ends_in_legal_form(tail) and not self.is_caption(phrase) else None

    def party(self, phrase: Phrase, offset: int = 0) -> Spot | None:
        """The name in the block that starts here: past salutations and numbers, and a company before its employee."""
        block = [(phrase, offset), *((line, 0) for line in islice(self._lines_under(phrase, offset), _NAME_LINES))]
        first = None
        for line, start in block:
            entry = entry_of(line.text[start:])
            if line is not phrase and (entry is Entry.ADDRESS or (first and entry is not Entry.NAME)):
                break
            if entry in (Entry.NAME, Entry.ADDRESS) and (name := self.name(line, start)):
                if names.has_legal_form(name.value) and (line is phrase or not self.is_caption(line)):
                    return name
                first = first or name
        return first

    def _lines_under(self, phrase: Phrase, offset: int) -> Iterator[Phrase]:
        span = phrase.span._replace(start=phrase.span.start + offset)
        return takewhile(lambda below: not below.text.endswith(":"), boundary.lines_under(self._sheet, span))

    def address(self, phrase: Phrase, offset: int = 0) -> Spot | None:
        """The address that starts here or within the next few lines."""
        spans: list[Span] = []
        first = phrase.span._replace(start=phrase.span.start + offset)
        after_postcode = 0
        for index, span in enumerate(
            [first, *(p.span for p in islice(self._sheet.column_from(phrase), _ADDRESS_LINES))]
        ):
            text = self._sheet.text(span)
            if contact := names.CONTACT.search(text):
                text = text[: contact.start()].rstrip(" ([")
                span = span._replace(end=span.start + len(text))
            if not spans:
                if names.is_address_line(text) and not self._is_aside(text):
                    spans.append(span)
                elif index > _ADDRESS_WITHIN:
                    break
            elif not text or self._is_aside(text) or (after_postcode and not self._is_region(spans[-1], span)):
                break
            else:
                spans.append(span)
            after_postcode += bool(after_postcode or (spans and names.has_postcode(text)))
            if spans and (contact or after_postcode > 2):
                break
        return self._of(*spans) if spans else None

    def _is_aside(self, text: str) -> bool:
        """Whether a line among an address's is something else: a company's number, a date, a rule."""
        registration = re.search(r"\d{5,} ?-? ?[A-Z]\b|\d{7}|\d-\d{4} ?\d{3}|\d[/.-]\d\d[/.-]\d\d|\d:\d\d", text)
        return bool(registration or not fold(text) or (names.has_legal_form(text) and not names.has_postcode(text)))

    def _is_region(self, previous: Span, span: Span) -> bool:
        """Whether the line after the postcode's still belongs: a town, a state or a country."""
        text, before, following = self._sheet.text(span), self._sheet.text(previous), self._sheet.below(span)
        if has_digit(text) or ":" in text or len(words(text)) > 5:
            return False
        runs_on = before.endswith(",") or before[-1].isdigit() or text.endswith(".")
        ends_block = (
            following and names.CONTACT.match(following.text) and not self.is_caption(self._sheet.phrase_at(span))
        )
        return runs_on or bool(ends_block) or names.is_region(text.split(",")[-1])

    def in_sentences(self, column: Column, places: list[tuple[str, tuple[Span, ...]]]) -> Iterator[Candidate]:
        """Proper nouns that follow a label in running text, as in "under the laws of Ohio"."""
        found = []
        for label, spans in places:
            line, _, end = spans[-1]
            if end == len(self._sheet.lines[line].text) and line + 1 < len(self._sheet.lines):
                line, end = line + 1, 0
            text = self._sheet.lines[line].text
            following = self._sheet.lines[line + 1].text if line + 1 < len(self._sheet.lines) else ""
            if not (match := _PROPER_NOUN.match(f"{text} {following}", end)):
                continue
            stop = match.start(1) + len(_NO_PROPER_NOUN.split(match[1])[0])
            where = [Span(line, match.start(1), min(stop, len(text)))]
            where += [Span(line + 1, 0, stop - len(text) - 1)] * (stop > len(text) + 1)
            lead = " ".join(earlier.text for earlier in self._sheet.lines[max(line - 1, 0) : line]) + " " + text[:end]
            if vocabulary(column).fit(lead).score >= 0:
                found.append(
                    Candidate(self._of(*where), _IN_A_SENTENCE * vocabulary(column).fit(label).score, label, exact=True)
                )
        lengths = Counter(candidate.spot.span.line for candidate in found)
        for candidate in found:  # of "the laws of" and "the laws of the State of", the longer label is the one meant
            rivals = (other for other in found if other.spot.span.line == candidate.spot.span.line)
            if lengths[candidate.spot.span.line] == 1 or len(candidate.caption) == max(len(r.caption) for r in rivals):
                yield candidate

    def _of(self, *spans: Span) -> Spot:
        return Spot(self._sheet.quote(spans), spans)


def _reads_sideways(sheet: Sheet, caption: Phrase, right: Phrase, below: Phrase) -> bool:
    """Whether a caption with text both to its right and under it is a row of a form, not the head of a block."""
    if min(abs(below.box.left - caption.box.left), abs(below.box.right - caption.box.right)) > 2 * caption.box.height:
        return True
    gap = -shared_width(right.box, caption.box) / caption.box.height
    next_value = sheet.right_of(below)
    in_rows = (
        bool(next_value and abs(next_value.box.left - right.box.left) < caption.box.height / 2)
        and len(words(below.text)) <= 3
    )
    height = caption.box.height
    like_caption = abs(below.box.height - height) + _OTHER_SIZE * height < abs(right.box.height - height)
    is_row = (in_rows or like_caption) and not names.has_legal_form(below.text)
    return (
        gap < _CLOSE
        or (is_row and gap < _SAME_FORM)
        or (like_caption and is_row and gap < _ACROSS)
        or (names.has_legal_form(right.text) and gap < _SAME_FORM)
    )


def is_labelled(candidates: list[Candidate]) -> bool:
    return any(candidate.score >= LABELLED for candidate in candidates)
