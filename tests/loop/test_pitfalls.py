"""Ordinary print on which a faithful copy can still be typed wrongly, and slips that must not be verified."""

import pytest

from extraction.core.records import Status
from tests.loop.harness import model, outcome

DECIMAL = "{description: The sum, type: decimal}"


def cell(column, text, said, first=..., small=False):
    """One column called x, and a model that says `said`, except perhaps the first time."""

    def answer(question):
        words = first if question.purpose == "model" and first is not ... else said
        return {"x": words}

    return outcome(f"columns:\n  x: {column}\n", f"Record\n{text}\n", model(answer, small)).row.cells["x"]


@pytest.mark.parametrize(
    ("column", "text", "said", "value"),
    [
        (DECIMAL, "The price is Five Thousand Dollars ($5,000.00), payable at closing.", "$5,000.00", "5000.00"),
        (DECIMAL, "Sum      (450)", {"value": "-450", "quotes": ["(450)"]}, "-450"),
        (DECIMAL, "Sum: $4.2 million", "$4.2 million", "4200000"),
        (DECIMAL, "Sum: £85k", "£85k", "85000"),
        ("The interest rate", "Interest rate: 6 1/2%", "6 1/2%", "6.5"),
        ("The blood group", "Mother: A+\nBaby: A-", "A-", "A-"),
        ("{description: The group, choices: [O+, O-]}", "Group: O+", {"value": "O+", "quotes": ["O+"]}, "O+"),
        ("{description: How long it lasts, type: text}", "Term: 1.5 years", "1.5 years", "1.5 years"),
        (
            "The email address",
            "Email: o'hare.desk@acme.example",
            "o'hare.desk@acme.example",
            "o'hare.desk@acme.example",
        ),
        ("The country code", "Country: NA", "NA", "NA"),
        ("The defects found", "Defects found: N/A", None, None),
        ("The date and time of the start", "10:30 pm, 15 March 2026", "10:30 pm, 15 March 2026", "2026-03-15T22:30:00"),
        ("The date and time of the start", "15 March 2026, 2:00 - 4:00 pm", "2026-03-15T14:00", "2026-03-15T14:00:00"),
        ("The start date", "Start date: 3-7 March 2026", "3 March 2026", "2026-03-03"),
        ("The date of birth", "Date of birth: 25/03/48", {"value": "1948-03-25", "quotes": ["25/03/48"]}, "1948-03-25"),
    ],
)
def test_a_true_copy_is_verified_with_its_true_value(column, text, said, value):
    found = cell(column, text, said)
    assert (found.value, found.status) == (value, Status.VERIFIED)


@pytest.mark.parametrize(("text", "said"), [("Sum –$450.00", "$450.00"), ("Sum: <0.05", "0.05")])
def test_a_doubtful_sign_or_a_bound_is_not_verified(text, said):
    assert cell(DECIMAL, text, said).status is Status.REVIEW


@pytest.mark.parametrize(
    ("column", "text", "first", "said", "value"),
    [
        ("The deposit amount", "The tenant shall lodge $2,400.00 as a bond.", "$2,040.00", "$2,400.00", "2400.00"),
        ("The monthly rent", "Previous monthly rent: $1,000.00\nNew: $1,200.00", "$1,000.00", "$1,200.00", "1200.00"),
        (
            "{description: Whether they smoke, labels: [Smoker]}",
            "Smoker: ☐ Yes ☒ No",
            {"value": True, "quotes": ["Yes"]},
            {"value": False, "quotes": ["No"]},
            False,
        ),
    ],
)
def test_one_slip_by_a_capable_model_is_repaired(column, text, first, said, value):
    found = cell(column, text, said, first)
    assert (found.value, found.status) == (value, Status.VERIFIED)


def test_a_value_given_to_fit_a_limit_is_not_verified():
    view = "columns:\n  x: {description: The claim, type: decimal, max: 500}\n"
    pressed = model(lambda question: {"x": "$40.00" if question.purpose == "focus" else "$740.00"})
    found = outcome(view, "Hotel stay      $740.00\nParking      $40.00\n", pressed).row.cells["x"]
    assert (found.value, found.status) == ("740.00", Status.REVIEW)


def test_the_only_date_is_not_thereby_the_one_wanted():
    assert cell("The expiry date", "Awarded 15 March 2026", "15 March 2026", small=True).status is Status.REVIEW


def test_a_text_that_wraps_is_read_whole():
    column = "{description: The defects, type: text, labels: [Defects found]}"
    found = cell(column, "Defects found: Cracked beam in the north\nwall and a blocked exit", None)
    assert found.value == "Cracked beam in the north wall and a blocked exit"


def test_an_answer_given_under_pressure_is_verified_once_a_blind_check_agrees():
    found = cell("{description: The claim, type: decimal, max: 500}", "Ref 740.00\nHotel $40.00", "$40.00", "740.00")
    assert (found.value, found.status, found.attempts) == ("40.00", Status.VERIFIED, 1)
