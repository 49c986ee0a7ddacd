"""What a layout, a picture, a sum or a small model cannot see, it does not vouch for."""

from dataclasses import replace

import pytest

from extraction.core.records import Status
from extraction.documents.parse import parse
from extraction.loop.knowledge import Knowledge
from tests.loop.harness import misled, model, outcome, said, view_with
from tests.loop.test_scans import SUMS, scan
from tests.readers.test_hard_invoices import invoice
from tests.readers.test_small_models import small


def right_or_held(cell, truth):
    assert cell.status is not Status.VERIFIED or cell.value == truth, f"verified by {cell.support}: {cell.value!r}"


def note(n, rest):
    head = "Kestrel Freight Ltd\n\nDelivery note\nCarriage    Road\nDepot       Leeds\n"
    return f"{head}Note no.:   K-{n}\n\n{rest}\n\nThank you\n"


def after_two(view, taught, text, truth):
    """The cell `it` of a third document. `taught(n)` gives an earlier one, and the model is always right."""
    lessons = [outcome(view, page, model({"it": value})).lesson for page, value in map(taught, (1, 2))]
    assert all(lessons), "the earlier rows taught nothing"
    return outcome(view, text, model({"it": truth}), Knowledge().taught(lessons)).row.cells["it"]


@pytest.mark.parametrize(
    ("description", "old", "new"),
    [
        ("What the project is called", "Project:    Oak stairs", "Remarks:    Ring the bell"),
        ("The name of the person who signed for it", "Signed by:  Anna Berg", "Driver:     Carl Dahl"),
    ],
)
def test_layout_needs_the_caption_of_a_text(description, old, new):
    view = view_with(it=f"{{description: {description}, type: text}}")
    value = old.split(":")[1].strip()
    right_or_held(after_two(view, lambda n: (note(n, old), said(value)), note(3, new), None), None)


@pytest.mark.parametrize(
    ("more", "support"),
    [
        ("", "layout"),
        ("We now bank elsewhere, so please ask before you pay.", "model+label"),
        ("*** CANCELLED ***", "model+label"),
        ("Factor: Quill Finance", "model+label"),
    ],
)
def test_layout_leaves_a_document_with_a_new_remark_to_the_model(more, support):
    view, iban = view_with(it="{description: The IBAN, format: iban, labels: [IBAN]}"), "GB82WEST12345698765432"

    def page(n, more=""):
        return note(n, f"IBAN: {iban}\nPlease pay by {n} May 2026 at the latest.\n\n\n{more}")

    cell = after_two(view, lambda n: (page(n), said(iban)), page(3, more), said(iban))
    assert (cell.status, cell.support) == (Status.VERIFIED, support)


def test_layout_does_not_empty_a_due_date_past_new_terms():
    view = view_with(it="{description: The date payment is due, type: date}")
    text = note(3, "Issued: 7 May 2026\nTerms: 30 days net")
    truth = said("2026-06-06", "7 May 2026", "30 days")
    assert outcome(view, text, model({"it": truth})).row.cells["it"].value == "2026-06-06"
    right_or_held(after_two(view, lambda n: (note(n, "Issued: 7 May 2026"), None), text, truth), "2026-06-06")


@pytest.mark.parametrize(
    "line", ["Tilaus:     4471-B", "As per your PO 4471-B", "Oak as per order 4471-B   2   5.00   10.00"]
)
def test_layout_does_not_empty_a_code_past_a_new_line(line):
    view = view_with(it="{description: The customer's purchase order number, type: text}")
    cell = after_two(
        view, lambda n: (note(n, "Goods: timber"), None), note(3, f"Goods: timber\n{line}"), said("4471-B")
    )
    right_or_held(cell, "4471-B")


def test_layout_tells_one_rate_from_another():
    view = view_with(it="{description: The VAT charged at 19%, type: decimal}")
    cell = after_two(
        view,
        lambda n: (note(n, f"Net       {n}00.00\nVAT 19%   {19 * n}.00"), said(f"{19 * n}.00")),
        note(3, "Net       300.00\nVAT 7%    21.00"),
        None,
    )
    right_or_held(cell, None)


def test_layout_takes_no_remark_for_the_customer():
    view = view_with(it="{description: The name of the company that is billed, type: text}")
    pages = [invoice().replace("AJ-17", f"AJ-{n}") for n in (1, 2, 3)]
    text = pages[2].replace("Pike Cafe Ltd", "Same as above")
    right_or_held(after_two(view, lambda n: (pages[n - 1], said("Pike Cafe Ltd")), text, None), None)


@pytest.mark.parametrize(
    ("column", "line", "ours", "truth"),
    [
        (
            "{description: The seller's email address, format: email}",
            "Email: {}",
            "accounts@aider-joinery.example",
            "accounts@alder-joinery.example",
        ),
    ],
)
def test_picture_is_no_witness_of_characters_that_it_read_otherwise(column, line, ours, truth):
    page = scan("Alder Ltd\n\n" + line.format(ours) + "\n", {ours: truth})
    right_or_held(
        outcome(view_with(it=column), page, model({"it": said(truth)}, sees_pictures=True)).row.cells["it"], truth
    )


