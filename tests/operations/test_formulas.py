"""Columns that are worked out, and lookups that give something back."""

import pytest
import xlsxwriter

import extraction
from extraction import MetaviewsError
from extraction.operations.quality import audit
from extraction.operations.review import decide, matches
from extraction.values.companies import company
from tests.conftest import VIEW, bill

VENDORS = "Id,Name,Limit\n007,Alder Print Limited,150\n008,Alder Paint Ltd,150\n009,Birk & Sohn GmbH,125\n"
LOOKUP = "lookups: [{name: vendor, file: vendors.csv, columns: {contact: Name}, match: name}]\n"


def with_columns(**formulas):
    lines = "".join(f'  {name}: {{formula: "{text}"}}\n' for name, text in formulas.items())
    return VIEW.replace("rules:\n", f"{lines}rules:\n")


def cell(row, name):
    return row["values"][name], row["cells"][name]["status"]


def test_formulas_are_exact_typed_and_never_asked_for(desk):
    formulas = {
        "zz_share": ("round(tax / total * 100, 3)", "16.318"),
        "zz_twice": ("zz_signed * 2", "-239.00"),
        "zz_signed": ("if(contact = 'Accounts Desk', -abs(total), total)", "-119.50"),
        "zz_letters": ("length(number)", 6),
        "zz_large": ("total > 100", True),
        "zz_day": ("2026-01-31 + 30", "2026-03-02"),
        "zz_word": ("'net'", "net"),
    }
    desk.put("view.yaml", with_columns(**{name: text for name, (text, _) in formulas.items()}))
    desk.bills(1)
    row = desk.rows()["000.txt"]
    assert {name: cell(row, name) for name in formulas} == {n: (v, "verified") for n, (_, v) in formulas.items()}
    assert row["status"] == "verified"
    assert not any("zz_" in request.prompt + str(request.schema) for request in desk.endpoint.requests)
    extraction.View("view.yaml").pandera_schema().validate(desk.run().verified())


def test_formula_waits_for_its_operands_and_follows_a_correction_even_past_an_approval(desk, workspace):
    desk.put("view.yaml", with_columns(half="total / 2"))
    desk.put("inbox/a.txt", bill(0, total="120.00"))
    assert cell(desk.rows()["a.txt"], "half") == ("60.00", "review")
    assert decide.approve(*workspace.at("a.txt"), None, "ann", "As printed").cells["half"].status == "verified"
    row = decide.correct(*workspace.at("a.txt"), "total", "119.50", "ann")
    assert (row.status, row.cells["half"].value, row.cells["half"].status) == ("verified", "59.75", "verified")
    assert decide.undo(*workspace.at("a.txt"), "ann").cells["half"].value == "60.00"
    with pytest.raises(MetaviewsError, match=r"worked out by .* Go to total"):
        decide.correct(*workspace.at("a.txt"), "half", "1", "ann")


def test_adding_a_formula_costs_no_call_keeps_an_approval_and_is_not_audited(desk, workspace):
    desk.bills(2)
    desk.run().approve("000.txt")
    asked = len(desk.endpoint.requests)
    desk.put("view.yaml", with_columns(half="total / 2"))
    rows = desk.rows()
    assert [(row["status"], row["values"]["half"]) for row in rows.values()] == [
        ("approved", "59.75"),
        ("verified", "64.75"),
    ]
    assert len(desk.endpoint.requests) == asked
    assert "half" not in {item.column for item in audit.draw(workspace.store, "Bills", 50).items}


def test_dividing_by_zero_and_a_rule_on_a_formula_hold_the_row(desk):
    desk.put("view.yaml", with_columns(ratio="tax / (net - 100)") + "  - ratio < 1.5\n")
    desk.bills(3)
    by_zero, too_large, fine = desk.rows().values()
    assert "divides by zero" in by_zero["cells"]["ratio"]["problems"][0]["message"]
    assert too_large["problems"][0]["message"] == "ratio is 1.95, but must be less than 1.5"
    assert [row["status"] for row in (by_zero, too_large, fine)] == ["review", "review", "verified"]


