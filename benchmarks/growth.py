"""Time and memory for ten times the documents, and the time of a run that finds nothing changed. No model is used.

python -m benchmarks.growth --count 1000
"""

from __future__ import annotations

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import harness, invoices


def main() -> None:
    count, costs = harness.parser(__doc__, count=1000).parse_args().count, []
    for size in (count, 10 * count):
        with TemporaryDirectory() as temporary:
            scratch = Path(temporary)
            invoices.write(scratch, size, seed=2, long=0)
            time.sleep(2)  # or the newest files would be too fresh to be trusted by their times
            first, again = (harness.run("invoices", scratch / "docs", scratch / "ws", "--model", "none") for _ in "12")
        print(f"{size:7,} documents: {first}; unchanged: {again}", flush=True)
        costs.append(first)
    small, large = costs
    print(
        f"Ten times the documents: {large.seconds / small.seconds:.1f} times the time, {large.cpu / small.cpu:.1f} "
        f"times the CPU, {large.megabytes / small.megabytes:.2f} times the memory."
    )


if __name__ == "__main__":
    main()
