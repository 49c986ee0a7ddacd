"""How long the server takes to answer with one page of a large view.

    python benchmarks/pages.py [ROWS]

The fixtures' invoices are extracted once, then copied inside the workspace with random names, amounts and statuses.
Each request goes over HTTP to a real `metaviews serve`. It exits with 1 if any median is 200 ms or more.
"""

from __future__ import annotations

import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import extraction
from extraction.operations.access import keys
from extraction.operations.access.roles import Role
from extraction.store.database import Store

LIMIT_MS = 200
REPEATS = 7
ROWS = "/api/views/Inbound%20Invoices/rows"


def requests(rows: int) -> dict[str, str]:
    return {
        "who am I (the floor)": "/api/me",
        "counts by status": "/api/views",
        "first page": ROWS,
        "middle page": f"{ROWS}?offset={rows // 2}",
        "largest total first": f"{ROWS}?sort=total&descending=true",
        "largest total first, middle page": f"{ROWS}?sort=total&descending=true&offset={rows // 2}",
        "verified rows by seller": f"{ROWS}?status=verified&sort=seller",
        "the queue": f"{ROWS}?status=review&sort=total&descending=true",
        "total over 5,000": f"{ROWS}?where=total:min:5000",
        "seller contains a word": f"{ROWS}?where=seller:has:print&sort=total",
        "file name contains a word": f"{ROWS}?file=abc",
    }


def fill(workspace: Path, rows: int) -> str:
    """Returns a key to the workspace."""
    fixtures = Path(__file__).parents[1] / "fixtures" / "invoices"
    extraction.run("invoices", fixtures, workspace=workspace, model="none", quiet=True)
    chance = random.Random(0)
    with Store(workspace) as store, store.transaction():
        originals = [row_id for (row_id,) in store.query("SELECT id FROM rows")]
        for _ in range(rows - len(originals)):
            copy(store, chance.choice(originals), chance)
        return keys.create(store, keys.local_principal(), Role.VIEWER)


def copy(store: Store, original: int, chance: random.Random) -> None:
    name, total = f"inbox/{uuid.UUID(int=chance.getrandbits(128))}.pdf", chance.randrange(10**6) / 100
    file_id = store.one("INSERT INTO files (location, path) VALUES (?1, ?1) RETURNING id", name)
    row_id = store.one(
        """INSERT INTO rows (view_id, file_id, version, status, hash, edition_id, data)
           SELECT view_id, ?, version, ?, ?, edition_id, json_set(data, '$.total', ?) FROM rows WHERE id = ?
           RETURNING id""",
        *(file_id, "review" if chance.random() < 0.1 else "verified", f"{file_id:064x}", f"{total:.2f}", original),
    )
    store.query("INSERT INTO verdicts SELECT ?, verdict FROM verdicts WHERE row_id = ?", row_id, original)
    store.query(
        """INSERT INTO cells (row_id, name, view_id, status, sort)
           SELECT ?, name, view_id, status, iif(name = 'total', ?, sort) FROM cells WHERE row_id = ?""",
        *(row_id, total, original),
    )


@contextmanager
def serving(workspace: Path) -> Iterator[str]:
    command = [sys.executable, "-m", "extraction", "serve", "--workspace", workspace, "--port", "0", "--model", "none"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:  # type: ignore[arg-type]
        try:
            assert server.stdout
            yield re.findall(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.terminate()


def milliseconds(url: str, key: str) -> float:
    started = time.perf_counter()
    with urllib.request.urlopen(urllib.request.Request(url, headers={"Authorization": f"Bearer {key}"})) as response:
        json.load(response)
    return 1000 * (time.perf_counter() - started)


def main(rows: int = 100_000) -> int:
    with tempfile.TemporaryDirectory() as folder:
        key = fill(Path(folder), rows)
        with serving(Path(folder)) as server:
            asked = requests(rows).items()
            times = {name: [milliseconds(server + path, key) for _ in range(REPEATS)] for name, path in asked}
    medians = {name: statistics.median(tries) for name, tries in times.items()}
    print(f"{rows:,} rows, 50 a page, median of {REPEATS}")
    for name, median in medians.items():
        ratio = median / min(medians.values())
        print(f"{name:36}{median:6.0f} ms{ratio:6.1f} x the floor   fastest {min(times[name]):.0f} ms")
    return int(max(medians.values()) >= LIMIT_MS)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
