"""One correction is offered to the other rows of its layout."""

import pytest

from extraction.operations.review import decide
from tests.conftest import bill


@pytest.fixture
def in_review(desk):
    for n in range(3):
        desk.put(f"inbox/{n}.txt", bill(n) + f"\nOur file: X-77{n}\nDepot: North\n")
    desk.put("inbox/other.txt", "Reminder\n\nInvoice number: R-1\nOur file: X-999\n")
    desk.run(model="none")


def numbers(workspace):
    return [workspace.row(f"{name}.txt").cells["number"].value for name in (1, 2, "other")]


def test_fix_is_shown_in_the_layouts_other_rows_but_one_row_verifies_nothing(in_review, workspace):
    decide.correct(*workspace.at("0.txt"), "number", "X-770", "ann")
    assert numbers(workspace) == ["X-771", "X-772", "R-1"]
    assert workspace.row("1.txt").cells["number"].status == "review"


def test_undoing_a_fix_withdraws_it(in_review, workspace):
    decide.correct(*workspace.at("0.txt"), "number", "X-770", "ann")
    decide.undo(*workspace.at("0.txt"), "ann")
    assert numbers(workspace) == ["B-1001", "B-1002", "R-1"]


def test_fix_is_not_pressed_on_a_cell_that_a_person_decided(in_review, workspace):
    decide.approve(*workspace.at("1.txt"), "number", "bo")
    decide.correct(*workspace.at("0.txt"), "number", "X-770", "ann")
    assert numbers(workspace)[0] == "B-1001"
