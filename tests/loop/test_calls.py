"""No call is spent on what is known already."""

from dataclasses import replace

import pytest

from extraction.core.records import Status
from extraction.documents.parse import parse
from extraction.loop.job import Job
from extraction.loop.knowledge import Knowledge
from extraction.loop.settle import settle
from tests.loop.harness import model, outcome, recorded, said, view_of
from tests.loop.test_precedents import bill, truth
from tests.readers.test_hard_invoices import HEADER, HOOK, ITEMS, SHELF, invoice

DETAILS = "Invoice no.:   AJ-1\nInvoice date:  1 March 2026\nDue date:      1 April 2026"
DISCOUNTED = "Subtotal   £100.00\nDiscount   -£10.00\nNet total   £90.00\nVAT 20%   £18.00\nTotal   £108.00\n"
WRAPPED = HEADER + SHELF + "Oak\n" + HOOK


def purposes(text, **more):
    models, asked = recorded(truth(1, **more))
    return outcome("invoices", text, models).row, [question.purpose for question in asked]


@pytest.mark.parametrize(
    ("table", "sums", "calls"),
    [
        (WRAPPED, DISCOUNTED, ["model"]),
        (WRAPPED, DISCOUNTED.replace("£100", "£130").replace("£10.", "£40."), ["model", "look"]),
        (HEADER + SHELF + "\n\nCare kit\n\n\n" + HOOK, DISCOUNTED, ["model", "look"]),
        (HEADER + SHELF + "\n\nSerial no.: 4471\n\n\n" + HOOK, DISCOUNTED, ["model"]),
    ],
    ids=["adds up", "adds up to nothing printed", "has a line that may be a record", "has a record's details"],
)
def test_list_that_a_model_and_the_table_read_alike_needs_no_look_if_the_page_bears_it_out(table, sums, calls):
    text = invoice(details=DETAILS, table=table, sums=sums)
    alone = outcome("invoices", text).row.cells["line_items"]
    row, asked = purposes(text, line_items=alone.value)
    assert (alone.status, row.cells["line_items"].status, asked) == (Status.REVIEW, Status.VERIFIED, calls)


def test_line_that_is_priced_in_words_is_a_record():
    free = "Care kit                   1           free         free\n"
    cell = outcome("invoices", invoice(table=HEADER + SHELF + free + HOOK)).row.cells["line_items"]
    assert ([entry["description"] for entry in cell.value], cell.status) == (["Shelf", "Care kit", "Hook"], "review")


def test_column_that_makes_the_rows_multiply_is_a_guess_until_a_model_reads_the_same():
    text = invoice(details=DETAILS, table=HEADER.replace("Qty", "Kpl") + SHELF + HOOK)
    cell = outcome("invoices", text).row.cells["line_items"]
    assert (cell.value, cell.status) == (ITEMS, Status.REVIEW)
    row, asked = purposes(text, line_items=ITEMS)
    assert (row.status, asked) == (Status.VERIFIED, ["model"])


@pytest.mark.parametrize("figures", [("1", "60.00", "2", "20.00"), ("3", "60.00", "7", "40.00")])
def test_column_that_only_numbers_the_rows_is_no_quantity(figures):
    rows = SHELF.replace("2", "{}").replace("30.00", "{}") + HOOK.replace("8", "{}").replace("5.00", "{}")
    table = HEADER.replace("Qty", "Kpl") + rows.format(*figures)
    cell = outcome("invoices", invoice(table=table)).row.cells["line_items"]
    assert ([entry["quantity"] for entry in cell.value], cell.status) == ([None, None], Status.REVIEW)


def test_required_value_that_nobody_finds_is_asked_for_once_more_and_no_more():
    view = "columns:\n  permit: {description: The building permit's colour, type: text, required: true}\n"
    models, asked = recorded({})
    row = outcome(view, "Our terms have not changed since last year.\n" * 200, models).row
    assert (row.status, [question.purpose for question in asked]) == (Status.REVIEW, ["model", "wide"])


