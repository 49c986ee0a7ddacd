"""Which pages begin a document. Terms, blank backs, supporting papers and a repeated copy stay with the one before."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from extraction.documents.document import Document
from extraction.readers.candidates.candidate import Candidate
from extraction.readers.candidates.vocabulary import caption_words
from extraction.readers.stack.signs import Signs
from extraction.schema.view import View
from extraction.values.words import fold

_ENOUGH = 2
"""Of the signs in `_signs_of_a_start`, how many make a page with another number a document beyond doubt."""
_ENOUGH_UNNUMBERED = 4
"""The same where one of the two has no number to compare."""
_SUMS_OF_A_BILL = 2
"""An item and a total. One sum alone is as often a fee in the terms."""
_LOOK_ALIKES = str.maketrans("oilsbz", "011582")
"""Letters that OCR takes for digits."""


@dataclass(frozen=True, slots=True)
class Boundary:
    """A page that begins another document, or may."""

    page: int
    sure: bool
    why: str
    """Holds no text of the document."""


def boundaries(
    view: View, document: Document, settled: Callable[[int], bool | None] = lambda _: None
) -> list[Boundary]:
    """`settled` is asked about each doubtful page: whether it begins a document, or None where nobody can say."""
    if document.kind in ("xml", "json"):
        return []
    found: list[Boundary] = []
    current: list[Signs] = []
    pages = [Signs(view, document, page) for page in document.pages if page.lines]
    for page in pages:
        if page.page.cover:
            others = [other for other in pages if not other.page.cover or other.page.number < page.page.number]
            boundary = _in_the_message(others, page) if current else None
        else:
            boundary = _boundary(current, page) if current else None
        if boundary and not boundary.sure and (begins := settled(boundary.page)) is not None:
            boundary = Boundary(boundary.page, True, boundary.why) if begins else None
        if boundary:
            found.append(boundary)
        # Later pages are compared with this one. While it is in doubt, the total before it may still be its own.
        if boundary:
            current = [page] if boundary.sure else [page, *current[-1:], page]
        elif not page.page.cover:
            current.append(page)
    return found


def _boundary(current: Sequence[Signs], page: Signs) -> Boundary | None:
    is_attached = page.page.attachment != current[-1].page.attachment
    if page.has_data and not is_attached:  # its XML describes one document
        return _doubt_only(_by_its_print(current, page, is_attached)) if page.is_headed else None
    if page.has_data and current[0].has_data and not page.is_something_else and not _same_number(current[0], page):
        return Boundary(page.page.number, True, "it is another attachment with data of its own")
    return _by_its_print(current, page, is_attached) or _by_its_sums(current, page, is_attached)


def _in_the_message(others: Sequence[Signs], body: Signs) -> Boundary | None:
    """A message mostly speaks of what it carries. One with a number and a total that are in none of that may not."""
    if body.is_something_else or not (body.sums and body.total and (body.number or body.is_headed)):
        return None
    if any(other.repeats(body.number) or _amount(body.total) in other.sums for other in others):
        return None
    if not _total(others):  # the message is the document, and carries its terms
        return None
    return Boundary(body.page.number, False, "the message itself has a total that no attachment has")


def _by_its_sums(current: Sequence[Signs], page: Signs, is_attached: bool) -> Boundary | None:
    """A bill in words that the view does not know still has the shape of one, and owes nothing to its neighbour."""
    if page.is_something_else or (not is_attached and _goes_on(current[-1], page)):
        return None
    if page.view.about is None and not is_attached:  # every page of a statement or a report has sums of its own
        return None
    if first := _first_page(current):
        is_apart = not page.repeats(first.number) and _is_like_a_bill(page, is_attached)
        is_apart = is_apart and not _same_number(first, page) and _has_other_sums(page, _total(current))
    else:
        before = current[0]
        is_apart = (page.is_headed or (is_attached and page.view.about is not None)) and not before.is_something_else
        is_apart = is_apart and _is_like_a_bill(before, is_attached) and _is_like_a_bill(page, is_attached)
        is_apart = is_apart and max(page.sums) not in before.sums and not before.repeats(page.number)
    return Boundary(page.page.number, False, "it has sums of its own") if is_apart else None


def _is_like_a_bill(page: Signs, is_attached: bool) -> bool:
    return len(page.sums) >= _SUMS_OF_A_BILL and (is_attached or page.is_dated)


def _has_other_sums(page: Signs, total: Candidate | None) -> bool:
    """A payment slip or a breakdown comes to the document's total again."""
    return total is not None and _amount(total) not in page.sums


