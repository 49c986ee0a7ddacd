"""Writes `workspace.zip`: a small project as a released `metaviews` left it, with what that release printed of it.

    python -m tests.release.make_workspace PATH/TO/THE/RELEASED/metaviews

The one in this folder was written by 7fa9fba. Do not write it again with a later release: add a second one.
"""

import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from tests.conftest import VIEW, bill, truthful
from tests.scripted import ScriptedEndpoint

ARCHIVE = Path(__file__).with_name("workspace.zip")
REPORTS = {
    "status": ["status", "--json"],
    "history of a correction": ["history", "001.txt", "--json"],
    "history of a rejection": ["history", "002.txt", "--json"],
    "audit": ["audit", "--json"],
    "log": ["log", "--json"],
    "search": ["search", "confirmed", "--json"],
    "query": ["query", "SELECT * FROM rows ORDER BY file", "--json"],
}


def parsed(text):
    """One JSON value, or one a line."""
    try:
        return json.loads(text)
    except ValueError:
        return [json.loads(line) for line in text.splitlines()]


def documents():
    yield from ((f"{number:03}.txt", bill(number)) for number in range(8))
    yield "copy.txt", bill(0)
    yield "empty.pdf", ""
    yield "misadds.txt", bill(8, total="999.00")
    yield "repeat.txt", bill(4) + "This is a reminder.\n"
    yield "two.txt", bill(9) + "\f" + bill(10)
    yield "two-decided.txt", bill(11) + "\f" + bill(12)


def make(program, folder):
    def metaviews(*arguments, user="clerk"):
        environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "USER": user}
        return subprocess.run([program, *arguments], cwd=folder, env=environment, capture_output=True, text=True).stdout

    (folder / "inbox").mkdir()
    (folder / "view.yaml").write_text(VIEW + "about: an invoice\nunique: [[number]]\n")
    for name, text in documents():
        (folder / "inbox" / name).write_text(text)
    with ScriptedEndpoint(truthful) as endpoint:
        metaviews("run", "view.yaml", "inbox", "--batch", "march", "--model", "scripted", "--base-url", endpoint.url)
    metaviews("correct", "001.txt", "contact", "Sales Desk", "--note", "The seller confirmed it")
    metaviews("reject", "002.txt", "--note", "Not ours")
    metaviews("approve", "misadds.txt", "--note", "Pay it as printed")
    metaviews("correct", "two-decided.txt", "contact", "Sales Desk")
    metaviews("audit", "--size", "3", "--seed", "1", user="auditor")
    metaviews("audit", "--right", "1", "--wrong", "2", user="auditor")
    printed = {"key": metaviews("keys", "create", "--role", "reviewer", "--name", "desk").split()}
    printed["key"] = next(word for word in printed["key"] if word.startswith("mv_"))
    printed |= {name: parsed(metaviews(*arguments)) for name, arguments in REPORTS.items()}
    del printed["status"]["workspace"]  # a path on this machine
    (folder / "printed.json").write_text(json.dumps(printed, indent=1))
    metaviews("export", "rows.jsonl")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(ARCHIVE, "w", zipfile.ZIP_DEFLATED) as archive:
        make(sys.argv[1], Path(scratch))
        for path in sorted(Path(scratch).rglob("*")):
            if path.is_file() and path.suffix != ".lock":
                archive.write(path, path.relative_to(scratch))
