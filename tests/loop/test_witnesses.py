"""Each way in which a wrong value could pass for verified, and the guard that stops it."""

from dataclasses import replace

import pytest

from extraction.core.records import Part, Status, Witness
from extraction.loop.knowledge import Knowledge
from extraction.models.question import Traits
from tests.loop.harness import codes, misled, model, outcome, recorded, said, view_with

BILL = """\
Pike Cafe Ltd
9 Weir Street

Lähetetty:    2 May 2026
Laskutettu:   7 May 2026

Vero 7%       7.00
Vero 19%      19.00

Yours, Alder Joinery Ltd
"""
COLUMNS = {
    "issued": "{description: The day of the invoice, type: date}",
    "levy": "{description: All that is owed to the state, type: decimal}",
    "maker": "{description: The name of the company that did the work, type: text}",
}
VIEW = view_with(**COLUMNS)
TRUE = {
    "issued": said("2026-05-07", "7 May 2026", caption="Laskutettu"),
    "levy": said("26.00", "7.00", "19.00"),
    "maker": said("Alder Joinery Ltd"),
}


def test_a_truthful_model_is_verified_with_one_reading_and_one_look():
    models, asked = recorded(TRUE)
    row = outcome(VIEW, BILL, models).row
    assert (row.status, [question.purpose for question in asked]) == (Status.VERIFIED, ["model", "look"])
    findings = {finding.part: finding for finding in row.cells["issued"].findings}
    assert findings[Part.ROLE].witnesses == (Witness.MODEL, Witness.SECOND_LOOK)
    assert findings[Part.ROLE].message == "it belongs in this column, going by the model and a second look"


@pytest.mark.parametrize(
    ("name", "wrong"),
    [
        ("issued", said("2026-05-02", "2 May 2026", caption="Lähetetty")),
        ("levy", said("19.00", caption="Vero 19%")),
        ("maker", said("Pike Cafe Ltd")),
    ],
    ids=["the delivery date", "one rate's tax", "the buyer"],
)
def test_a_printed_but_wrong_value_is_not_verified_however_often_it_is_given(name, wrong):
    cell = outcome(VIEW, BILL, misled({name: wrong}, TRUE)).row.cells[name]
    assert (cell.status, codes(cell)) == (Status.REVIEW, ["other_label"])


def test_the_second_look_is_not_told_which_column_a_value_was_read_for():
    models, asked = recorded(TRUE)
    outcome(VIEW, BILL, models)
    assert '- item_1: "2026-05-07", on line 4' in asked[1].prompt


def test_a_value_that_a_second_look_denies_is_read_again_and_repaired():
    slip = {"issued": said("2026-05-02", "2 May 2026")}
    models, asked = recorded(lambda question: TRUE | (slip if question.purpose == "model" else {}))
    cell = outcome(VIEW, BILL, models).row.cells["issued"]
    assert (cell.first, cell.value, cell.status) == ("2026-05-02", "2026-05-07", Status.VERIFIED)
    retry = next(question for question in asked if question.purpose == "focus")
    assert 'a second look takes "2026-05-02" for something else' in retry.prompt


def test_a_judgement_that_its_quote_contradicts_is_not_verified():
    view, clause = view_with(pets="Whether pets are allowed"), "No animals of any kind shall be kept."
    wrong = misled({"pets": said(True, "animals of any kind shall be kept")}, {"pets": False})
    cell = outcome(view, f"Lease\nThe rent is due monthly.\n{clause}\n", wrong).row.cells["pets"]
    assert (cell.status, codes(cell)) == (Status.REVIEW, ["other_label"])


def test_a_judgement_is_looked_at_with_its_whole_line_and_nothing_else():
    models, asked = recorded({"pets": said(False, "animals of any kind")})
    outcome(view_with(pets="Whether pets are allowed"), "The rent is due.\nNo animals of any kind.\n", models)
    assert '"No animals of any kind."' in asked[1].prompt
    assert "rent" not in asked[1].prompt


def test_a_refused_answer_never_ends_as_a_verified_empty_cell():
    gives_way = model(lambda question: TRUE | {"issued": said("2026-06-09") if question.purpose == "model" else None})
    cell = outcome(VIEW, BILL, gives_way).row.cells["issued"]
    assert (cell.value, cell.status, codes(cell)) == ("2026-06-09", Status.REVIEW, ["not_on_page"])


