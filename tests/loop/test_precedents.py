"""One row of a layout is one witness: it needs another in the document at hand."""

import json

import pytest

from extraction.core.records import Status
from extraction.loop.knowledge import Knowledge
from tests.loop import test_learning as captionless
from tests.loop.harness import model, outcome, recorded, said
from tests.readers.test_hard_invoices import SUMS, invoice
from tests.readers.test_small_models import small


def bill(n, more="", sums=SUMS, due=True):
    details = f"Invoice no.:   AJ-{n}\nInvoice date:  {n} March 2026\n" + (f"Due date:      {n} April 2026" * due)
    return invoice(details=details + more, sums=sums)


def truth(n, **more):
    return {
        "invoice_number": said(f"AJ-{n}"),
        "issue_date": said(f"2026-03-0{n}", f"{n} March 2026"),
        "due_date": said(f"2026-04-0{n}", f"{n} April 2026"),
        "seller": said("Alder Joinery Ltd"),
        "buyer": said("Pike Cafe Ltd"),
        "currency": said("GBP", "£"),
        "net": said("100.00"),
        "total": said("100.00"),
    } | more


def after(text, models, view="invoices"):
    first = outcome(view, text, models)
    assert first.row.status is Status.VERIFIED
    return Knowledge().taught([json.loads(json.dumps(first.lesson))])


def test_second_invoice_of_a_layout_needs_no_call_where_its_captions_agree_with_the_first():
    row = outcome("invoices", bill(2), model({}), after(bill(1), model(truth(1)))).row
    assert (row.status, row.usage.calls, row.cells["invoice_number"].value) == (Status.VERIFIED, 0, "AJ-2")
    assert [row.cells[name].support for name in ("due_date", "seller")] == ["precedent+label", "precedent+place"]


def test_what_a_precedent_and_a_caption_settle_teaches_nothing():
    lesson = outcome("invoices", bill(2), model({}), after(bill(1), model(truth(1)))).lesson
    assert len(lesson["columns"]) == 3, "only the sums, which an equation settles"


def test_precedent_with_no_caption_needs_a_reading_but_no_look_and_then_the_layout_is_proven():
    view, note, known = captionless.VIEW, captionless.note, captionless.truth
    knowledge = after(note(1), model(known(1)), view)
    models, asked = recorded(known(2))
    second = outcome(view, note(2), models, knowledge)
    assert ([question.purpose for question in asked], second.row.status) == (["model"], Status.VERIFIED)
    third = outcome(view, note(3), knowledge=knowledge.taught([second.lesson])).row
    assert (third.status, third.cells["reference"].support) == (Status.VERIFIED, "layout")


def test_small_model_sets_no_precedent():
    view = "columns:\n  number: {description: The invoice's number, type: text, labels: [Invoice no.]}\n"
    knowledge = after(bill(1), small({"number": "AJ-1"})[0], view)
    assert outcome(view, bill(2), knowledge=knowledge).row.status is Status.REVIEW


def test_lesson_of_the_first_release_sets_no_precedent():
    lesson = outcome("invoices", bill(1), model(truth(1))).lesson
    for taught in lesson["columns"].values():
        del taught["precedent"]
    row = outcome("invoices", bill(2), knowledge=Knowledge().taught([lesson])).row
    assert row.cells["invoice_number"].status is Status.REVIEW


@pytest.mark.parametrize("more", ["\nPlease disregard the date above, which we have put back.", "\nReplaces:  AJ-1"])
def test_precedent_has_no_say_on_a_document_that_says_more(more):
    row = outcome("invoices", bill(2, more), knowledge=after(bill(1), model(truth(1)))).row
    assert row.cells["due_date"].status is Status.REVIEW


def test_precedent_that_printed_its_value_twice_does_not_back_the_caption_that_chooses():
    view = "columns:\n  day: {description: The day of the sale, type: date, labels: [Invoice date]}\n"
    first = bill(1, "\nToimitus:      1 March 2026")
    knowledge = after(first, model({"day": said("2026-03-01", "1 March 2026")}), view)
    same, other = (outcome(view, bill(2, f"\nToimitus:      {n} March 2026"), knowledge=knowledge) for n in (2, 5))
    assert (same.row.status, other.row.status) == (Status.VERIFIED, Status.REVIEW)


def test_precedent_empties_a_cell_only_where_the_page_shows_that_nothing_is_missing():
    untaxed = "Subtotal   £100.00\nTotal   £{}.00\n"
    knowledge = after(bill(1, sums=untaxed.format(100), due=False), model(truth(1, due_date=None)))
    level, uneven = (
        outcome("invoices", bill(2, sums=untaxed.format(total), due=False), knowledge=knowledge).row.cells
        for total in (100, 120)
    )
    assert [(level[name].value, level[name].support) for name in ("tax", "due_date")] == [
        (None, "precedent+absent")
    ] * 2
    assert (level["tax"].status, uneven["tax"].status) == (Status.VERIFIED, Status.REVIEW)


def test_one_none_is_no_precedent_where_the_page_has_values_that_nothing_explains():
    view = "columns:\n  fee: {description: The fee for late payment, type: decimal}\n"
    row = outcome(view, bill(2), knowledge=after(bill(1), model({}), view)).row
    assert (row.cells["fee"].value, row.status) == (None, Status.REVIEW)
