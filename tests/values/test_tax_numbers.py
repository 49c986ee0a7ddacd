"""Tax numbers, known by their shape."""

import pytest

from extraction.values.mention import Kind
from extraction.values.patterns import FINDERS


@pytest.mark.parametrize(
    ("line", "numbers"),
    [
        ("P.IVA 01234567897", ["01234567897"]),
        ("P.IVA IT01234567897", ["IT01234567897"]),
        ("CIF B12345674", ["B12345674"]),
        ("UID ATU 13585627", ["ATU13585627"]),
        ("UID CHE-107.787.577", ["CHE107787577"]),
        ("VAT 12500.00", []),
        ("IVA 1.250.000,00", []),
    ],
)
def test_name_of_a_tax_number_is_no_part_of_it(line, numbers):
    assert [found.value for found in FINDERS[Kind.VAT](line)] == numbers