def test_a_value_that_is_found_only_because_one_is_required_is_not_verified():
    view = view_with(maker="{description: What the work was called, type: text, required: true}")
    obliging = model(lambda question: {} if question.purpose == "model" else {"maker": said("Pike Cafe Ltd")})
    cell = outcome(view, BILL, obliging).row.cells["maker"]
    assert (cell.status, codes(cell)) == (Status.REVIEW, ["readers_disagree"])


def test_half_a_name_is_not_verified():
    text = "Work done by\nAlder and Birch Joinery\nand Restoration Ltd\n4 Mill Lane\n"
    half = misled({"maker": said("Alder and Birch Joinery")}, {"maker": "Alder and Birch Joinery and Restoration Ltd"})
    cell = outcome(view_with(maker=COLUMNS["maker"]), text, half).row.cells["maker"]
    assert (cell.status, cell.value) != (Status.VERIFIED, "Alder and Birch Joinery")


LABELLED = view_with(ref="{description: The reference, type: text, labels: [Reference]}")
TWO_CODES = "Note\nReference:  A-17\nViite:      B-42\n"


def test_a_model_overrules_a_clear_caption_only_with_a_caption_of_its_own():
    bare = outcome(LABELLED, TWO_CODES, model({"ref": "B-42"})).row.cells["ref"]
    shown = outcome(LABELLED, TWO_CODES, model({"ref": said("B-42", caption="Viite")})).row.cells["ref"]
    assert (bare.status, codes(bare)) == (Status.REVIEW, ["readers_disagree"])
    assert (shown.value, shown.status) == ("B-42", Status.VERIFIED)


def test_a_small_models_dissent_counts_and_it_is_not_asked_until_it_agrees():
    models, asked = recorded({"ref": "B-42"}, small=True)
    cell = outcome(LABELLED, TWO_CODES, models).row.cells["ref"]
    assert (cell.value, cell.status, len(asked)) == ("A-17", Status.REVIEW, 1)


def test_a_model_that_is_not_trusted_is_no_witness():
    cell = outcome(LABELLED, TWO_CODES, model({"ref": "A-17"}, trusted=False)).row.cells["ref"]
    assert (cell.value, cell.status) == ("A-17", Status.REVIEW)


def test_a_small_model_alone_does_not_show_that_a_cell_is_empty():
    cell = outcome(VIEW, BILL, model({}, small=True)).row.cells["levy"]
    assert (cell.value, cell.status) == (None, Status.REVIEW)


def test_a_checker_model_is_shown_only_what_is_in_doubt():
    models, asked = recorded(TRUE | {"ref": "A-17"})
    both = replace(models, checker=Traits("checker", 8192, False))
    view = view_with(ref="{description: The reference, type: text, labels: [Reference]}", issued=COLUMNS["issued"])
    assert outcome(view, "Reference:  A-17\n" + BILL, both).row.status is Status.VERIFIED
    (checked,) = (question for question in asked if question.model.name == "checker")
    assert "item_2" not in checked.prompt


def asked_of_the_checker(view, text, answers):
    """The row, and what each of a checker's calls is for, after a small model has read."""
    models, asked = recorded(answers, small=True)
    row = outcome(view, text, replace(models, checker=Traits("checker", 8192, False))).row
    calls = (question for question in asked if question.model.name == "checker")
    return row, [(call.purpose, *call.shape.model_json_schema()["properties"]) for call in calls]


def test_a_checker_does_not_first_look_at_a_text_that_it_must_read_anyway():
    view = view_with(issued=COLUMNS["issued"], maker=COLUMNS["maker"])
    text = "Laskutettu:   7 May 2026\n\nThe work was done by Alder Joinery of Weir Street\n"
    row, calls = asked_of_the_checker(view, text, TRUE | {"maker": said("Alder Joinery")})
    assert (row.status, calls) == (Status.VERIFIED, [("second", "maker"), ("look", "item_1")])


def test_a_checker_reads_a_cell_that_the_small_model_left_empty_before_it_looks_at_a_guess():
    view = view_with(due="{description: The date that payment is due, type: date, required: false}")
    text = "Pike Cafe Ltd\n\nPayment is due when the goods come. They were ordered on 7 May 2026.\n"
    _, calls = asked_of_the_checker(view, text, {})
    assert calls == [("second", "due"), ("look", "item_1")]


