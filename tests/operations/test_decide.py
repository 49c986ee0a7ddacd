"""Correcting, approving, rejecting and undoing."""

import pytest

from extraction.core.errors import UsageError
from extraction.core.records import Status
from extraction.operations.review import decide
from extraction.operations.review.candidates import candidates
from extraction.operations.review.history import history
from extraction.operations.review.re_extract import ALLOWANCE, re_extract
from extraction.operations.session import Options
from tests.conftest import bill


@pytest.fixture
def misadded(desk, workspace):
    desk.put("inbox/a.txt", bill(1, total="999.00"))
    assert desk.rows()["a.txt"]["status"] == "review"
    return workspace.at("a.txt")


@pytest.fixture
def sound(desk, workspace):
    desk.put("inbox/a.txt", bill(1))
    assert desk.rows()["a.txt"]["status"] == "verified"
    return workspace.at("a.txt")


def test_correction_is_typed_and_frees_the_other_operands_of_its_rule(misadded):
    row = decide.correct(*misadded, "total", "129,50", "ann")
    assert (row.status, row.cells["total"].value, row.cells["total"].status) == ("verified", "129.50", "approved")
    assert row.cells["net"].status == "verified"


def test_value_of_the_wrong_type_is_refused_and_nothing_is_saved(misadded):
    with pytest.raises(UsageError, match="takes a number"):
        decide.correct(*misadded, "total", "lots", "ann")
    assert len(history(*misadded)) == 1


def test_correction_that_breaks_a_rule_sends_the_row_to_review(sound):
    row = decide.correct(*sound, "total", 1295, "ann")
    assert row.status == "review"
    assert [problem.code for problem in row.cells["net"].problems] == ["rule_failed"]


def test_correction_that_no_other_cell_could_mend_takes_a_note(misadded):
    values = {"net": 1, "tax": 1, "total": 3}
    with pytest.raises(decide.NoteNeeded):
        decide.correct_all(*misadded, values, "ann")
    assert decide.correct_all(*misadded, values, "ann", "as agreed").status == "verified"


def test_approving_past_a_failing_rule_takes_a_note(misadded):
    with pytest.raises(decide.NoteNeeded, match=r"999\.00"):
        decide.approve(*misadded, None, "ann", " ")
    row = decide.approve(*misadded, None, "ann", "The seller misadded")
    assert {row.status, *(cell.status for cell in row.cells.values())} == {Status.APPROVED}
    assert (history(*misadded)[-1].actor, history(*misadded)[-1].note) == ("ann", "The seller misadded")


def test_correcting_an_approved_row_takes_its_approval_back(sound):
    decide.approve(*sound, None, "ann")
    assert decide.correct(*sound, "contact", "Bo", "bo").status == "verified"


def test_rejected_cell_holds_its_row_and_is_not_approved_along_with_it(sound):
    assert decide.reject(*sound, "contact", "ann").status == "review"
    with pytest.raises(UsageError, match="contact was rejected"):
        decide.approve(*sound, None, "ann")


def test_undo_walks_back_one_decision_at_a_time(misadded):
    decide.correct(*misadded, "total", "129.50", "ann")
    decide.correct(*misadded, "contact", "Bo", "ann")
    decide.reject(*misadded, None, "ann")
    rows = [decide.undo(*misadded, "ann") for _ in range(3)]
    assert [(row.status, row.cells["total"].value, row.cells["contact"].value) for row in rows] == [
        ("verified", "129.50", "Bo"),
        ("verified", "129.50", "Accounts Desk"),
        ("review", "999.00", "Accounts Desk"),
    ]
    with pytest.raises(UsageError, match="to undo"):
        decide.undo(*misadded, "ann")


def test_restoring_a_version_brings_back_its_decisions(misadded):
    decide.correct(*misadded, "total", "129.50", "ann")
    decide.undo(*misadded, "ann")
    assert decide.restore(*misadded, 2, "ann").cells["total"].value == "129.50"
    with pytest.raises(UsageError, match="no version 9"):
        decide.restore(*misadded, 9, "ann")


def test_edit_of_a_version_that_is_no_longer_the_latest_is_refused(sound):
    decide.correct(*sound, "contact", "Ann", "ann", seen=1)
    with pytest.raises(decide.StaleEdit):
        decide.correct(*sound, "contact", "Bo", "bo", seen=1)


def test_preview_checks_the_rules_and_saves_nothing(misadded):
    assert decide.preview(*misadded, {"total": "129.50"}).status == "verified"
    assert len(history(*misadded)) == 1


def test_history_of_a_column_lists_only_its_own_changes(misadded):
    decide.correct(*misadded, "contact", "Bo", "bo")
    decide.correct(*misadded, "total", "129.50", "ann", "typo")
    assert [(e.version, e.action, e.summary) for e in history(*misadded, "total")] == [
        (1, "extracted", "read: total = 999.00"),
        (3, "corrected", "total: 999.00 -> 129.50"),
    ]


def test_candidates_are_the_other_values_on_the_page(sound):
    found = dict(candidates(*sound, "total"))
    assert "129.50" not in found
    assert found["110.00"].quote == "110.00"


def test_rejecting_a_copy_does_not_reject_its_original(desk, workspace, sound):
    desk.put("inbox/b.txt", bill(1))
    desk.run()
    with pytest.raises(UsageError, match="same bytes as inbox/a"):
        decide.reject(*workspace.at("b.txt"), None, "ann")


def test_unreadable_file_can_be_rejected_or_typed_in(desk, workspace):
    desk.put("inbox/a.pdf", b"%PDF-1.7 nothing")
    assert desk.rows()["a.pdf"]["status"] == "failed"
    row = workspace.at("a.pdf")
    assert decide.reject(*row, None, "ann").status == "rejected"
    assert decide.undo(*row, "ann").status == "failed"
    decide.correct_all(*row, {"number": "B-1", "net": 1, "tax": 1, "total": 2}, "ann")
    assert desk.rows()["a.pdf"]["values"]["total"] == "2"
    decide.approve(*row, None, "ann")
    assert desk.rows()["a.pdf"]["status"] == "approved"


def reopen(desk, row, column="total", url=None):
    return re_extract(*row, column, Options("scripted", url or desk.endpoint.url), "agent", "looks wrong")


def test_re_extraction_asks_afresh_until_its_allowance_is_spent(desk, sound):
    for _ in range(ALLOWANCE):
        asked = len(desk.endpoint.requests)
        assert not reopen(desk, sound).escalated
        assert len(desk.endpoint.requests) > asked
    asked = len(desk.endpoint.requests)
    reopened = reopen(desk, sound)
    assert (reopened.escalated, reopened.row.status, len(desk.endpoint.requests)) == (True, "review", asked)
    assert reopen(desk, sound).escalated


def test_re_extraction_leaves_a_persons_cell_alone(desk, sound):
    decide.approve(*sound, "total", "ann")
    with pytest.raises(UsageError, match="a person has decided"):
        reopen(desk, sound)
