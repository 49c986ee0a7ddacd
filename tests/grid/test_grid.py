import csv
from decimal import Decimal

import polars as pl
import pytest

import extraction
from extraction.grid import export
from extraction.store import listing, views
from extraction.store.database import Store
from tests.conftest import bill


def test_grid_is_typed_and_verified_leaves_out_review(desk):
    desk.bills(2)
    desk.put("inbox/misadds.txt", bill(7, total="999.00"))
    desk.run()
    grid = extraction.Workspace().grid("Bills")
    assert grid.verified()["total"].to_list() == [Decimal("119.50"), Decimal("129.50")]
    assert grid.frame()["status"].to_list() == ["verified", "verified", "review"]
    (cell,) = grid.cells().filter(file="inbox/misadds.txt", column="total").to_dicts()
    assert (cell["value"], cell["status"], cell["page"], cell["quote"]) == ("999.00", "review", 1, "999.00")
    assert cell["problems"][0]["code"] == "rule_failed"


def test_unknown_view_lists_the_known_ones(desk):
    desk.bills(1)
    desk.run(model="none")
    with pytest.raises(extraction.MetaviewsError, match='It has "Bills"'):
        extraction.Workspace().grid("Bils")


def test_jsonl_row_is_the_contracts(desk):
    desk.bills(1)
    row = desk.rows()["000.txt"]
    assert list(row) == ["file", "status", "problems", "values", "cells", "usage"]
    assert " ".join(row["cells"]["total"]) == "status confidence attempts first reader page quote box problems"
    assert list(row["usage"]) == ["calls", "prompt_tokens", "completion_tokens"]
    assert (row["file"], row["values"]["total"], len(row["cells"]["total"]["box"])) == ("inbox/000.txt", "119.50", 4)


def test_out_holds_only_this_runs_files(desk):
    desk.bills(2)
    desk.run(model="none")
    assert list(desk.rows("inbox/001.txt", model="none")) == ["001.txt"]


def test_users_columns_may_be_called_file_and_status(desk):
    desk.bills(1)
    desk.edit_view("  number:", "  file:")
    desk.edit_view("  contact:", "  status:")
    desk.run(model="none", out="grid.parquet")
    frame = pl.read_parquet("grid.parquet")
    assert frame.select("_file", "_status", "file").row(0) == ("inbox/000.txt", "review", "B-1000")
    assert frame.schema["total"] == pl.Decimal(38, 2)


def test_csv_has_no_live_formula_and_keeps_negative_numbers(desk):
    desk.put("=cmd.txt", bill(1, net=-100, contact="=SUM(A1:A9)"))
    desk.run("=cmd.txt", out="grid.csv")
    with (desk.folder / "grid.csv").open(encoding="utf-8", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["file"], row["contact"], row["net"]) == ("'=cmd.txt", "'=SUM(A1:A9)", "-100.00")


def test_export_that_fails_leaves_the_old_file(desk, monkeypatch):
    desk.bills(1)
    grid = desk.run(model="none")
    target = desk.put("reports/grid.csv", "last month")

    def half_written(*arguments):
        arguments[-1].write_bytes(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setitem(export.WRITERS, ".csv", half_written)
    with pytest.raises(extraction.MetaviewsError, match="No space"):
        grid.export(target)
    assert [path.read_bytes() for path in target.parent.iterdir()] == [b"last month"]


def test_page_is_sorted_by_value_not_by_text(desk):
    for number, net in enumerate([90, 1000, 200]):
        desk.put(f"inbox/{number}.txt", bill(number, net=net))
    desk.put("inbox/empty.txt", "")
    desk.run(model="none")
    with Store() as store:
        edition = views.current(store, "Bills")
        page = listing.select(store, edition.view_id, sort="net", descending=True, offset=1, limit=3)
        assert [row["values"]["net"] for row in listing.records(store, edition, page)] == ["200.00", "90.00", None]
