"""Plausible slips by a model or a free reader. Each must end right, or in review."""

from dataclasses import replace

import pytest

from extraction.core.records import Status
from extraction.documents.parse import parse
from extraction.loop.case import Case
from extraction.loop.job import Job
from extraction.loop.knowledge import Knowledge
from extraction.models.question import Fault, Reply
from tests.loop.harness import codes, misled, model, outcome, said, view_of, view_with
from tests.loop.test_scans import SUMS


def right_or_held(cell, truth):
    assert cell.status is not Status.VERIFIED or cell.value == truth, f"verified by {cell.support}: {cell.value!r}"


SALES = """\
columns:
  total: {description: Total, type: decimal, labels: [Total]}
  items:
    description: The lines
    items:
      what: {description: What was sold, type: text}
      day: {description: Day of the sale, type: date}
      quantity: {description: How many, type: decimal}
      price: {description: Price of one, type: decimal}
      amount: {description: Line amount, type: decimal}
rules:
  - sum(items.amount) = total
"""
ENGLISH, FINNISH = "Item         Date     Qty    Price    Amount", "Tuote        Pvm      Kpl    Hinta    Summa"
SOLD = [
    {"what": "Oak plank", "day": "2026-04-03", "quantity": "4", "price": "25.00", "amount": "100.00"},
    {"what": "Brass hinge", "day": "2026-04-05", "quantity": "10", "price": "3.00", "amount": "30.00"},
]
KNOWN = {"total": said("130.00"), "items": SOLD}


def sales(header):
    return f"""Alder Ltd
Date: 25/04/2026

{header}
Oak plank    03/04    4      25.00    100.00
Brass hinge  05/04    10     3.00     30.00


Total: 130.00
"""


@pytest.mark.parametrize("models", [None, model(KNOWN)], ids=["no model", "true model"])
def test_a_table_with_a_column_left_unread_is_not_proven(models):
    right_or_held(outcome(SALES, sales(ENGLISH), models).row.cells["items"], SOLD)


@pytest.mark.parametrize(
    "slip",
    [lambda e: {"quantity": e["price"], "price": e["quantity"]}, lambda e: {"quantity": None}],
    ids=["swapped", "left out"],
)
def test_a_sum_vouches_for_no_other_field(slip):
    models = misled({"items": [entry | slip(entry) for entry in SOLD]}, KNOWN)
    right_or_held(outcome(SALES, sales(FINNISH), models).row.cells["items"], SOLD)


def test_a_day_with_no_year_keeps_the_order_of_the_document():
    wrong = [SOLD[0] | {"day": "2026-03-04"}, SOLD[1] | {"day": "2026-05-04"}]
    right_or_held(outcome(SALES, sales(FINNISH), misled({"items": wrong}, KNOWN)).row.cells["items"], SOLD)


@pytest.mark.parametrize(
    ("description", "caption", "truth", "rest", "given"),
    [
        ("The invoice number", "Invoice No", "INV-1001", "", "Invoice No: INV-1001"),
        ("The invoice number", "Invoice No", "INV-1001", " of 7 May 2026", "INV-1001 of 7 May 2026"),
        ("The name of the customer", "Customer", "Pike Ltd", ", 9 Weir Street", "Pike Ltd, 9 Weir Street"),
    ],
    ids=["caption", "date", "address"],
)
def test_a_caption_does_not_back_a_longer_copy(description, caption, truth, rest, given):
    view = view_with(it=f"{{description: {description}, type: text, labels: [{caption}]}}")
    text = f"Alder Ltd\n\n{caption}: {truth}{rest}\n\nThanks\n"
    right_or_held(outcome(view, text, misled({"it": said(given)}, {"it": truth})).row.cells["it"], truth)


def test_half_a_duration_is_not_whole():
    view = view_with(term="{description: The duration of the lease, type: text, labels: [Term]}")
    truth = "two years and six months"
    row = outcome(view, f"Lease\n\nTerm: {truth}\n\nThanks\n", misled({"term": said("two years")}, {"term": truth})).row
    right_or_held(row.cells["term"], truth)


def test_a_copy_does_not_explain_a_stated_scale():
    view = view_with(profit="{description: Profit, type: decimal, labels: [Profit for the year]}")
    text = "Alder plc\nIncome statement\nAll amounts in thousands of euros\n\nProfit for the year   1,200.00\n"
    models = misled({"profit": said("1200.00", "1,200.00")}, {"profit": "1200000"})
    right_or_held(outcome(view, text, models).row.cells["profit"], "1200000")


