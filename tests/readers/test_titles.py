"""The heading that says what a document is, and the words that overrule it."""

import pytest

from extraction.documents.parse import parse
from extraction.page.sheet import Sheet
from extraction.readers.candidates.titles import main_title
from extraction.schema.compile import compile_view
from extraction.schema.load import load_view

ABOUT = compile_view(load_view("invoices")).view.about


def fits(heading, line):
    text = f"Larch Joinery Ltd\n\n{heading}\n\nDate: 3 March 2026\n\n{line}\n\nTotal:   120.00\n"
    return main_title(Sheet(parse(text.encode())), ABOUT).fits


@pytest.mark.parametrize(
    ("heading", "line"),
    [
        ("DRAFT INVOICE", ""),
        ("Invoice A-101 (cancelled)", ""),
        ("CREDIT NOTE - DRAFT", ""),
        ("Facture pro forma", ""),
        ("INVOICE", "Pro forma - do not pay"),
        ("RECEIPT", "*** VOID ***"),
        ("INVOICE", "Status: Cancelled"),
        ("INVOICE", "Invoice status     Void"),
        ("INVOICE", "Type:   Pro forma"),
    ],
)
def test_document_that_says_it_is_no_bill_does_not_fit(heading, line):
    assert not fits(heading, line)


@pytest.mark.parametrize(
    ("heading", "line"),
    [
        ("RECEIPT", "Draft   2   9.00"),
        ("RECEIPT", "VOID   -3.20"),
        ("INVOICE", "Consultation (cancelled)"),
        ("INVOICE", "Void if altered"),
        ("INVOICE", "Status: Paid"),
        ("INVOICE", "Pay by: Draft"),
        ("INVOICE", "Booking status:   Cancelled"),
        ("INVOICE", "Pro forma invoice: P-17"),
        ("CREDIT NOTE", "Cancelled invoice   A-101"),
        ("CREDIT NOTE", "Invoice A-101 (cancelled)"),
    ],
)
def test_the_same_words_in_an_item_or_a_reference_change_nothing(heading, line):
    assert fits(heading, line)
