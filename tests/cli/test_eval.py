import json

import pytest

from extraction.operations.quality.evaluate import same
from extraction.operations.quality.truth import read_truth
from extraction.schema.compile import compile_view
from extraction.schema.load import load_view
from tests.conftest import bill
from tests.truthful import FIXTURES, Truthful


@pytest.fixture
def evaluate(desk, metaviews):
    desk.bills(3)

    def evaluate(name, text, *flags):
        desk.put(name, text)
        return metaviews("eval", "view.yaml", "inbox", "--truth", name, *desk.flags, *flags)

    return evaluate


def test_fixtures_score_against_their_expected_values(desk, metaviews):
    desk.endpoint.handler = Truthful.of_fixtures()
    truth = FIXTURES / "expected" / "bookings.jsonl"
    said = json.loads(metaviews("eval", "bookings", FIXTURES / "bookings", "--truth", truth, "--json", *desk.flags).out)
    assert (said["documents"], said["total"]["cells"], said["total"]["right"], said["mistakes"]) == (3, 24, 24, [])


def test_spreadsheet_labels_are_scored_by_column_and_silent_mistakes_come_first(desk, evaluate):
    desk.put("inbox/001.txt", bill(1, total="1,119.50"))
    desk.put("inbox/unlabelled.txt", bill(77))
    labels = (
        "File;Number;Total;Contact;Notes\r\n"
        "inbox\\001.txt;b-1001;129,50;?;misadds\r\n"
        "000.txt;B-1000;119,50 €;accounts desk;\r\n"
        "002.txt;B-1002;1.139,50;;\r\n"
        "gone.txt;B-9;1;;\r\n"
    ).encode("utf-16")
    said = json.loads(evaluate("truth.csv", labels, "--json").out)
    assert [(m["file"], m["column"], m["status"], m["got"], m["expected"]) for m in said["mistakes"]] == [
        ("002.txt", "total", "verified", "139.50", "1139.50"),
        ("002.txt", "contact", "verified", "Accounts Desk", None),
        ("inbox\\001.txt", "total", "review", "1119.50", "129.50"),
    ]
    counts = {name: (n["cells"], n["right"], n["verified"], n["silent"]) for name, n in said["columns"].items()}
    assert counts == {"number": (3, 3, 3, 0), "total": (3, 1, 2, 1), "contact": (2, 1, 2, 1)}
    assert said["not_scored"] == {"decided_cells": 0, "files": ["gone.txt"], "columns": ["Notes"]}
    assert not any("B-1077" in request.prompt for request in desk.endpoint.requests)
    assert "Silent errors: 2 of 7 verified cells wrong" in evaluate("truth.csv", labels).out


def test_persons_corrections_do_not_flatter_the_score(desk, evaluate, metaviews):
    desk.run()
    assert metaviews("correct", "000.txt", "number", "B-7").status == 0
    said = json.loads(evaluate("t.jsonl", '{"file": "000.txt", "number": "B-7", "total": 119.5}\n', "--json").out)
    assert (said["total"]["cells"], said["total"]["right"], said["not_scored"]["decided_cells"]) == (1, 1, 1)


def test_other_labels_settle_a_date_that_reads_two_ways(desk, evaluate):
    desk.put("view.yaml", "columns:\n  day: {description: The day, type: date}\n")
    said = json.loads(evaluate("t.csv", "file,day\n000.txt,03/04/2026\n001.txt,25/04/2026\n", "--json").out)
    assert [mistake["expected"] for mistake in said["mistakes"]] == ["2026-04-03", "2026-04-25"]


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("t.csv", "file,total\n000.txt,1\n001.txt,lots\n", "t.csv:3: total takes a number"),
        ("t.csv", "file,sum\n000.txt,1\n", "labels no column"),
        ("t.csv", "file,total\n000.txt,1\ninbox/000.txt,2\n", "also labelled on line 2"),
        ("t.csv", "file,total\nother.pdf,1\n", "none of its files"),
        ("t.jsonl", '{"file": "000.txt", "total": 1}\n{oops\n', "t.jsonl:2: each line"),
    ],
)
def test_faulty_labels_are_refused_before_any_document_is_sent(desk, evaluate, name, text, words):
    finished = evaluate(name, text)
    assert (finished.status, desk.endpoint.requests) == (2, [])
    assert words in finished.err


def test_own_csv_export_serves_as_labels_despite_its_formula_guard(desk):
    desk.put("labels.csv", "file,contact\n'=a.txt,'+44 20 7946 0000\nb.txt,'t Hooft\n")
    labels = read_truth(desk.folder / "labels.csv", compile_view(load_view("view.yaml")).view).labels
    found = [(label.file, label.values["contact"]) for label in labels]
    assert found == [("=a.txt", "+44 20 7946 0000"), ("b.txt", "'t Hooft")]


@pytest.mark.parametrize(
    ("got", "expected", "right"),
    [("Pike Cafe Ltd", "Pike Cafe", True), ("Pike Cafe", "PIKE CAFÉ LTD", True), ("Pike Cafe Ltd", "Pike", False)],
)
def test_a_name_may_lack_its_legal_form(got, expected, right):
    assert same(compile_view(load_view("invoices")).view.column("seller"), got, expected) is right
