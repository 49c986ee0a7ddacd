"""Where one document of a stack ends and the next begins."""

from dataclasses import replace

import pytest

from extraction.documents.parse import parse
from extraction.readers.stack.boundaries import boundaries
from extraction.schema.compile import compile_view
from extraction.schema.load import load_view

VIEW = compile_view(load_view("invoices")).view
TERMS = "Terms and conditions\n\nReference: GT-2019\n\n1. Goods remain ours until the invoice is paid in full.\n"


def page(number="A-101", total="120.00", title="INVOICE", seller="Larch Joinery Ltd", day=3, foot=""):
    lines = [seller, "4 Mill Lane, Leeds", "", title, ""]
    lines += [f"{title.capitalize()} no.: {number}"] if number else []
    lines += [f"Date: {day} March 2026", "", "Shelving, as ordered", ""]
    return "\n".join([*lines, f"Total:   {total}" if total else "", "", foot])


def found(*pages, scanned=False):
    """The sure boundaries, and the doubtful ones."""
    document = parse("\f".join(pages).encode())
    document = replace(document, pages=tuple(replace(one, ocr=scanned) for one in document.pages))
    every = boundaries(VIEW, document)
    return [one.page for one in every if one.sure], [one.page for one in every if not one.sure]


@pytest.mark.parametrize(
    "pages",
    [
        pytest.param([page(), page()], id="a copy"),
        pytest.param([page(), TERMS], id="terms"),
        pytest.param([page(total=""), page()], id="a second page with the same heading"),
        pytest.param([page(total=""), "A-101 (continued)\n\nInvoice no.: 23\n\nTotal:   120.00"], id="a running head"),
        pytest.param([page(), page("D-7", "", "DELIVERY NOTE")], id="a delivery note"),
        pytest.param(["Fax\n\nTo: Accounts\nPages: 2\n\nOur invoice follows.", page()], id="a fax sheet"),
        pytest.param([page("", foot="Page 1 of 2"), page("", "80.00", foot="Page 2 of 2")], id="counted pages"),
    ],
)
def test_one_document_is_left_whole(pages):
    assert found(*pages) == ([], [])


def test_one_senders_invoices_of_one_day_are_told_apart_by_their_numbers():
    stack = [page("A-101"), TERMS, page("A-102", ""), page("A-102"), page("A-103"), page("C-9", title="CREDIT NOTE")]
    assert found(*stack) == ([3, 5, 6], [])


def test_batch_that_is_numbered_through_is_split():
    assert found(*(page(f"A-10{n}", foot=f"Page {n} of 3") for n in (1, 2, 3))) == ([2, 3], [])


def test_receipts_without_numbers_are_told_apart_by_sender_and_total():
    assert found(page("", title="RECEIPT"), page("", "9.50", "RECEIPT", "Quay Stores Ltd", day=9)) == ([2], [])


@pytest.mark.parametrize(
    ("pages", "scanned"),
    [
        pytest.param([page(total=""), page("A-107")], False, id="another number before any total"),
        pytest.param([page(), page("A-107")], True, id="a copy whose number may be misread"),
        pytest.param([page(), page(total="9.50", day=9)], False, id="the same number with another date and total"),
    ],
)
def test_unclear_boundary_is_doubted(pages, scanned):
    assert found(*pages, scanned=scanned) == ([], [2])
