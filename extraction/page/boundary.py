"""Whether the page itself shows where a name, an address, a code or a text starts and ends.

"No" means only that the page does not show it: the value may be whole, and then needs another reader's word for it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from extraction.language import listed, pattern
from extraction.page import parties
from extraction.page.parties import Entry, entry_of
from extraction.page.sheet import Phrase, Sheet, Span
from extraction.values import names
from extraction.values.mention import Kind
from extraction.values.periods import periods
from extraction.values.words import fold, has_digit, words

# In line heights.
NEXT_LINE = 0.8
"""The most space between two lines of one block."""
_ALIGNED = 0.6
"""How far the edges or the middles of a block's lines may differ."""
_SAME_SIZE = 0.12
"""How far their heights may."""

_BLOCK_LINES = 5
"""How many lines of a block are looked at to tell how wide it is."""
_SENTENCE = 8
"""In a phrase of fewer words, one in lower case may be more of the name."""
_SHORT_CELL = 25
"""A line of fewer characters ended because its text did, unless the next one starts in lower case."""
_CAPTION_ENDS = frozenset(word for entry in listed("captions.last_words") for word in words(entry))
_PIECE_OF_CODE = re.compile(r"[A-Z]{1,3}|[\w/.-]*\d[\w/.-]*")
_JOINT = re.compile(r",? +(?:[-–/&+] +)?")
"""What may stand between two pieces of one code, or two codes of one entry."""
_OPENS = re.compile(r"(?:^|[:：;#(\"“]|(?<=\S),$|\.{3}|[·•●|]|(?:^| )[-–—*]+)\s*$")
_CLOSES = re.compile(r"[\s.,;:*]*$|,\S|\s*[;)\"”·•●|]|,? [-–—(\[]|\.? \*")
_SENTENCE_END = re.compile(r"[.!?] +$")


def is_whole(sheet: Sheet, kind: Kind, spans: Sequence[Span]) -> bool:
    """Kinds that are known by their shape, such as sums and dates, are whole by that shape."""
    check = _CHECKS.get(kind)
    return check is None or not spans or check(_Edges(sheet, spans))


class _Edges:
    """A value's text, the rest of the phrases that it starts and ends in, and the lines of its block around it."""

    def __init__(self, sheet: Sheet, spans: Sequence[Span]) -> None:
        self.sheet, self.spans, self.text = sheet, spans, sheet.quote(spans)
        first, last = spans[0], spans[-1]
        self.first, self.last = sheet.phrase_at(first), sheet.phrase_at(last._replace(start=last.end - 1))
        self.before = self.first.text[: max(first.start - self.first.span.start, 0)]
        self.after = self.last.text[last.end - self.last.span.start :]

    @property
    def above(self) -> Phrase | None:
        """The line that this one may be the rest of."""
        return None if fold(self.before) else neighbour(self.sheet, self.spans[0], below=False)

    @property
    def below(self) -> Phrase | None:
        """The line that may hold the rest of this one."""
        return None if fold(self.after) else neighbour(self.sheet, self.spans[-1], below=True)


def neighbour(sheet: Sheet, span: Span, below: bool) -> Phrase | None:
    """The next or the previous line of the same block: close, aligned, of one size, and no other row of a form."""
    other = (sheet.below if below else sheet.above)(span, NEXT_LINE)
    if other is None:
        return None
    own = sheet.phrase_at(span)
    height, theirs = own.box.height, other.box
    aligned = any(
        abs(offset) < _ALIGNED * height
        for box in (own.box, sheet.box(span))
        for left, right in [(theirs.left - box.left, theirs.right - box.right)]
        for offset in (left, right, (left + right) / 2)
    )
    # OCR's boxes are as tall as the letters in them, which says little of the type's size.
    sized = abs(theirs.height - height) <= _SAME_SIZE * height or sheet.lines[span.line].is_recognised(
        span.start, span.end
    )
    upper, lower = (own, other) if below else (other, own)
    return other if aligned and sized and not _has_own_caption(sheet, upper, lower) else None


def lines_under(sheet: Sheet, span: Span) -> Iterator[Phrase]:
    """The rest of a block, downwards."""
    while below := neighbour(sheet, span, below=True):
        yield below
        span = below.span


def _has_own_caption(sheet: Sheet, upper: Phrase, lower: Phrase) -> bool:
    """Whether two lines are the values of two rows of a form, each with a caption to its left."""
    captions = [[p for p in sheet.phrases_in(line.span.line) if p.span < line.span][-1:] for line in (upper, lower)]
    if not all(captions):
        return False
    (one,), (two,) = captions
    terse = all(
        len(words(text)) <= 2 and not has_digit(text) and not names.has_legal_form(text)
        for text in (one.text, two.text)
    )
    return terse or two.text.endswith((":", "#")) or _ends_a_caption(two.text)


