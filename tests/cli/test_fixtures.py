"""The sample documents, through the command, as a newcomer first runs it."""

import json
import runpy
from pathlib import Path

import pytest

from extraction.documents.parse import parse
from tests.truthful import FIXTURES, Truthful, read_cases

MISADDS = "dunmore-tools.pdf"


def expected(name):
    return {case["file"]: case["truth"] for case in read_cases(FIXTURES / "expected" / f"{name}.jsonl")}


@pytest.fixture
def run(desk, metaviews):
    desk.endpoint.handler = Truthful.of_fixtures()

    def run(name, *flags):
        finished = metaviews("run", name, FIXTURES / name, "--out", "out.jsonl", *flags or desk.flags)
        assert finished.status == 0, finished.err
        return desk.exported()

    return run


def test_good_model_gets_the_invoices_verified_but_for_the_one_that_misadds(run):
    rows = run("invoices")
    assert {file: row["values"] for file, row in rows.items()} == expected("invoices")
    assert {file: row["status"] for file, row in rows.items() if row["status"] != "verified"} == {MISADDS: "review"}
    assert "rule_failed" in [problem["code"] for problem in rows[MISADDS]["cells"]["total"]["problems"]]


def test_good_model_does_not_fill_the_review_queue_on_descriptions_of_all_seven_types(run, metaviews):
    rows = run("bookings")
    compiled = json.loads(metaviews("compile", "bookings", "--json", "--model", "none").out)
    assert len({column["type"] for column in compiled["columns"].values()}) == 7
    assert {file: row["values"] for file, row in rows.items()} == expected("bookings")
    verified = [cell["status"] == "verified" for row in rows.values() for cell in row["cells"].values()]
    assert sum(verified) >= 0.9 * len(verified)


@pytest.mark.parametrize("name", ["invoices", "bookings"])
def test_nothing_wrong_is_verified_without_a_model(run, name):
    rows, truth = run(name, "--model", "none"), expected(name)
    vouched = [(f, c) for f, row in rows.items() for c, cell in row["cells"].items() if cell["status"] == "verified"]
    assert [rows[file]["values"][column] for file, column in vouched] == [truth[f][c] for f, c in vouched]


def test_smallest_real_model_runs_the_whole_loop_and_is_not_asked_twice(desk, metaviews, monkeypatch):
    monkeypatch.setenv("METAVIEWS_THREADS", "1")
    file = "fernwood-hosting.txt"
    command = ("run", "invoices", FIXTURES / "invoices" / file, "--model", "embedded/135m", "--out", "out.jsonl")
    assert metaviews(*command, "--max-attempts", "1").status == 0
    row, truth = desk.exported()[file], expected("invoices")[file]
    assert row["usage"]["calls"] > 0
    assert row["usage"]["completion_tokens"] > 0
    verified = {column: row["values"][column] for column, cell in row["cells"].items() if cell["status"] == "verified"}
    assert "total" in verified
    assert verified.items() <= truth.items()
    assert metaviews(*command, "--max-attempts", "1").status == 0
    assert desk.exported()[file] == row


def test_fixtures_are_what_their_generator_writes(tmp_path):
    def content(folder):
        files = [
            path for name in ("invoices", "bookings", "payables", "expected") for path in (folder / name).iterdir()
        ]
        return {path.name: parse(path.read_bytes()).text for path in files}

    runpy.run_path(str(FIXTURES / "generate.py"))["write"](Path(tmp_path))
    assert content(tmp_path) == content(FIXTURES)