@pytest.mark.parametrize(
    ("formulas", "message"),
    [
        ({"a": "b + 1", "b": "a + 1"}, "needs .* Break the circle"),
        ({"a": "totl"}, r'view.yaml:8: .*Did you mean "total"'),
        ({"a": "if(total > 1, total, contact)"}, "needs a number, but contact is text"),
    ],
)
def test_wrong_formula_is_refused_with_its_line(desk, formulas, message):
    desk.put("view.yaml", with_columns(**formulas))
    with pytest.raises(MetaviewsError, match=message):
        extraction.View("view.yaml")


@pytest.mark.parametrize(
    ("printed", "listed", "same"),
    [
        ("Alder Print Ltd.", "ALDER PRINT LIMITED", True),
        ("Alder Print, LLC", "alder print l.l.c.", True),
        ("Alder & Sons Co. Ltd", "Alder and Sons Limited", True),
        ("Birk Holz GmbH & Co. KG", "Birk Holz", True),
        ("Alder Print Ltd", "Alder Print GmbH", False),
        ("Alder Print Ltd", "Alder Paint Ltd", False),
        ("Alder Print Ltd", "Alder Print Works Ltd", False),
        ("Alder+ SA", "Alder SA", False),
    ],
)
def test_company_is_the_same_however_its_form_is_spelled(printed, listed, same):
    assert company(printed).is_same_as(company(listed)) is same


@pytest.fixture
def books(desk):
    desk.put("view.yaml", with_columns(vendor_id="vendor.Id") + "  - total <= vendor.Limit\n" + LOOKUP)
    desk.put("vendors.csv", VENDORS)
    return desk


def test_line_that_is_found_feeds_formulas_and_rules(books, workspace):
    books.put("inbox/a.txt", bill(1, contact="Alder Print Ltd"))
    books.put("inbox/b.txt", bill(2, contact="Birk und Sohn"))
    a, b = books.rows().values()
    assert (a["status"], cell(a, "vendor_id")) == ("verified", ("007", "verified"))
    assert b["problems"][0]["message"] == "total is 139.50, but must be at most vendor.Limit (125.00)"
    with pytest.raises(decide.NoteNeeded):
        decide.approve(*workspace.at("b.txt"), None, "ann")
    books.put("vendors.csv", VENDORS.replace("007", "070").replace("125", "200"))
    assert [(r["status"], r["values"]["vendor_id"]) for r in books.rows().values()] == [
        ("verified", "070"),
        ("verified", "009"),
    ]


def test_near_miss_is_offered_never_taken_and_the_choice_is_remembered(books, metaviews):
    books.put("inbox/a.txt", bill(1, contact="Alder Printers Ltd"))
    books.put("inbox/b.txt", bill(2, contact="ALDER PRINTERS LIMITED"))
    assert [cell(row, "vendor_id") for row in books.rows().values()] == [(None, "review")] * 2
    assert "line 2: Name Alder Print Limited, Id 007" in metaviews("match", "a.txt").out
    assert "1 other row" in metaviews("match", "a.txt", 2).out
    books.put("inbox/c.txt", bill(3, contact="Alder Printers Ltd"))
    books.put("vendors.csv", VENDORS.replace("Limit\n", "Limit\n001,New Ltd,1\n"))
    assert [cell(row, "vendor_id") for row in books.rows().values()] == [("007", "verified")] * 3
    assert metaviews("match", "c.txt", "--undo").status == 0
    assert {row["status"] for row in books.rows().values()} == {"review"}


def test_name_that_the_table_has_twice_waits_for_a_person(books, workspace):
    books.put("vendors.csv", VENDORS + "010,Alder Print Ltd,150\n")
    books.put("inbox/a.txt", bill(1, contact="Alder Print Ltd"))
    assert books.rows()["a.txt"]["problems"][0]["code"] == "lookup_ambiguous"
    (match,) = matches.matches(*workspace.at("a.txt"))
    assert [offer.line for offer in match.offers] == [2, 5]
    with pytest.raises(MetaviewsError, match="no such name on line 3"):
        matches.choose(*workspace.at("a.txt"), "vendor", 3, "ann", name="Alder Print Ltd")
    matches.choose(*workspace.at("a.txt"), "vendor", 5, "ann")
    row = workspace.row("a.txt")
    assert (row.status, row.cells["vendor_id"].value) == ("verified", "010")


