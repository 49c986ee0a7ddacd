"""Sums with no model: what is worked out, and what an equation may vouch for."""

import pytest

from extraction.core.records import Status
from tests.loop.harness import outcome
from tests.readers.test_hard_invoices import HEADER, HOOK, SHELF, SUMS, invoice, read

NAMES = ("net", "tax", "total")
PLAIN = """\
columns:
  net: {description: "The amount before tax%s", type: decimal}
  tax: {description: The total tax, type: decimal}
  total: {description: The grand total including tax, type: decimal}
rules: [net + tax == total]
"""


def verified(row):
    return {name: row.cells[name].value for name in NAMES if row.cells[name].status is Status.VERIFIED}


WORKED_OUT = {
    "two rates": ("Subtotal   100.00\nVAT 5%   2.00\nVAT 30%   18.00\nTotal   120.00", "tax", "2.00 + 18.00 = 20.00"),
    "two taxes": ("Subtotal   100.00\nGST   5.00\nPST   7.00\nTotal   112.00", "tax", "5.00 + 7.00 = 12.00"),
    "equal halves": ("Subtotal   100.00\nCGST 9%   9.00\nSGST 9%   9.00\nTotal   118.00", "tax", "9.00 + 9.00 = 18.00"),
    "shipping less discount": (
        "Subtotal   100.00\nDiscount   15.00\nCarriage   5.00\nVAT   18.00\nTotal   108.00",
        "net",
        "100.00 - 15.00 + 5.00 = 90.00",
    ),
    "shipping after the tax": (
        "Subtotal   100.00\nTax   8.00\nShipping   10.00\nTotal   118.00",
        "net",
        "100.00 + 10.00 = 110.00",
    ),
    "across the page": (
        "Goods      Shipping     Sales tax      Total\n100.00        10.00          8.00     118.00",
        "net",
        "100.00 + 10.00 = 110.00",
    ),
    "a table of rates": (
        "Total   108.20\n\nRate      Net      VAT     Gross\n"
        "19%     10.00     1.90     11.90\n7%      90.00     6.30     96.30",
        "tax",
        "1.90 + 6.30 = 8.20",
    ),
}


@pytest.mark.parametrize(("printed", "name", "working"), WORKED_OUT.values(), ids=WORKED_OUT)
def test_a_sum_that_the_page_skips_is_worked_out_and_shown(printed, name, working):
    row = read(invoice(table="", sums=printed))
    assert verified(row).keys() == set(NAMES)
    assert (row.cells[name].value, row.cells[name].derivation.working) == (working.split()[-1], working)


NOT_PROVEN = {
    "the total leaves out one tax": "Subtotal   100.00\nGST 5%   5.00\nPST 7%   7.00\nTotal   105.00",
    "the total leaves out the shipping": "Subtotal   100.00\nShipping   10.00\nVAT   20.00\nTotal   120.00",
    "a discount is added": "Subtotal   100.00\nDiscount   10.00\nVAT   22.00\nTotal   132.00",
    "an instalment of an order": "Total excl. VAT   300.00\nTotal VAT   60.00\nTotal incl. VAT   360.00\n\n"
    "First instalment\nNet   150.00\nVAT   30.00\nTo pay   180.00",
    "a tax is withheld": "Subtotal   100.00\nVAT 21%   21.00\nWithholding tax 15%   -15.00\nTotal   106.00",
    "a discount off the gross": "Net total   100.00\nVAT   20.00\nDiscount   12.00\nTotal   108.00",
    "only the taxed part": "To pay   150.00\n\nRate      Net      VAT     Total\n20%    100.00    20.00    120.00",
    "an unknown deduction": SUMS + "Goodwill   £20.00\nTotal   £100.00",
    "a tip after the total": SUMS + "Tip   £12.00\nTotal   £132.00",
    "one rate's row": "Rate      Net      VAT     Gross\n"
    "19%     10.00     1.90     11.90\n7%      90.00     6.30     96.30",
}


@pytest.mark.parametrize("printed", NOT_PROVEN.values(), ids=NOT_PROVEN)
def test_an_equation_vouches_only_for_the_one_solution_that_the_captions_call_for(printed):
    assert verified(read(invoice(table="", sums=printed))) == {}


def test_an_invoice_that_misadds_keeps_its_printed_figures():
    cells = read(invoice(sums=NOT_PROVEN["a discount is added"])).cells
    assert [cells[name].value for name in NAMES] == ["100.00", "22.00", "132.00"]


def test_a_discount_comes_off_the_subtotal_of_a_bill_with_no_tax():
    assert read(invoice(sums="Subtotal   100.00\nDiscount   10.00\nTotal   90.00")).cells["net"].value == "90.00"


def test_nothing_is_worked_out_for_a_column_that_asks_for_what_is_printed():
    text = WORKED_OUT["shipping less discount"][0]
    assert verified(outcome(PLAIN % "", text).row)["net"] == "90.00"
    net = outcome(PLAIN % ", if one is printed", text).row.cells["net"]
    assert (net.value, net.status) == ("100.00", Status.REVIEW)


def test_the_lines_of_a_list_are_not_added_up_to_fill_the_cell_that_checks_them():
    table = "Description     Rate        Net\nShelf            20%      60.00\nHook              5%      40.00\n"
    assert read(invoice(table=table, sums="VAT   14.00\nTotal   114.00")).cells["net"].derivation is None


def test_a_sum_under_an_unknown_caption_is_found_by_the_equation_and_left_to_be_checked():
    net = read(invoice(table="", sums="Work done   100.00\nVAT   20.00\nTotal   120.00")).cells["net"]
    assert (net.value, net.status) == ("100.00", Status.REVIEW)


def test_an_old_debt_is_no_part_of_the_total():
    printed = "Subtotal   100.00\nVAT   20.00\nThis period   120.00\nPrevious balance   50.00\nTotal due   170.00"
    assert read(invoice(sums=printed)).cells["total"].value == "120.00"


def test_a_view_in_english_reads_other_languages_captions():
    for printed in (
        "Nettobetrag   100,00\nMwSt. 19%   19,00\nRechnungsbetrag gesamt   119,00",
        "Total HT   100,00\nTVA 19%   19,00\nTotal TTC   119,00",
    ):
        cells = outcome(PLAIN % "", printed).row.cells
        assert [cells[name].value for name in NAMES] == ["100.00", "19.00", "119.00"]


def items(table):
    cell = read(invoice(table=table)).cells["line_items"]
    return [record["description"] for record in cell.value], cell.status


def test_a_description_whose_figures_stand_on_its_last_line_is_whole():
    table = HEADER + SHELF + "Brass hook, sold\n" + HOOK.replace("Hook   ", "in tens")
    assert items(table) == (["Shelf", "Brass hook, sold in tens"], Status.VERIFIED)


def test_a_line_with_no_amount_is_kept_and_no_sum_vouches_for_it():
    table = HEADER + SHELF + "Fitting                    1                    included\n" + HOOK
    assert items(table) == (["Shelf", "Fitting", "Hook"], Status.REVIEW)


def test_a_line_that_could_be_either_neighbours_leaves_the_list_to_be_checked():
    assert items(HEADER + SHELF + "Oak Range\n" + HOOK)[1] is Status.REVIEW
