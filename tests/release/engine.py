"""What the engine makes of the fixtures, beside the versions that say when stored work must be done again.

After raising PARSER_VERSION or LOOP_VERSION, record it anew:

    python -m tests.release.engine
"""

import hashlib
import json
import tempfile
from pathlib import Path

import extraction
from extraction.documents.parse import PARSER_VERSION, parse
from extraction.loop.settle import LOOP_VERSION
from tests.scripted import ScriptedEndpoint
from tests.truthful import FIXTURES, Truthful

RECORD = Path(__file__).with_name("engine.json")
VERSIONS = {"parser": PARSER_VERSION, "loop": LOOP_VERSION}
VIEWS = ("bookings", "invoices")


def texts():
    """A hash of each fixture's text."""
    files = sorted(path for view in VIEWS for path in (FIXTURES / view).iterdir())
    return {path.name: hashlib.sha256(parse(path.read_bytes()).text.encode()).hexdigest()[:16] for path in files}


def grids():
    """Each row's status, and each cell's status and value, with no model and with one that answers truly."""
    found = {}
    with ScriptedEndpoint(Truthful.of_fixtures()) as endpoint:
        for model, base_url in (("none", None), ("scripted", endpoint.url)):
            for row in (row for view in VIEWS for row in _rows(view, model, base_url)):
                name = f"{model} {Path(row['file']).name}"
                found[name] = row["status"]
                for column, cell in row["cells"].items():
                    found[f"{name} {column}"] = f"{cell['status']} {json.dumps(row['values'][column])}"
    return found


def _rows(view, model, base_url):
    with tempfile.TemporaryDirectory() as scratch:
        out, workspace = Path(scratch, "out.jsonl"), Path(scratch, "workspace")
        extraction.run(view, FIXTURES / view, out=out, workspace=workspace, model=model, base_url=base_url, quiet=True)
        return [json.loads(line) for line in out.read_text(encoding="utf-8").splitlines()]


if __name__ == "__main__":
    record = {"versions": VERSIONS, "texts": texts(), "grids": grids()}
    RECORD.write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")
