"""How fast scans are read, and how often the transcriptions share a mistake.

    python benchmarks/ocr.py SCANS... [--against PYTHON] [--texts FOLDER...]

Each file is parsed in a process that has loaded its models. Speed is in pages a second of processor time, over all
threads. `--against` names the interpreter of another installation, which then takes turns with this one, file by file.

`--texts` holds what the scans show: for `x.jpg` or `scan-x.pdf`, a transcript `x.txt` or the born-digital `x.pdf`.
A word of three characters or more is wrong if that text does not contain it, apart from case, accents and spacing.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from extraction.documents.ocr.agreement import fold
from extraction.documents.parse import parse

TIMER = """
import sys, time
from extraction.documents.parse import parse
for path in sys.stdin:
    start = time.process_time()
    pages = len(parse(open(path.rstrip("\\n"), "rb").read()).pages)
    print(pages, time.process_time() - start, flush=True)
"""


class Timer:
    def __init__(self, python: str, own: bool) -> None:
        environment = {name: value for name, value in os.environ.items() if own or name != "PYTHONPATH"}
        self.process = subprocess.Popen(
            [python, "-c", TIMER],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            cwd=tempfile.gettempdir(),
            env=environment,
        )

    def time(self, scan: Path) -> tuple[int, float]:
        assert self.process.stdin and self.process.stdout
        print(scan.resolve(), file=self.process.stdin, flush=True)
        pages, seconds = self.process.stdout.readline().split()
        return int(pages), float(seconds)


def report_speed(scans: list[Path], against: str | None) -> None:
    timers = {"this": Timer(sys.executable, own=True)} | ({"other": Timer(against, own=False)} if against else {})
    for timer in timers.values():
        timer.time(scans[0])
    turns = [{name: timer.time(scan) for name, timer in timers.items()} for scan in scans]
    speeds = {}
    for name, timer in timers.items():
        timer.process.communicate()
        pages, seconds = (sum(column) for column in zip(*(turn[name] for turn in turns), strict=True))
        speeds[name] = pages / seconds
        print(f"{name}: {pages} pages in {seconds:.1f} s, {speeds[name]:.2f} a second")
    if against:
        print(f"{speeds['this'] / speeds['other']:.2f} times as fast")


def report_agreement(scans: list[Path], folders: list[Path]) -> None:
    counts: Counter[tuple[str, bool, bool]] = Counter()
    for scan in scans:
        texts = (path for folder in folders for path in folder.glob(f"{scan.stem.removeprefix('scan-')}.*"))
        shown = fold(parse(next(texts).read_bytes()).text).marks
        for line in parse(scan.read_bytes()).lines():
            for word in (word for word in line.words if len(word.text) >= 3):
                kind = "figures" if any(map(str.isdigit, word.text)) else "words"
                right, confirmed = fold(word.text).marks in shown, line.is_confirmed(word.start, word.end)
                counts[kind, right, confirmed] += 1
                if confirmed and not right:
                    print(f"  confirmed and wrong in {scan.name}: {word.text}")
    for kind in ("figures", "words"):
        for right, name in ((True, "right"), (False, "wrong")):
            confirmed = counts[kind, right, True]
            print(f"{kind}, {name}: {confirmed} of {confirmed + counts[kind, right, False]} confirmed")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scans", type=Path, nargs="+")
    parser.add_argument("--against")
    parser.add_argument("--texts", type=Path, nargs="+")
    arguments = parser.parse_args()
    if arguments.texts:
        report_agreement(arguments.scans, arguments.texts)
    else:
        report_speed(arguments.scans, arguments.against)
