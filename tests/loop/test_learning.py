from dataclasses import replace

from extraction.core.records import Critique, Status
from extraction.loop.knowledge import Knowledge
from tests.loop.harness import model, outcome, values

VIEW = """\
name: Deliveries
columns:
  carrier: {description: The company that sent the note, type: text}
  reference: {description: The delivery's number, type: text}
  day: {description: The day of the delivery, type: date}
"""


def note(n, day="25/03/2026", caption="Lähetys", carrier="Kestrel Freight Ltd"):
    return (
        f"{carrier}\n\nRahtikirja\nKuljetus    Maantie\n\n"
        f"{caption}:    K-{n}\nTilaus:     T-{n}\nPäivä:      {day}\n\nKiitos tilauksesta\n"
    )


def truth(n, day="25/03/2026"):
    return {"carrier": "Kestrel Freight Ltd", "reference": f"K-{n}", "day": day}


def taught_by(*numbers):
    return Knowledge().taught(outcome(VIEW, note(n), model(truth(n))).lesson for n in numbers)


def corrected(n, knowledge=None):
    row = outcome(VIEW, note(n), model(truth(n))).row
    cells = row.cells | {"reference": replace(row.cells["reference"], value=f"T-{n}", status=Status.APPROVED)}
    return outcome(VIEW, note(n), knowledge=knowledge, prior=replace(row, cells=cells)).lesson


def test_two_verified_rows_teach_a_layout_that_then_needs_no_call():
    row = outcome(VIEW, note(3, "27/03/2026"), model({}), taught_by(1, 2)).row
    assert values(row) == {"carrier": "Kestrel Freight Ltd", "reference": "K-3", "day": "2026-03-27"}
    assert (row.status, row.usage.calls) == (Status.VERIFIED, 0)


def test_one_row_alone_vouches_for_nothing():
    row = outcome(VIEW, note(3), knowledge=taught_by(1)).row
    assert (row.cells["reference"].value, row.cells["reference"].status) == ("K-3", Status.REVIEW)


def test_a_row_settled_by_a_layout_is_no_further_evidence_for_it():
    assert outcome(VIEW, note(3), model({}), taught_by(1, 2)).lesson is None


def test_a_layout_that_drifts_is_read_by_the_model_again():
    drifted = note(3, caption="Viite").replace("Tilaus:     T-3\n", "").replace("Viite", "Tilaus:     T-3\nViite")
    row = outcome(VIEW, drifted, model(truth(3)), taught_by(1, 2)).row
    assert (row.cells["reference"].value, row.status) == ("K-3", Status.VERIFIED)
    assert row.usage.calls > 0


def test_one_correction_outweighs_the_rows_before_it_and_two_are_trusted():
    knowledge = taught_by(1, 2).taught([corrected(3)])
    cell = outcome(VIEW, note(4), model(truth(4)), knowledge).row.cells["reference"]
    assert (cell.value, cell.status) == ("T-4", Status.REVIEW)

    row = outcome(VIEW, note(5), model(truth(5)), knowledge.taught([corrected(4, knowledge)])).row
    assert (row.cells["reference"].value, row.status, row.usage.calls) == ("T-5", Status.VERIFIED, 0)


def test_a_senders_date_order_is_learned_for_that_sender_alone():
    knowledge = taught_by(1, 2)
    same = outcome(VIEW, note(3, "03/04/2026"), knowledge=knowledge).row.cells["day"]
    other = outcome(VIEW, note(3, "03/04/2026", carrier="Osprey Cargo Inc"), knowledge=knowledge).row.cells["day"]
    assert (same.value, same.status) == ("2026-04-03", Status.VERIFIED)
    assert (other.status, other.problems[0].code) == (Status.REVIEW, "ambiguous")


def test_corrections_lower_the_confidence_of_the_support_that_failed():
    support = outcome(VIEW, note(1), model(truth(1))).row.cells["reference"].support
    rates = Knowledge().taught(corrected(n) for n in range(3)).rates
    assert rates.of(support, "reference", "test", False) < 0.95 <= rates.of(support, "day", "test", False)


def test_strategies_that_keep_failing_drop_down_the_ladder():
    failing = [{"subject": "", "columns": {}, "reviews": [], "tried": [["reference", "focus", False]]}] * 10
    asked = []
    answers = model(lambda question: asked.append(question.purpose) or truth(1) | {"reference": "x" * len(asked)})
    outcome(VIEW, note(1), answers, Knowledge().taught(failing))
    assert [purpose for purpose in asked if purpose in ("focus", "wide")] == ["wide", "focus"]


def test_a_doubt_stands_until_a_fresh_reading_answers_it():
    doubt = {"reference": Critique("doubted", "looks like the order")}
    row = outcome(VIEW, note(1), model(truth(1))).row
    doubted = outcome(VIEW, note(1), prior=row, reopened=doubt).row
    assert outcome(VIEW, note(1), prior=doubted).row.cells["reference"].status is Status.REVIEW
    answered = outcome(VIEW, note(1), model(truth(1)), prior=doubted).row
    assert (answered.status, answered.usage.calls) == (Status.VERIFIED, 1)


SUMS = "columns:\n  net: {description: The net sum, type: decimal}\n  tax: {description: The tax, type: decimal}\n"


def sums(n, discount=""):
    return note(n) + f"\nVälisumma    {n}0.00\n{discount}Yhteensä     {n}9.00\n"


def test_an_empty_cell_is_learned_and_a_new_line_among_the_sums_is_a_new_case():
    knowledge = Knowledge().taught(outcome(SUMS, sums(n), model({"net": f"{n}0.00"})).lesson for n in (1, 2))
    usual = outcome(SUMS, sums(3), knowledge=knowledge).row
    assert (values(usual), usual.status) == ({"net": "30.00", "tax": None}, Status.VERIFIED)
    discounted = outcome(SUMS, sums(3, "Alennus      -5.00\n"), knowledge=knowledge).row
    assert {cell.status for cell in discounted.cells.values()} == {Status.REVIEW}
