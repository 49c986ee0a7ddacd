"""What a run does, and what a later run does not do again."""

import asyncio
import shutil
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import extraction
from extraction.core.records import Cell, Status
from extraction.operations.addressing import rows_of
from extraction.operations.commit import Change, commit
from extraction.operations.files import sources
from extraction.operations.run.batch import run_view
from extraction.operations.session import Options
from extraction.schema.load import load_view
from extraction.store import content, log, rows
from extraction.store.database import Store
from tests.conftest import bill, truthful


def decide(file, column, value):
    """A person's correction, made through the one function that changes rows."""
    with Store() as store:
        ((edition, head),) = rows_of(store, file)
        row = rows.load(store, head)
        row = replace(row, cells=row.cells | {column: Cell(value, Status.APPROVED)})
        assert commit(store, edition, [Change(head, row)], rows.Cause("reviewer", "corrected")) != [None]


def test_second_run_makes_no_call_and_gives_the_same_rows(desk):
    desk.bills(3)
    desk.put("inbox/misadds.txt", bill(7, total="999.00"))
    first = desk.rows()
    assert [row["status"] for row in first.values()] == ["verified"] * 3 + ["review"]
    assert first["000.txt"]["usage"]["calls"] > 0
    desk.endpoint.requests.clear()
    assert desk.rows() == first
    assert desk.endpoint.requests == []


def test_paths_may_be_files_folders_and_globs_and_each_file_gets_one_row(desk):
    for number, name in enumerate(["a/x.txt", "a/deep/y.txt", "b/z.txt", "b/other.md", "c [1].txt", "a/.hidden"]):
        desk.put(name, bill(number))
    grid = desk.run("a", "b/*.txt", "c [1].txt", desk.folder / "a/x.txt", model="none")
    assert grid.frame()["file"].to_list() == ["a/deep/y.txt", "a/x.txt", "b/z.txt", "c [1].txt"]


def test_running_on_the_current_folder_reads_neither_workspace_nor_view_nor_output(desk):
    desk.bills(1)
    for _ in range(2):
        assert list(desk.rows(".", model="none", workspace="work")) == ["000.txt"]


def test_url_is_fetched_and_a_dead_one_is_a_failed_row(desk):
    desk.bills(1)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory="inbox")) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        found = desk.rows(*(f"http://127.0.0.1:{server.server_port}/{name}" for name in ("000.txt", "gone.txt")))
        server.shutdown()
    assert found["000.txt"]["values"]["total"] == "119.50"
    assert found["gone.txt"]["status"] == "failed"
    assert "404" in found["gone.txt"]["problems"][0]["message"]


def test_bytes_at_a_workspace_path_are_run_like_a_file(desk):
    with Store(create=True) as store:
        inputs = sources.Inputs([sources.from_bytes("/incoming/a.txt", bill(1).encode())])
        run_view(store, load_view("view.yaml"), inputs, Options(model="none"))
    frame = extraction.Workspace().grid("Bills").frame()
    assert frame.select("file", "number").rows() == [("incoming/a.txt", "B-1001")]


def test_duplicate_names_its_original_follows_it_and_is_never_verified(desk):
    desk.put("inbox/a.txt", bill(1))
    desk.put("inbox/b.txt", bill(1))
    assert desk.run().verified()["file"].to_list() == ["inbox/a.txt"]
    decide("a.txt", "contact", "Someone Else")
    copy = desk.rows()["b.txt"]
    assert (copy["status"], copy["values"]["contact"], copy["usage"]["calls"]) == ("duplicate", "Someone Else", 0)
    assert "inbox/a.txt" in copy["problems"][0]["message"]


def test_duplicate_takes_over_when_its_original_changes(desk):
    desk.put("inbox/a.txt", bill(1))
    desk.put("inbox/b.txt", bill(1))
    desk.run()
    desk.put("inbox/a.txt", bill(2))
    assert desk.run().verified()["number"].to_list() == ["B-1002", "B-1001"]


def test_unreadable_files_fail_alone_and_so_do_their_copies(desk):
    desk.bills(1)
    desk.put("inbox/empty.pdf", b"")
    desk.put("inbox/empty too.pdf", b"")
    found = desk.rows()
    assert [row["status"] for row in found.values()] == ["verified", "failed", "failed"]
    assert "empty" in found["empty.pdf"]["problems"][0]["message"]


def test_moved_file_keeps_its_row_and_a_vanished_one_is_reported(desk):
    desk.bills(2)
    desk.run()
    desk.endpoint.requests.clear()
    (desk.folder / "inbox/000.txt").rename(desk.folder / "inbox/paid.txt")
    (desk.folder / "inbox/001.txt").unlink()
    with pytest.warns(UserWarning, match=r"Vanished.*inbox/001.txt"):
        desk.run()
    assert extraction.Workspace().grid("Bills").verified()["file"].to_list() == ["inbox/001.txt", "inbox/paid.txt"]
    assert desk.endpoint.requests == []


def test_project_copied_with_its_workspace_has_no_duplicates(desk, tmp_path, monkeypatch):
    desk.bills(2)
    desk.run()
    monkeypatch.chdir(shutil.copytree(desk.folder, tmp_path / "copy"))
    assert desk.run().frame()["status"].to_list() == ["verified"] * 2


