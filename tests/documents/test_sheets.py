"""Workbooks and CSV."""

import io
import zipfile
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest
import xlsxwriter
import xlwt

from extraction.core.errors import DocumentError
from extraction.documents import limits
from extraction.documents.formats.sheets.display import displayed
from extraction.documents.parse import parse
from tests.documents.making import boxes_hold_the_ink

ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'
LEDGER = "Date\tDebit\tCredit\n2026-03-04\t1,200.50\n2026-03-05\t7.00"


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (1500, "General", "1500"),
        (2.675, "0.00", "2.68"),
        (-1234.5, ACCOUNTING, "$(1,234.50)"),
        (0, ACCOUNTING, "$-"),
        (-1234.5, "#,##0.00\\ [$€-407]", "-1,234.50 €"),
        (-5, "0.00;[Red]0.00", "-5.00"),
        (-5, '0.00" Cr";0.00" Dr"', "5.00 Dr"),
        (-0.001, "0.00", "0.00"),
        (0.075, "0.0%", "7.5%"),
        (0.5, "#.##", "0.5"),
        (42, '"INV-"0000', "INV-0042"),
        (5551234, "[<=9999999]###-####;(###) ###-####", "555-1234"),
        (2_500_000, '0.0,," m"', "2.5 m"),
        (1.5, "# ?/?", "1.5"),
        (12345.0, "0.00E+00", "12345"),
        (9, ";;;", ""),
        ("secret", ";;;", ""),
        ("007", ACCOUNTING, "007"),
        (True, "General", "TRUE"),
        (datetime(2026, 3, 4), "d mmm yyyy", "4 Mar 2026"),
        (datetime(2026, 3, 4), "mmmm yyyy", "March 2026"),
        (datetime(2026, 3, 4), "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", "Wednesday, March 04, 2026"),
        (time(14, 5), "h:mm AM/PM", "2:05 PM"),
        (timedelta(hours=37, minutes=30), "[h]:mm", "37:30"),
    ],
)
def test_a_cell_is_read_as_it_is_displayed(value, code, shown):
    assert displayed(value, code) == shown


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (1250, "#,##0", "1250"),
        (1.25, "0.000", "1.2500"),
        (datetime(2026, 3, 4), "dd/mm/yy", "2026-03-04"),
        (datetime(2026, 3, 4, 9, 5), "m/d/yy h:mm", "2026-03-04 9:05"),
    ],
)
def test_a_display_that_has_two_readings_is_given_one(value, code, shown):
    assert displayed(value, code) == shown


def xlsx(fill):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        fill(book, book.add_worksheet())
    return file.getvalue()


def ledger_xlsx():
    def fill(book, sheet):
        day, money = (book.add_format({"num_format": code}) for code in ("dd/mm/yyyy", "#,##0.00"))
        sheet.write_row(0, 0, ["Date", "Debit", "Credit", "Margin", "Cost"])
        for row, column, amount in ((1, 1, 1200.5), (2, 2, 7)):
            sheet.write(row, 0, date(2026, 3, 3 + row), day)
            sheet.write(row, column, amount, money)
        sheet.write_row(3, 0, ["draft", 9])
        sheet.write(4, 0, "white", book.add_format({"font_color": "white"}))
        sheet.set_row(3, options={"hidden": True})
        sheet.set_column(3, 4, options={"hidden": True})
        (old := book.add_worksheet()).write(0, 0, "last year")
        old.hide()

    return xlsx(fill)


def ledger_xls():
    book = xlwt.Workbook()
    sheet, old = book.add_sheet("Now"), book.add_sheet("Old")
    for column, heading in enumerate(["Date", "Debit", "Credit", "Margin"]):
        sheet.write(0, column, heading)
    for row, column, amount in ((1, 1, 1200.5), (2, 2, 7)):
        sheet.write(row, 0, date(2026, 3, 3 + row), xlwt.easyxf(num_format_str="dd/mm/yyyy"))
        sheet.write(row, column, amount, xlwt.easyxf(num_format_str="#,##0.00"))
    sheet.write(3, 0, "draft")
    old.write(0, 0, "last year")
    sheet.row(3).hidden = sheet.col(3).hidden = old.visibility = 1
    book.save(file := io.BytesIO())
    return file.getvalue()


