"""Documents a second with no model, against pdfplumber's `extract_words` alone on the same one-page PDFs.

    python -m benchmarks.speed --count 1000 [--against PYTHON]

Each side is a whole process, start-up included. The product parses, reads, verifies and stores. Then it runs on one of
those files alone, `--repeats` times, each in a new workspace. `--against` names the interpreter of another
installation, which then takes turns with this one.
"""

from __future__ import annotations

import os
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp

from benchmarks import harness, invoices

_PDFPLUMBER = """
import pathlib, sys, pdfplumber
for path in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    with pdfplumber.open(path) as pdf:
        assert pdf.pages[0].extract_words()
"""


def run(command: tuple[str, ...], source: Path, scratch: Path) -> harness.Cost:
    return harness.measure(*command, "run", "invoices", source, "--workspace", mkdtemp(dir=scratch), "--model", "none")


def report_one_file(commands: dict[str, tuple[str, ...]], scratch: Path, repeats: int) -> None:
    """The first turn is not counted: it leaves the bytecode that an installation has."""
    file = min((scratch / "docs").iterdir())
    turns = [{name: run(command, file, scratch) for name, command in commands.items()} for _ in range(repeats + 1)][1:]
    for name in commands:
        seconds, cpu = median(turn[name].seconds for turn in turns), median(turn[name].cpu for turn in turns)
        print(f"{name:11}one file in {seconds:.2f} s, {cpu:.2f} s of CPU")
    if "other" in commands:
        seconds = median(turn["product"].seconds / turn["other"].seconds for turn in turns)
        cpu = median(turn["product"].cpu / turn["other"].cpu for turn in turns)
        print(f"The product takes {seconds:.2f} of the other's time; by CPU, {cpu:.2f}.")


def report_batch(commands: dict[str, tuple[str, ...]], scratch: Path, count: int) -> None:
    costs = {"pdfplumber": harness.measure(sys.executable, "-c", _PDFPLUMBER, scratch / "docs")}
    costs |= {name: run(command, scratch / "docs", scratch) for name, command in commands.items()}
    for name, cost in costs.items():
        each = 1000 * cost.cpu / count
        print(f"{name:11}{count / cost.seconds:6.1f} documents/s, {each:5.1f} ms of CPU each ({cost})")
    ours = costs.pop("product")
    for name, theirs in costs.items():
        print(
            f"Against {name}: {theirs.seconds / ours.seconds:.2f} times as many; by CPU, {theirs.cpu / ours.cpu:.2f}."
        )


def main() -> None:
    parser = harness.parser(__doc__, count=1000, repeats=7)
    parser.add_argument("--against")
    asked = parser.parse_args()
    commands = {"product": harness.COMMAND}
    with TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        if asked.against:  # it must find its own package, and not this checkout's
            commands["other"] = ("env", "-u", "PYTHONPATH", asked.against, "-P", "-m", "extraction")
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.setdefault("PYTHONPYCACHEPREFIX", str(scratch / "bytecode"))
        invoices.write(scratch, asked.count, seed=2, long=0)
        report_one_file(commands, scratch, asked.repeats)
        if asked.count > 1:
            report_batch(commands, scratch, asked.count)


if __name__ == "__main__":
    main()
