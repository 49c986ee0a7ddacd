"""A real Dask cluster of processes, on loopback."""

import contextlib
import subprocess
import sys
import threading
import time

import pytest
from distributed import LocalCluster

import extraction
from extraction.operations.run import cluster
from tests.conftest import bill, truthful


@contextlib.contextmanager
def local_scheduler(folder):
    settings = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp://", "processes": False}
    quiet = {"scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=0, local_directory=folder, **settings, **quiet) as made:
        yield made


@contextlib.contextmanager
def worker(scheduler, folder, name):
    command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler_address, "--name", name]
    alone = ["--host", "127.0.0.1", "--no-nanny", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with subprocess.Popen([*command, *alone, "--nthreads", "1", "--local-directory", folder], cwd=folder) as process:
        try:
            yield process
        finally:
            process.kill()


def test_worker_killed_mid_batch_changes_neither_the_grid_nor_the_calls(desk, tmp_path):
    for number in range(12):
        desk.put(f"inbox/{number:02}.txt", bill(number, contact=f"Desk {'ABCDEFGHIJKL'[number]}"))
    desk.put("inbox/broken.pdf", b"%PDF-1.7 and no more")
    alone = desk.rows(workspace="alone")
    needed, killed = len(desk.endpoint.requests), []

    with local_scheduler(tmp_path) as made, worker(made, tmp_path, "a") as a, worker(made, tmp_path, "b") as b:
        made.wait_for_workers(2, timeout=120)
        ended = threading.Event()

        def kill_a_busy_worker():
            while not killed and not ended.wait(0.001):
                busy = [state.name for state in list(made.scheduler.workers.values()) if state.processing]
                if busy and len(desk.endpoint.requests) > needed:
                    killed.append(busy[0])
                    {"a": a, "b": b}[busy[0]].kill()

        killer = threading.Thread(target=kill_a_busy_worker)
        killer.start()
        try:
            spread = desk.rows(scheduler=made.scheduler_address)
        finally:
            ended.set()
            killer.join()
    assert killed
    assert (spread, len(desk.endpoint.requests)) == (alone, 2 * needed)
    assert (spread["broken.pdf"]["status"], spread["00.txt"]["status"]) == ("failed", "verified")


def test_cluster_without_workers_or_scheduler_leaves_rows_pending(desk, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "NO_WORKER_SECONDS", 0)
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 2)
    desk.bills(2)
    with local_scheduler(tmp_path) as made:
        address = made.scheduler_address
        with pytest.raises(extraction.MetaviewsError, match="has no workers"):
            desk.rows(scheduler=address)
        monkeypatch.setattr(cluster, "NO_WORKER_SECONDS", 600)
        threading.Thread(target=close_once_busy, args=(made,)).start()
        with pytest.raises(extraction.MetaviewsError, match="Nothing is lost"):
            desk.rows(scheduler=address)
    assert {row["status"] for row in desk.exported().values()} == {"pending"}
    desk.endpoint.handler = truthful
    assert {row["status"] for row in desk.rows().values()} == {"verified"}


def close_once_busy(made):
    time.sleep(0.2)
    while not made.scheduler.tasks:
        time.sleep(0.01)
    made.close()