def test_table_may_be_a_workbook_with_formatted_ids_and_rounded_amounts(books):
    books.edit_view("vendors.csv", "vendors.xlsx")
    with xlsxwriter.Workbook("vendors.xlsx") as book:
        book.add_worksheet("Notes").write_row(0, 0, ["Kept by accounts"])
        sheet = book.add_worksheet("Vendors")
        sheet.write_row(1, 0, ["Id", "Name", "Limit"])
        sheet.write(2, 0, 7, book.add_format({"num_format": "0000"}))
        sheet.write(2, 1, "Alder Print")
        sheet.write(2, 2, 129.49, book.add_format({"num_format": "#,##0.0"}))
    books.put("inbox/a.txt", bill(1, contact="Alder Print Ltd"))
    row = books.rows()["a.txt"]
    assert row["values"]["vendor_id"] == "0007"
    assert row["problems"][0]["message"].endswith("(129.49)")


def test_unique_sees_through_legal_forms_and_says_its_own_message(desk):
    view = VIEW.replace("Whom to ask about it", "The name of the company to ask")
    desk.put("view.yaml", view + "unique: [{columns: [contact, total], message: Likely a repeat}]\n")
    desk.put("inbox/a.txt", bill(1, contact="Alder Print Ltd"))
    desk.put("inbox/b.txt", bill(2, net=110, contact="Alder Print Limited"))
    first, second = desk.rows().values()
    assert first["status"] == "verified"
    assert second["problems"][0]["message"].startswith("Likely a repeat: inbox/a.txt already has")


def test_repeat_is_still_held_in_a_workspace_whose_names_were_hashed_with_their_forms(desk, workspace):
    view = VIEW.replace("Whom to ask about it", "The name of the company to ask")
    desk.put("view.yaml", view + "unique: [[contact, number]]\n")
    desk.put("inbox/b.txt", bill(1, contact="Alder Print Ltd"))
    desk.run()
    workspace.store.query("UPDATE claims SET key = 'as it was'")
    workspace.store.query("INSERT INTO outdated_claims SELECT view_id FROM claims")
    desk.put("inbox/a.txt", bill(1, net=500, contact="Alder Print Limited"))
    assert [row["status"] for row in desk.rows().values()] == ["review", "verified"]


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ("14/11/2026;9.50", ("2026-12-03", "1200.00")),
        ("11/14/2026;9,50", ("2026-03-12", "1.20")),
        ("01/02/2026;9", (None, None)),
    ],
)
def test_cell_of_a_table_that_reads_two_ways_is_read_as_its_column_is_written(desk, other, expected):
    columns = "  until: {formula: vendor.Until, type: date}\n  limit: {formula: vendor.Limit, type: decimal}\n"
    desk.put("view.yaml", VIEW.replace("rules:\n", f"{columns}{LOOKUP}rules:\n"))
    desk.put("vendors.csv", f"Name;Until;Limit\nAccounts Desk;03/12/2026;1,200\nBirk;{other}\n")
    desk.bills(1)
    row = desk.rows()["000.txt"]
    assert (row["values"]["until"], row["values"]["limit"]) == expected
    assert (row["status"] == "verified") == all(expected)


def test_layout_warns_of_an_approved_row_that_its_table_gave_nothing(books):
    books.edit_view("lookups:", "exports: {ids: {columns: {Id: vendor_id}}}\nlookups:")
    books.put("inbox/a.txt", bill(1, contact="Someone New"))
    grid = books.run().approve("a.txt", note="A new vendor")
    with pytest.warns(UserWarning, match="a.txt has no vendor_id. vendors.csv has no line with"):
        grid.export("ids.csv", layout="ids")


def test_dry_run_finds_a_table_that_would_stop_the_run(books, metaviews):
    books.put("vendors.csv", VENDORS.replace("Limit\n", "Cap\n"))
    books.bills(1)
    assert 'no column "Limit"' in metaviews("run", "view.yaml", "inbox", "--model", "none", "--dry-run").err
