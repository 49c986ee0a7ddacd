"""Whatever stops a run, every file has a row and the same command finishes the work."""

import itertools
import os
import random
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import extraction
from extraction.grid import export
from extraction.loop.knowledge import Knowledge
from extraction.models import channel
from extraction.models.question import Reply
from extraction.operations.run import settler
from extraction.store import log, replies
from extraction.store.database import Store
from tests.conftest import bill, truthful
from tests.scripted import DROP, completion, error


def statuses(rows):
    return {row["status"] for row in rows.values()}


def events():
    with Store() as store:
        return [event.kind for event in log.events(store)]


def test_outage_leaves_rows_pending_and_the_same_command_finishes_them(desk):
    desk.bills(12)
    desk.endpoint.handler = lambda request: error(401, "bad key")
    with pytest.raises(extraction.MetaviewsError):
        desk.rows()
    assert (len(desk.exported()), statuses(desk.exported())) == (12, {"pending"})
    assert events()[-1] == "run.failed"
    desk.endpoint.handler = truthful
    assert statuses(desk.rows()) == {"verified"}


def test_spent_budget_leaves_rows_pending(desk):
    desk.bills(12)
    with pytest.warns(UserWarning, match="budget"):
        stopped = desk.rows(budget_tokens=600)
    assert len(stopped) == 12
    assert "pending" in statuses(stopped) and "review" not in statuses(stopped)
    assert events()[-1] == "run.budget_spent"
    assert statuses(desk.rows()) == {"verified"}


def test_row_is_not_vouched_for_under_an_old_view_when_the_run_stops(desk):
    desk.bills(12)
    desk.run()
    desk.edit_view("Whom to ask about it", "The department")
    desk.endpoint.handler = lambda request: error(401, "bad key")
    with pytest.raises(extraction.MetaviewsError):
        desk.rows()
    assert statuses(desk.exported()) == {"pending"}
    assert {row["cells"]["contact"]["status"] for row in desk.exported().values()} == {"pending"}


def test_full_disk_is_one_clear_error_and_loses_nothing(desk, monkeypatch):
    desk.bills(12)

    def keep_on_a_full_disk(store, *_):
        store.query("PRAGMA max_page_count = 1")
        store.query("INSERT INTO parses VALUES ('', 0, zeroblob(1000000))")

    with monkeypatch.context() as patch:
        patch.setattr(replies, "keep", keep_on_a_full_disk)
        with pytest.raises(extraction.MetaviewsError, match=r"disk is full.*repeat the command"):
            desk.run()
    assert statuses(desk.rows()) == {"verified"}


def test_two_runs_at_once_pay_once(desk):
    desk.bills(6)
    with ThreadPoolExecutor(2) as pool:
        heights = list(pool.map(lambda _: desk.run().verified().height, range(2)))
    together = len(desk.endpoint.requests)
    desk.run(workspace="alone")
    assert heights == [6, 6]
    assert len(desk.endpoint.requests) == 2 * together


