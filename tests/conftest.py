"""Fixtures for everybody's tests. No test sees the developer's keys, model settings or workspace."""

import json
import os
import re
import signal
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.scripted import ScriptedEndpoint

VIEW = """\
name: Bills
columns:
  number: {description: The invoice number, type: text, labels: [Invoice number]}
  net: {description: The amount before tax, type: decimal, labels: [Net]}
  tax: {description: The tax, type: decimal, labels: [Tax]}
  total: {description: The grand total, type: decimal, labels: [Total]}
  contact: {description: Whom to ask about it, type: text}
rules:
  - net + tax = total
"""
PRINTED = {
    "number": r"Invoice number:\s+(\S+)",
    "net": r"Net:\s+(\S+)",
    "tax": r"Tax:\s+(\S+)",
    "total": r"Total:\s+(\S+)",
    "contact": r"Please write to (.+?) with",
    "site": r"shipped from (\w+)",
}


def pytest_configure():
    """A shell starts background jobs deaf to Ctrl-C, and their children inherit that. The tests of Ctrl-C need it."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def _no_saved_model_settings(monkeypatch):
    for name in list(os.environ):
        if name.endswith(("_API_KEY", "_BASE_URL")) or name == "METAVIEWS_CONFIG":
            monkeypatch.delenv(name)


def bill(number, net=None, total=None, contact="Accounts Desk"):
    """A small invoice for VIEW. No label stands beside its contact, so that only a model can read it."""
    net = net or 100 + 10 * number
    return (
        f"INVOICE\n\nInvoice number: B-{1000 + number}\n\n"
        f"Net:    {net}.00\nTax:    19.50\nTotal:  {total or f'{net + 19}.50'}\n\n"
        f"Please write to {contact} with any questions.\nThe goods were shipped from Leeds last week.\n"
    )


def truthful(request):
    """Answers a question about a `bill` as a good model would."""
    found = {key: re.search(PRINTED[key], request.prompt) if key in PRINTED else None for key in request.keys}
    return {key: match and match[1] for key, match in found.items()}


@dataclass
class Desk:
    """A folder, also the current one, with `view.yaml`, an `inbox/` and a scripted endpoint."""

    folder: Path
    endpoint: ScriptedEndpoint

    @property
    def flags(self):
        return ["--model", "scripted", "--base-url", self.endpoint.url]

    def put(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    def bills(self, count):
        for number in range(count):
            self.put(f"inbox/{number:03}.txt", bill(number))

    def edit_view(self, old, new):
        text = (self.folder / "view.yaml").read_text(encoding="utf-8")
        assert old in text
        self.put("view.yaml", text.replace(old, new))

    def run(self, *paths, **keywords):
        """`extraction.run` on the scripted endpoint, unless another model is named."""
        import extraction

        model = {} if "model" in keywords else {"model": "scripted", "base_url": self.endpoint.url}
        return extraction.run("view.yaml", *paths or ["inbox"], quiet=True, **model | keywords)

    def rows(self, *paths, **keywords):
        """Run, and return the exported rows by file name."""
        self.run(*paths, out="out.jsonl", **keywords)
        return self.exported()

    def exported(self, name="out.jsonl"):
        lines = (self.folder / name).read_text(encoding="utf-8").splitlines()
        return {Path(row["file"]).name: row for row in map(json.loads, lines)}


@pytest.fixture
def desk(tmp_path, monkeypatch):
    folder = tmp_path / "desk"
    folder.mkdir()
    monkeypatch.chdir(folder)
    with ScriptedEndpoint(truthful) as endpoint:
        made = Desk(folder, endpoint)
        made.put("view.yaml", VIEW)
        yield made


@dataclass
class Finished:
    status: int
    out: str
    err: str


@pytest.fixture
def metaviews(capsys, monkeypatch):
    """Runs the command in this process, whatever the width of the terminal that the tests were started in."""
    from extraction.cli import main

    monkeypatch.delenv("COLUMNS", raising=False)

    def invoke(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return Finished(ended.value.code or 0, *capsys.readouterr())

    return invoke
