"""Views made in Python, and users' pandera checks."""

from decimal import Decimal

import pandera.polars as pa
import polars as pl
import pytest
from pandera.errors import SchemaError
from pydantic import BaseModel, Field

import extraction
from extraction.operations.review import decide
from extraction.schema import draft
from tests.conftest import bill, truthful

IS_A_DESK = {"contact": pa.Check.str_endswith("Desk")}


def run(desk, view):
    return extraction.run(view, "inbox", model="scripted", base_url=desk.endpoint.url, quiet=True)


def codes(cell):
    return [problem.code for problem in cell.problems]


@pytest.fixture
def elsewhere(desk, monkeypatch):
    """One row passes the check and one fails it; then the process that had the check has ended."""
    desk.put("inbox/good.txt", bill(1))
    desk.put("inbox/bad.txt", bill(2, contact="Mr Nobody"))
    run(desk, extraction.View("view.yaml", checks=IS_A_DESK))
    monkeypatch.setattr(draft, "_AT_HAND", {})


def test_view_from_a_pydantic_model_hands_out_a_model_and_a_schema_that_fit_its_grid(desk):
    class Bill(BaseModel):
        number: str = Field(description="The invoice number")
        total: Decimal = Field(description="The grand total", gt=0)

    desk.bills(1)
    view = extraction.View(Bill)
    frame = run(desk, view).verified()
    assert view.pydantic_model().model_validate(frame.row(0, named=True)).total == Decimal("119.50")
    assert view.pandera_schema().validate(frame).equals(frame)
    with pytest.raises(SchemaError):
        view.pandera_schema().validate(frame.with_columns(-pl.col("total")))


def test_check_drives_a_re_extraction_that_repairs_the_cell(desk):
    def first_wrong(request):
        told = "fails the check" in request.prompt or len(desk.endpoint.requests) > 1
        return truthful(request) | ({} if told else {"contact": "Leeds"})

    desk.bills(1)
    desk.endpoint.handler = first_wrong
    cells = run(desk, extraction.View("view.yaml", checks=IS_A_DESK)).cells()
    contact = cells.filter(pl.col("column") == "contact").row(0, named=True)
    assert (contact["value"], contact["attempts"] > 0) == ("Accounts Desk", True)
    assert any("fails the check" in request.prompt for request in desk.endpoint.requests)


def test_verdict_of_a_check_stands_when_the_row_is_judged_without_it(elsewhere, workspace):
    assert decide.correct(*workspace.at("good.txt"), "number", "B-7", "ann").status == "verified"
    row = decide.correct(*workspace.at("bad.txt"), "number", "B-8", "ann")
    assert (row.status, codes(row.cells["contact"])) == ("review", ["check_failed"])


def test_value_that_the_check_has_not_seen_waits_for_the_next_run_from_python(desk, elsewhere, workspace):
    row = decide.correct(*workspace.at("bad.txt"), "contact", "Front Desk", "ann")
    assert (row.status, codes(row.cells["contact"])) == ("review", ["check_not_run"])
    run(desk, extraction.View("view.yaml", checks=IS_A_DESK))
    assert workspace.statuses("bad.txt") == ["verified"]


def test_run_of_the_bare_view_keeps_its_checks_until_they_are_dropped(desk, elsewhere, workspace, metaviews):
    desk.put("inbox/new.txt", bill(3))
    desk.edit_view("rules:", "rules:\n  - total > 0")
    assert "Checks from Python still apply to contact" in metaviews("run", "view.yaml", "inbox", *desk.flags).err
    assert workspace.statuses("good.txt", "bad.txt", "new.txt") == ["verified", "review", "review"]
    run(desk, extraction.View("view.yaml", checks={}))
    assert workspace.statuses("good.txt", "bad.txt", "new.txt") == ["verified"] * 3


def test_check_judges_a_correction_made_in_the_same_process(desk, workspace):
    desk.bills(1)
    run(desk, extraction.View("view.yaml", checks=IS_A_DESK))
    with pytest.raises(decide.NoteNeeded, match="fails the check"):
        decide.correct(*workspace.at("000.txt"), "contact", "Mr Nobody", "ann")
