"""A layout stands in for the model only on documents like those that taught it."""

import pytest

from extraction.documents.parse import parse
from extraction.readers.base import NO_MODEL, Request, Teaching
from extraction.readers.candidates.survey import Survey
from extraction.readers.free.layout import read_layout, teach
from tests.loop.harness import view_of
from tests.readers.test_hard_invoices import invoice

VIEW = """\
about: one invoice or credit note
columns:
  number: {description: The number of the invoice or credit note, type: text, labels: [Invoice no., Credit note]}
  due: {description: The date payment is due, type: date}
  seller: {description: The name of the company that issued it, type: text}
  buyer: {description: The name of the customer, type: text}
  net: {description: The amount before tax, type: decimal}
  tax: {description: The tax, type: decimal}
"""
USUAL = invoice(details="Invoice no.:   AJ-17")
VALUES = {
    "number": "AJ-17",
    "due": None,
    "seller": "Alder Joinery Ltd",
    "buyer": "Pike Cafe Ltd",
    "net": "100.00",
    "tax": "20.00",
}


def survey(text):
    return Survey(view_of(VIEW), parse(text.encode()))


def teaching(text, name, value, corrected=False):
    taught = teach(survey(text), view_of(VIEW).column(name), value)
    return Teaching(tuple(map(frozenset, taught["places"])), frozenset(taught["company"]), corrected)


def replayed(text, name, teacher):
    request = Request(survey(text), NO_MODEL, (view_of(VIEW).column(name),), teachings={name: [teacher] * 2})
    return [found.reading.value for found in read_layout(request) if not found.reading.weak]


NEWS = {
    "a second line under the same caption": ("tax", "Total   £120.00", "VAT 5%   £1.00\nTotal   £121.00"),
    "a charge after the total": ("net", "Total   £120.00", "Total   £120.00\nShipping   £5.00\nTotal   £125.00"),
    "a date in a sentence": ("due", "£120.00\n", "£120.00\nWe ask that the money is with us by 30 June 2026 at most."),
    "the heading's own number": ("number", "INVOICE", "CREDIT NOTE CN-3"),
    "a name that wraps": ("buyer", "Pike Cafe Ltd", "Pike Trading Company\n(Northern) Ltd"),
    "a line in care of another": ("buyer", "Pike Cafe Ltd", "c/o Quill Ltd\nPike Cafe Ltd"),
    "an agent": ("seller", "Alder Joinery Ltd", "Billfold Ltd\non behalf of Alder Joinery Ltd"),
}


@pytest.mark.parametrize(("name", "old", "new"), NEWS.values(), ids=NEWS)
def test_a_layout_has_no_say_on_a_document_with_something_that_its_teachers_lacked(name, old, new):
    teacher = teaching(USUAL, name, VALUES[name])
    assert replayed(USUAL, name, teacher) == [VALUES[name]]
    assert replayed(USUAL.replace(old, new), name, teacher) in ([], ["Pike Trading Company (Northern) Ltd"])


def test_a_line_that_was_always_zero_is_news_when_it_is_not():
    def with_extra(amount):
        return USUAL.replace("VAT 20%", f"Lisä   £{amount}\nVAT 20%")

    teacher = teaching(with_extra("0.00"), "net", "100.00")
    assert (replayed(with_extra("0.00"), "net", teacher), replayed(with_extra("5.00"), "net", teacher)) == (
        ["100.00"],
        [],
    )


def test_a_payment_in_another_month_is_no_news():
    def paid(day):
        return USUAL.replace("Total   £120.00", f"Total   £120.00\nPaid on {day} 2026 by card   -£50.00")

    assert replayed(paid("9 July"), "net", teaching(paid("3 May"), "net", "100.00")) == ["100.00"]


def test_a_customer_under_the_same_caption_needs_no_legal_form():
    teacher = teaching(USUAL, "buyer", "Pike Cafe Ltd")
    assert replayed(USUAL.replace("Pike Cafe Ltd", "Weir Bakery"), "buyer", teacher) == ["Weir Bakery"]


def test_corrections_of_one_senders_name_never_overrule_anothers_letterhead():
    text = USUAL + "\nPay to\nQuill Factors Ltd\n"
    corrected = teaching(text, "seller", "Quill Factors Ltd", corrected=True)
    assert replayed(text, "seller", corrected) == ["Quill Factors Ltd"]
    assert replayed(text.replace("Alder Joinery", "Birch Glazing"), "seller", corrected) == []


def test_a_lesson_of_the_first_release_still_teaches():
    stored = Teaching((frozenset({"beside:vat/0", "rank:last"}),), frozenset({"subtotal", "vat", "total"}), False)
    assert replayed(USUAL, "tax", stored) == ["20.00"]
    assert replayed(USUAL.replace("Total   £", "VAT 5%   £1.00\nTotal   £"), "tax", stored) == []
