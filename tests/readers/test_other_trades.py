"""Views that are not about invoices, and embedded XML."""

from dataclasses import replace

import pytest

from extraction.core.records import Status
from extraction.documents.parse import parse
from tests.loop.harness import outcome, values
from tests.readers.test_hard_invoices import invoice

TILL = """\
name: Till slips
columns:
  shop: The name of the company that issued the slip
  address: The shop's postal address
  paid: The final total to pay, after tax and rounding
"""
SLIP = """\
CORNER DELI
TERN FOODS PTY LTD (55012-K)
12 HARBOUR ROAD,
40100 PORT TERN
TEL: 555 0100
SUB TOTAL 9.20
TOTAL 10.12
ROUNDING -0.02
TOTAL 10.10
CASH 20.00
TOTAL TAX 0.92
"""
BOOKINGS = """\
name: Airtime
locale: en_US
columns:
  order: {description: The order number, labels: ["Order #"]}
  sponsor: The company that bought the airtime, not its agency
  starts: {description: The first day of the run, labels: [Run dates]}
  ends: {description: The last day of the run, labels: [Run dates]}
"""
FORM = """\
Order # / Rev:  5512        Alt Order #:  A-99
Agency          Big Media LLC
Sponsor         Lake Trust
Run dates       01/06/26 - 01/12/26
"""
CONTRACT = """\
This Agreement is entered into as of the 2nd day of June, 2026, between Heron Labs, Inc., a company
organized under the laws of the State of Delaware (the "Company"), and Wren Metals LLC (the "Recipient").
The Recipient shall give thirty (30) days notice before it discloses anything that it has been shown here.
Unless it is renewed in writing by both sides, this Agreement shall terminate two (2) years after that day.
It shall be governed by and construed in accordance with the laws of the State of New
York, without regard to any rule on the conflict of laws that would point to some other place.
"""
XML = """<r:Invoice xmlns:r="urn:a" xmlns="urn:b"><ExchangedDocument><ID>{}</ID>
<IssueDateTime><Text>20260305</Text></IssueDateTime></ExchangedDocument><GrandTotalAmount>{}</GrandTotalAmount></r:Invoice>"""


def test_descriptions_alone_find_a_letterhead_and_a_rounded_sum():
    found = values(outcome(TILL, SLIP).row)
    assert found == {"shop": "TERN FOODS PTY LTD", "address": "12 HARBOUR ROAD, 40100 PORT TERN", "paid": "10.10"}


def test_a_form_with_a_period_under_one_label():
    found = values(outcome(BOOKINGS, FORM).row)
    assert found == {"order": "5512", "sponsor": "Lake Trust", "starts": "2026-01-06", "ends": "2026-01-12"}


def test_labels_are_found_in_running_text():
    assert values(outcome("contracts", CONTRACT).row) == {
        "effective_date": "2026-06-02",
        "jurisdiction": "New York",
        "parties": ["Heron Labs, Inc.", "Wren Metals LLC"],
        "term": "two (2) years",
    }


@pytest.mark.parametrize("definition", [' (the "Effective Date")', " (the\n“Effective Date”)", '\n("Effective Date")'])
def test_a_defined_term_labels_the_value_before_it(definition):
    text = (
        'This lease replaces the one that the parties signed on 4 March 2019 (the "Original Effective Date") and\n'
        f"binds them and all of their successors from 2 June 2026{definition}, whenever it is signed.\n"
    )
    cell = outcome("contracts", text).row.cells["effective_date"]
    assert (cell.value, cell.support) == ("2026-06-02", "label")


def with_xml(number, total):
    return outcome("invoices", replace(parse(invoice().encode()), xml=(XML.format(number, total).encode(),))).row


def test_embedded_xml_that_agrees_with_the_page_verifies_without_a_model():
    cells = with_xml("AJ-17", "120").cells
    assert {cells[name].status for name in ("invoice_number", "issue_date", "total")} == {Status.VERIFIED}


@pytest.mark.parametrize("total", ["999.00", "100.00"], ids=["not printed", "printed as something else"])
def test_embedded_xml_that_disagrees_with_the_page_goes_to_review(total):
    cell = with_xml("AJ-17", total).cells["total"]
    assert (cell.value, cell.status) == ("120.00", Status.REVIEW)


def test_a_part_that_could_not_be_read_holds_the_row_and_its_lists():
    row = outcome("invoices", replace(parse(invoice().encode()), gaps=("page 2 is damaged",))).row
    assert ([problem.code for problem in row.problems], row.cells["line_items"].status) == (
        ["partly_read"],
        Status.REVIEW,
    )


PLAIN = """\
columns:
  number: The invoice's number
  issue_date: The date the invoice was issued
  due_date: The date payment is due
  buyer: The customer who is billed
  net: The amount before tax
  tax: The total tax
  total: Grand total including tax
rules: [net + tax = total]
"""


@pytest.mark.parametrize("before_tax", ["Subtotal", "Total excl. VAT", "Total before tax"])
def test_plain_descriptions_stand_in_for_labels(before_tax):
    text = invoice(details="Invoice no.: AJ-17\nDate: 5 March 2026").replace("Subtotal", before_tax)
    row = outcome(PLAIN, text).row
    assert list(values(row).values()) == ["AJ-17", "2026-03-05", None, "Pike Cafe Ltd", "100.00", "20.00", "120.00"]
    assert {row.cells[name].status for name in ("net", "tax", "total")} == {Status.VERIFIED}
