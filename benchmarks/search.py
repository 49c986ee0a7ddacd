"""What the search index costs: its share of a run with no model, and a search and a rebuild over many passages.

    python -m benchmarks.search --count 300 --passages 30000

For the second part, the run's passages are repeated until there are that many.
"""

from __future__ import annotations

import time
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import extraction
from benchmarks import harness, invoices
from extraction.operations import commit
from extraction.operations.search.finding import search
from extraction.operations.search.indexing import index_row
from extraction.store.database import Store


def main() -> None:
    arguments = harness.parser(__doc__, count=300, passages=30_000).parse_args()
    with TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        invoices.write(scratch, arguments.count, seed=2, long=0)
        indexing, whole = _run(scratch)
        print(f"Indexing: {1000 * indexing / arguments.count:.2f} ms a document, {indexing / whole:.1%} of the CPU.")
        with Store(scratch / "ws") as store:
            while (lacking := arguments.passages - store.one("SELECT count(*) FROM passages")) > 0:
                store.query(
                    """INSERT INTO passages SELECT NULL, file_id, row_id, kind, page, text FROM passages
                       WHERE kind = 'document' LIMIT ?""",
                    lacking,
                )
            started = time.process_time()
            assert search(store, "total")
            searched = time.process_time()
            store.query("INSERT INTO passage_words (passage_words) VALUES ('rebuild')")
            print(f"Search for a common word: {searched - started:.3f} s of CPU.")
            print(f"Rebuild, as when a file is forgotten: {time.process_time() - searched:.2f} s of CPU.")


def _run(scratch: Path) -> tuple[float, float]:
    """Seconds of CPU spent on indexing, and on the whole run, less its parser processes."""
    spent = []

    def timed(*arguments: object) -> None:
        started = time.thread_time()
        index_row(*arguments)  # type: ignore[arg-type]
        spent.append(time.thread_time() - started)

    started = time.process_time()
    with patch.object(commit, "index_row", timed):
        extraction.run("invoices", scratch / "docs", workspace=scratch / "ws", model="none", quiet=True)
    return sum(spent), time.process_time() - started


if __name__ == "__main__":
    main()