def _amount(total: Candidate) -> Decimal:
    return abs(Decimal(total.spot.value))


def _doubt_only(boundary: Boundary | None) -> Boundary | None:
    return boundary and Boundary(boundary.page, False, boundary.why)


def _by_its_print(current: Sequence[Signs], page: Signs, is_attached: bool) -> Boundary | None:
    if page.is_something_else or not (first := _first_page(current)):
        return None
    caption = first.number.short_caption if first.number else ""
    if not (_starts_counting(page, is_attached) or page.title or page.prints(caption)):
        return None
    goes_on = not is_attached and _goes_on(current[-1], page)
    if _same_number(first, page):
        is_anew = is_attached or _differ(first.date, page.date) or _differ(first.sender, page.sender)
        other = not goes_on and page.is_headed and is_anew and _differ(first.total, page.total)
        return Boundary(page.page.number, False, "it has the same number, and another total") if other else None
    if first.number and page.number:
        return _renumbered(current, first, page, is_attached)
    if goes_on or not (page.is_headed or is_attached) or not _differ(_total(current), page.total):
        return None
    sure = _signs_of_a_start(first, page, is_attached) >= _ENOUGH_UNNUMBERED
    return Boundary(page.page.number, sure, "it opens anew, and has another total")


def _renumbered(current: Sequence[Signs], first: Signs, page: Signs, is_attached: bool) -> Boundary | None:
    """A page with another number than the document so far."""
    signs, total = _signs_of_a_start(first, page, is_attached), _total(current)
    captions = {caption_words(signed.number.caption) for signed in (first, page) if signed.number}
    if len(captions) > 1 and not page.is_headed and signs <= _ENOUGH:
        return None  # a code of another kind, such as a reference in the terms
    if not (page.is_headed or page.date or is_attached) and page.repeats(first.number):
        return None  # a running head repeats the number, and the other code is a row's or a reference
    goes_on = not is_attached and _goes_on(current[-1], page)
    is_over = bool(total) or _starts_counting(page, is_attached)
    may_be_a_misread_copy = page.page.ocr and not (_differ(total, page.total) or _differ(first.date, page.date))
    sure = is_over and signs >= _ENOUGH + goes_on and not may_be_a_misread_copy
    return Boundary(page.page.number, sure, "it has another number")


def _total(current: Sequence[Signs]) -> Candidate | None:
    return next((page.total for page in reversed(current) if page.total), None)


def _first_page(current: Sequence[Signs]) -> Signs | None:
    """Where the document so far says what it is. A letter or a fax sheet before it is no document of its own."""
    # Only so far in: a long file in which no page has a number must not be surveyed again for every page.
    return next((p for p in current[:3] if not p.is_something_else and (p.number or (p.is_headed and p.total))), None)


def _signs_of_a_start(first: Signs, page: Signs, is_attached: bool) -> int:
    """How many hold. Each alone is also seen on a second page, or on a copy."""
    signs = (
        page.is_headed,
        _starts_counting(page, is_attached),
        page.date is not None,
        page.total is not None,
        _differ(first.sender, page.sender) or _differ(first.date, page.date),
    )
    return sum(signs)


def _starts_counting(page: Signs, is_attached: bool) -> bool:
    return is_attached or bool(page.count and page.count[0] == 1)


def _goes_on(before: Signs, page: Signs) -> bool:
    """Whether the printed page numbers say that the document is not over. A batch may be numbered through, though."""
    if page.count:
        return page.count[0] > 1
    return bool(before.count and before.count[1] and before.count[0] < before.count[1])


def _same_number(one: Signs, other: Signs) -> bool:
    if not (one.number and other.number):
        return False
    numbers = [fold(page.number.spot.value) for page in (one, other) if page.number]
    if one.page.ocr or other.page.ocr:
        numbers = [number.translate(_LOOK_ALIKES) for number in numbers]
    return numbers[0] == numbers[1]


def _differ(one: Candidate | None, other: Candidate | None) -> bool:
    return bool(one and other and fold(str(one.spot.value)) != fold(str(other.spot.value)))
