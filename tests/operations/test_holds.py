"""Rules across rows and tables, and sign-off."""

import pytest

from extraction import MetaviewsError
from extraction.operations.files import folders
from extraction.operations.files.forget import forget
from extraction.operations.review import decide
from tests.conftest import VIEW, bill

UNIQUE = VIEW + "unique: [[contact, number]]\n"
LOOKUP = VIEW + "lookups: [{file: lists/known.csv, columns: {contact: Name, net: Agreed price}}]\n"


def codes(row):
    return [problem["code"] for problem in row["problems"]]


@pytest.fixture
def billed_twice(desk):
    desk.put("view.yaml", UNIQUE)
    desk.put("inbox/march.txt", bill(1))
    desk.run()
    desk.put("inbox/april.txt", bill(1, net=500, contact="ACCOUNTS  DESK"))
    return desk.rows()


def test_newcomer_with_the_same_values_is_held_and_names_the_earlier_row(billed_twice):
    earlier, newcomer = billed_twice["march.txt"], billed_twice["april.txt"]
    assert (earlier["status"], newcomer["status"], codes(newcomer)) == ("verified", "review", ["not_unique"])
    assert newcomer["problems"][0]["message"].startswith("inbox/march.txt already has")
    assert [(cell["status"], cell["attempts"]) for cell in map(newcomer["cells"].get, ["number", "net"])] == [
        ("review", 0),
        ("verified", 0),
    ]


def test_the_two_rows_keep_their_order_when_the_view_changes(desk, billed_twice):
    desk.edit_view("net + tax = total", "abs(net + tax - total) < 1")
    assert [row["status"] for row in desk.rows().values()] == ["review", "verified"]


def test_rows_from_before_the_rule_come_first(desk):
    desk.put("old/z.txt", bill(1))
    desk.run("old")
    desk.put("view.yaml", UNIQUE)
    desk.put("inbox/a.txt", bill(1, net=500))
    assert codes(desk.rows()["a.txt"]) == ["not_unique"]
    assert desk.rows("old")["z.txt"]["status"] == "verified"


def test_hold_follows_the_earlier_row_through_rejection_and_undo(billed_twice, workspace):
    decide.reject(*workspace.at("march.txt"), None, "ann")
    assert workspace.statuses("march.txt", "april.txt") == ["rejected", "verified"]
    decide.undo(*workspace.at("march.txt"), "ann")
    assert workspace.statuses("march.txt", "april.txt") == ["verified", "review"]


@pytest.mark.parametrize("way", ["corrected", "forgotten", "replaced"])
def test_hold_clears_when_the_earlier_row_gives_up_the_values(desk, billed_twice, workspace, way):
    if way == "corrected":
        decide.correct(*workspace.at("march.txt"), "number", "B-7", "ann")
    elif way == "forgotten":
        forget(workspace.store, "march.txt", "ann")
    else:
        desk.put("inbox/march.txt", bill(22))
        desk.run("inbox/march.txt")
    row = workspace.row("april.txt")
    assert (row.status, row.problems, row.cells["number"].status) == ("verified", (), "verified")


def test_row_that_is_corrected_into_a_clash_is_the_newcomer(desk, workspace):
    desk.put("view.yaml", UNIQUE)
    desk.bills(2)
    desk.run()
    decide.correct(*workspace.at("000.txt"), "number", "b 1001", "ann")
    assert workspace.statuses("000.txt", "001.txt") == ["review", "verified"]


def test_approving_a_repeat_takes_a_note_and_the_whole_row(billed_twice, workspace):
    april = workspace.at("april.txt")
    with pytest.raises(decide.NoteNeeded, match="already has"):
        decide.approve(*april, None, "ann")
    for column in ("number", "contact"):
        assert decide.approve(*april, column, "ann", "Read right").status == "review"
    assert decide.approve(*april, None, "ann", "A second delivery").status == "approved"


def test_changed_lookup_file_is_judged_again_without_a_call(desk):
    desk.put("view.yaml", LOOKUP)
    desk.bills(2)
    desk.put("lists/known.csv", "\ufeffOur contacts;\r\n\r\nNAME ;Agreed Price\r\naccounts desk;100,00\r\n")
    rows = desk.rows()
    assert [row["status"] for row in rows.values()] == ["verified", "review"]
    assert 'its line 4 has net "100,00"' in rows["001.txt"]["problems"][0]["message"]
    assert rows["001.txt"]["cells"]["net"]["attempts"] == 0
    asked = len(desk.endpoint.requests)
    desk.put("lists/known.csv", "Name,Agreed price\nAccounts Desk,110\n")
    desk.run("inbox/001.txt")
    assert [row["status"] for row in desk.rows().values()] == ["review", "verified"]
    assert len(desk.endpoint.requests) == asked


@pytest.mark.parametrize(
    ("text", "cause"),
    [(None, "cannot read"), ("Name,Price\nA,1\n", 'no column "Agreed price"'), ("Name,Agreed price\nA,tbd\n", "csv:2")],
)
def test_unusable_lookup_file_stops_the_run_before_any_call(desk, text, cause):
    desk.put("view.yaml", LOOKUP)
    desk.bills(1)
    if text:
        desk.put("lists/known.csv", text)
    with pytest.raises(MetaviewsError, match=cause):
        desk.run()
    assert not desk.endpoint.requests


def test_correction_made_while_the_lookup_file_is_away_holds_only_its_row(desk, workspace):
    desk.put("view.yaml", LOOKUP)
    desk.bills(2)
    known = desk.put("lists/known.csv", "Name,Agreed price\nAccounts Desk,100\nAccounts Desk,110\n")
    desk.run()
    away = known.rename("away.csv")
    decide.correct(*workspace.at("000.txt"), "number", "B-7", "ann")
    assert workspace.statuses("000.txt", "001.txt") == ["review", "verified"]
    away.rename(known)
    assert desk.rows()["000.txt"]["status"] == "verified"


def test_lookup_table_can_be_kept_in_the_workspace(desk, workspace):
    desk.put("view.yaml", LOOKUP.replace("lists/known.csv", '"workspace:lists/known.csv"'))
    desk.bills(1)
    for price, status in ((999, "review"), (100, "verified")):
        folders.write(workspace.store, "lists/known.csv", b"Name;Agreed price\nAccounts Desk;%d\n" % price, "ann")
        assert desk.rows()["000.txt"]["status"] == status


def test_lookup_at_warn_level_reports_and_does_not_hold(desk):
    desk.put("view.yaml", LOOKUP.replace("}}]", "}, level: warn, message: New price}]"))
    desk.bills(1)
    desk.put("lists/known.csv", "Name,Agreed price\n")
    row = desk.rows()["000.txt"]
    assert (row["status"], row["problems"][0]["message"][:10]) == ("verified", "New price:")


def test_sign_off_holds_a_verified_row_until_a_person_approves_those_values(desk, workspace):
    desk.put("view.yaml", VIEW + "sign_off: total > 125\n")
    desk.bills(2)
    assert [codes(row) for row in desk.rows().values()] == [[], ["sign_off"]]
    big = workspace.at("001.txt")
    assert decide.approve(*big, None, "ann").status == "approved"
    assert decide.correct_all(*big, {"net": "900", "total": "919.50"}, "bo").status == "review"
    assert decide.correct_all(*big, {"net": "10", "total": "29.50"}, "bo").status == "verified"
