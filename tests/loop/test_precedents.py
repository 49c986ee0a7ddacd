"""One row of a layout is one witness: it needs another in the document at hand."""

import json
from dataclasses import replace

import pytest

from extraction.core.records import Status
from extraction.loop.knowledge import Knowledge
from tests.loop import test_learning as captionless
from tests.loop.harness import model, outcome, recorded, said, values
from tests.readers.test_hard_invoices import SUMS, invoice
from tests.readers.test_small_models import small

SELLER = "columns:\n  seller: {description: The name of the company that issued it, type: text}\n"
NUMBERED = SELLER + "  number: {description: The invoice's number, type: text, labels: [Invoice no.]}\n"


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
    view = NUMBERED
    read = {"seller": "Alder Joinery Ltd", "number": "AJ-1"}
    rows = (outcome(view, bill(2), None, after(bill(1), models, view)).row for models in (model(read), small(read)[0]))
    assert [row.status for row in rows] == [Status.VERIFIED, Status.REVIEW]


def test_lesson_of_the_first_release_sets_no_precedent():
    lesson = outcome("invoices", bill(1), model(truth(1))).lesson
    for taught in lesson["columns"].values():
        del taught["precedent"]
    row = outcome("invoices", bill(2), knowledge=Knowledge().taught([lesson])).row
    assert row.cells["invoice_number"].status is Status.REVIEW


@pytest.mark.parametrize(
    "more",
    [
        "\nPlease disregard the date above, which we have put back.",
        "\nReplaces:  AJ-1",
        "\nRevised       9 May 2026",
        "     extended to 9 May 2026",
        "\n\nCREDIT CN-9",
        "\n\nSelf-Billed",
    ],
)
def test_precedent_has_no_say_on_a_document_that_says_more(more):
    row = outcome("invoices", bill(2, more), knowledge=after(bill(1), model(truth(1)))).row
    assert row.cells["due_date"].status is Status.REVIEW


def test_precedent_that_printed_its_value_twice_does_not_back_the_caption_that_chooses():
    knowledge = after(bill(1, "\nToimitus:      1 March 2026"), model(truth(1)))
    same, other = (outcome("invoices", bill(2, f"\nToimitus:      {n} March 2026"), None, knowledge) for n in (2, 5))
    assert (same.row.status, other.row.cells["issue_date"].status) == (Status.VERIFIED, Status.REVIEW)


def test_precedent_has_no_say_where_one_of_its_places_holds_a_value_of_another_form():
    def numbered(n, own):
        return bill(n).replace(f"Invoice no.:   AJ-{n}", f"Our ref:       {own}\nNumber:        104{n}")

    knowledge = after(numbered(1, "1041"), model(truth(1, invoice_number=said("1041", caption="Our ref"))))
    same, other = (outcome("invoices", numbered(2, own), None, knowledge).row for own in ("1042", "1042-2"))
    assert (same.status, other.cells["invoice_number"].status) == (Status.VERIFIED, Status.REVIEW)


def test_precedent_is_none_for_another_sender_on_the_same_template():
    text = bill(2).replace("Alder Joinery", "Birch Design")
    cells = outcome("invoices", text, knowledge=after(bill(1), model(truth(1)))).row.cells
    assert {cells[name].status for name in ("seller", "buyer", "invoice_number")} == {Status.REVIEW}


def test_precedent_has_no_say_past_new_words_after_a_value():
    row = outcome("invoices", bill(2, " (Stundung)"), knowledge=after(bill(1), model(truth(1)))).row
    assert row.cells["due_date"].status is Status.REVIEW


def test_precedent_has_no_say_once_the_heading_is_gone():
    text = bill(2).replace("INVOICE", "Refund R-77")
    row = outcome("invoices", text, knowledge=after(bill(1), model(truth(1)))).row
    assert row.cells["invoice_number"].status is Status.REVIEW


@pytest.mark.parametrize("terms", ["Terms:", "Terms"])
def test_precedent_empties_no_cell_once_an_entry_has_figures_that_it_did_not_have(terms):
    knowledge = after(bill(1, f"{terms}   Cash", due=False), model(truth(1, due_date=None)))
    same, other = (
        outcome("invoices", bill(2, f"{terms}   {t}", due=False), None, knowledge) for t in ("Cash", "by 15/04")
    )
    assert (same.row.status, other.row.cells["due_date"].status) == (Status.VERIFIED, Status.REVIEW)


def test_precedent_does_not_unsettle_what_a_model_verified_without_it():
    knowledge = after(bill(1, "Terms:   Cash", due=False), model(truth(1, due_date=None)))
    text = bill(2, "Terms:   Cash", due=False)
    alone = outcome("invoices", text, model(truth(2, due_date=said("2026-03-02", "2 March 2026")))).row
    again = outcome("invoices", text, None, knowledge, prior=alone).row
    assert (alone.status, again.status, values(again)) == (Status.VERIFIED, Status.VERIFIED, values(alone))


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
    view = SELLER + "  fee: {description: The fee for late payment, type: decimal}\n"
    cells = outcome(view, bill(2), knowledge=after(bill(1), model(truth(1)), view)).row.cells
    assert (cells["seller"].status, cells["fee"].value, cells["fee"].status) == (Status.VERIFIED, None, Status.REVIEW)