def _name_is_whole(edges: _Edges) -> bool:
    opening = edges.sheet.text(edges.spans[0])
    if entry_of(opening) not in (Entry.NAME, Entry.ADDRESS) or parties.is_name_tail(opening):
        return False
    is_a_town = " " not in opening and edges.after.startswith(",") and entry_of(opening + edges.after) is Entry.ADDRESS
    if is_a_town or pattern("names.company_marks").fullmatch(edges.text):
        return False
    if entry_of(edges.before + opening) is Entry.ROUTING or not _opens(edges) or not _name_closes(edges):
        return False
    if any(entry_of(edges.sheet.text(span)) is not Entry.NAME for span in edges.spans[1:]):
        return False
    above, below = edges.above, edges.below
    if above and may_wrap(above.text, edges.first.text) and not starts_afresh(edges.sheet, above, edges.first):
        return False
    return not (below and may_wrap(edges.last.text, below.text))


def may_wrap(upper: str, lower: str) -> bool:
    """Whether two lines of a block could be one name."""
    head, tail = upper.rpartition(":")[2].strip(), lower[: names.name_end(lower)]
    if not head or not tail or entry_of(upper) is Entry.ROUTING:
        return False
    if entry_of(head) is not Entry.NAME or entry_of(lower) is not Entry.NAME:
        return False
    if parties.runs_on(head, tail):
        return True
    ended = parties.ends_in_legal_form(head) or names.name_end(head) < len(head.rstrip(" ,;"))
    return not ended and not _ends_a_caption(head) and not _ends_a_caption(tail)


def starts_afresh(sheet: Sheet, upper: Phrase, lower: Phrase) -> bool:
    """Whether a line is a name of its own, under a person's name or a one-word caption."""
    name = lower.text[: names.name_end(lower.text)]
    if parties.runs_on(upper.text, name):
        return False
    if not parties.ends_in_legal_form(name):
        return " " not in upper.text and len(upper.text) < len(lower.text)
    # One word and a legal form, such as "Supplies Ltd", is as likely the end of a longer name.
    return len(name.split()) > 2 and (bool(parties.TITLE.match(upper.text)) or had_room(sheet, upper, lower))


def had_room(sheet: Sheet, upper: Phrase, lower: Phrase) -> bool:
    """Whether the lower line's first word would have fitted on the upper one, which then did not wrap."""
    block = [lower, *islice(sheet.column_from(lower, NEXT_LINE), _BLOCK_LINES)]
    return len(upper.text) + 1 + len(lower.text.split()[0]) <= max(len(phrase.text) for phrase in block)


def _opens(edges: _Edges) -> bool:
    """Whether a name starts its phrase, or follows a caption, a mark, or a word that cannot be part of it."""
    before = edges.before
    if _OPENS.search(before) or fold(before) in parties.CAPTIONS:
        return True
    if any(opening.fullmatch(before) for opening in (parties.SALUTATION, parties.TITLE, parties.ON_BEHALF)):
        return True
    *earlier, word = before.split()
    if not before.endswith(" ") or not edges.text[0].isupper():
        return False
    if parties.is_connective(word):  # "Bank of Ireland" is one name, and "Acme Ltd and Pike Ltd" two
        return word != "&" and (not earlier or not earlier[-1].istitle() or parties.ends_in_legal_form(before[:-4]))
    return word.islower() or (word.endswith(",") and not parties.is_name_tail(edges.text))


def _name_closes(edges: _Edges) -> bool:
    after = edges.after
    if parties.is_connective(edges.text.split()[-1]) or (fold(after) and parties.is_name_tail(after.lstrip(" ,."))):
        return False
    if _CLOSES.match(after) or names.name_end(edges.text + after) <= len(edges.text) + 1:
        return True
    if not after.startswith((" ", ",", ".")):
        return False
    word, *later = after.lstrip(" ,.").split()
    if parties.ends_in_legal_form(edges.text):
        return not (after.startswith(" ") and word.istitle() and not later)  # as in "Pike Ltd Scotland"
    if not after.startswith(" "):
        return True
    if parties.is_connective(word) and (word == "&" or (later and later[0][0].isupper())):
        return False
    return word.islower() and len(edges.last.text.split()) >= _SENTENCE


