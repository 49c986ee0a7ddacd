"""A workspace that the last release wrote opens whole, and its next run keeps what people did in it."""

import json
import re
import zipfile

import pytest

from extraction.operations.access import keys
from extraction.operations.run import plan
from extraction.store import database, lessons, views
from extraction.store.database import Store
from tests.release.make_workspace import ARCHIVE, REPORTS, parsed


@pytest.fixture
def printed(desk):
    """What the release printed of the workspace, which is now the desk's."""
    with zipfile.ZipFile(ARCHIVE) as archive:
        archive.extractall(desk.folder)
    return json.loads((desk.folder / "printed.json").read_text(encoding="utf-8"))


def narrowed(today, released):
    """Today's output less the fields that it has gained."""
    if isinstance(today, dict) and isinstance(released, dict):
        return {key: narrowed(today[key], released[key]) for key in released if key in today}
    if isinstance(today, list) and isinstance(released, list) and len(today) == len(released):
        return [narrowed(*pair) for pair in zip(today, released, strict=True)]
    return today


@pytest.mark.parametrize("writable", [True, False])
def test_rows_open_as_stored_with_every_released_field(desk, metaviews, printed, monkeypatch, writable):
    monkeypatch.setattr(database.os, "access", lambda *_: writable)
    assert metaviews("export", "out.jsonl").status == 0
    released = desk.exported("rows.jsonl")
    assert {row["status"] for row in released.values()} == {
        *("verified", "review", "approved", "rejected", "duplicate", "failed")
    }
    assert narrowed(desk.exported(), released) == released
    assert desk.exported().keys() == released.keys()


@pytest.mark.parametrize("report", REPORTS)
def test_commands_print_what_the_release_printed(metaviews, printed, report):
    assert printed[report]
    assert narrowed(parsed(metaviews(*REPORTS[report]).out), printed[report]) == printed[report]


def test_key_and_lessons_are_kept(printed):
    with Store() as store:
        assert keys.authenticate(store, printed["key"]).role == "reviewer"
        assert len(lessons.between(store, views.id_of(store, "Bills"))) >= 8


def test_released_decisions_can_be_undone(metaviews, printed):
    wrong = next(cell for cell in printed["audit"]["cells"] if cell["right"] is False)
    assert metaviews("undo", wrong["file"], wrong["column"]).status == 0
    audit = json.loads(metaviews("audit", "--json").out)
    assert (audit["checked"], audit["wrong"]) == (1, 0)


def decisions(rows):
    theirs = ("approved", "rejected")
    cells = ((file, name, cell, row) for file, row in rows.items() for name, cell in row["cells"].items())
    on_cells = {(file, name, c["status"], row["values"][name]) for file, name, c, row in cells if c["status"] in theirs}
    return on_cells, {file: row["status"] for file, row in rows.items() if row["status"] in theirs}


def test_next_run_judges_every_row_again_keeps_decisions_and_counts_the_changes(desk, metaviews, printed, monkeypatch):
    monkeypatch.setattr(plan, "LOOP_VERSION", plan.LOOP_VERSION + 1)
    desk.edit_view("rules:", "rules:\n  - net < 125")  # so that some verdicts change, whatever the engine does
    said = metaviews("run", "view.yaml", "inbox/000.txt", "--model", "none")
    metaviews("export", "out.jsonl")
    released, today = desk.exported("rows.jsonl"), desk.exported()
    assert decisions(today) == decisions(released)
    same = [file for file in released if released[file]["status"] not in ("duplicate", "failed") and file in today]
    same = [file for file in same if "part" not in today[file]]
    changed = sum(
        cell["status"] != today[f]["cells"][name]["status"] for f in same for name, cell in released[f]["cells"].items()
    )
    assert changed > 0
    assert re.search(rf"{len(same)} rows .* {changed} cells changed status", " ".join(said.err.split()))
    assert "changed status" not in metaviews("run", "view.yaml", "inbox", "--model", "none").err


def test_upgrade_alone_reaches_rows_that_the_run_does_not_name_and_sends_none_of_them(desk, printed, monkeypatch):
    monkeypatch.setattr(plan, "LOOP_VERSION", plan.LOOP_VERSION + 1)
    desk.run("inbox/000.txt")
    assert not any("B-1003" in request.prompt for request in desk.endpoint.requests)
    with Store() as store:
        assert store.one("SELECT count(DISTINCT engine) FROM rows WHERE status NOT IN ('failed', 'duplicate')") == 1


def test_upgrade_splits_a_stack_unless_a_person_has_decided_on_it(desk, printed, monkeypatch):
    monkeypatch.setattr(plan, "LOOP_VERSION", plan.LOOP_VERSION + 1)
    frame = desk.run("inbox/two.txt", "inbox/two-decided.txt").frame()
    assert frame["file", "status"].rows() == [
        ("inbox/two-decided.txt", "review"),
        ("inbox/two.txt#1", "verified"),
        ("inbox/two.txt#2", "verified"),
    ]
