"""Exports that another program imports: by query, by saved layout, and only what is new."""

import csv
import errno
import json
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

from extraction import MetaviewsError
from tests.grid.conftest import itemised

LAYOUTS = """\
exports:
  bills:
    columns: {"*Number": number, Empty: , Day: issued, Due: issued + 30, Kind: "'=bill'", Amount: -total, One: 1}
    dates: DD/MM/YYYY
  items:
    each: lines
    where: lines.amount > 40
    columns: {Number: number, Item: lines.item, Amount: lines.amount}
"""


def lines(name):
    return list(csv.reader(Path(name).read_text(encoding="utf-8").splitlines()))


@pytest.fixture
def books(desk, month):
    desk.put("view.yaml", Path("view.yaml").read_text(encoding="utf-8") + LAYOUTS)
    desk.run("inbox/a.txt")
    for file in ("a.txt", "b.txt"):
        month.approve(file)
    return month


def test_query_is_written_with_its_types(month, metaviews):
    query = "select number, total, issued from verified order by 1"
    assert "2 lines" in metaviews("export", "q.csv", "--sql", query, "--decimal-comma").out
    assert Path("q.csv").read_text(encoding="utf-8-sig").splitlines()[1] == "0001000;119,50;2026-03-14"
    month.export("q.xlsx", sql=query)
    assert list(openpyxl.load_workbook("q.xlsx").active.values)[1] == ("0001000", 119.5, datetime(2026, 3, 14))


def test_layout_gives_names_order_dates_and_one_line_an_item(books):
    books.export("bills.csv", layout="bills")
    assert lines("bills.csv") == [
        ["*Number", "Empty", "Day", "Due", "Kind", "Amount", "One"],
        ["0001000", "", "14/03/2026", "13/04/2026", "'=bill", "-119.50", "1"],
        ["B-1001", "", "14/03/2026", "13/04/2026", "'=bill", "-129.50", "1"],
    ]
    books.export("items.csv", layout="items")
    assert lines("items.csv")[1:] == [["0001000", "Toner", "60.00"], ["B-1001", "Toner", "70.00"]]
    books.reject("a.txt", "issued")  # the row stays verified, as this column never holds one
    with pytest.warns(UserWarning, match="a.txt is left out until its issued is settled"):
        books.export("bills.csv", layout="bills")
    assert len(lines("bills.csv")) == 2


def test_new_writes_each_document_once_and_reports_later_changes(desk, books, metaviews):
    def export(name, *more):
        return json.loads(metaviews("export", name, "--layout", "bills", "--new", "--json", *more).out)

    assert export("1.csv")["rows"] == 2
    assert (export("1.csv")["rows"], len(lines("1.csv"))) == (0, 3)
    Path("inbox/a.txt").rename("inbox/moved.txt")
    desk.put("inbox/c.txt", itemised(5))
    desk.run().approve("c.txt")
    books.correct("b.txt", "number", "B-7")
    assert "1.csv exists" in metaviews("export", "1.csv", "--layout", "bills", "--new").err
    second = export("2.csv")
    assert [line[0] for line in lines("2.csv")[1:]] == ["B-1005"]
    (change,) = second["changed"]
    assert change.startswith("inbox/b.txt was exported") and change.endswith("its number changed.")
    assert export("3.csv", "--again", "b.txt")["changed"] == []
    assert [line[0] for line in lines("3.csv")[1:]] == ["B-7"]
    books.reject("c.txt")
    assert export("4.csv")["changed"][0].endswith("its status is now rejected.")


def test_file_that_is_saved_again_is_not_new_but_another_bill_under_its_name_is(desk, metaviews):
    desk.put("inbox/a.txt", itemised(1))
    desk.run().export("1.csv", new=True)
    desk.put("inbox/a.txt", itemised(1) + "\n")
    desk.run().export("2.csv", new=True)
    assert not Path("2.csv").exists()
    desk.put("inbox/a.txt", itemised(2))
    with pytest.warns(UserWarning, match="has replaced a document"):
        desk.run().export("2.csv", new=True)
    assert lines("2.csv")[1][2] == "B-1002"


@pytest.mark.parametrize("going", [("reject", "a.txt"), ("forget", "a.txt", "--yes"), None])
def test_repeat_of_an_exported_bill_is_not_written_once_that_one_is_rejected_forgotten_or_replaced(
    desk, metaviews, going
):
    desk.edit_view("rules:", "unique: [[number]]\nrules:")
    desk.put("inbox/a.txt", itemised(1))
    desk.run().export("1.csv", new=True)
    repeat = "b.txt" if going else "a.txt"
    desk.put(f"inbox/{repeat}", itemised(2).replace("B-1002", "B-1001"))
    desk.run()
    if going:
        metaviews(*going)
    for _ in range(2):
        said = json.loads(metaviews("export", "2.csv", "--new", "--json").out)
        assert said["rows"] == 0 and f"{repeat} repeats a document that was exported" in said["changed"][-1]
    metaviews("export", "2.csv", "--new", "--again", repeat)
    assert [line[2] for line in lines("2.csv")[1:]] == ["B-1001"]


def test_changed_table_is_noticed_by_an_export_and_sql_sees_it(desk, metaviews):
    desk.edit_view("rules:", "lookups: [{name: known, file: known.csv, columns: {number: No}}]\nrules:")
    desk.put("known.csv", "No,Id\nB-1000,007\nB-1001,008\n")
    desk.bills(2)
    grid = desk.run()
    assert grid.sql("select Id from verified join known on number = No order by 1")["Id"].to_list() == ["007", "008"]
    desk.put("known.csv", "No,Id\nB-1001,008\n")
    assert "table has changed" in metaviews("export", "out.csv", "--verified-only").out
    assert [line[2] for line in lines("out.csv")[1:]] == ["B-1001"]
    Path("known.csv").unlink()
    assert "cannot be read" in " ".join(metaviews("export", "out.csv", "--verified-only").out.split())


@pytest.mark.filterwarnings("error")
def test_full_disk_is_one_clear_error_and_nothing_counts_as_exported(month, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    last_write, temporary_files = "pathlib.Path.write_bytes", "xlsxwriter.packager.Packager._create_package"
    for name, step in [("a.parquet", last_write), ("a.xlsx", last_write), ("a.xlsx", temporary_files)]:
        with monkeypatch.context() as patch:
            patch.setattr(step, full)
            with pytest.raises(MetaviewsError, match="Free some space"):
                month.export(name, new=True)
        assert not [*Path().glob(name), *Path().glob(".*.part")]
    month.export("a.csv", new=True)
    assert len(lines("a.csv")) == 3