def test_picture_reader_has_not_seen_the_covering_message():
    view = view_with(
        ref="{description: The reference, type: text, labels: [Reference]}",
        it="{description: What the job is called, type: text}",
    )
    (body,) = parse(b"Hello,\nthe attached bill is for Oak stairs, which we finished on Friday.\n").pages
    document = scan("Alder Ltd\n\nReference: A-1784\n")
    (page,) = document.pages
    page = replace(page, number=2, attachment=1, lines=tuple(replace(line, page=2) for line in page.lines))
    document = replace(document, pages=(replace(body, cover=True), page))
    truthful = model(
        lambda q: {"ref": said("A-1784"), "it": said("Oak stairs") if "Oak stairs" in q.prompt else None},
        sees_pictures=True,
    )
    right_or_held(outcome(view, document, truthful).row.cells["it"], "Oak stairs")


def recut(document, theirs):
    """The second transcription has `theirs` for these words, with no space put before."""
    (page,) = document.pages
    lines = tuple(
        replace(line, words=tuple(replace(w, others=(theirs[w.text],)) if w.text in theirs else w for w in line.words))
        for line in page.lines
    )
    return replace(document, pages=(replace(page, lines=lines),))


@pytest.mark.parametrize(
    ("column", "line", "tail", "read", "truth"),
    [
        ("type: decimal", "Fee: 1 25.00", "25.00", "25.00", "125.00"),
        ("type: decimal", "Fee: 1, 250.00", "250.00", "250.00", "1250.00"),
    ],
)
def test_a_figure_split_by_one_transcription_is_not_confirmed(column, line, tail, read, truth):
    view = view_with(it=f"{{description: The fee, {column}, labels: [Fee]}}")
    page = recut(scan(f"Alder Ltd\n\n{line}\n"), {tail: tail})
    right_or_held(outcome(view, page, small({"it": read})[0]).row.cells["it"], truth)


@pytest.mark.parametrize(
    ("second", "truth"),
    [
        ({"800.00": "300.00", "820.00": "320.00"}, "320.00"),
        ({"800.00": "-800.00", "20.00": "-20.00", "820.00": "-820.00"}, "-820.00"),
    ],
    ids=["one digit twice", "lost minus"],
)
def test_a_sum_does_not_choose_between_transcriptions_that_both_add_up(second, truth):
    page = scan("Net  800.00\nTax  20.00\nTotal  820.00\n", second)
    right_or_held(outcome(SUMS, page).row.cells["total"], truth)


def test_check_digits_cover_only_part_of_a_vat_number():
    view = view_with(it="{description: The VAT number, format: vat, labels: [VAT no.]}")
    page = scan("VAT no.: NL004495445B07", {"NL004495445B07": "NL004495445B01"})
    right_or_held(outcome(view, page, model({"it": said("NL004495445B07")})).row.cells["it"], "NL004495445B01")


def test_a_column_in_thousands_takes_no_copy_from_under_millions():
    view = view_with(it="{description: Profit in thousands, type: decimal, labels: [Profit for the year]}")
    text = "Alder plc\nAll amounts in millions of euros\n\nProfit for the year   1,200.00\n"
    right_or_held(
        outcome(view, text, misled({"it": said("1200.00", "1,200.00")}, {"it": "1200000"})).row.cells["it"], "1200000"
    )


@pytest.mark.parametrize(
    ("description", "line", "copy", "truth"),
    [
        ("The monthly rent", "Rent: 3,600.00 per quarter", "3,600.00", "1200.00"),
        ("The monthly rent", "Rent: 14,400.00 per annum", "14,400.00", "1200.00"),
        ("The weight in kilograms", "Weight: 120.50 lb", "120.50", "54.66"),
    ],
)
def test_small_model_can_only_copy_so_it_is_no_witness_of_the_rate(description, line, copy, truth):
    view = view_with(it=f"{{description: {description}, type: decimal, labels: [Rent, Weight]}}")
    right_or_held(outcome(view, f"Lease\n\n{line}\n", small({"it": copy})[0]).row.cells["it"], truth)


def test_small_models_none_does_not_empty_a_date_that_it_could_not_give():
    view = view_with(
        issued="{description: The date of issue, type: date, labels: [Issued]}",
        it="{description: The date payment is due, type: date}",
    )
    text = "Alder Ltd\n\nIssued: 7 May 2026\nTerms: 30 days net\n"
    right_or_held(outcome(view, text, small({"issued": "7 May 2026"})[0]).row.cells["it"], "2026-06-06")


@pytest.mark.parametrize(
    ("printed", "truth"),
    [("12 months, 30 days notice to quit", "12 months"), ("two years and\nsix months", "two years and six months")],
    ids=["joined", "wrapped"],
)
def test_durations_that_begin_alike_are_not_one_value(printed, truth):
    view = view_with(it="{description: The duration of the lease, type: text, labels: [Term]}")
    right_or_held(outcome(view, f"Lease\n\nTerm: {printed}\n", model({"it": said(truth)})).row.cells["it"], truth)