def test_figures_that_share_a_scale_are_not_worked_out_from_each_other():
    figures = {"gross": ("Profit before tax", "1,500"), "tax": ("Income tax", "300"), "kept": ("Retained", "1,200")}
    view = view_with(**{name: f"{{description: {label}, type: decimal}}" for name, (label, _) in figures.items()})
    text = "Alder plc\nAll amounts in thousands of euros\n\n" + "".join(f"{a}    {b}\n" for a, b in figures.values())
    truth = {name: said(b.replace(",", "") + "000", b, "in thousands") for name, (_, b) in figures.items()}
    text += "\nCash 1,234,567.00\n"  # settles the decimal mark
    row = outcome(view + "rules:\n  - gross - tax = kept\n", text, model(truth)).row
    assert "not_printed" not in codes(row.cells["gross"])


@pytest.mark.parametrize(
    ("kind", "text", "claim", "truth"),
    [
        ("decimal", "The tenant pays 3,600.00 per quarter.", said("300.00", "3,600.00 per quarter"), "1200.00"),
        ("decimal", "Amounts in thousands\n\nProfit  1,200.00", said("1200000000", "1,200.00", "thousands"), "1200000"),
        ("decimal", "Vero 7%   7.02\nVero 19%   19.02", said("26.0", "7.02", "19.02"), "26.04"),
        ("date", "Issued 7 May 2026\nTerms: 30 days net", said("2026-06-30", "7 May 2026", "30 days"), "2026-06-06"),
    ],
    ids=["quarter as year", "thousands as millions", "sum rounded", "month end invented"],
)
def test_a_step_that_the_page_contradicts_does_not_stand(kind, text, claim, truth):
    """The look believes the model here: it is asked whose the value is, and the code is to check the step."""
    view = view_with(it=f"{{description: The closing balance, type: {kind}, labels: [Closing balance]}}")
    right_or_held(outcome(view, f"Alder Ltd\n\n{text}\n", model({"it": claim})).row.cells["it"], truth)


def test_a_dropped_minus_is_looked_at_beside_the_printed_figure():
    view = view_with(it="{description: The closing balance, type: decimal, labels: [Closing balance]}")
    models = misled({"it": said("120.00", "-120.00")}, {"it": "-120.00"})
    found = outcome(view, "Alder Ltd\n\nClosing balance: -120.00\n", models).row.cells["it"]
    assert {reading.value for reading in found.readings if reading.reader == "look"} == {"120.00", "-120.00"}
    right_or_held(found, "-120.00")


def test_none_from_an_excerpt_is_not_the_last_word():
    view = view_with(ends="{description: The day the lease ends, type: date}")
    filler = "Until the lease ends the tenant shall keep the premises tidy and in good repair.\n" * 700
    text = f"Lease\n\n{filler}It runs out on Lady Day in the year two thousand and thirty.\n"
    truthful = model(lambda q: {"ends": said("2030-03-25", "Lady Day") if "Lady Day" in q.prompt else None})
    right_or_held(outcome(view, text, truthful).row.cells["ends"], "2030-03-25")


SUBLET = view_with(sublet="{description: Whether the tenant may sublet, type: boolean}")


def test_a_look_sees_a_not_on_the_line_above():
    def answer(question):
        if question.purpose == "look":  # true to what it is shown
            return {"sublet": "false" if "may not" in question.prompt else "true"}
        return {"sublet": said("true", "sublet the premises")}

    text = "Lease\n\nThe Tenant shall keep the garden tidy and may not\nsublet the premises to a third party.\n"
    right_or_held(outcome(SUBLET, text, model(answer)).row.cells["sublet"], False)


def test_a_look_sees_where_a_list_may_go_on():
    view = """\
columns:
  guests:
    description: Everyone who attended
    items:
      who: {description: The person's name, type: text}
      seat: {description: Their seat code, type: text}
"""
    notices = "".join(f"Notice line {letter}\n" for letter in "abcde")
    text = f"Minutes\n\nAnna Berg     A1\nCarl Dahl     A2\n\nContinued overleaf\n{notices}\nEva Falk      A3\n"
    all_ = [{"who": "Anna Berg", "seat": "A1"}, {"who": "Carl Dahl", "seat": "A2"}, {"who": "Eva Falk", "seat": "A3"}]

    def answer(question):
        if question.purpose == "look":  # true to what it is shown
            return {"item_1": {"right": "Eva" not in question.prompt, "fault": None}}
        return {"guests": all_[:2]}

    right_or_held(outcome(view, text, model(answer)).row.cells["guests"], all_)


