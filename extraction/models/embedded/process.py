"""Starts and stops the process that serves an embedded model."""

from __future__ import annotations

import contextlib
import json
import os
import secrets
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from pathlib import Path

import extraction
from extraction.core.errors import ModelError, UsageError
from extraction.models.embedded.weights import OnProgress
from extraction.models.settings import Endpoint

# Not multiprocessing, which would run an unguarded script again. The path is handed on for notebooks that extend it.
_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; from extraction.models.embedded.serve import main; main()"


class EmbeddedServer:
    def __init__(self, endpoint: Endpoint, on_progress: OnProgress | None = None) -> None:
        self.key = secrets.token_urlsafe(24)
        self._endpoint = endpoint
        self._on_progress = on_progress
        self._ready: Future[str] | None = None
        settings = {"model": endpoint.model, "context": endpoint.context_tokens, "threads": threads(), "key": self.key}
        self._log = tempfile.TemporaryFile()  # noqa: SIM115  # closed by stop()
        paths = [*filter(None, sys.path), str(Path(extraction.__file__).parent.parent)]
        self.process = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, *paths],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env={"HF_HUB_DISABLE_TELEMETRY": "1", "ORT_DISABLE_TELEMETRY": "1", **os.environ},
            start_new_session=True,  # Ctrl-C is the parent's to handle
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self.process.stdin
        with contextlib.suppress(OSError):  # start() reports an early death
            os.write(self.process.stdin.fileno(), json.dumps(settings).encode() + b"\n")

    def start(self) -> Future[str]:
        """The base URL, once the model is prepared and loaded."""
        if self._ready:
            return self._ready
        ready = self._ready = Future()
        ready.set_running_or_notify_cancel()

        def wait() -> None:
            try:
                ready.set_result(self._await_address())
            except Exception as error:
                ready.set_exception(error)

        threading.Thread(target=wait, name="embedded model", daemon=True).start()
        return ready

    def _await_address(self) -> str:
        assert self.process.stdout
        with self.process.stdout as reports, _progress(self._on_progress) as on_progress:
            for line in reports:
                report = json.loads(line) if line.startswith(b"{") else {}
                if "progress" in report:
                    on_progress(*report["progress"])
                elif "address" in report:
                    return f"{report['address']}/v1"
                elif "error" in report:
                    raise ModelError(report["error"])
        self.process.wait()
        raise self._obituary()

    def death(self) -> ModelError | None:
        return None if self.process.poll() is None else self._obituary()

    def _obituary(self) -> ModelError:
        last_words = ""
        with contextlib.suppress(ValueError, IndexError):  # the log is closed, or empty
            self._log.seek(0)
            last_words = ": " + self._log.read().decode(errors="replace").strip().splitlines()[-1][:160]
        return ModelError(
            f"The embedded model {self._endpoint.name} ended unexpectedly (status {self.process.returncode}"
            f"{last_words}). It may have run out of memory: close other programs, then run the same command again."
        )

    def release(self) -> None:
        """Stops the process, unless it is to be kept for the next run."""
        is_loaded = self._ready is not None and self._ready.done() and self.process.poll() is None
        with _lock:
            if is_loaded and _keepers and self._endpoint not in _idle:
                _idle[self._endpoint] = self
                return
        self.stop()

    def stop(self) -> None:
        assert self.process.stdin
        self.process.stdin.close()
        self.process.kill()
        self.process.wait()
        self._log.close()


_lock = threading.Lock()
_keepers: list[object] = []
_idle: dict[Endpoint, EmbeddedServer] = {}


def server_for(endpoint: Endpoint, on_progress: OnProgress | None) -> EmbeddedServer:
    """One that was kept loaded and still lives, or else a new one. Release it after use."""
    with _lock:
        kept = _idle.pop(endpoint, None)
    if kept and kept.process.poll() is None:
        return kept
    if kept:
        kept.stop()
    return EmbeddedServer(endpoint, on_progress)


@contextlib.contextmanager
def kept_loaded() -> Iterator[None]:
    """Within this, a model that one run has loaded stays in memory for the next."""
    with _lock:
        _keepers.append(object())
    try:
        yield
    finally:
        with _lock:
            _keepers.pop()
            while _idle and not _keepers:
                _idle.popitem()[1].stop()


def threads() -> int:
    if setting := os.environ.get("METAVIEWS_THREADS", "").strip():
        if not setting.isdecimal() or int(setting) < 1:
            raise UsageError(f'METAVIEWS_THREADS is "{setting}". Set it to a number of threads, 1 or more.')
        return int(setting)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with contextlib.suppress(OSError, ValueError):  # a container may see more cores than it is allowed to use
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text(encoding="ascii").split())
        cores = min(cores, max(1, quota // period))
    return cores


@contextlib.contextmanager
def _progress(given: OnProgress | None) -> Iterator[OnProgress]:
    """The caller's display, or else bars on standard error that appear only if there is something to wait for."""
    if given:
        yield given
        return
    from rich.console import Console
    from rich.progress import Progress, TaskID

    console = Console(stderr=True)
    bars = Progress(console=console, transient=True, disable=not (console.is_terminal or console.is_jupyter))
    steps: dict[str, TaskID] = {}

    def show(step: str, done: int, total: int) -> None:
        if step not in steps:
            console.print(f"{step}...", markup=False, highlight=False)
            bars.start()
            steps[step] = bars.add_task(step.partition(" ")[0], total=total)
        bars.update(steps[step], completed=done)

    try:
        yield show
    finally:
        if steps and not bars.disable:
            bars.stop()
