"""Names and codes as the readers that need no model give them: whole, the right party's, and firm only when clear."""

from dataclasses import replace

import pytest

from extraction.documents.parse import parse
from extraction.readers.base import NO_MODEL, Request
from extraction.readers.candidates.survey import Survey
from extraction.readers.free.label import read_labels
from tests.loop.harness import view_of
from tests.readers.test_hard_invoices import DETAILS, invoice


def first_reading(text, name, view="invoices", **changes):
    """The value, and whether it is firm."""
    view = view_of(view)
    column = replace(view.column(name), **changes)
    view = replace(view, columns=tuple(column if other.name == name else other for other in view.columns))
    found = list(read_labels(Request(Survey(view, parse(text.encode())), NO_MODEL, (column,))))
    return (found[0].reading.value, not found[0].reading.weak) if found else (None, False)


BUYERS = {
    "Accounts Payable\nPike Cafe Ltd": "Pike Cafe Ltd",
    "c/o Quill Accountants Ltd\nPike Cafe Ltd": "Pike Cafe Ltd",
    "Attn: Ada Okafor\nPike Cafe Ltd": "Pike Cafe Ltd",
    "Ada Okafor\nPike Cafe Limited": "Pike Cafe Limited",
    "C-204417\nPike Cafe Ltd": "Pike Cafe Ltd",
    "Pike Cafe Ltd t/a The Weir": "Pike Cafe Ltd",
    "Herrn\nTheo Lindner": "Theo Lindner",
    "Herrn Theo Lindner": "Theo Lindner",
    "Pike Trading Company\n(Northern) Ltd": "Pike Trading Company (Northern) Ltd",
    "Society for the Care of\nRivers": "Society for the Care of Rivers",
}


@pytest.mark.parametrize(("block", "name"), BUYERS.items())
def test_the_buyer_is_the_whole_name_in_its_block(block, name):
    assert first_reading(invoice().replace("Pike Cafe Ltd", block), "buyer") == (name, True)


def test_two_lines_that_may_or_may_not_be_one_name_are_a_guess():
    text = invoice().replace("Pike Cafe Ltd", "Wharfedale Building\nSupplies Ltd")
    assert first_reading(text, "buyer") == ("Wharfedale Building Supplies Ltd", False)


def test_a_logos_placeholder_is_no_name():
    assert first_reading("Your Logo Here\n" + invoice(), "seller") == ("Alder Joinery Ltd", True)


def test_a_heading_that_names_the_sender_is_no_part_of_the_name():
    assert first_reading("Receipt from " + invoice(), "seller") == ("Alder Joinery Ltd", True)


def test_a_lone_name_under_the_heading_may_be_the_buyers():
    assert first_reading(f"INVOICE\n\nPike Cafe Ltd\n9 Weir Street\n\n{DETAILS}", "seller") == ("Pike Cafe Ltd", False)


def test_an_agents_letterhead_is_not_the_sellers():
    text = invoice().replace("Alder Joinery Ltd", "Billfold Ltd\non behalf of Alder Joinery Ltd")
    assert first_reading(text, "seller") == ("Alder Joinery Ltd", False)


def test_on_a_self_billed_invoice_the_letterhead_is_the_buyers():
    text = invoice("SELF-BILLING INVOICE").replace("Bill to\n", "")
    assert [first_reading(text, name) for name in ("seller", "buyer")] == [
        ("Pike Cafe Ltd", False),
        ("Alder Joinery Ltd", False),
    ]


def test_a_salesperson_does_not_outrank_the_letterhead():
    assert first_reading(invoice(details="Seller:   Ada Okafor"), "seller") == ("Alder Joinery Ltd", False)


@pytest.mark.parametrize(
    ("details", "name", "value"),
    [
        ("Invoice no.:   AJ-17 B", "invoice_number", "AJ-17 B"),
        ("Invoice no.    Depot\nAJ-2026-       Otley\n0017", "invoice_number", "AJ-2026-0017"),
        ("Invoice date   Depot\n14 September   Otley\n2026", "issue_date", "2026-09-14"),
    ],
)
def test_a_value_that_is_spaced_or_wrapped_is_read_whole(details, name, value):
    assert first_reading(invoice(details=details), name) == (value, True)


def test_two_values_under_captions_of_one_column_are_both_guesses():
    view = "columns:\n  tax: {description: The tax, type: decimal, labels: [VAT, Tax]}\n"
    assert first_reading("VAT 20%   18.00", "tax", view) == ("18.00", True)
    assert first_reading("VAT 20%   18.00\nVAT 5%   2.00", "tax", view)[1] is False
    assert first_reading("VAT   18.00\n\nTax   2.00", "tax", view)[1] is False


def test_a_label_with_a_slip_in_a_long_word_gives_a_guess():
    assert first_reading(invoice(details="Paymnet due:   4 April 2026"), "due_date") == ("2026-04-04", False)
    assert first_reading("Alder Joinery Ltd\nInvoice no.: AJ-17\nShelves   60.00", "buyer")[0] is None


def test_a_tables_position_column_is_no_purchase_order():
    assert first_reading("Pos.   Item\n10     Shelf", "purchase_order", "payables")[0] is None


def test_a_learned_caption_counts_as_a_label_after_the_views_own():
    assert first_reading("Viite:   K-7", "invoice_number", learned=("Viite",)) == ("K-7", True)
    assert first_reading("Viite:   K-7\nInvoice no.:   K-8", "invoice_number", learned=("Viite",)) == ("K-8", True)


def test_a_learned_caption_takes_nothing_from_a_view_without_labels():
    view = "columns:\n  buyer: {description: The name of the customer, type: text}\n"
    assert first_reading(invoice(), "buyer", view, learned=("Ostaja",)) == ("Pike Cafe Ltd", True)
