"""Values that are not printed as such, and prints that our parser alone could not read."""

import pytest

from extraction.core.records import Status
from tests.loop.harness import codes, model, outcome, recorded, said, view_with

NUMBER = "{description: The figure wanted, type: decimal}"
COUNT = "{description: The figure wanted, type: integer}"
DAY = "{description: The day wanted, type: date}"


def cell(column, text, answer):
    return outcome(view_with(x=column), f"Record\n{text}\n", model({"x": answer})).row.cells["x"]


@pytest.mark.parametrize(
    ("column", "text", "answer", "working"),
    [
        (NUMBER, "GST  5.00\nPST  7.00", said("12.00", "5.00", "7.00"), "5.00 + 7.00 = 12.00"),
        (NUMBER, "CGST  9.00\nSGST  9.00", said("18.00", "9.00", "9.00"), "9.00 + 9.00 = 18.00"),
        (
            NUMBER,
            "Goods  80.00\nCarriage  9.50\nLess  4.00",
            said("85.50", "80.00", "9.50", "4.00"),
            "80.00 + 9.50 − 4.00 = 85.50",
        ),
        (NUMBER, "Paid out\n45.20", said("-45.20", "45.20"), "45.20, taken as -45.20"),
        (NUMBER, "All in thousands\nSales  1,250.0", said("1250000", "1,250.0", "in thousands"), "× 1,000 = 1250000"),
        (NUMBER, "Rent is 151,200.00 a year", said("12600.00", "151,200.00"), "÷ 12 = 12600.00"),
        (COUNT, "It runs for two (2) years.", said("24", "two (2) years"), '"two (2) years" in months = 24'),
        (COUNT, "From 1 May 2026\nTo 31 October 2026", said("6", "1 May 2026", "31 October 2026"), "months from"),
        (DAY, "Dated 5 March 2026\nTerms: Net 30", said("2026-04-04", "5 March 2026", "Net 30"), "+ 30 days"),
        (DAY, "Period to 15 January 2026\nPosted  12/28", said("2025-12-28", "12/28"), "with the year from"),
    ],
)
def test_a_derived_value_is_recomputed_shown_and_verified(column, text, answer, working):
    found = cell(column, text, answer)
    assert (str(found.value), found.status) == (answer["value"], Status.VERIFIED)
    assert working in found.derivation.working
    assert len(found.derivation.operands) == len(answer["quotes"])


@pytest.mark.parametrize(
    ("column", "text", "answer"),
    [
        (NUMBER, "GST  5.00\nPST  7.00", said("13.00", "5.00", "7.00")),
        (NUMBER, "GST  5.00", said("10.00", "5.00", "5.00")),
        (NUMBER, "GST  5.00\nPST  7.00", said("13.00", "5.00", "8.00")),
        (NUMBER, "Sales  1,250.00", said("1250000", "1,250.00")),
        (NUMBER, "Level  <0.05", said("0.05", "0.05")),
        (DAY, "Dated 5 March 2026\nTerms: Net 30", said("2026-04-05", "5 March 2026", "Net 30")),
        (DAY, "Period to 15 January 2026\nPosted  12/28", said("2023-12-28", "12/28")),
        (DAY, "Dated 03/04/2026\nTerms: Net 10", said("2026-04-13", "03/04/2026", "Net 10")),
    ],
    ids=[
        "misadded",
        "one print twice",
        "invented operand",
        "invented scale",
        "a bound",
        "miscounted",
        "far",
        "unclear",
    ],
)
def test_what_does_not_follow_from_the_quotes_is_not_verified(column, text, answer):
    assert cell(column, text, answer).status is Status.REVIEW


def test_a_column_that_asks_for_a_printed_value_gets_no_derived_one():
    column = "{description: 'The due date, if one is printed', type: date}"
    found = cell(column, "Dated 5 March 2026\nTerms: Net 30", said("2026-04-04", "5 March 2026", "Net 30"))
    assert (found.status, codes(found)[0]) == (Status.REVIEW, "not_printed")