def test_changed_file_gets_a_new_version_of_the_same_row(desk):
    desk.bills(1)
    desk.run()
    desk.put("inbox/000.txt", bill(0, net=200))
    assert desk.rows()["000.txt"]["values"]["net"] == "200.00"
    with Store() as store:
        ((_, head),) = rows_of(store, "000.txt")
        nets = [version.row.cells["net"].value for version in rows.versions(store, head.id) if version.row.cells]
        assert nets == ["100.00", "200.00"]
        assert store.one("SELECT count(*) FROM file_versions") == 2


def test_rewording_or_adding_a_column_reads_that_column_alone(desk):
    desk.bills(2)
    desk.run()
    for old, new, key in [
        ("Whom to ask about it", "The department that answers questions", "contact"),
        ("rules:", "  site: {description: The town of dispatch, type: text}\nrules:", "site"),
    ]:
        desk.endpoint.requests.clear()
        desk.edit_view(old, new)
        assert desk.run().verified().height == 2
        assert {tuple(request.keys) for request in desk.endpoint.requests if not request.is_look} == {(key,)}


def test_changed_rule_judges_again_with_no_call_for_cells_that_pass(desk):
    desk.bills(2)
    desk.run()
    desk.endpoint.requests.clear()
    desk.edit_view("rules:", "rules:\n  - total > 0")
    assert desk.run().verified().height == 2
    assert desk.endpoint.requests == []


def test_changed_rule_also_reaches_rows_outside_the_run_without_sending_them(desk):
    desk.bills(2)
    desk.run()
    desk.endpoint.requests.clear()
    desk.edit_view("rules:", "rules:\n  - total < 120")
    desk.run("inbox/000.txt")
    assert extraction.Workspace().grid("Bills").frame()["status"].to_list() == ["verified", "review"]
    assert desk.endpoint.requests == []


def test_model_takes_up_what_the_free_readers_left(desk):
    desk.bills(1)
    assert desk.rows(model="none")["000.txt"]["cells"]["contact"]["status"] == "review"
    assert desk.rows()["000.txt"]["status"] == "verified"
    assert desk.rows(model="none")["000.txt"]["status"] == "verified"


def test_better_model_gets_a_fresh_start_on_cells_in_review(desk):
    desk.bills(1)
    desk.endpoint.handler = lambda request: (
        truthful(request) | ({"contact": "Nobody"} if "contact" in request.keys else {})
    )
    assert desk.rows()["000.txt"]["status"] == "review"
    desk.endpoint.handler = truthful
    assert desk.rows(model="better", base_url=desk.endpoint.url)["000.txt"]["status"] == "verified"


def test_correction_survives_rewording_a_rule_and_another_model(desk):
    desk.bills(1)
    desk.run()
    decide("000.txt", "contact", "Front Desk")
    desk.edit_view("Whom to ask about it", "The department")
    desk.edit_view("rules:", "rules:\n  - total > 0")
    row = desk.rows(model="other", base_url=desk.endpoint.url)["000.txt"]
    assert (row["values"]["contact"], row["cells"]["contact"]["status"]) == ("Front Desk", "approved")


def test_correction_made_while_the_row_is_being_read_is_not_overwritten(desk):
    desk.bills(1)
    desk.run(model="none")

    def correct_then_answer(request):
        desk.endpoint.handler = truthful
        decide("000.txt", "number", "B-7")
        return truthful(request)

    desk.endpoint.handler = correct_then_answer
    row = desk.rows()["000.txt"]
    assert (row["status"], row["values"]["number"], row["values"]["contact"]) == ("verified", "B-7", "Accounts Desk")


def test_file_that_changes_after_a_decision_goes_back_to_a_person(desk):
    desk.bills(1)
    desk.run()
    decide("000.txt", "contact", "Front Desk")
    desk.put("inbox/000.txt", bill(0, net=900))
    row = desk.rows()["000.txt"]
    assert (row["status"], row["problems"][0]["code"]) == ("review", "file_changed")


def test_batch_labels_new_rows_and_leaves_last_months(desk):
    desk.bills(1)
    desk.run(model="none", batch="november")
    desk.bills(2)
    desk.run(model="none", batch="december")
    assert extraction.Workspace().grid("Bills", batch="december").frame()["file"].to_list() == ["inbox/001.txt"]


def test_events_come_once_and_the_logs_hold_no_document_text(desk):
    desk.put("inbox/misadds.txt", bill(7, total="999.00", contact="Quillfeather Desk"))
    desk.run()
    desk.run()
    with Store() as store:
        kinds = [event.kind for event in log.events(store)]
        logged = str(store.query("SELECT * FROM audit") + store.query("SELECT * FROM events"))
    assert (kinds.count("row.needs_review"), kinds.count("run.finished")) == (1, 2)
    assert "row.extracted" in logged
    assert "Quillfeather" not in logged and "999.00" not in logged


def test_replies_and_bytes_are_erased_by_document(desk):
    desk.bills(2)
    desk.run()
    with Store() as store:
        gone, kept = (rows_of(store, name)[0][1].hash for name in ("000.txt", "001.txt"))
        content.erase(store, gone)
        assert store.query("SELECT DISTINCT hash FROM replies") == [(kept,)]
        assert not list(store.root.rglob(gone))


def test_run_works_inside_a_notebooks_event_loop(desk):
    desk.bills(1)

    async def cell():
        return desk.run().verified().height

    assert asyncio.run(cell()) == 1
