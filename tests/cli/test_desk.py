"""The commands with which a person defines a view and works through its review."""

import json

import pytest

import extraction
from tests.conftest import bill
from tests.scripted import error


@pytest.fixture
def closing(desk):
    desk.put("inbox/a.txt", bill(1, total="999.00"))
    desk.put("inbox/b.txt", bill(2))
    desk.run(batch="2026-12")


def test_status_says_what_holds_rows_in_review(closing, metaviews):
    (view,) = json.loads(metaviews("status", "--json", "--batch", "2026-12").out)["views"]
    assert (view["statuses"], view["waiting"]) == ({"verified": 1, "review": 1}, ["inbox/a.txt"])
    assert view["reasons"] == [{"code": "rule_failed", "rows": 1, "columns": ["net", "tax", "total"]}]
    assert "Next: metaviews explain inbox/a.txt" in metaviews("status").out
    assert "The batches are 2026-12" in metaviews("status", "--batch", "2026-21").err


def test_views_are_listed_with_or_without_a_workspace(desk, metaviews):
    assert "payables" in metaviews("views").out
    desk.bills(1)
    desk.run(model="none")
    (view,) = json.loads(metaviews("views", "--json").out)["views"]
    assert (view["name"], view["rows"], view["columns"]["total"]) == ("Bills", 1, "decimal")


def test_correction_shows_in_the_history_and_can_be_undone(closing, metaviews):
    assert "total: 999.00 -> 129.50" in metaviews("correct", "a.txt", "Total", "129,50", "--note", "By phone").out
    assert "inbox/a.txt: review" in metaviews("undo", "a.txt").out
    assert "inbox/a.txt: verified" in metaviews("undo", "a.txt", "--to", 2).out
    history = json.loads(metaviews("history", "a.txt", "total", "--json").out)
    assert [entry["action"] for entry in history] == ["extracted", "corrected", "undone", "restored"]
    assert history[1]["note"] == "By phone"


def test_negative_amount_is_a_value_and_a_mistyped_option_is_not(closing, metaviews):
    assert "-> -110.00" in metaviews("correct", "a.txt", "net", "-110.00").out
    assert metaviews("correct", "a.txt", "contact", "--nose").status == 2


def test_approval_past_a_rule_asks_for_a_note_that_is_shown_as_text(closing, metaviews):
    refused = metaviews("approve", "a.txt")
    assert (refused.status, "--note" in refused.err) == (2, True)
    assert "approved" in metaviews("approve", "a.txt", "--note", "[red]ok\x1b[2J").out
    assert "[red]ok\\x1b[2J" in metaviews("history", "a.txt").out


def test_re_extraction_with_the_endpoint_refusing_changes_nothing(desk, closing, metaviews):
    desk.endpoint.handler = lambda _: error(401)
    assert metaviews("re-extract", "b.txt", "total", *desk.flags).status == 1
    assert len(json.loads(metaviews("history", "b.txt", "--json").out)) == 1


def test_file_in_two_views_must_be_told_apart(desk, closing, metaviews):
    desk.edit_view("name: Bills", "name: Other")
    desk.run(model="none")
    assert "--view" in metaviews("reject", "a.txt").err
    assert "rejected" in metaviews("reject", "a.txt", "--view", "bills").out


def test_forget_says_that_the_original_is_still_there(closing, metaviews):
    assert "a.txt is still there" in metaviews("forget", "a.txt").out
    assert metaviews("history", "a.txt").status == 2


def test_drafted_view_runs_and_never_overwrites_a_file(desk, metaviews):
    desk.bills(1)
    assert metaviews("new", "the invoice number and the total with tax", "--out", "mine.yaml").status == 0
    assert "119.50" in metaviews("run", "mine.yaml", "inbox", "--model", "none").out
    assert metaviews("new", "--from", "invoices", "--out", "mine.yaml").status == 2
    assert "name: mine" in (desk.folder / "mine.yaml").read_text(encoding="utf-8")


def test_undo_that_names_a_cell_takes_back_no_other_decision(closing, metaviews):
    metaviews("correct", "a.txt", "total", "129.50")
    metaviews("correct", "a.txt", "contact", "Sales Desk")
    refused = metaviews("undo", "a.txt", "total")
    assert refused.status == 2 and "was not on total" in refused.err
    assert metaviews("undo", "a.txt", "contact").status == 0
    assert extraction.Workspace().grid("Bills").undo("a.txt", "total").frame()["status"].to_list() == ["review"]


@pytest.mark.parametrize("name", ["Bills", "bills", "view", "view.yaml", "./view.yaml"])
def test_view_can_be_named_as_it_was_run(closing, metaviews, name):
    assert json.loads(metaviews("query", "select count(*) as n from rows", "--view", name, "--json").out) == [{"n": 2}]


def test_built_in_name_finds_its_view_unless_two_views_came_from_it(desk, metaviews):
    desk.bills(1)
    extraction.run("receipts", "inbox", model="none", quiet=True)
    assert extraction.Workspace().grid("receipts").frame().height == 1
    desk.run(model="none")
    desk.edit_view("name: Bills", "name: Others")
    desk.run(model="none")
    assert "no view called" in metaviews("status", "view.yaml").err


def test_export_takes_out_as_run_does(closing, desk, metaviews):
    assert metaviews("export", "--out", "out.jsonl").status == 0
    assert set(desk.exported()) == {"a.txt", "b.txt"}
    assert metaviews("export").status == metaviews("export", "a.csv", "--out", "b.csv").status == 2


def test_re_extract_can_be_spelled_as_in_python(closing, desk, metaviews):
    desk.endpoint.requests.clear()
    assert metaviews("re_extract", "b.txt", "total", *desk.flags).status == 0
    assert desk.endpoint.requests


def test_explain_tells_an_approval_apart_from_the_readings(closing, metaviews):
    metaviews("approve", "a.txt", "--note", "Pay as printed")
    readings, _, approval = metaviews("explain", "a.txt", "total").out.partition("  Approval\n")
    assert "person" not in readings and approval.startswith("    despite net + tax is 129.50")
    assert "999.00, approved (Pay as printed)" in approval
