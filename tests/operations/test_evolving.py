"""What a change to a view costs, and that people's work outlasts it."""

import pytest

from extraction.operations.review import decide

SITE = "  site: {description: The town that the goods were shipped from, type: text}\nrules:"


@pytest.fixture
def asked(desk, workspace):
    """After a run and a correction: gives the columns that the model has been asked for since."""
    desk.bills(2)
    desk.run()
    decide.correct(*workspace.at("000.txt"), "contact", "Front Desk", "ann")
    start = len(desk.endpoint.requests)
    return lambda: {key for request in desk.endpoint.requests[start:] if not request.is_look for key in request.keys}


def contacts(rows):
    return [(row["values"]["contact"], row["cells"]["contact"]["status"]) for row in rows.values()]


def test_added_column_alone_is_read(desk, asked):
    desk.edit_view("rules:", SITE)
    rows = desk.rows()
    assert asked() == {"site"}
    assert [(row["status"], row["values"]["site"]) for row in rows.values()] == [("verified", "Leeds")] * 2
    assert contacts(rows) == [("Front Desk", "approved"), ("Accounts Desk", "verified")]


def test_reworded_column_alone_is_read_again_except_where_a_person_decided(desk, asked):
    desk.edit_view("Whom to ask about it", "Who answers questions")
    rows = desk.rows()
    assert asked() == {"contact"}
    assert contacts(rows) == [("Front Desk", "approved"), ("Accounts Desk", "verified")]


def test_new_rule_that_every_row_passes_costs_no_call(desk, asked):
    desk.edit_view("rules:", "rules:\n  - total > net")
    assert {row["status"] for row in desk.rows().values()} == {"verified"}
    assert asked() == set()


def test_new_rule_that_a_correction_fails_holds_the_row_and_keeps_the_value(desk, asked):
    desk.edit_view("rules:", 'rules:\n  - contact != "Front Desk"')
    rows = desk.rows()
    assert [row["status"] for row in rows.values()] == ["review", "verified"]
    assert contacts(rows)[0] == ("Front Desk", "approved")
    assert asked() == set()
    desk.edit_view('\n  - contact != "Front Desk"', "")
    assert desk.rows()["000.txt"]["status"] == "verified"


def test_approved_row_gets_its_new_column_and_stays_approved(desk, workspace, asked):
    decide.approve(*workspace.at("001.txt"), None, "ann")
    desk.edit_view("rules:", SITE)
    row = desk.rows()["001.txt"]
    assert (row["status"], row["values"]["site"], row["cells"]["site"]["status"]) == ("approved", "Leeds", "verified")
    desk.edit_view("rules:", "rules:\n  - total > net")
    assert desk.rows()["001.txt"]["status"] == "approved"


def test_approval_does_not_vouch_for_a_new_cell_that_is_in_doubt(desk, workspace, asked):
    approved = workspace.at("001.txt")
    decide.approve(*approved, None, "ann")
    desk.edit_view("rules:", SITE)
    assert desk.rows(model="none")["001.txt"]["status"] == "review"
    assert decide.correct(*approved, "site", "Leeds", "bo").status == "approved"


def test_rejected_row_stays_rejected_and_costs_nothing(desk, workspace, asked):
    decide.reject(*workspace.at("001.txt"), None, "ann")
    desk.edit_view("rules:", SITE)
    assert desk.rows("inbox/001.txt")["001.txt"]["status"] == "rejected"
    assert asked() == set()


def test_correction_outlasts_a_change_of_its_columns_type(desk, workspace, asked):
    decide.correct(*workspace.at("001.txt"), "number", "0042", "ann")
    desk.edit_view("The invoice number, type: text", "The invoice number, type: integer")
    assert desk.rows()["001.txt"]["values"]["number"] == 42
