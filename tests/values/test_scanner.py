from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

import pytest
from babel.dates import format_date
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.values.mention import Kind
from extraction.values.scanner import Scanner

seeded = settings(derandomize=True, max_examples=300, deadline=None, database=None)


def read(kind, line, *context, locale=None):
    return [(m.value, m.other) if m.other else m.value for m in Scanner([line, *context], locale).in_line(kind, 0)]


def grouped(digits, separator, lakh):
    head, groups = digits[:-3], [digits[-3:]]
    size = 2 if lakh else 3
    while head:
        head, groups = head[:-size], [head[-size:], *groups]
    return separator.join(groups)


MARKS = [(",", ".", False), (",", ".", True), (".", ",", False), (" ", ",", False), (" ", ".", False),
         ("'", ".", False), ("’", ".", False), ("", ".", False), ("", ",", False)]  # fmt: skip
UNITS = ["{}", "${}", "€ {}", "{} €", "EUR {}", "{} CHF", "RM{}"]
NEGATIVES = ["-{}", "−{}", "–{}", "({})", "(-) {}", "{}-", "{} CR", "{} cr"]


@seeded
@given(
    st.integers(-(10**12), 10**12), st.sampled_from(MARKS), st.sampled_from(UNITS), st.sampled_from(NEGATIVES),
    st.booleans(),
)  # fmt: skip
def test_any_amount_under_any_convention_parses_back_exactly(cents, marks, unit, negative, sign_inside):
    separator, mark, lakh = marks
    figure = f"{grouped(str(abs(cents) // 100), separator, lakh)}{mark}{abs(cents) % 100:02}"
    sign = negative if cents < 0 else "{}"
    printed = unit.format(sign.format(figure)) if sign_inside else sign.format(unit.format(figure))
    assert read(Kind.NUMBER, f"Sum\t{printed}") == [f"{Decimal(cents).scaleb(-2):f}"], printed


@seeded
@given(
    st.dates(date(1990, 1, 1), date(2045, 12, 31)),
    st.sampled_from(
        ["en_US", "en_GB", "de_DE", "fr_FR", "es_ES", "it_IT", "pt_PT", "nl_NL", "sv_SE", "pl_PL", "da_DK"]
    ),
    st.sampled_from(["short", "medium", "long", "full"]),
)
def test_any_day_in_any_locale_parses_back_exactly(day, locale, length):
    printed = format_date(day, length, locale).replace("\u202f", " ")
    assert read(Kind.DATE, f"On {printed}.", locale=locale) == [day.isoformat()], printed


@seeded
@given(st.datetimes(datetime(2000, 1, 1), datetime(2040, 1, 1)), st.integers(-24, 28))
def test_any_moment_keeps_its_time_and_zone(moment, half_hours):
    printed = moment.replace(microsecond=0, tzinfo=timezone(timedelta(minutes=30 * half_hours))).isoformat()
    assert read(Kind.DATE, printed) == [printed]


@pytest.mark.parametrize(
    ("line", "context", "values"),
    [
        ("1.234", [], [("1.234", "1234")]),
        ("1.234", ["5,60"], ["1234"]),
        ("1.234\t5.60", ["7,10", "8,20"], ["1.234", "5.60"]),
        ("¥12,300", [], ["12300"]),
        ("KWD 451.006", [], ["451.006"]),
        ("$1,200", [], ["1200"]),
        ("$815. 47", [], ["815.47"]),
        ("Additive\t.045", [], ["0.045"]),
        ("120,- €", [], ["120"]),
        ("A6388/26 26-2667 03.04.2026 12:30", [], []),
        ("Nails 1.50 2 150.00", [], ["1.50", "2", "150.00"]),
        ("Carried 2 150.00", [], ["2", ("150.00", "2150.00")]),
        ("Sum - 12.00", [], ["12.00"]),
        ("a fee of two thousand dollars ($2,500.00)", [], [("2500.00", "2000")]),
        ("two (2) copies", [], ["2"]),
    ],
)
def test_a_number_is_read_as_its_document_means_it(line, context, values):
    assert read(Kind.NUMBER, line, *context) == values


