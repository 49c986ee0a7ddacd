"""A value that people have overruled is not verified again because the next document differs a little."""

from dataclasses import replace

import pytest

from extraction.core.records import Status
from extraction.loop.knowledge import Knowledge
from tests.loop.harness import model, outcome, said, view_with
from tests.loop.test_changes import SELLER, with_row
from tests.loop.test_precedents import bill, truth

COST = view_with(seller=SELLER, cost="{description: What it costs us, type: decimal, labels: [Total]}")
READS_THE_TOTAL = model({"seller": said("Alder Joinery Ltd"), "cost": said("120.00")})


def after_corrections(view, reader, **values):
    """Two documents that the model read, and in which a person then put these values."""
    knowledge = Knowledge()
    for n in (1, 2):
        row = outcome(view, bill(n), reader(n)).row
        fixed = {name: replace(row.cells[name], value=value, status=Status.APPROVED) for name, value in values.items()}
        prior = replace(row, cells=row.cells | fixed)
        knowledge = knowledge.taught([outcome(view, bill(n), None, knowledge, prior=prior).lesson])
    return knowledge


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (bill(9), Status.VERIFIED),
        (with_row(bill(9), "Tax guide", "0.00"), Status.REVIEW),
        (bill(9).replace("Subtotal   ", "Subtotal" + " " * 30), Status.REVIEW),
        (bill(9).replace("Subtotal   £100.00", "Subtotal   £100.00 a year"), Status.REVIEW),
        (bill(9).replace("VAT 20%", "Handling   £5.00\nVAT 20%"), Status.REVIEW),
    ],
    ids=["nothing new", "a new row", "a shifted figure", "new words", "a new sum"],
)
def test_correction_is_offered_to_a_person_where_something_is_new(text, status):
    knowledge = after_corrections(COST, lambda n: READS_THE_TOTAL, cost="100.00")
    cell = outcome(COST, text, READS_THE_TOTAL, knowledge).row.cells["cost"]
    assert (cell.value, cell.status) == ("100.00", status)


def test_parties_that_people_have_swapped_stay_swapped():
    def reader(n):
        return model(truth(n, total=said("120.00"), tax=said("20.00")))

    swapped = {"seller": "Pike Cafe Ltd", "buyer": "Alder Joinery Ltd"}
    cells = outcome("invoices", bill(9), reader(9), after_corrections("invoices", reader, **swapped)).row.cells
    assert {name: cells[name].value for name in swapped} == swapped


def test_correction_is_verified_past_something_new_where_the_model_reads_the_same():
    knowledge = after_corrections(COST, lambda n: READS_THE_TOTAL, cost="100.00")
    agrees = model({"seller": said("Alder Joinery Ltd"), "cost": said("100.00")})
    text = with_row(bill(9), "Tax guide", "0.00")
    alone, with_model = (outcome(COST, text, reader, knowledge).row.cells["cost"] for reader in (None, agrees))
    assert (alone.value, alone.status) == ("100.00", Status.REVIEW)
    assert (with_model.value, with_model.status) == ("100.00", Status.VERIFIED)
