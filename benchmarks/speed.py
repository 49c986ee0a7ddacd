"""Documents a second with no model, against pdfplumber's `extract_words` alone on the same one-page PDFs.

    python -m benchmarks.speed --count 1000

Each side is a whole process, start-up included. The product parses, reads, verifies and stores.
"""

from __future__ import annotations

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import harness, invoices

_PDFPLUMBER = """
import pathlib, sys, pdfplumber
for path in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    with pdfplumber.open(path) as pdf:
        assert pdf.pages[0].extract_words()
"""


def main() -> None:
    count = harness.parser(__doc__, count=1000).parse_args().count
    with TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        invoices.write(scratch, count, seed=2, long=0)
        theirs = harness.measure(sys.executable, "-c", _PDFPLUMBER, scratch / "docs")
        ours = harness.run("invoices", scratch / "docs", scratch / "ws", "--model", "none")
    for name, cost in (("pdfplumber", theirs), ("product", ours)):
        print(
            f"{name:11}{count / cost.seconds:6.1f} documents/s, {1000 * cost.cpu / count:5.1f} ms of CPU each ({cost})"
        )
    print(f"The product does {theirs.seconds / ours.seconds:.2f} times as many; by CPU, {theirs.cpu / ours.cpu:.2f}.")


if __name__ == "__main__":
    main()