@pytest.mark.parametrize(
    ("context", "value"),
    [
        ([], ("2026-04-03", "2026-03-04")),
        (["Delivered 25/03/2026"], "2026-04-03"),
        (["Delivered 03/25/2026"], "2026-03-04"),
        (["25/03/2026", "03/25/2026"], ("2026-04-03", "2026-03-04")),
        (["Dates are MM/DD/YYYY"], "2026-03-04"),
        (["Sent on March 4th, 2026"], "2026-03-04"),
        (["03/05/2026", "Net 30"], "2026-04-03"),
        (["Dayton, OH 45402", "Austin, TX 78701", "$5"], "2026-03-04"),
        (["Leeds LS1 4AP", "Otley LS21 1AA", "£5"], "2026-04-03"),
        (["Leeds LS1 4AP", "Austin, TX 78701", "£5"], ("2026-04-03", "2026-03-04")),
    ],
)
def test_date_order_is_settled_by_the_page_or_left_open(context, value):
    assert read(Kind.DATE, "03/04/2026", *context) == [value]


@pytest.mark.parametrize(
    ("printed", "value"),
    [
        ("this 2nd day of June, 2011", "2011-06-02"),
        ("05-Mar-26", "2026-03-05"),
        ("1er août 2026", "2026-08-01"),
        ("March 5, 2026 at 2:30 pm CET", "2026-03-05T14:30:00+01:00"),
        ("5 March 2026 09:00-11:00", "2026-03-05T09:00:00"),
    ],
)
def test_dates_in_words(printed, value):
    assert read(Kind.DATE, printed) == [value]


@pytest.mark.parametrize(
    ("line", "context", "value"),
    [
        ("€5", "", "EUR"),
        ("$5", "", ("USD", "CAD")),
        ("$5", "Dayton, OH 45402", "USD"),
        ("$5", "Dayton, OH 45402. All amounts are in SGD.", "SGD"),
        ("$5", "Dayton, OH 45402 and Toronto, Canada", ("USD", "CAD")),
        ("$5", "Toronto ON M5V 2T6", ("CAD", "USD")),
        ("$5", "Toronto ON M5V 2T6, HST included", "CAD"),
        ("¥5", "电子发票", "CNY"),
        ("¥5", "請求書", "JPY"),
        ("120,00 HRK", "", "HRK"),
        ("5 kr", "Oslo, Norge", "NOK"),
        ("Rs. 500", "GSTIN: 29AAACK0000A1Z5", "INR"),
    ],
)
def test_a_shared_currency_sign_is_settled_by_the_page_or_left_open(line, context, value):
    assert read(Kind.CURRENCY, line, context) == [value]


def doubts(kind, *lines):
    """The last line's values, each with what is unexplained about it."""
    return [(m.value, m.unexplained) for m in Scanner(lines).in_line(kind, len(lines) - 1)]