def test_name_with_no_caption_is_shown_in_its_own_block_and_not_under_ship_to():
    text = invoice(details=DETAILS).replace("Bill to\n", "Ship to\nPike Cafe Ltd\n2 Dock Road\n\n\n")
    row, _ = purposes(text, buyer=said("Pike Cafe Ltd"))
    (by_model,) = (reading for reading in row.cells["buyer"].readings if reading.reader == "model")
    lines = [line for line in text.splitlines() if line]
    assert lines[by_model.evidence.line] == "9 Weir Street"


def test_document_is_not_sent_again_to_a_model_that_has_stood_by_its_reading():
    view = "columns:\n  fee: {description: The fee, type: decimal}\n"
    models, asked = recorded(lambda question: {} if question.purpose == "look" else {"fee": said("40.00")})
    row = outcome(view, "Deposit: 40.00\n" + "Our terms have not changed.\n" * 200, models).row
    assert (row.status, [question.purpose for question in asked]) == (Status.REVIEW, ["model", "look", "focus"])


def test_guess_that_a_look_has_dismissed_is_not_asked_about_again():
    view = "columns:\n  permit: {description: The permit's number, type: text, labels: [Permit no.], required: true}\n"
    models, asked = recorded({})
    row = outcome(view, "Parking permit no.: P-17\n" + "Our terms have not changed.\n" * 200, models).row
    assert (row.status, [question.purpose for question in asked]) == (Status.REVIEW, ["model", "look", "wide"])


@pytest.mark.parametrize(
    ("answer", "status", "calls"),
    [(True, Status.VERIFIED, ["model"]), (False, Status.REVIEW, ["model"]), (None, Status.REVIEW, ["model", "about"])],
)
def test_what_an_unheaded_document_is_is_asked_with_its_reading(answer, status, calls):
    view = "about: one parking permit\ncolumns:\n  zone: {description: The zone's number, type: text, labels: [Zone]}\n"
    models, asked = recorded({"zone": said("B7"), "is_match": answer})
    row = outcome(view, "Town of Otley\n\nZone: B7\n", models).row
    assert (row.status, [question.purpose for question in asked]) == (status, calls)
    assert "should be" not in asked[0].prompt


@pytest.mark.parametrize(("bays", "calls"), [(3, ["model"]), (900, ["model", "wide", "about"])])
def test_what_a_document_is_is_asked_apart_where_its_reading_leaves_out_the_opening(bays, calls):
    view = "about: one parking permit\ncolumns:\n  fee: {description: The fee, type: decimal, labels: [Fee]}\n"
    view += (
        "  bays:\n    description: One entry for each bay\n    items: {rise: {description: Its rise, type: decimal}}\n"
    )
    models, asked = recorded({"fee": said("40.00"), "is_match": False})
    head = "Town of Otley      Roads office\nThis is only an application\n" + "Keep it for your records.\n" * 9
    terms = "".join(f"Parking in bay {n} goes up by {n}.50 in each year after the first.\n" for n in range(bays))
    row = outcome(view, f"{head}{terms}\nFee: 40.00\n", models).row
    assert [question.purpose for question in asked] == calls
    assert [problem.code for problem in row.problems] == ["not_about"]


def batch(texts):
    """Each row's calls, and how many questions were put at a time."""
    scripted, sizes = model(lambda question: truth(int(question.subject))), []

    def ask(questions):
        sizes.append(len(questions))
        return scripted.ask(questions)

    jobs = [Job(str(n), parse(text.encode())) for n, text in enumerate(texts, 1)]
    rows = [out.row for out in settle(view_of("invoices"), jobs, Knowledge(), replace(scripted, ask=ask))]
    assert [row.cells["invoice_number"].value for row in rows] == [f"AJ-{job.subject}" for job in jobs]
    assert {row.status for row in rows} == {Status.VERIFIED}
    return [row.usage.calls for row in rows], sizes


def test_one_senders_invoices_in_one_batch_wait_for_the_first():
    assert batch(map(bill, range(1, 6))) == ([1, 0, 0, 0, 0], [1])


def test_invoices_that_each_say_something_new_are_asked_about_at_once():
    remarks = ("We have moved to new premises.", "Our prices rise next year.", "Thank you for the order.")
    assert batch(f"{bill(n)}\n{remark}" for n, remark in enumerate(remarks, 1)) == ([1, 1, 1], [3])