def test_a_checker_waits_for_the_first_model_and_reads_once():
    items = "{item: {description: What was sold, type: text}, amount: {description: The amount, type: decimal}}"
    view = view_with(maker=COLUMNS["maker"], lines=f"{{description: One entry for each billed line, items: {items}}}")
    text = "The work was done by Alder Joinery of Weir Street\n\nItem      Amount\nShelf     40.00\nDoor      90.00\n"
    lines = [{"item": "Shelf", "amount": "40.00"}, {"item": "Door", "amount": "90.00"}]
    _, calls = asked_of_the_checker(view, text, {"maker": said("Alder Joinery"), "lines": lines})
    assert [call for call in calls if call[0] == "second"] == [("second", "maker", "lines")]


SUMS = (
    view_with(
        net="{description: The net, type: decimal, labels: [Net]}",
        tax="{description: The tax, type: decimal, labels: [Tax]}",
        total="{description: The total, type: decimal, labels: [Total, To pay]}",
    )
    + "rules:\n  - net + tax = total\n"
)


def test_an_empty_operand_is_not_verified_where_the_others_show_that_it_is_missing():
    text = "Net    100.00\nTotal  108.20\n"
    cell = outcome(SUMS, text, model({"net": "100.00", "total": "108.20"})).row.cells["tax"]
    assert (cell.value, cell.status, codes(cell)) == (None, Status.REVIEW, ["missing_operand"])
    untaxed = outcome(SUMS, "Net    100.00\nTotal  100.00\n", model({"net": "100.00", "total": "100.00"})).row
    assert untaxed.status is Status.VERIFIED


def test_a_model_is_never_shown_a_sum_that_fails():
    models, asked = recorded({"net": "100.00", "tax": "20.00", "total": "121.00"})
    row = outcome(SUMS, "Net    100.00\nTax    20.00\nTotal  121.00\n", models).row
    assert (row.status, row.cells["total"].value) == (Status.REVIEW, "121.00")
    assert not any("120.00" in question.prompt for question in asked)


def test_a_rival_under_a_caption_of_the_column_takes_a_model_to_dismiss():
    text = "Net    100.00\nTax    20.00\nTotal  120.00\nTo pay  70.00\n"
    alone = outcome(SUMS, text).row.cells["total"]
    assert (alone.value, alone.status, codes(alone)) == ("120.00", Status.REVIEW, ["rival"])
    assert outcome(SUMS, text, model({"total": "120.00"})).row.status is Status.VERIFIED


def test_an_equation_does_not_vouch_for_a_scale_that_we_cannot_read():
    row = outcome(SUMS, "Amounts in thousands\nNet    100.00\nTax    20.00\nTotal  120.00\n").row
    assert [(cell.status, codes(cell)) for cell in row.cells.values()] == [(Status.REVIEW, ["unexplained"])] * 3


def test_an_offered_value_is_checked_and_never_taken_on_trust():
    def offering(offer, models=None):
        return outcome(VIEW, BILL, models, offered={"issued": offer}).row.cells["issued"]

    assert offering(TRUE["issued"]).status is Status.REVIEW
    assert offering(said("2026-05-02", "2 May 2026"), model(TRUE)).value == "2026-05-07"


def test_a_caption_is_judged_once_and_then_saves_the_look():
    view = view_with(issued=COLUMNS["issued"])
    knowledge = Knowledge().taught([outcome(view, BILL, model(TRUE)).lesson])
    other = "Osprey Cargo\nLaskutettu: 9 June 2026\nToimitettu: 1 June 2026\n"
    row = outcome(view, other, model({"issued": said("2026-06-09", "9 June 2026")}), knowledge).row
    assert (row.status, row.usage.calls, row.cells["issued"].support) == (Status.VERIFIED, 1, "model+label")


def test_a_contrary_reading_revokes_a_learned_caption():
    view = view_with(issued=COLUMNS["issued"])
    knowledge = Knowledge().taught([outcome(view, BILL, model(TRUE)).lesson])
    other = "Osprey Cargo\nLaskutettu: 9 June 2026\nPäiväys: 1 June 2026\n"
    knowledge = knowledge.taught([outcome(view, other, model({"issued": "1 June 2026"}), knowledge).lesson])
    assert knowledge.captions[next(iter(knowledge.captions))] is False
    assert outcome(view, BILL, knowledge=knowledge).row.cells["issued"].support != "label"