@pytest.mark.parametrize(
    ("lines", "found"),
    [
        (["Sum\t1,5 Millionen EUR"], ("1500000", "")),
        (["Sum\t2,4 Mio. EUR"], ("2400000", "")),
        (["合計\t5万円"], ("50000", "")),
        (["Sum\t1,5 Billionen"], ("1.5", "Billionen")),
        (["Sum\t1,5 Zork EUR"], ("1.5", "Zork")),
        (["Sum\t4.2M"], ("4.2", "M")),
        (["Sum\t$4.2 MM"], ("4.2", "MM")),
        (["Sum\t480 TEUR"], ("480", "TEUR")),
        (["Rate\t28.5p"], ("28.5", "p")),
        (["Sum\tminus 12.00"], ("12.00", "minus")),
        (["Fee\t150²"], ("150", "²")),
        (["(in thousands of dollars)", "Revenue\t412"], ("412", "in thousands")),
        (["Angaben in TEUR", "Umsatz\t412"], ("412", "TEUR")),
        (["\t£'000", "Revenue\t412"], ("412", "£'000")),
        (["Balance\t90.00 DR"], ("90.00", "DR")),
        (["Bank statement", "Balance\tRs 5,000.00 Cr"], ("5000.00", "Cr")),
        (["Turnover\tRs 12 Cr"], ("120000000", "Cr")),
        (["Refund\t12.00 CR"], ("-12.00", "")),
        (["sold in thousands of shops", "Total\t412"], ("412", "")),
        (["Weight\t2.5kg"], ("2.5", "")),
        (["Cable\t12 m"], ("12", "")),
        (["Total\t$12.50 due on receipt"], ("12.50", "")),
        (["a deposit of Two Thousand Dollars", "($2,000.00)."], ("2000.00", "")),
        (["Discount", "($20.00)"], ("-20.00", "")),
        (["Total\t１９６８，００"], ("1968.00", "")),
        (["٤٬٩٦٠٫٠٠"], ("4960.00", "")),
        (["合計1,200円"], ("1200", "")),
        (["請求書 株式会社 御中", "¥55,330-"], ("55330", "")),
        (["Revenue $m", "Sales\t12"], ("12", "$m")),
        (["Tel (000) 555", "Total\t12.00"], ("12.00", "")),
        (["a fee of one point five million dollars"], ("5000000", "point")),
        (["Bedrooms: three"], ("3", "")),
    ],
)
def test_what_stands_by_a_figure_is_worked_in_or_reported(lines, found):
    assert doubts(Kind.NUMBER, *lines) == [found]


THAI, JAPANESE, CHINESE = "ใบกำกับภาษี วันที่ ยอดรวม", "請求書 株式会社 御中", "電子發票 賣方 買方"


@pytest.mark.parametrize(
    ("lines", "found"),
    [
        (["March 30. 2021"], [("2021-03-30", "")]),
        (["Windows 11 Pro 64"], []),
        (["11 Okt. 24"], [("2024-10-11", "")]),
        (["le 3 mars 2026 à 10h00 est confirmé"], [("2026-03-03T10:00:00", "")]),
        (["٢٠٢٦/٠٩/٢٣"], [("2026-09-23", "")]),
        (["22 בספטמבר 2026"], [("2026-09-22", "")]),
        (["令和元年5月1日"], [("2019-05-01", "")]),
        ([JAPANESE, "R8.9.14"], [("2026-09-14", "")]),
        (["Firmware R8.9.14"], [("2026-09-14", "R")]),
        (["Q12.10.24"], [("2024-10-12", "Q")]),
        ([CHINESE, "115/09/18"], [("2026-09-18", "")]),
        (["民國115年9月18日"], [("2026-09-18", "")]),
        (["Part 115/09/18"], []),
        ([THAI, "07/09/69"], [("2026-09-07", "")]),
        ([THAI, "17 มี.ค. 2569"], [("2026-03-17", "")]),
        (["17/09/2569"], [("2026-09-17", "the year 2569")]),
        (["17/09/69"], [("1969-09-17", "the year 69")]),
        (["17/09/1447"], []),
    ],
)
def test_a_year_is_converted_from_its_calendar_or_reported(lines, found):
    assert doubts(Kind.DATE, *lines) == found


def test_a_language_that_writes_the_day_first_settles_the_order():
    assert read(Kind.DATE, "03/04/2026", "Facture", "Montant TTC", "Prix unitaire") == ["2026-04-03"]
    bilingual = read(Kind.DATE, "03/04/2026", "Facture / Invoice", "Montant / Amount", "Prix / Price")
    assert bilingual == [("2026-04-03", "2026-03-04")]


def test_the_fields_of_a_csv_line_are_apart():
    lines = ["Bolt,2,150.00,2026-03-05", "item,count,price,day"]
    assert read(Kind.NUMBER, *lines) == ["2", "150.00"]
    assert read(Kind.DATE, *lines) == ["2026-03-05"]


def test_a_very_long_line_is_read_to_its_end():
    line = "QUJD4+9/" * 25_000 + " " + "item 12.50, " * 2_000 + "total 7.25"
    found = Scanner([line]).in_line(Kind.NUMBER, 0)
    assert len(found) == 2_001
    assert line[found[-1].start : found[-1].end] == "7.25"
