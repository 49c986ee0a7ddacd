import sys
import time
from pathlib import Path

import pytest

from extraction.core.records import Status
from extraction.operations.files import sources
from extraction.operations.progress import Progress
from extraction.operations.run import watch
from extraction.operations.session import Options
from extraction.schema.load import load_view
from extraction.store.database import Store
from tests.conftest import bill, truthful
from tests.scripted import error
from tests.truthful import FIXTURES


@pytest.fixture(autouse=True)
def _files_settle_at_once(monkeypatch):
    monkeypatch.setattr(sources, "_CLOCK_TICK_NS", -1)


@pytest.fixture
def watcher(desk):
    (desk.folder / "inbox").mkdir()
    with Store(create=True) as store:
        options = Options("scripted", desk.endpoint.url)
        yield lambda quiet=0: watch.Watcher(store, load_view("view.yaml"), Path("inbox"), options, quiet)


def poll(watching):
    report = watching.poll(Progress())
    return report and report.counts


def test_each_file_is_extracted_once_when_it_lands_and_again_when_it_changes(desk, watcher):
    watching = watcher()
    assert poll(watching) is None
    desk.put("inbox/march/a.txt", bill(1))
    assert (poll(watching), poll(watching)) == ({Status.VERIFIED: 1}, None)
    desk.put("inbox/march/a.txt", bill(1, total="9999.50"))
    assert (poll(watching), len(watching.row_ids(view_id=1))) == ({Status.REVIEW: 1}, 1)


def test_half_written_files_are_left_alone(desk, watcher):
    whole = (FIXTURES / "invoices" / "alder-print.pdf").read_bytes()
    desk.put("inbox/stalled.pdf", whole[: len(whole) // 2])
    desk.put("inbox/a.txt.crdownload", bill(1))
    desk.put("inbox/empty.txt", "")
    watching = watcher()
    assert poll(watching) is None
    desk.put("inbox/stalled.pdf", whole)
    assert poll(watcher(quiet=3600)) is None
    assert sum(poll(watching).values()) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lists the files that are open")
def test_file_waits_for_a_writer_that_has_paused(watcher):
    watching = watcher()
    with Path("inbox/a.txt").open("w", encoding="utf-8") as file:
        print(bill(1), file=file, flush=True)
        assert poll(watching) is None
    assert poll(watching) == {Status.VERIFIED: 1}


def test_rows_left_pending_by_an_outage_are_tried_again(desk, watcher, monkeypatch):
    monkeypatch.setattr(watch, "RETRY_SECONDS", 0)
    desk.bills(2)
    watching, desk.endpoint.handler = watcher(), lambda request: error(401, "bad key")
    assert poll(watching) == {Status.PENDING: 2}
    desk.endpoint.handler = truthful
    assert (poll(watching), poll(watching)) == ({Status.VERIFIED: 2}, None)


def test_command_keeps_its_output_up_to_date_until_ctrl_c(desk, metaviews, monkeypatch):
    desk.bills(1)
    sleep, seen = time.sleep, []

    def between_polls(seconds):
        if seconds < 1:
            return sleep(seconds)
        seen.append(list(desk.exported("inbox/grid.jsonl")))
        desk.put("inbox/late.txt", bill(9))
        if len(seen) == 2:
            raise KeyboardInterrupt
        return None

    monkeypatch.setattr(time, "sleep", between_polls)
    finished = metaviews("watch", "view.yaml", "inbox", "--out", "inbox/grid.jsonl", "--settle", 0, *desk.flags)
    assert (finished.status, seen) == (0, [["000.txt"], ["000.txt", "late.txt"]])
    assert "Stopped" in finished.out