def ledger_ods():
    def cell(text, more=""):
        return f"<table-cell {more}><p>{text}</p></table-cell>"

    content = f"""<document-content xmlns="urn:a"><automatic-styles>
    <style name="off"><table-properties display="false"/></style></automatic-styles><body><spreadsheet>
    <table name="Now"><table-column number-columns-repeated="3"/><table-column visibility="collapse"/>
      <table-row>{cell("Date")}{cell("Debit")}{cell("Credit")}{cell("Margin")}</table-row>
      <table-row>{cell("04/03/26", 'date-value="2026-03-04"')}{cell("1,200.50", 'value="1200.5"')}</table-row>
      <table-row>{cell("05/03/26", 'date-value="2026-03-05"')}<table-cell/>
        <table-cell value="7"><annotation><p>Ask Jo</p></annotation><p>7.00</p></table-cell></table-row>
      <table-row visibility="filter">{cell("draft")}</table-row>
      <table-row number-rows-repeated="1048000"><table-cell number-columns-repeated="16384"/></table-row></table>
    <table name="Old" style-name="off"><table-row>{cell("last year")}</table-row></table>
    </spreadsheet></body></document-content>"""
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("content.xml", content)
    return file.getvalue()


def ledger_csv():
    return b'Date,Debit,Credit\r\n2026-03-04,"1,200.50",\r\n2026-03-05,,7.00\r\n'


@pytest.mark.parametrize("make", [ledger_xlsx, ledger_xls, ledger_ods, ledger_csv])
def test_visible_cells_stand_under_their_headings(make):
    document = parse(data := make())
    assert (document.text, document.gaps) == (LEDGER, ())
    headings, debit, credit = (line.words for line in document.lines())
    assert (debit[1].box.left, credit[1].box.left) == (headings[1].box.left, headings[2].box.left)
    assert boxes_hold_the_ink(data, document.pages[0])


def test_text_boxes_and_the_printed_header_are_read():
    def fill(book, sheet):
        sheet.set_header("&LTern && Sons&R&P")
        sheet.insert_textbox(0, 1, "INVOICE")
        sheet.write_row(1, 0, ["Total", 5])

    assert parse(xlsx(fill)).text == "Tern & Sons\nINVOICE\nTotal\t5"


def test_a_formula_counts_only_with_its_saved_result():
    def total(*result):
        return parse(xlsx(lambda _, sheet: (sheet.write(0, 0, 5), sheet.write_formula(1, 0, "=A1*2", None, *result))))

    book = openpyxl.Workbook()
    book.active.append([5, "=A1*2"])
    book.save(file := io.BytesIO())
    assert (total(10).text, total(10).gaps) == ("5\n10", ())
    assert all("no saved results" in document.gaps[0] for document in (total(), parse(file.getvalue())))


def test_a_sheet_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 5)
    with pytest.raises(DocumentError, match="filled cells in a sheet; the limit is 5"):
        parse(ledger_xlsx())


@pytest.mark.parametrize("make", [ledger_xlsx, ledger_xls, ledger_ods])
def test_a_cut_off_workbook_fails_with_a_reason(make):
    with pytest.raises(DocumentError, match=r"cut off|damaged"):
        parse(make()[:-700])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "Artikel;Menge;Preis\nTür, weiß;;12,50\n",
        'sep=,\nArtikel,Menge,Preis\n"Tür, weiß",,"12,50"\n',
        'Artikel,Menge,Preis\r"Tür, weiß",,"=""12,50"""\r,,\r',
        "Artikel\tMenge\tPreis\nTür, weiß\t\t12,50\n",
    ],
)
def test_csv_is_read_however_it_was_saved(text, encoding):
    document = parse(text.encode(encoding))
    assert (document.kind, document.text) == ("csv", "Artikel\tMenge\tPreis\nTür, weiß\t12,50")


@pytest.mark.parametrize(
    "text",
    [
        "Dear Jo,\nAs agreed, here it is.\nYours, Sam\n",
        "Netto 100,00\nUSt 19,00\nBrutto 119,00\n",
        "TERN SHOP\nLOT 1,JALAN 2,\nPORT TERN,SELANGOR\nTEA 2.00\nTOTAL 2.00\n",
    ],
)
def test_text_with_commas_is_not_a_table(text):
    assert parse(text.encode()).kind == "text"
