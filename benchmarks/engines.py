"""Tokens that an embedded model reads and writes in a second of one core's time, and the memory that it takes.

    python -m benchmarks.engines embedded embedded/1.7b FILE.gguf

Give a GGUF file of the same model to compare the two engines. It needs Linux.
"""

from __future__ import annotations

import argparse
import os
import re
from dataclasses import replace
from pathlib import Path

from extraction.core.records import Usage
from extraction.models.caller import Caller
from extraction.models.embedded.form import Fields, Filled, Written
from extraction.models.question import Question
from extraction.models.settings import resolve_models

_TEXT = Path(__file__).parents[1].joinpath("LICENSE").read_text(encoding="utf-8")
_WRITTEN = 24


def server_status(name: str) -> str:
    """A file in /proc about this process's only child, the model's."""
    (child,) = (pid for task in Path("/proc/self/task").iterdir() for pid in (task / "children").read_text().split())
    return Path("/proc", child, name).read_text()


def timed(caller: Caller, question: Question) -> tuple[Usage, float]:
    """What the question took in tokens, and the server's processor time so far."""
    [reply] = caller.ask([question])
    if caller.stopped:
        raise SystemExit(str(caller.stopped))
    user, system = server_status("stat").rpartition(")")[2].split()[11:13]
    return reply.usage, (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def measure(model: str) -> str:
    endpoint, _ = resolve_models(model, None, None)
    form = Fields((("essay", Written(2000)),))
    greeting = Question(endpoint.traits, "benchmark", "", "Hello", Filled, 8, form=form)
    essay = replace(greeting, prompt=f"{_TEXT}\n{_TEXT}\nWrite a long essay on this.")
    with Caller(endpoints=[endpoint]) as caller:
        _, loaded = timed(caller, greeting)
        read, after_reading = timed(caller, essay)
        written, after_writing = timed(caller, replace(essay, max_tokens=8 + _WRITTEN))
        _, after_start = timed(caller, essay)  # the page is cached, so this is the reply's start alone
        peak = int(re.search(r"VmHWM:\s+(\d+)", server_status("status"))[1]) / 1e6
    start = after_start - after_writing
    reads = read.prompt_tokens / (after_reading - loaded - start)
    writes = (written.completion_tokens - read.completion_tokens) / (after_writing - after_reading - start)
    return f"| {endpoint.name} | {loaded:.0f} | {reads:.1f} | {writes:.1f} | {peak:.1f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs="+", help="as for `metaviews run --model`")
    os.environ["METAVIEWS_THREADS"] = "1"
    print("| Model | Seconds to start | Tokens read a second | Tokens written a second | Peak memory, GB |")
    for model in parser.parse_args().models:
        print(measure(model), flush=True)


if __name__ == "__main__":
    main()
