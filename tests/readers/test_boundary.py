"""Whether the page shows that a value is whole."""

import pytest

from extraction.documents.parse import parse
from extraction.page.boundary import is_whole
from extraction.page.finder import TextFinder
from extraction.page.sheet import Sheet
from extraction.values.mention import Kind

STREET = "\n9 Weir Street, Otley LS21 1AA"
NAMES = [
    ("Bill to\nPike Cafe Ltd" + STREET, "Pike Cafe Ltd", True),
    ("Bill to: Pike Cafe" + STREET, "Pike Cafe", True),
    ("Pike Cafe Ltd - 9 Weir Street - Otley", "Pike Cafe Ltd", True),
    ("Accounts Payable\nPike Cafe Ltd" + STREET, "Pike Cafe Ltd", True),
    ("Ada Okafor\nPike Cafe Ltd" + STREET, "Pike Cafe Ltd", True),
    ("Herrn\nTheo Lindner\nEcke 12", "Theo Lindner", True),
    ("It is made between Pike Cafe Ltd and Alder Joinery Ltd on this day.", "Alder Joinery Ltd", True),
    ("Pike Trading Company\n(Northern) Ltd" + STREET, "Pike Trading Company (Northern) Ltd", True),
    ("Pike Trading Company\n(Northern) Ltd" + STREET, "Pike Trading Company", False),
    ("Wharfedale Building\nSupplies Ltd" + STREET, "Wharfedale Building", False),
    ("Wharfedale Building\nSupplies Ltd" + STREET, "Supplies Ltd", False),
    ("Royal Society for the\nCare of Rivers" + STREET, "Royal Society", False),
    ("Pike Cafe and Bakery Ltd" + STREET, "Pike Cafe", False),
    ("Pike Cafe and Bakery Ltd" + STREET, "Bakery Ltd", False),
    ("Pike Cafe, Inc." + STREET, "Pike Cafe", False),
    ("Herrn\nTheo Lindner\nEcke 12", "Herrn", False),
    ("c/o Quill Accountants Ltd\nPike Cafe Ltd" + STREET, "Quill Accountants Ltd", False),
    ("Beachtown, OR 97701", "Beachtown", False),
    ("Your logo here" + STREET, "Your logo here", False),
    ("Customer no. 884213\nPike Cafe Ltd", "Customer no. 884213", False),
]
CODES = [
    ("Invoice no.: AJ-17", "AJ-17", True),
    ("INVOICE NO 1742 DATE 5 March 2026", "1742", True),
    ("Invoice AJ-17 5 March 2026", "AJ-17", True),
    ("Invoice no.    1742\nCustomer no.   5512", "1742", True),
    ("Invoice no.: AJ-17 B", "AJ-17", False),
    ("Invoice no.: RE 2026 0017", "2026 0017", False),
    ("Invoice no.\nAJ-2026-\n0017", "0017", False),
    ("Invoice no.\nAJ-2026\n0017", "AJ-2026", False),
]
ADDRESS = "Pike Cafe Ltd\n9 Weir Street\nOtley LS21 1AA\nUnited Kingdom\nTel 01943 000000"
ADDRESSES = [
    (ADDRESS, "9 Weir Street Otley LS21 1AA United Kingdom", True),
    (ADDRESS, "9 Weir Street", False),
    (ADDRESS, "Otley LS21 1AA United Kingdom", False),
]
TEXTS = [
    ("Subject: Repair of the boiler\nRoom: 4", "Repair of the boiler", True),
    ("It is governed by the laws of the State of New York, and by no other.", "New York", True),
    ("It is governed by the laws of the State of New York, and by no other.", "York", False),
    ("Subject: Repair of the boiler", "Repair", False),
    ("Subject: Repair of the boiler\n         and of its flue", "Repair of the boiler", False),
]
CASES = [
    (kind, *case)
    for kind, cases in ((Kind.NAME, NAMES), (Kind.IDENTIFIER, CODES), (Kind.ADDRESS, ADDRESSES), (Kind.TEXT, TEXTS))
    for case in cases
]


@pytest.mark.parametrize(("kind", "page", "value", "whole"), CASES)
def test_a_value_is_whole_only_where_the_page_shows_both_its_ends(kind, page, value, whole):
    sheet = Sheet(parse(page.encode()))
    assert is_whole(sheet, kind, TextFinder(sheet).exact(value)[0]) is whole
