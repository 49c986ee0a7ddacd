"""Where one document of a stack ends and the next begins."""

from dataclasses import replace
from email.message import EmailMessage

import pytest

from extraction.documents.parse import parse
from extraction.readers.stack.boundaries import boundaries
from extraction.schema.compile import compile_view
from extraction.schema.load import load_view
from tests.loop.harness import view_of

VIEW = compile_view(load_view("invoices")).view
TERMS = "Terms and conditions\n\nReference: GT-2019\n\n1. Goods remain ours until the invoice is paid in full.\n"
FEES = "Ouse Chambers\n\nFEE NOTE\n\nYork, 9 March 2026\n\nAdvice   £70.00\nDrafting   £25.00\nIn all   £95.00\n"
FOREIGN = "Лютик ООД\n\nСметка 77\n\nХартия   40,00\nМастило   15,00\nОбщо   55,00\n"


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
        pytest.param([page(), FEES + "Enclosed with A-101"], id="an enclosure that cites the number"),
        pytest.param([page(), FEES + "Page 2 of 2"], id="an enclosure that is counted"),
        pytest.param([page(total="95.00"), FEES], id="a breakdown of the total"),
        pytest.param([page(total=""), FEES], id="sums before any total"),
        pytest.param([page(), TERMS + "As of 1 May 2025\nLate fee   £40.00"], id="terms with a date and a fee"),
        pytest.param([page(), FEES.replace("FEE NOTE", "DELIVERY NOTE")], id="a priced delivery note"),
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
        pytest.param([page(), page(total="9.50", seller="Quay Stores Ltd")], False, id="two senders with one number"),
        pytest.param([page(), FEES], False, id="a bill under an unknown heading"),
        pytest.param([page(), FEES + "Matter A-1012"], False, id="a bill with the number inside a longer one"),
        pytest.param([FOREIGN + "09.03.2026", page(foot="Paid   20.00")], False, id="an unknown bill in front"),
    ],
)
def test_unclear_boundary_is_doubted(pages, scanned):
    assert found(*pages, scanned=scanned) == ([], [2])


def doubted_in_message(body, *attached):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "ann@larch.example", "bo@quay.example", "March"
    message.set_content(body)
    for at, text in enumerate(attached):
        message.add_attachment(text, filename=f"{at}.txt")
    return [one.page for one in boundaries(VIEW, parse(message.as_bytes())) if not one.sure]


def test_attached_bill_in_an_unknown_language_is_doubted():
    assert doubted_in_message("Both are attached.", page(), FOREIGN) == [2]


def test_another_invoice_in_the_text_of_a_message_is_doubted():
    assert doubted_in_message(page("A-102", "75.00"), page()) == [2]


@pytest.mark.parametrize("body", [page(), page(total="300.00"), page("", "120.00"), "Our invoice is attached."])
def test_message_that_speaks_of_its_attachment_is_no_document(body):
    assert doubted_in_message(body, page()) == []


def test_message_that_is_the_invoice_keeps_its_terms():
    assert doubted_in_message(page(), TERMS) == []


def test_cancelled_invoice_is_a_document_of_its_own():
    cancelled = page("A-102", "75.00").replace("INVOICE", "INVOICE - CANCELLED")
    assert found(page(), cancelled, page("A-103", "30.00")) == ([2, 3], [])


def test_number_inside_another_is_no_running_head():
    one, other = (f"Alder Ltd\nTel 01943 551042\n\nInvoice no.: {n}\n\nTotal   {n}0.00\n" for n in (1042, 1043))
    assert found(one, other) == ([], [2])


def test_pages_of_a_statement_are_not_doubted_for_their_sums():
    columns = "{account: The account number, closing: {description: The closing balance, type: decimal}}"
    first = "Account number: 4471-B\nClosing balance: 950.00\n\n2 May 2026   Rent   400.00   1,350.00\n"
    second = "9 May 2026   Grocer   86.17   1,263.83\n12 May 2026   Fuel   60.00   1,203.83\n"
    assert boundaries(view_of(f"columns: {columns}\n"), parse(f"{first}\f{second}".encode())) == []
