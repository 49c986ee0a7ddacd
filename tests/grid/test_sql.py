import json
from decimal import Decimal

import pytest

import extraction
from extraction.core.errors import UsageError
from extraction.grid.sql import Limits, run_capped, run_query, schemas
from extraction.store import listing, views
from extraction.store.database import Store
from extraction.store.listing import Selection


@pytest.fixture
def opened(month):
    with Store() as store:
        yield store, views.current(store, "Bills")


def test_tables_hold_what_their_names_say(month):
    assert month.sql("select * from verified").equals(month.verified())
    assert month.sql("select * from rows").equals(month.frame())
    assert month.sql("select * from cells").equals(month.cells())
    assert month.sql("select count(*) from files where batch = 'april'").item() == 2
    assert month.sql("select record, item, amount from lines where file = 'inbox/b.txt'").rows() == [
        (1, "Paper", Decimal("40.00")),
        (2, "Toner", Decimal("70.00")),
    ]
    assert month.sql("select sum(amount) from lines join verified using (file)").item() == Decimal("210.00")
    assert sorted(month.sql("show tables")["name"]) == ["cells", "files", "lines", "rows", "verified"]


def test_arithmetic_on_amounts_is_exact(month):
    assert month.sql("select sum(total), sum(total * 0.015) as fee from verified").row(0) == (249, Decimal("3.735"))
    assert month.sql("select min(total) + 12345678901234567.01 from verified").item() == Decimal("12345678901234686.51")


def test_query_neither_touches_files_nor_pretends_to_write(desk, month):
    desk.put("mine.csv", "a\n1\n")
    for query in [
        "select * from read_csv('mine.csv')",
        "select * from 'mine.csv'",
        "select * from rows where 1 in (select a from read_csv('mine.csv'))",
        "copy rows to 'out.csv'",
        "delete from rows",
    ]:
        with pytest.raises(UsageError, match=r"disabled|only read"):
            month.sql(query)
    assert not (desk.folder / "out.csv").exists()


def test_mistake_in_a_query_names_what_there_is(month):
    with pytest.raises(extraction.MetaviewsError, match="The tables are verified, rows, cells, files, lines"):
        month.sql("select * from invoices")
    with pytest.raises(extraction.MetaviewsError, match='Did you mean "total"'):
        month.sql("select totl from rows")


def test_selection_narrows_every_table(opened):
    store, edition = opened
    only = Selection([listing.find(store, edition.view_id, "a.txt")])
    for table in schemas(store, edition):
        assert run_query(store, edition, f"select distinct file from {table}", only).rows() == [("inbox/a.txt",)]
    assert run_query(store, edition, "select * from verified", Selection(statuses=["review"])).is_empty()


def test_capped_query_says_when_it_is_cut_short_and_survives_an_endless_one(opened):
    result = run_capped(*opened, "select total, issued from rows", limits=Limits(rows=1, seconds=120))
    assert (result.records, result.truncated) == ([{"total": "119.50", "issued": "2026-03-14"}], True)
    with pytest.raises(UsageError, match="too large"):
        run_capped(*opened, "select repeat('a', 9000)", limits=Limits(result_bytes=4000, seconds=120))
    with pytest.raises(UsageError, match="was stopped"):
        run_capped(*opened, "select sum(range % 7) from range(1000000000000)", limits=Limits(seconds=1))


def test_list_may_be_called_rows_and_have_a_field_called_status(desk, month):
    desk.edit_view("  lines:", "  rows:")
    desk.edit_view("      item:", "      status:")
    grid = desk.run("inbox/a.txt", model="none")
    assert grid.sql("select * from rows_list").columns == ["file", "_status", "record", "status", "amount"]
    assert grid.sql("select * from rows").height == 1


def test_query_command_prints_exact_json_of_one_batch(month, metaviews):
    query = "select sum(total) as spend, min(issued) as since from rows"
    assert json.loads(metaviews("query", query, "--batch", "april", "--json").out) == [
        {"spend": "999.00", "since": "2026-03-14"}
    ]
    assert metaviews("query", query, "--verified-only").out.split() == [
        "spend",
        "since",
        "249.00",
        "2026-03-14",
        "1",
        "row.",
    ]
    assert metaviews("query", "select nothing from rows").status == 2


def test_query_command_prints_no_escape_and_folds_no_value(month, metaviews, monkeypatch):
    monkeypatch.setenv("COLUMNS", "30")
    query = "select '\x1b[2J[red]' as \"\x1b]0;\", * from verified"
    assert "\x1b" not in metaviews("query", query, "--json").out
    out = metaviews("query", query).out
    assert "\x1b" not in out
    assert all(text in out for text in ("\\x1b[2J[red]", "119.50", "2026-03-14"))


def test_query_command_asks_which_of_two_views(desk, month, metaviews):
    desk.edit_view("name: Bills", "name: Others")
    desk.run("inbox/a.txt", model="none")
    assert 'Name one with --view: "Bills", "Others"' in metaviews("query", "select 1").err
    assert metaviews("query", "select count(*) n from rows", "--view", "others", "--json").out == '[{"n": 1}]\n'
