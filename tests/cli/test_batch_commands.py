"""doctor, run --dry-run, and Ctrl-C before the work has begun."""

import json
import re
import signal
import sqlite3
import threading

import pytest

from extraction.operations.files import intake
from tests.conftest import bill, truthful
from tests.models.asking import reads_the_sample
from tests.scripted import error


def test_doctor_says_what_works_and_fails_where_a_run_would(desk, metaviews):
    desk.endpoint.handler = reads_the_sample
    found = json.loads(metaviews("doctor", "--json", *desk.flags).out)
    passed = {one["check"] for one in found if one["level"] == "ok"}
    assert passed == {"connection", "output", "reading", "context", "pictures"}
    desk.endpoint.handler = lambda request: error(401, "bad key")
    refused = metaviews("doctor", *desk.flags)
    assert (refused.status, "wants a key" in refused.out) == (1, True)
    assert not (desk.folder / ".metaviews").exists()


def test_dry_run_sends_and_writes_nothing_and_foresees_the_first_readings(desk, metaviews):
    desk.bills(3)
    said = metaviews("run", "view.yaml", "inbox", "--dry-run", "--out", "out.csv", *desk.flags).out
    assert "3 files: 3 new" in said
    assert (desk.endpoint.requests, {path.name for path in desk.folder.iterdir()}) == ([], {"inbox", "view.yaml"})
    calls, tokens = re.search(r"About (\d+) model calls, ([\d,]+) prompt", said).groups()
    rows = desk.rows(max_attempts=0).values()
    assert int(calls) == len(desk.endpoint.requests)
    assert 0.7 < int(tokens.replace(",", "")) / sum(row["usage"]["prompt_tokens"] for row in rows) < 1.6


def test_dry_run_tells_new_from_changed_from_done_and_leaves_the_workspace_alone(desk, metaviews):
    def dry_run():
        return metaviews("run", "view.yaml", "inbox", "--dry-run", *desk.flags).out

    desk.bills(3)
    desk.run()
    assert "3 up to date" in dry_run() and "No model call" in dry_run()
    database = sqlite3.connect(".metaviews/workspace.sqlite")
    changes = database.execute("PRAGMA data_version").fetchone()
    for name, number in (("000", 50), ("copy", 1), ("new", 60)):
        desk.put(f"inbox/{name}.txt", bill(number))
    assert "2 up to date, 1 changed, 1 duplicate, 1 new" in dry_run()
    desk.edit_view("Whom to ask about it", "The department")
    assert "2 unfinished" in dry_run()
    assert database.execute("PRAGMA data_version").fetchone() == changes
    database.close()


def test_ctrl_c_ends_a_compile_that_waits_for_the_model(desk, metaviews):
    import polars  # noqa: F401 (its signal handler is what makes an untimed wait deaf)

    desk.bills(1)
    desk.put("view.yaml", "columns:\n  zorp: Zorp blen\n")
    released, gave_up = threading.Event(), []

    def hang(request):
        signal.raise_signal(signal.SIGINT)
        gave_up.append(not released.wait(30))
        return truthful(request)

    desk.endpoint.handler = hang
    finished = metaviews("run", "view.yaml", "inbox", *desk.flags)
    released.set()
    assert (finished.status, "interrupted" in finished.err, any(gave_up)) == (1, True, False)


def test_ctrl_c_during_intake_is_not_swallowed_and_the_same_command_finishes(desk, monkeypatch):
    desk.bills(5)
    read = intake._read

    def interrupted(store, source):
        if source.path.endswith("003.txt"):
            raise KeyboardInterrupt
        return read(store, source)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(intake, "_CHUNK", 2)
        patch.setattr(intake, "_read", interrupted)
        desk.rows()
    assert not (desk.folder / "out.jsonl").exists()
    assert [row["status"] for row in desk.rows().values()] == ["verified"] * 5