def _address_is_whole(edges: _Edges) -> bool:
    opens = _OPENS.search(edges.before) or (edges.before.rstrip().endswith(",") and not _is_postal(edges.before))
    closes = _CLOSES.match(edges.after) or names.CONTACT.match(edges.after.lstrip(" ,."))
    if not opens or not closes or _is_postal(edges.after) or _is_postal(edges.before):
        return False
    # A list of lines may have skipped one, as a caption in the margin makes a reader do.
    for upper, lower in zip(edges.spans, edges.spans[1:], strict=False):
        between = edges.sheet.below(upper)
        if between and between.span.line < lower.line and _is_postal(between.text):
            return False
    above, below = edges.above, edges.below
    if above and entry_of(above.text) is Entry.ADDRESS:
        return False
    if below and entry_of(below.text) is Entry.NAME:  # a town or a county, unless the postcode has ended it
        return names.has_postcode(edges.text) and not edges.last.text.endswith(",")
    return not (below and entry_of(below.text) is Entry.ADDRESS)


def _is_postal(text: str) -> bool:
    text = text.strip(" ,.:-–—·•●|")
    return bool(text) and entry_of(text) is Entry.ADDRESS


def _code_is_whole(edges: _Edges) -> bool:
    before, after = edges.before, edges.after
    if re.search(r"\w[-/_]$|\d[.,]?$", before) or re.match(r"[-/_]|[.,]?\w", after) or edges.text.endswith(("-", "/")):
        return False
    earlier = before.split()[-1:] if before.endswith(" ") else []
    if any(_is_piece(edges, word) and not _ends_a_caption(word) for word in earlier):
        return False
    rest = after[joint.end() :].strip() if (joint := _JOINT.match(after)) else ""
    if rest and _is_piece(edges, rest.split()[0].rstrip(",;.")) and not _is_caption_or_date(edges, rest):
        return False
    above, below = edges.above, edges.below
    if above and has_digit(above.text) and above.text.endswith(("-", "/")):
        return False
    return not (below and _is_piece(edges, below.text) and has_digit(below.text) and not _is_captioned(edges, below))


def _is_piece(edges: _Edges, word: str) -> bool:
    return bool(_PIECE_OF_CODE.fullmatch(word)) and not edges.sheet.scanner.in_text(Kind.DATE, word)


def _ends_a_caption(text: str) -> bool:
    return any(word.removesuffix("s") in _CAPTION_ENDS or word in _CAPTION_ENDS for word in words(text)[-1:])


def _is_caption_or_date(edges: _Edges, rest: str) -> bool:
    """Whether the words after a code are the next entry of the line, as "PO No." and "5 March 2026" are."""
    dates, later = edges.sheet.scanner.in_text(Kind.DATE, rest), rest.split()[:2]
    return any(not date.start for date in dates) or (not has_digit(later[0]) and _ends_a_caption(later[-1]))


def _is_captioned(edges: _Edges, phrase: Phrase) -> bool:
    """Whether a code's line and the next both have words to their left, as two rows of a form do."""
    lefts = (edges.sheet.phrases_in(p.span.line)[0].span < p.span for p in (edges.last, phrase))
    return all(lefts)


def _text_is_whole(edges: _Edges) -> bool:
    before, after = edges.before, edges.after
    proper = all(word[0].isupper() or parties.is_connective(word) for word in edges.text.split())
    if proper and (fold(after) or (fold(before) and not _OPENS.search(before))):  # a proper noun in a sentence
        goes_on = edges.below and not after and edges.below.text[0].isupper()
        return (_opens(edges) or before.split()[-1].islower()) and _name_closes(edges) and not goes_on
    opens = _OPENS.search(before) or _SENTENCE_END.search(before)
    finished = edges.text.endswith((".", "!", "?")) or after.startswith((". ", "; "))
    if not opens or not (finished or not fold(after)):
        return False
    above, below = edges.above, edges.below
    if above and _text_wraps(edges.sheet, above, edges.first):
        return False
    return finished or not (below and _text_wraps(edges.sheet, edges.last, below))


def _text_wraps(sheet: Sheet, upper: Phrase, lower: Phrase) -> bool:
    if upper.text.endswith((":", ".", "!", "?")) or re.match(r"[^:]{0,30}:(?: |$)", lower.text):
        return False
    if lower.text[0].islower() or upper.text.endswith((",", "-")) or parties.is_connective(upper.text.split()[-1]):
        return True
    return len(upper.text) >= _SHORT_CELL and not had_room(sheet, upper, lower)


def _duration_is_whole(edges: _Edges) -> bool:
    """Whether it has every unit of the span of time that it stands in, such as "two years and six months"."""
    printed = (
        spot for own in edges.spans for spot in edges.sheet.spots_in(Kind.DURATION, own.line) if spot.span.overlaps(own)
    )
    return all(len(periods(spot.value)) <= max(len(periods(edges.text)), 1) for spot in printed)


_CHECKS = {
    Kind.DURATION: _duration_is_whole,
    Kind.NAME: _name_is_whole,
    Kind.ADDRESS: _address_is_whole,
    Kind.IDENTIFIER: _code_is_whole,
    Kind.TEXT: _text_is_whole,
}
