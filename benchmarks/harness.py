"""What the batch benchmarks share: the command in a process of its own, its cost, and its rows. They need POSIX."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from extraction.core.records import Json
from extraction.operations.quality.evaluate import same
from extraction.schema.compile import compile_view
from extraction.schema.load import load_view
from extraction.schema.view import View

COMMAND = (sys.executable, "-m", "extraction")


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu: float
    """Of the process and all its children."""
    megabytes: float
    """The peak of the largest process."""

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.cpu:.1f} s of CPU, {self.megabytes:.0f} MB"


def measure(*command: object) -> Cost:
    # A child starts with its parent's peak memory on Linux, so a small process stands between.
    words = [sys.executable, "-S", "-c", _METER, *map(str, command)]
    started = time.perf_counter()
    done = subprocess.run(words, capture_output=True, text=True, check=True, env=_environment())
    status, cpu, peak = json.loads(done.stdout)
    if status:
        raise SystemExit(done.stderr or f"{command} ended with {status}")
    return Cost(time.perf_counter() - started, cpu, peak / (2**20 if sys.platform == "darwin" else 2**10))


_METER = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print([status, used.ru_utime + used.ru_stime, used.ru_maxrss])
"""


def _environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.endswith("_API_KEY")}


def run(view: object, folder: Path, workspace: Path, *flags: object) -> Cost:
    return measure(*COMMAND, "run", view, folder, "--workspace", workspace, *flags)


def scripted(url: str) -> tuple[str, ...]:
    return "--model", "scripted", "--base-url", url


def compiled(view: str | Path) -> View:
    return compile_view(load_view(view)).view


def read_rows(path: Path) -> list[dict[str, Json]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def wrongly_verified(view: View, rows: list[dict[str, Json]], cases: list[dict[str, Any]]) -> list[str]:
    truth = {case["file"]: case["truth"] for case in cases}
    return [
        f"{Path(row['file']).name} {name}: {row['values'][name]!r}, not {expected!r}"
        for row in rows
        for name, expected in truth[Path(row["file"]).name].items()
        if row["cells"][name]["status"] == "verified" and not same(view.column(name), row["values"][name], expected)
    ]


def parser(about: str | None, **sizes: float) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=about, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name, default in sizes.items():
        made.add_argument(f"--{name}", type=type(default), default=default, help=f"default: {default}")
    return made
