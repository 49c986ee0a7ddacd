"""A sender's next document differs from those that taught its layout, in a way that changes what a cell should hold."""

import calendar

import pytest

from extraction.core.records import Status
from extraction.loop.knowledge import Knowledge
from tests.loop.harness import model, outcome, said, view_with
from tests.loop.test_blind_spots import right_or_held
from tests.loop.test_precedents import bill, truth
from tests.readers.test_hard_invoices import HOOK

UNTAXED = "Subtotal   £100.00\nTotal   £100.00\n"
SELLER = "{description: The name of the company that issued it, type: text}"

pytestmark = pytest.mark.parametrize("teachers", [1, 2], ids=["precedent", "layout"])


def taught(view, examples):
    lessons = [outcome(view, text, model(answers)).lesson for text, answers in examples]
    assert all(lessons), "an earlier row taught nothing"
    return Knowledge().taught([lesson | {"subject": str(n)} for n, lesson in enumerate(lessons)])


def cell_after(teachers, column, usual, value, changed):
    """The cell with no model, in a usual document and in a changed one. Each is a function of its number."""
    view = view_with(seller=SELLER, it=column)
    answers = {"seller": said("Alder Joinery Ltd"), "it": value and said(value)}
    knowledge = taught(view, [(usual(n), answers) for n in range(1, teachers + 1)])
    return [outcome(view, page(9), None, knowledge).row.cells["it"] for page in (usual, changed)]


def with_row(text, name, amount):
    return text.replace(HOOK, f"{HOOK}{name:<27}1{amount:>15}{amount:>13}\n")


def test_tax_that_is_billed_as_a_row_is_not_taken_for_no_tax(teachers):
    knowledge = taught("invoices", [(bill(n, sums=UNTAXED), truth(n)) for n in range(1, teachers + 1)])
    sums = UNTAXED.replace("100", "120")
    goods, tax = (
        outcome("invoices", with_row(bill(9, sums=sums), name, "20.00"), None, knowledge).row.cells["tax"]
        for name in ("Oak peg", "State levy at 20%")
    )
    assert (goods.status, tax.status) == (Status.VERIFIED, Status.REVIEW)


@pytest.mark.parametrize(("name", "amount"), [("Deposit received", "-30.00"), ("Arrears, balance due", "30.00")])
def test_row_that_is_no_sale_changes_what_the_sum_means(teachers, name, amount):
    column = "{description: What the goods come to, type: decimal, labels: [Subtotal]}"
    usual, changed = cell_after(teachers, column, bill, "100.00", lambda n: with_row(bill(n), name, amount))
    assert (usual.status, changed.status) == (Status.VERIFIED, Status.REVIEW)


def test_row_that_the_teachers_had_costs_nothing(teachers):
    def page(n):
        return with_row(bill(n), "Deposit received", f"-{n}0.00")

    column = "{description: What the goods come to, type: decimal, labels: [Subtotal]}"
    assert cell_after(teachers, column, page, "100.00", page)[0].status is Status.VERIFIED


@pytest.mark.parametrize(
    ("column", "usual", "value", "changed"),
    [
        (
            "{description: The order number, type: text, labels: [Order]}",
            "Order:   PO-17",
            "PO-17",
            "Order:   PO-17   2",
        ),
        (
            "{description: The rent, type: decimal, labels: [Rent]}",
            "Rent:   900.00",
            "900.00",
            "Rent:   900.00   yearly",
        ),
        (
            "{description: The balance that is owed, type: decimal, labels: [Balance]}",
            "Balance    45.00",
            "45.00",
            "Balance                          45.00",
        ),
        (
            "{description: The rent of all units, type: decimal, labels: [Rent]}",
            "Rent:   900.00",
            "900.00",
            "Rent:   900.00\nRent:   900.00",
        ),
    ],
    ids=["more of a code", "a period", "another column", "a second term"],
)
def test_value_in_other_company_is_read_again(teachers, column, usual, value, changed):
    cells = cell_after(teachers, column, lambda n: bill(n, f"\n{usual}"), value, lambda n: bill(n, f"\n{changed}"))
    assert [cell.status for cell in cells] == [Status.VERIFIED, Status.REVIEW]