def test_document_that_trips_a_bug_fails_alone(desk, monkeypatch):
    desk.bills(3)
    settle = settler.settle

    def buggy(view, jobs, *rest):
        assert not any("B-1001" in job.document.text for job in jobs)
        return settle(view, jobs, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(settler, "settle", buggy)
        assert [row["status"] for row in desk.rows().values()] == ["verified", "failed", "verified"]
    assert statuses(desk.rows()) == {"verified"}


def test_what_each_row_knows_depends_on_neither_timing_nor_an_interruption(desk, monkeypatch):
    desk.bills(40)
    dice, seen, settle = random.Random(1), {}, settler.settle

    class Remembering(tuple):
        def taught(self, lessons):
            return Remembering((*self, *lessons))

    def observed(view, jobs, knowledge, models):
        time.sleep(dice.random() / 20)
        if len(seen) >= stop_after:
            raise KeyboardInterrupt
        seen.update({job.subject: knowledge for job in jobs})
        outcomes = settle(view, jobs, Knowledge(), models)
        return [type(outcome)(outcome.row, job.subject) for job, outcome in zip(jobs, outcomes, strict=True)]

    monkeypatch.setattr(settler, "settle", observed)
    monkeypatch.setattr("extraction.operations.run.driver.Knowledge", Remembering)
    stop_after = 1000
    desk.run(workspace="undisturbed")
    undisturbed, stop_after = dict(seen), 12
    seen.clear()
    with pytest.raises(KeyboardInterrupt):
        desk.run()
    stop_after = 1000
    desk.run()
    assert seen == undisturbed
    assert sorted({len(known) for known in seen.values()}) == [0, 4, 8, 16, 24]


@pytest.mark.parametrize("ending", ["kill"] + (["interrupt"] if os.name == "posix" else []))
def test_ended_process_gives_the_same_grid_and_repeats_only_calls_in_flight(desk, ending):
    for number in range(6):
        desk.put(f"inbox/{number}.txt", bill(number, contact=f"Desk {'ABCDEF'[number]}"))
    undisturbed = desk.rows(workspace="undisturbed", concurrency=1)
    needed = len(desk.endpoint.requests)
    calls, reached, ended = itertools.count(1), threading.Event(), threading.Event()

    def hang_on_the_third(request):
        if next(calls) == 3:
            reached.set()
            ended.wait(60)
        return truthful(request)

    desk.endpoint.handler = hang_on_the_third
    command = ["run", "view.yaml", "inbox", "--out", "stopped.jsonl", "--concurrency", "1", *desk.flags]
    with subprocess.Popen([sys.executable, "-m", "extraction", *command], stderr=subprocess.PIPE, text=True) as process:
        assert reached.wait(60)
        process.kill() if ending == "kill" else process.send_signal(signal.SIGINT)
        _, said = process.communicate(timeout=60)
    ended.set()
    if ending == "interrupt":
        assert (process.returncode, len(desk.exported("stopped.jsonl"))) == (1, 6)
        assert "interrupted" in said and "Traceback" not in said
    assert desk.rows(concurrency=1) == undisturbed
    assert len(desk.endpoint.requests) <= 2 * needed + 2  # the call in flight, and a reply that was being stored


@pytest.mark.parametrize(
    "fault", [error(429, headers={"Retry-After": "0"}), error(503), DROP], ids=["429", "503", "dropped"]
)
def test_passing_faults_leave_no_trace_and_lasting_ones_leave_rows_pending_not_in_review(desk, monkeypatch, fault):
    monkeypatch.setattr(channel, "FIRST_WAIT", 0.001)
    desk.bills(3)
    undisturbed, calls = desk.rows(workspace="undisturbed"), itertools.count()
    desk.endpoint.handler = lambda request: fault
    with pytest.raises(extraction.MetaviewsError, match="same command again"):
        desk.rows()
    assert statuses(desk.exported()) == {"pending"}
    desk.endpoint.handler = lambda request: fault if next(calls) < 3 else truthful(request)
    assert desk.rows() == undisturbed


@pytest.mark.parametrize(
    "reply",
    [
        completion("Sorry, what?"),
        completion(None, "content_filter"),
        completion(None, refusal="I cannot help with that."),
    ],
    ids=["malformed", "filtered", "refused"],
)
def test_unusable_replies_send_their_document_alone_to_review_within_the_cap(desk, reply):
    desk.bills(3)
    desk.endpoint.handler = lambda request: reply if "B-1001" in request.prompt else truthful(request)
    rows = desk.rows(max_attempts=1)
    assert [row["status"] for row in rows.values()] == ["verified", "review", "verified"]
    assert max(cell["attempts"] for cell in rows["001.txt"]["cells"].values()) == 1


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        (completion('{"contact": "Acc', "length"), "Raise reply_tokens"),
        (error(400, "This model's maximum context length is 8192 tokens"), "Enlarge the server's context"),
        (error(429, "Request too large for m on tokens per min (TPM): Limit 300"), "Have that limit raised"),
    ],
    ids=["cut off", "overflow", "low allowance"],
)
def test_fault_that_the_user_can_cure_leaves_its_row_pending_and_is_asked_again(desk, reply, advice):
    desk.bills(3)
    desk.endpoint.handler = lambda request: reply if "B-1001" in request.prompt else truthful(request)
    with pytest.raises(extraction.MetaviewsError, match=advice):
        desk.rows()
    assert [row["status"] for row in desk.exported().values()] == ["verified", "pending", "verified"]
    desk.endpoint.handler = truthful
    assert statuses(desk.rows()) == {"verified"}


def test_curable_fault_that_a_workspace_holds_as_an_answer_is_asked_again(desk, monkeypatch):
    desk.bills(1)
    desk.endpoint.handler = lambda request: error(400, "This model's maximum context length is 8192 tokens")
    with monkeypatch.context() as earlier_version:
        earlier_version.setattr(Reply, "is_curable", lambda self, model: False)
        earlier_version.setattr("extraction.operations.run.plan.LOOP_VERSION", 0)
        assert statuses(desk.rows()) == {"review"}
    desk.endpoint.handler = truthful
    assert statuses(desk.rows()) == {"verified"}
    asked = len(desk.endpoint.requests)
    assert (statuses(desk.rows()), len(desk.endpoint.requests)) == ({"verified"}, asked)


def test_output_that_fills_the_disk_keeps_the_old_file_and_the_rows(desk, monkeypatch):
    desk.bills(2)
    before = desk.rows()

    def half_write(_, path):
        path.write_text("{", encoding="utf-8")
        raise OSError(28, "No space left on device")

    monkeypatch.setitem(export.WRITERS, ".jsonl", half_write)
    with pytest.raises(extraction.MetaviewsError, match=r"No space left.*rows are safe"):
        desk.rows()
    assert desk.exported() == before
