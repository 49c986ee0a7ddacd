"""A month of payables, from the inbox to the files that accounting programs import."""

import csv
from pathlib import Path

import pytest

import extraction
from tests.scripted import ScriptedEndpoint
from tests.truthful import FIXTURES, Truthful


def lines(name):
    return list(csv.DictReader(Path(name).read_text(encoding="utf-8").splitlines()))


def test_billed_lines_are_not_taken_for_taxes(desk):
    row = extraction.run("payables", FIXTURES / "payables/garrow.pdf", model="none").frame().row(0, named=True)
    assert (len(row["line_items"]), row["taxes"]) == (1, None)


def test_month_is_booked_once_with_its_credit_note_negative(desk):
    with ScriptedEndpoint(Truthful.of_fixtures()) as endpoint:
        view = FIXTURES.parent / "examples/ledger.yaml"
        grid = extraction.run(view, FIXTURES / "payables", model="scripted", base_url=endpoint.url, out="out.jsonl")
    rows = desk.exported()
    assert {
        file: [problem["code"] for problem in row["problems"]] for file, row in rows.items() if row["problems"]
    } == {
        "alder-resent.pdf": ["not_unique"],
        "garrow.pdf": ["not_in_lookup"],
        "holloway-2.pdf": ["computed_check_failed"],
    }
    assert rows["alder-2051.pdf"]["values"]["taxes"] == [{"name": "VAT", "rate": "20", "base": None, "amount": "40.00"}]
    grid.match("garrow.pdf", grid.matches("garrow.pdf")["line"][0])
    assert str(grid.sql("select sum(signed_total) from verified").item()) == "776.40"

    grid.export("xero.csv", layout="xero", new=True)
    booked = [
        [line[h] for h in ("*ContactName", "*InvoiceDate", "*UnitAmount", "TaxAmount")] for line in lines("xero.csv")
    ]
    assert booked == [
        ["Alder Print Limited", "04/05/2026", "240.00", "40.00"],
        ["Alder Print Limited", "19/05/2026", "-48.00", "-8.00"],
        ["Garrow & Finch Couriers", "08/05/2026", "104.40", "17.40"],
        ["Holloway Dental Supplies Ltd", "12/05/2026", "480.00", "80.00"],
    ]
    with pytest.warns(UserWarning, match="alder-credit.pdf is left out"):
        grid.export("quickbooks.csv", layout="quickbooks", new=True)
    assert [line["*BillNo"] for line in lines("quickbooks.csv")] == ["AP-2051", "GF-7702", "H-88140"]
    for line in lines("xero.csv") + lines("quickbooks.csv"):
        assert all(value for heading, value in line.items() if heading.startswith("*"))