def test_false_does_not_rest_on_a_partly_read_file():
    document = replace(parse(b"Lease\n\nThe Tenant shall keep the garden.\n"), gaps=("page 2 could not be read",))
    row = outcome(SUBLET, document, model({"sublet": {"value": "false", "quotes": [], "caption": None}})).row
    assert row.cells["sublet"].status is Status.REVIEW


def test_a_form_with_no_entries_has_no_cell_that_is_truly_empty():
    text = "Alder Ltd\n\nINVOICE\n\nInvoice no.:\nDate:\n\nSold to\n\nTotal\n"
    blank = outcome("invoices", text, model({"seller": said("Alder Ltd")})).row
    assert [name for name, cell in blank.cells.items() if cell.status is Status.VERIFIED] == ["seller"]


def test_a_layout_does_not_vouch_past_a_new_date():
    view = view_with(day="{description: The day of the delivery, type: date}")

    def note(n):
        body = f"Lähetys:    K-{n}\nTilaus:     T-{n}\nPäivä:      25 March 2026\n\nKiitos tilauksesta\n"
        return f"Kestrel Freight Ltd\n\nRahtikirja\nKuljetus    Maantie\n\n{body}"

    learned = Knowledge().taught(outcome(view, note(n), model({"day": "25 March 2026"})).lesson for n in (1, 2))
    text = note(3) + "\nThe delivery was put off until 2 April 2026.\n"
    truthful = model({"day": said("2026-04-02", "2 April 2026")})
    alone = outcome(view, text, truthful).row.cells["day"]
    assert (alone.value, alone.status) == ("2026-04-02", Status.VERIFIED)
    right_or_held(outcome(view, text, truthful, learned).row.cells["day"], "2026-04-02")


def test_a_failed_look_is_reported_and_taken_again():
    view = view_with(issued="{description: The day of the invoice, type: date}")
    text = "Pike\n\nLaskutettu: 7 May 2026\n"
    good = model({"issued": said("2026-05-07", "7 May 2026")})
    cut = Reply(None, fault=Fault.CUT_OFF)
    bad = replace(good, ask=lambda asked: [cut if q.purpose == "look" else good.ask([q])[0] for q in asked])
    first = outcome(view, text, bad).row
    again = outcome(view, text, good, prior=first).row
    assert ("bad_reply" in codes(first.cells["issued"]), again.status) == (True, Status.VERIFIED)


def test_long_quoted_figures_only_hold_the_cell():
    view = view_with(paid="{description: The amount paid, type: decimal}")
    models = model({"paid": said("12.50", "Card 4111111111111111", "ref 202605071234567")})
    row = outcome(view, "Bill\n\nCard 4111111111111111 ref 202605071234567 paid\n", models).row
    assert row.cells["paid"].status is Status.REVIEW


@pytest.mark.parametrize(
    ("column", "text", "claim"),
    [
        ("The monthly rent, type: decimal", "Rent is 3,600.00 per quarter.", said("1200.00", "3,600.00")),
        (
            "The term in months, type: integer",
            "It runs two years and six months.",
            said("30", "two years and six months"),
        ),
        ("The due date, type: date", "Issued 7 May 2026\n30 days end of month", said("2026-06-30", "7 May 2026", "30")),
        ("Profit in thousands, type: decimal", "Amounts in thousands\nProfit  1,200.00", said("1200.00", "1,200.00")),
    ],
)
def test_a_step_that_the_page_bears_out_is_verified(column, text, claim):
    row = outcome(view_with(it=f"{{description: {column}}}"), f"Alder Ltd\n\n{text}\n", model({"it": claim})).row
    assert (str(row.cells["it"].value), row.cells["it"].status) == (claim["value"], Status.VERIFIED)


def test_sums_judge_the_value_that_a_repair_chose():
    text = "Net weight  7.00\nTax  20.00\nTotal  120.00\n"
    known = {"net": said("100.00", "120.00", "20.00"), "tax": said("20.00"), "total": said("120.00")}
    job = Job("bill", parse(text.encode()), prior=outcome(SUMS, text, model(known)).row)
    case = Case(view_of(SUMS), job, Knowledge())
    case.choose()
    printed, worked_out = sorted(case.proposals["net"], key=lambda proposal: bool(proposal.lead.derivation))
    case.proposals["net"], case.chosen["net"] = [printed, worked_out], worked_out
    case.weigh()
    assert "not_printed" in [doubt.code for doubt in case.verdicts["net"].doubts]
