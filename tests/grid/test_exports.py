import csv
import json
from datetime import datetime
from html.parser import HTMLParser

import openpyxl
import polars as pl
import pytest
import xlsxwriter

import extraction
from extraction.grid.display import drawing
from extraction.grid.display.palette import PALETTE
from extraction.grid.export import WRITERS
from extraction.grid.writing import worksheet
from extraction.grid.writing.worksheet import Entry, Styles, Worksheet
from extraction.schema.view import Column, ColumnType
from tests.conftest import bill
from tests.truthful import FIXTURES, Truthful

MARKUP = '"><script>alert(1)</script><img src=x onerror=alert(1)>'


def table(worksheet):
    headings, *lines = worksheet.iter_rows()
    return [{heading.value: cell for heading, cell in zip(headings, line, strict=True)} for line in lines]


def values(worksheet):
    return list(worksheet.iter_rows(min_row=2, values_only=True))


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def all(self, attribute):
        return [attributes[attribute] for _, attributes in self.tags if attribute in attributes]


def test_workbook_has_real_numbers_and_dates_and_flags_what_is_in_review(month):
    month.export("month.xlsx")
    book = openpyxl.load_workbook("month.xlsx")
    assert book.sheetnames == ["Rows", "lines", "Files", "Summary"]
    good, _, _, misadds, _ = table(book["Rows"])
    assert [good[name].value for name in ("number", "total", "issued")] == ["0001000", 119.5, datetime(2026, 3, 14)]
    assert (good["total"].number_format, good["total"].comment, good["total"].fill.fill_type) == (
        "#,##0.00",
        None,
        None,
    )
    assert misadds["total"].fill.fgColor.rgb[2:].lower() == PALETTE["review"].paper[1:]
    assert "139.50, not 999.00" in misadds["total"].comment.text
    assert values(book["lines"])[1] == ("inbox/a.txt", "verified", 2, "Toner", 60)


def test_workbook_accounts_for_every_file_even_when_it_holds_only_the_verified(month):
    month.export("month.xlsx", verified_only=True)
    book = openpyxl.load_workbook("month.xlsx")
    assert {line[0] for name in ("Rows", "lines") for line in values(book[name])} == {"inbox/a.txt", "inbox/b.txt"}
    assert [line[1:4] for line in values(book["Files"])] == [
        *[("verified", "march", "yes")] * 2,
        ("duplicate", "march", "no"),
        ("failed", "april", "no"),
        ("review", "april", "no"),
    ]
    summary = {status: numbers for status, *numbers, _ in values(book["Summary"])}
    assert (summary["review"], summary["all"]) == ([1, 0], [5, 2])


@pytest.mark.parametrize(
    ("kind", "value", "read_back", "remarked"),
    [
        *(("text", text, text, False) for text in ("=1+1", "{=A1}", "https://example.com", "<r><t>x</t></r>", "007")),
        pytest.param("text", "x" * 40_000, "x" * 32_767, True, id="long"),
        ("decimal", "1234567890123456.78", "1234567890123456.78", True),
        ("decimal", "-0.125", -0.125, False),
        ("decimal", "=not a number", "=not a number", False),
        ("integer", 4111111111111111, "4111111111111111", True),
        ("boolean", False, False, False),
        ("datetime", "1850-01-02T00:00:00", "1850-01-02T00:00:00", True),
        ("datetime", "2026-01-02T10:00:00+02:00", datetime(2026, 1, 2, 8), False),
    ],
)
def test_workbook_changes_no_value_in_silence(tmp_path, kind, value, read_back, remarked):
    with xlsxwriter.Workbook(tmp_path / "one.xlsx", {"constant_memory": True}) as book:
        Worksheet(Styles(book), "One", ["a"]).add([Entry(value, Column("a", "a", "", ColumnType(kind)))])
    cell = openpyxl.load_workbook(tmp_path / "one.xlsx")["One"]["A2"]
    assert (cell.value, bool(cell.comment), cell.hyperlink) == (read_back, remarked, None)
    assert cell.data_type != "f"


def test_workbook_that_cannot_hold_the_rows_is_refused(desk, month, monkeypatch):
    monkeypatch.setattr(worksheet, "MAX_LINES", 4)
    with pytest.raises(extraction.MetaviewsError, match="one batch at a time"):
        month.export("month.xlsx")
    assert not list(desk.folder.glob("*.xlsx"))