@pytest.mark.parametrize(
    ("usual", "changed"),
    [("Status:   Open", "Status:   Settled"), ("Payment   Transfer", "Payment   Card"), ("Paid:   ☐", "Paid:   ☒")],
)
def test_new_entry_after_a_known_caption_is_read(teachers, usual, changed):
    column = "{description: What is still to be paid, type: decimal, labels: [Total]}"
    cells = cell_after(teachers, column, lambda n: bill(n, f"\n{usual}"), "120.00", lambda n: bill(n, f"\n{changed}"))
    assert [cell.status for cell in cells] == [Status.VERIFIED, Status.REVIEW]


def test_entry_is_free_to_differ_once_it_has_had_six_wordings(teachers):
    names = ["Ann", "Ben", "Cleo", "Dan", "Eve", "Finn"][: teachers + 4]
    examples = [(bill(n, f"\nServed by:     {name}"), truth(n)) for n, name in enumerate(names, 1)]
    row = outcome("invoices", bill(9, "\nServed by:     Gus"), None, taught("invoices", examples)).row
    assert row.status is (Status.VERIFIED if len(names) == 6 else Status.REVIEW)


@pytest.mark.parametrize(
    "line",
    ["Services for {month} 2026", "We will call again in {month}.", "Pay at https://pay.alder.example/{token}"],
)
def test_another_month_or_link_is_nothing_new(teachers, line):
    def page(n):
        return bill(n, "\n\n" + line.format(month=calendar.month_name[n], token="xqzvkwjhg"[:n]))

    knowledge = taught("invoices", [(page(n), truth(n)) for n in range(1, teachers + 1)])
    assert outcome("invoices", page(9), None, knowledge).row.status is Status.VERIFIED


def test_price_that_equalled_the_amount_is_not_taken_from_the_amount(teachers):
    def tripled(n):
        return bill(n).replace(HOOK, f"{HOOK}{'Rent':<27}3{'900.00':>15}{'2,700.00':>13}\n")

    column = "{description: The monthly rent, type: decimal, labels: [Rent]}"
    usual, changed = cell_after(teachers + 1, column, lambda n: with_row(bill(n), "Rent", "900.00"), "900.00", tripled)
    assert usual.status is Status.VERIFIED
    right_or_held(changed, "900.00")


def test_any_new_row_may_be_a_charge_that_was_empty(teachers):
    column = "{description: The shipping charge, type: decimal, labels: [Shipping]}"
    view, answers = view_with(seller=SELLER, it=column), {"seller": said("Alder Joinery Ltd")}
    knowledge = taught(view, [(bill(n), answers) for n in range(1, teachers + 2)])
    pages = (bill(9), with_row(bill(9), "Parcelhawk overnight", "6.90"))
    cells = [outcome(view, page, None, knowledge).row.cells["it"] for page in pages]
    assert [cell.status for cell in cells] == [Status.VERIFIED, Status.REVIEW]


def test_dated_note_under_the_last_row_is_read(teachers):
    knowledge = taught("invoices", [(bill(n), truth(n)) for n in range(1, teachers + 1)])
    text = bill(9).replace(HOOK, f"{HOOK}As agreed, put off to 28 May 2026\n")
    assert outcome("invoices", text, None, knowledge).row.cells["due_date"].status is Status.REVIEW


def test_sender_in_the_customers_place_is_not_taken_for_the_customer(teachers):
    knowledge = taught("invoices", [(bill(n), truth(n)) for n in range(1, teachers + 1)])
    swapped = bill(9).replace("Pike Cafe", "?").replace("Alder Joinery", "Pike Cafe").replace("?", "Alder Joinery")
    right_or_held(outcome("invoices", swapped, None, knowledge).row.cells["buyer"], "Pike Cafe Ltd")


def test_words_after_a_sum_are_never_free_to_differ(teachers):
    def page(n, remark):
        return bill(n).replace(HOOK, f"{HOOK.rstrip()}   {remark}\n")

    colours = ["Red", "Green", "Blue", "Black", "White", "Grey", "Brown"][: teachers + 5]
    knowledge = taught("invoices", [(page(n, colour), truth(n)) for n, colour in enumerate(colours, 1)])
    rows = [outcome("invoices", page(9, remark), None, knowledge).row for remark in ("Red", "Waived")]
    assert [row.status for row in rows] == [Status.VERIFIED, Status.REVIEW]
