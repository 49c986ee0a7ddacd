"""How long a big grid takes to open and group.

    python benchmarks/grid.py [--rows 100000] [--workspace DIR] [--all]

The sample invoices are read with no model, and their rows are copied, with other sellers and amounts, until there are
enough. Each figure is the median of three fresh processes, imports included, in wall time and in CPU time.
Bytecode is cached first, as it is in an installed package.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from decimal import Decimal
from pathlib import Path

import extraction
from extraction.store.database import Store, to_json

SAMPLES = Path(__file__).parent.parent / "fixtures" / "invoices"
OPEN = "import extraction; grid = extraction.Workspace(WORKSPACE).grid('Inbound Invoices'); "
GROUP = "select seller, currency, sum(total) as spend from verified group by seller, currency"
TASKS = {
    "import extraction": "import extraction",
    "import polars, for scale": "import polars",
    "open and group, in SQL": OPEN + f"grid.sql({GROUP!r})",
    "open and group verified()": OPEN
    + "grid.verified()['seller', 'currency', 'total'].group_by('seller', 'currency').sum()",
}
MORE_TASKS = {
    "draw in a notebook": OPEN + "grid._repr_html_()",
    "group the line items": OPEN + "grid.sql('select description, sum(amount) from line_items group by 1')",
    "group the cells": OPEN + "grid.sql('select status, count(*) from cells group by 1')",
}
TIMED = """
import time
WORKSPACE, wall, cpu = {workspace!r}, time.perf_counter(), time.process_time()
{task}
print(time.perf_counter() - wall, time.process_time() - cpu)
"""


def fill(workspace: Path, count: int) -> dict[tuple[str, str], Decimal]:
    """Returns what each seller is owed in each currency."""
    extraction.run("invoices", SAMPLES, model="none", workspace=workspace, quiet=True)
    spend: dict[tuple[str, str], Decimal] = defaultdict(Decimal)
    chance = random.Random(0)
    with Store(workspace) as store, store.transaction():
        models = store.query("SELECT view_id, edition_id, data, verdict FROM rows JOIN verdicts ON row_id = id")
        store.query("DELETE FROM files")
        for number in range(count):
            view_id, edition_id, data, verdict = chance.choice(models)
            total = Decimal(chance.randrange(10**7)).scaleb(-2)
            values = json.loads(data) | {"seller": f"Seller {chance.randrange(500)}", "total": str(total)}
            spend[values["seller"], values["currency"]] += total
            path = f"inbox/{chance.randrange(16**8):08x}-{number}.pdf"
            file_id = store.one("INSERT INTO files (location, path) VALUES (?1, ?1) RETURNING id", path)
            row_id = store.one(
                """INSERT INTO rows (view_id, file_id, edition_id, status, data)
                   VALUES (?, ?, ?, 'verified', ?) RETURNING id""",
                *(view_id, file_id, edition_id, to_json(values)),
            )
            store.query("INSERT INTO verdicts VALUES (?, ?)", row_id, verdict)
    return spend


def measure(task: str, workspace: Path, times: int = 3) -> tuple[float, float]:
    command = [sys.executable, "-c", TIMED.format(workspace=str(workspace), task=task)]
    runs = [subprocess.run(command, capture_output=True, check=True).stdout.split() for _ in range(times)]
    return statistics.median(float(run[0]) for run in runs), statistics.median(float(run[1]) for run in runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--workspace", type=Path, help="keep the made-up rows here, and use them again")
    parser.add_argument("--all", action="store_true", help="also time the drawing and the other tables")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        workspace = arguments.workspace or Path(scratch) / "workspace"
        if not workspace.exists():
            spend = fill(workspace, arguments.rows)
            grouped = extraction.Workspace(workspace).grid("Inbound Invoices").sql(GROUP)
            assert {(seller, currency): total for seller, currency, total in grouped.rows()} == spend
        print(repr(extraction.Workspace(workspace).grid("Inbound Invoices")))
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(Path(scratch) / "bytecode")
        measure(OPEN + "grid.sql('select 1')", workspace, times=1)
        for name, task in (TASKS | MORE_TASKS if arguments.all else TASKS).items():
            print("{:28}{:6.2f} s wall {:6.2f} s CPU".format(name, *measure(task, workspace)), flush=True)


if __name__ == "__main__":
    main()
