"""A list that adds up is verified with no model only where the page also shows whose every word is."""

import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth

from extraction.core.records import Status
from extraction.documents.parse import parse
from tests.documents.making import pdf
from tests.loop.harness import model, outcome
from tests.readers.drawn_tables import FIGURES, Drawing, read
from tests.readers.test_hard_invoices import invoice

HEADER = [(20, "Description"), (220, "Qty"), (270, "Price"), (330, "Amount")]
FULL = "Steel Frame With Powder Coating And Wall"
"""Fills the width of its column."""


def figures(amount):
    return [(220, "1"), (270, amount), (330, amount)]


def line_items(*lines, header=HEADER):
    """The cell of an invoice with these evenly spaced lines, each a list of texts with their left edges."""

    def draw(canvas):
        canvas.setFont("Helvetica", 10)
        for at, line in enumerate([[(20, "INVOICE")], header, *lines, [], [(270, "Subtotal"), (330, "100.00")]]):
            for left, text in line:
                canvas.drawString(left, 240 - 13 * at, text)

    cell = outcome("invoices", parse(pdf(draw, size=(400, 260)))).row.cells["line_items"]
    return [entry["description"] for entry in cell.value], cell.status


def test_tables_drawn_at_random_are_mostly_verified_and_never_wrongly():
    results = list(read([Drawing(seed) for seed in range(200)]))
    assert [seed for seed, (right, verified) in enumerate(results) if verified and not right] == []
    assert sum(verified for _, verified in results) > 120


def test_word_that_lines_up_with_a_centred_heading_does_not_start_the_description():
    centred = [(20, "Code"), (70 + stringWidth("Large corner ", "Helvetica", 10), "Description"), *HEADER[1:]]
    desk = [(20, "A-1"), (70, "Large corner desk in oak"), *figures("60.00")]
    hook = [(20, "A-2"), (70, "Hook"), *figures("40.00")]
    assert line_items(desk, hook, header=centred) == (["Large corner desk in oak", "Hook"], Status.VERIFIED)


def test_text_that_wraps_under_its_figures_is_verified():
    lines = [[(20, FULL), *figures("60.00")], [(20, "Fixings")], [(20, FULL), *figures("40.00")], [(20, "Brackets")]]
    assert line_items(*lines) == ([f"{FULL} Fixings", f"{FULL} Brackets"], Status.VERIFIED)


def test_line_under_a_record_that_had_room_for_it_may_head_a_section():
    lines = [[(20, "Hook"), *figures("60.00")], [(20, "Labour")], [(20, FULL), *figures("40.00")], [(20, "and screws")]]
    assert line_items(*lines)[1] is Status.REVIEW


def test_figure_that_opens_a_text_may_be_the_quantity_that_has_no_column():
    lines = [[(20, "2 Oak shelves"), (270, "30.00"), (330, "60.00")], [(20, "Hook"), (270, "40.00"), (330, "40.00")]]
    assert line_items(*lines, header=[HEADER[0], *HEADER[2:]])[1] is Status.REVIEW


def test_word_of_the_next_cell_that_a_model_leaves_out_is_not_put_back():
    drawing = Drawing(148)  # "pcs" stands one space after the end of a description's middle line
    document = parse(drawing.pdf())
    assert "at the pcs" in document.text
    items = [dict(zip(("description", *FIGURES), map(str, item), strict=True)) for item in drawing.items]
    cell = outcome("invoices", document, model({"line_items": items})).row.cells["line_items"]
    assert cell.status is Status.REVIEW or cell.value == items


def test_short_last_line_in_a_table_with_sections_is_not_dropped_as_a_heading():
    lines = [[(20, "Materials")], [(20, FULL), *figures("60.00")], [(20, "Fixings")], [(20, "Hook"), *figures("30.00")]]
    _, status = line_items(*lines, [(20, "Nail"), *figures("10.00")])
    assert status is Status.REVIEW


def verified_lines(table):
    """The descriptions, if the list is verified."""
    cell = outcome("invoices", invoice(table=table)).row.cells["line_items"]
    return [entry["description"] for entry in cell.value] if cell.status is Status.VERIFIED else None


def aligned(*rows):
    return "".join(f"{row[0]:<24}" + "".join(f"{cell:>14}" for cell in row[1:]) + "\n" for row in rows)


USUAL = ("Description", "Qty", "Unit price", "Amount")
SHELF, HOOK = ("Shelf", "2", "30.00", "60.00"), ("Hook", "8", "5.00", "40.00")
DOUBTFUL = {
    "amounts with their tax": aligned((*USUAL[:3], "Excl.", "Total"), (*SHELF, "72.00"), (*HOOK, "48.00")),
    "a quantity that was ordered, not billed": aligned(
        ("Description", "Quantity", "Sent", *USUAL[2:]), ("Shelf", "3", *SHELF[1:]), ("Hook", "8", *HOOK[1:])
    ),
    "a minus after a quantity": aligned(USUAL, ("Shelf", "4", "30.00", "120.00"), ("Hook", "4-", "5.00", "-20.00")),
    "codes for descriptions": aligned(("Item", "Wording", *USUAL[1:]), ("K366", *SHELF), ("K367", *HOOK)),
    "a line priced in words alone": aligned(USUAL, SHELF, HOOK, ("Delivery", "", "", "free")),
    "a heading that only has a label in it": aligned(
        ("Service date", "Job", *USUAL[1:]),
        ("2 March 2026", "Fitting", *SHELF[1:]),
        ("3 March 2026", "Painting", *HOOK[1:]),
    ),
    "a rate of tax for a price": aligned(
        ("Description", "Rate", "Amount"), ("Shelf", "20%", "60.00"), ("Hook", "20%", "40.00")
    ),
    "a lead-in between its records": aligned(USUAL, SHELF, ("plus these extras:",), HOOK),
    "a closing note": aligned(USUAL, SHELF, HOOK, ("Thank you",)),
    "a free line between two sections": aligned(
        USUAL, SHELF, ("Subtotal", "", "", "60.00"), ("Labour", "5", "", "free"), HOOK
    ),
}


def test_list_in_doubt_says_why():
    cell = outcome("invoices", invoice(table=DOUBTFUL["a closing note"])).row.cells["line_items"]
    assert cell.readings[0].note.endswith("does not show which of them a line of text belongs to")


@pytest.mark.parametrize("table", DOUBTFUL.values(), ids=DOUBTFUL)
def test_list_that_adds_up_is_not_verified_with(table):
    assert verified_lines(table) is None


@pytest.mark.parametrize(
    ("table", "descriptions"),
    [
        (aligned(USUAL, ("-" * 66,), SHELF, HOOK), ["Shelf", "Hook"]),
        (
            aligned(USUAL, ("Shelf", "2", "55.00", "110.00"), ("Discount 10%", "", "", "-10.00")),
            ["Shelf", "Discount 10%"],
        ),
        (aligned((*USUAL[:3], "Disc.", "Amount"), ("Shelf", "2", "62.50", "20%", "100.00")), ["Shelf"]),
        (aligned(("Description", "Amount"), ("2024 audit", "60.00"), ("Payroll", "40.00")), ["2024 audit", "Payroll"]),
        (
            aligned(USUAL, SHELF, ("Colour: oak",), ("iPad stand", *HOOK[1:]), ("Colour: grey",)),
            ["Shelf Colour: oak", "iPad stand Colour: grey"],
        ),
    ],
    ids=["a rule of dashes", "a row with an amount only", "a discount", "a year first", "a second line in each"],
)
def test_list_is_verified_with(table, descriptions):
    assert verified_lines(table) == descriptions