@pytest.mark.parametrize(
    ("column", "name"), [("files", "files 4"), ("Items [a/b]: " + "x" * 40, "Items _a_b__ " + "x" * 18)]
)
def test_list_column_gets_a_sheet_whatever_its_name(desk, month, column, name):
    desk.edit_view("  lines:", f'  "{column}":')
    desk.run("inbox/a.txt", model="none", out="a.xlsx")
    assert openpyxl.load_workbook("a.xlsx").sheetnames == ["Rows", name, "Files", "Summary"]


def test_csv_for_comma_decimal_excel(desk, month):
    month.export("month.csv", decimal_comma=True)
    text = (desk.folder / "month.csv").read_text(encoding="utf-8")
    assert text.startswith("\ufefffile;status;")
    row = next(csv.DictReader(text[1:].splitlines(), delimiter=";"))
    assert (row["file"], row["total"], row["issued"]) == ("inbox/a.txt", "119,50", "2026-03-14")
    with pytest.raises(extraction.MetaviewsError, match="csv alone"):
        month.export("month.parquet", decimal_comma=True)


def test_report_needs_no_other_file_and_shows_cuttings(desk, month):
    month.export("month.html")
    page = Page((desk.folder / "month.html").read_text(encoding="utf-8"))
    assert len(page.all("src")) >= 3 * 5
    assert all(source.startswith("data:image/") for source in page.all("src"))
    assert sorted(page.all("href")) == sorted(f"#{anchor}" for anchor in page.all("id"))
    assert all(text in page.text for text in ("139.50, not 999.00", "The file is empty", "Cells passing by attempt"))


def test_report_says_what_it_leaves_out(desk, month, monkeypatch):
    monkeypatch.setattr(drawing, "EVIDENCE_ROWS", 1)
    for copy in (desk.folder / ".metaviews" / "documents").glob("*/*"):
        copy.unlink()
    month.export("month.html", verified_only=True)
    text = Page((desk.folder / "month.html").read_text(encoding="utf-8")).text
    assert "999.00" not in text
    assert all(said in text for said in ("left out: 1 review", "the other 1 row", "pages cannot be drawn"))


def test_markup_in_a_document_stays_text_in_every_drawing(desk):
    desk.put("inbox/a&amp;b.txt", bill(1, contact=MARKUP))
    grid = desk.run(out="grid.html")
    assert grid.frame()["contact"].item() == MARKUP
    report = (desk.folder / "grid.html").read_text(encoding="utf-8")
    for page in map(Page, [report, grid._repr_html_(), grid.show("a&amp;b.txt")._repr_html_()]):
        assert MARKUP in page.text
        assert "a&amp;b.txt" in page.text
        assert not page.all("onerror")
        assert "script" not in [tag for tag, _ in page.tags]


def test_export_command_filters_and_says_what_it_left_out(desk, month, metaviews):
    done = metaviews("export", "march.parquet", "--batch", "march", "--verified-only", "--json")
    assert json.loads(done.out) == {
        "file": "march.parquet",
        "view": "Bills",
        "rows": 2,
        "statuses": {"verified": 2},
        "left_out": {"duplicate": 1},
        "earlier": 0,
        "changed": [],
        "remarks": [],
    }
    assert pl.read_parquet("march.parquet").equals(month.verified())
    assert "Left out: 1 review, 1 failed." in metaviews("export", "a.xlsx", "--batch", "april", "--verified-only").out


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["out.csv", "--batch", "mrach"], 'It has "april", "march"'),
        (["nowhere/out.xlsx"], "there is no folder"),
        (["out.pdf"], ".xlsx, .html"),
    ],
)
def test_export_command_names_the_mistake(month, metaviews, arguments, said):
    done = metaviews("export", *arguments)
    assert (done.status, said in done.err) == (2, True)


@pytest.mark.filterwarnings("ignore:.*budget")
@pytest.mark.parametrize(("budget", "status"), [(0, "pending"), (None, "verified")])
def test_every_format_takes_all_seven_types_and_a_run_that_stopped(desk, budget, status):
    desk.endpoint.handler = Truthful.of_fixtures()
    model = {"model": "scripted", "base_url": desk.endpoint.url, "budget_tokens": budget}
    grid = extraction.run("bookings", FIXTURES / "bookings", quiet=True, **model)
    for extension in WRITERS:
        grid.export(f"all{extension}")
        grid.export(f"verified{extension}", verified_only=True)
    assert status in [line[1] for line in values(openpyxl.load_workbook("all.xlsx")["Rows"])]
    assert f"<b>{status}</b>" in (desk.folder / "all.html").read_text(encoding="utf-8")
    assert pl.read_csv("verified.csv").height == grid.verified().height
    for name in grid.sql("show tables")["name"]:
        assert "file" in grid.sql(f"select * from {name}").columns
