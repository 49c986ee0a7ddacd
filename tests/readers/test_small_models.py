"""What a small model is shown, what it may answer, and what its answers count for."""

from dataclasses import replace
from decimal import Decimal

import pytest

from extraction.core.records import Status, Usage
from extraction.loop.job import Models
from extraction.loop.knowledge import Knowledge
from extraction.models.question import Reply, Traits
from tests.loop.harness import filled, outcome, view_with

SMALL = Traits("small", 8192, small=True)
ORDER = view_with(total="The total amount", shipped="The date the goods were shipped")
PAGE = "Shipped: 4 March 2031\nFreight: 12.50\nTotal: 1,212.50\n"


def small(believes, probability=1.0, **traits):
    """A model that fills in each form from a mapping, and the questions that it is asked."""
    asked = []

    def ask(questions):
        asked.extend(questions)
        return [Reply(filled(question.form, believes, probability), Usage(calls=1)) for question in questions]

    return Models(ask, replace(SMALL, **traits)), asked


def test_model_is_offered_every_amount_and_not_only_the_labelled_one():
    models, asked = small({"total": "1,212.50", "shipped": "4 March 2031"})
    row = outcome(ORDER, PAGE, models).row
    [question] = asked
    assert {"12.50", "1,212.50", Decimal("1212.50")} <= set(dict(question.form.forms)["total"].options)
    assert (row.status, row.cells["total"].value) == (Status.VERIFIED, "1212.50")


@pytest.mark.parametrize("answer", ["12.50", None])
def test_dissent_sends_the_cell_to_review_and_is_not_asked_again(answer):
    models, asked = small({"total": answer, "shipped": "2031-03-04"})
    cells = outcome(ORDER, PAGE, models).row.cells
    assert (cells["total"].value, cells["total"].status) == ("1212.50", Status.REVIEW)
    assert (cells["shipped"].status, len(asked)) == (Status.VERIFIED, 1)


@pytest.mark.parametrize("doubt", [{"probability": 0.4}, {"trusted": False}])
def test_unlikely_answer_or_untrusted_model_verifies_nothing(doubt):
    models, _ = small({"total": "1,212.50", "shipped": "4 March 2031"}, **doubt)
    assert {cell.status for cell in outcome(ORDER, PAGE, models).row.cells.values()} == {Status.REVIEW}


def test_date_written_the_models_way_stays_as_ambiguous_as_its_print():
    models, asked = small({})
    outcome(ORDER, "Shipped: 03/04/2031\nTotal: 5.00\n", models)
    [own_way] = [option for option in dict(asked[0].form.forms)["shipped"].options if option.startswith("2031")]
    models, _ = small({"shipped": own_way})
    assert outcome(ORDER, "Shipped: 03/04/2031\nTotal: 5.00\n", models).row.cells["shipped"].status is Status.REVIEW


def test_years_are_worked_out_for_a_column_that_counts_months():
    models, _ = small({"term": "two (2) years"})
    view = view_with(term="{description: The length of the term in months, type: integer}")
    cell = outcome(view, "The tenancy is granted for two (2) years from the first day of May.", models).row.cells[
        "term"
    ]
    assert (cell.value, cell.derivation is not None) == (24, True)


def test_long_document_is_cut_to_its_opening_and_the_columns_passages():
    filler = "Each side shall keep what it learns of the other to itself at all times.\n" * 300
    clause = "This deed is governed by the law of Norway and of no other country at all.\n"
    models, asked = small({})
    cell = outcome(
        view_with(law="The country whose law governs"), "Deed\n" + filler + clause + filler, models
    ).row.cells
    assert ("Deed" in asked[0].prompt, clause in asked[0].prompt, len(asked[0].prompt) < 5000) == (True, True, True)
    assert cell["law"].status is Status.REVIEW  # it did not see everything, so its "none" proves nothing


FOREIGN = "Fraktbrev\nAvsänt: 2031-03-04\nMottaget: 2031-03-09\n"
SHIPPED = view_with(shipped="The date the goods were shipped")


def test_caption_is_judged_without_its_value_and_remembered():
    models, asked = small({"shipped": "2031-03-04", "field": "shipped"})
    settled = outcome(SHIPPED, FOREIGN, models)
    assert settled.row.cells["shipped"].status is Status.VERIFIED
    assert ("Avsänt" in asked[1].prompt, "2031" in asked[1].prompt) == (True, False)
    assert [caption for _, caption in Knowledge().taught([settled.lesson]).captions] == ["Avsänt"]


def test_model_that_judges_badly_takes_no_look_and_teaches_no_caption():
    models, asked = small({"shipped": "2031-03-04", "field": "shipped"}, judges=False)
    settled = outcome(SHIPPED, FOREIGN, models)
    assert (settled.row.cells["shipped"].status, len(asked)) == (Status.REVIEW, 1)
    assert not Knowledge().taught([settled.lesson]).captions


def test_value_in_a_sentence_is_filled_in_and_not_verified_by_the_same_model():
    models, asked = small({"term": "two years", "field": "term"})
    text = "Deed\nThe employee shall not solicit any customer for two years after leaving the firm.\n"
    cell = outcome(view_with(term="How long the agreement lasts"), text, models).row.cells["term"]
    assert (cell.value, cell.status, len(asked)) == ("two years", Status.REVIEW, 1)


@pytest.mark.parametrize(("field", "probability"), [("other", 1.0), ("shipped", 0.9)])
def test_caption_judged_otherwise_or_without_certainty_verifies_nothing(field, probability):
    models, asked = small({"shipped": "2031-03-04", "field": field}, probability)
    assert (outcome(SHIPPED, FOREIGN, models).row.cells["shipped"].status, len(asked)) == (Status.REVIEW, 2)