def test_a_value_is_not_worked_out_from_what_a_rule_checks_it_against():
    view = view_with(a=NUMBER, b=NUMBER, c=NUMBER) + "rules:\n  - a + b = c\n"
    answers = {"a": said("101.00", "121.00", "20.00"), "b": "20.00", "c": "121.00"}
    found = outcome(view, "Yksi  100.00\nKaksi  20.00\nKolme  121.00\n", model(answers)).row.cells["a"]
    assert (found.status, codes(found)) == (Status.REVIEW, ["not_printed"])


@pytest.mark.parametrize(
    ("column", "text", "answer"),
    [
        (DAY, "Issued        Due\n14 September  1 June 2026\n2026", said("2026-09-14", "14 September 2026")),
        (DAY, "Day: 20260914", said("2026-09-14", "20260914")),
        (DAY, "Expires March 30; 2021", said("2021-03-30", "March 30; 2021")),
        (NUMBER, "Summa 1968，00", said("1968.00", "1968，00")),
        (NUMBER, "Summa 1968·50", said("1968.50", "1968·50")),
        (NUMBER, "day,what,sum\n2026-01-04,Fuel,141.58", said("141.58")),
        (
            "{description: The address, type: text}",
            "Street   4 Mill Lane\nTown     Otley",
            said("4 Mill Lane, Otley"),
        ),
    ],
)
def test_a_true_reading_stands_wherever_a_person_would_find_it(column, text, answer):
    found = cell(column, text, answer)
    assert (found.value, found.status) == (answer["value"], Status.VERIFIED)


def test_a_text_with_a_word_dropped_is_not_on_the_page():
    found = cell("{description: The clause, type: text}", "Pets are not allowed here", said("Pets are allowed here"))
    assert found.value != "Pets are allowed here" or found.status is Status.REVIEW


def test_a_print_that_our_parser_reads_otherwise_goes_to_a_person_and_not_back_to_the_model():
    models, asked = recorded({"x": said("1.250")})
    found = outcome(view_with(x=NUMBER), "Paino  1.250\nHinta  12,50\nYht  1.012,50\n", models).row.cells["x"]
    assert (found.value, found.other, codes(found)[0], len(asked)) == ("1.250", "1250", "ambiguous", 1)


STATEMENT = """\
Statement to 31 October 2026

Day      What           Paid out      Paid in
10/02    Wages                        900.00
10/05    Rent           400.00
10/09    Gift box
10/13    Grocer         86.17
"""
LEDGER = view_with(
    lines="{description: Each line, items: {day: {type: date}, what: {type: text}, sum: {type: decimal}}}"
)
LINES = [
    {"day": "2026-10-02", "what": "Wages", "sum": "900.00"},
    {"day": "2026-10-05", "what": "Rent", "sum": "-400.00"},
    {"day": "2026-10-09", "what": "Gift box", "sum": None},
    {"day": "2026-10-13", "what": "Grocer", "sum": "-86.17"},
]


def test_a_statement_gets_its_years_and_the_signs_of_its_debit_column():
    models, asked = recorded({"lines": LINES})
    found = outcome(LEDGER, STATEMENT, models).row.cells["lines"]
    assert (found.value, found.status) == (LINES, Status.VERIFIED)
    assert "10/02 | Wages | | 900.00" in asked[0].prompt


def test_a_list_that_adds_up_and_leaves_out_a_line_is_not_verified():
    view = (
        LEDGER + "  end: {description: The sum, type: decimal, labels: [Balance]}\nrules:\n  - sum(lines.sum) = end\n"
    )

    def drops_a_line(question):
        return {"lines": LINES if question.purpose == "look" else LINES[:2] + LINES[3:], "end": "413.83"}

    found = outcome(view, STATEMENT + "\nBalance   413.83\n", model(drops_a_line)).row.cells["lines"]
    assert found.status is Status.REVIEW