def test_corrections_outrank_a_precedent_whatever_words_follow_the_value():
    def job(n, what):
        return bill(n, f"\nJob:           J-{n}0 {what}")

    def reader(n):
        return model({"seller": "Alder Joinery Ltd", "number": f"AJ-{n}"})

    knowledge = after(job(1, "Porch"), reader(1), NUMBERED)
    for n, what in ((3, "Kitchen"), (4, "Stairs")):
        row = outcome(NUMBERED, job(n, what), reader(n)).row
        cells = row.cells | {"number": replace(row.cells["number"], value=f"J-{n}0", status=Status.APPROVED)}
        fixed = outcome(NUMBERED, job(n, what), None, knowledge, prior=replace(row, cells=cells))
        knowledge = knowledge.taught([fixed.lesson])
    assert outcome(NUMBERED, job(5, "Attic"), None, knowledge).row.cells["number"].value == "J-50"


def taught_by(count, change=lambda text: text, **more):
    """With one teacher, a precedent; with two, a proven layout."""
    lessons = [outcome("invoices", change(bill(n)), model(truth(n, **more))).lesson for n in range(1, count + 1)]
    return Knowledge().taught([lesson | {"subject": str(n)} for n, lesson in enumerate(lessons)])


@pytest.mark.parametrize("teachers", [1, 2])
def test_name_needs_a_block_like_its_teachers(teachers):
    def to(block):
        return lambda text: text.replace("Pike Cafe Ltd\n9 Weir Street", block)

    knowledge = taught_by(teachers, to("Pike Cafe\n9 Weir Street"), buyer=said("Pike Cafe"))
    blocks = (
        "Heron Inn\n2 Lock Road",
        "Radiology\nSt Anne Hospital\n2 Lock Road",
        "Radiology\nBuilding 4\nSt Anne Hospital\n2 Lock Road",
        "Radiology - St Anne Hospital\n2 Lock Road",
        "Pike Holdings Ltd\nPension Scheme\n2 Lock Road",
        "Cash sale",
    )
    buyers = [outcome("invoices", to(block)(bill(3)), None, knowledge).row.cells["buyer"] for block in blocks]
    assert [buyer.status for buyer in buyers] == [Status.VERIFIED] + [Status.REVIEW] * 5


@pytest.mark.parametrize("teachers", [1, 2])
def test_layout_has_no_say_on_a_document_in_other_currencies(teachers):
    def in_dollars(text):
        return text.replace("£", "$").replace("Otley LS21 1AA", "Tampa, FL 33602")

    knowledge = taught_by(teachers, in_dollars, currency=said("USD", "$"))
    texts = (in_dollars(bill(3)).replace("Shelf    ", item) for item in ("Oak shelf", "CAD plans"))
    currencies = [outcome("invoices", text, None, knowledge).row.cells["currency"] for text in texts]
    assert [currency.status for currency in currencies] == [Status.VERIFIED, Status.REVIEW]


@pytest.mark.parametrize("teachers", [1, 2])
@pytest.mark.parametrize("more", [" / 2", " - 2", ", AJ-4", " & AJ-4", " (2)", "; AJ-4"])
def test_code_that_goes_on_past_a_joining_mark_is_not_cut_short(teachers, more):
    row = outcome("invoices", bill(3).replace("AJ-3", "AJ-3" + more), None, taught_by(teachers)).row
    assert row.cells["invoice_number"].status is Status.REVIEW


@pytest.mark.parametrize("teachers", [1, 2])
@pytest.mark.parametrize("more", [" -> 3 May 2026", " + 30", " (50%), 3 May 2026 (50%)"])
def test_date_that_figures_follow_is_not_taken_alone(teachers, more):
    row = outcome("invoices", bill(3, more), None, taught_by(teachers)).row
    assert (row.cells["issue_date"].status, row.cells["due_date"].status) == (Status.VERIFIED, Status.REVIEW)


def test_name_with_no_street_under_it_must_be_the_teachers_own():
    def to(block):
        return lambda text: text.replace("Pike Cafe Ltd", block)

    knowledge = taught_by(2, to("Pike Cafe\nMill Lane"), buyer=said("Pike Cafe"))
    blocks = ("Pike Cafe\nMill Lane", "Radiology\nSt Anne Hospital")
    buyers = [outcome("invoices", to(block)(bill(3)), None, knowledge).row.cells["buyer"] for block in blocks]
    assert [buyer.status for buyer in buyers] == [Status.VERIFIED, Status.REVIEW]


def test_text_that_wraps_where_its_teachers_did_not_is_not_cut_short():
    view = SELLER + "  work: {description: What the work was, type: text, labels: [Project]}\n"
    reader = model({"seller": "Alder Joinery Ltd", "work": "Porch roof"})
    knowledge = after(bill(1, "\nProject:       Porch roof"), reader, view)
    texts = (bill(2, "\nProject:       Oak Staircase" + more) for more in ("", "\n               Removal"))
    cells = [outcome(view, text, None, knowledge).row.cells["work"] for text in texts]
    assert [cell.status for cell in cells] == [Status.VERIFIED, Status.REVIEW]
