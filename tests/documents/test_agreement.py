import pytest

from extraction.core.records import Box
from extraction.documents.document import Line, Word
from extraction.documents.ocr.agreement import share_out


def read_twice(ours, theirs):
    words, start = [], 0
    for text, other in zip(ours.split(), share_out(ours.split(), f" {theirs}"), strict=True):
        words.append(Word(text, Box(start, 0, start + len(text), 1), start, 0.99, (other,)))
        start += len(text) + 1
    return Line(1, 1, ours, tuple(words))


@pytest.mark.parametrize(
    ("ours", "theirs", "asked", "confirmed"),
    [
        ("Total 12.50", "Total 12.50", "12.50", True),
        ("Total 1 234,50 €", "Tctal1234,50€", "1 234,50", True),
        ("Société Générale", "SOCIETEGENERALE", "Société Générale", True),
        ("Total:12.50", "Tutal;12.50", "12.50", True),
        ("Total 12,50", "Total 12.50 |", "12,50", True),
        ("Due 14/03/2026", "Due 14/08/2026", "2026", True),
        ("Due 14/03/2026", "Due 14/08/2026", "14/03/2026", False),
        ("Total 1,250", "Total 1.250", "1,250", False),
        ("Total 1250", "Total 12.50", "1250", False),
        ("Total 12 50", "Total 12.50", "12", False),
        ("Total 50", "Total .50", "50", False),
        ("Total 12.50", "Total -12.50", "12.50", False),
        ("Total: $12.50", "Total - $12.50", "12.50", False),
        ("Total 12.50", "Total 12.50-", "12.50", False),
        ("Total 12.50", "Total (12.50)", "12.50", False),
        ("Total -12.50", "Total 12.50", "-12.50", False),
        ("Total $12.50", "Total 512.50", "12.50", False),
        ("Total 100", "Total 1000", "100", False),
        ("Total 234,50", "Total 1 234,50", "234,50", False),
        ("10 10", "16 10", "10", False),
        ("No. INV-204", "No. INV-204A", "INV-204", False),
        ("Acme Ltd", "Acme & Co Ltd", "Acme Ltd", False),
        ("Total 12.50", "", "12.50", False),
    ],
)
def test_characters_are_confirmed_only_where_both_transcriptions_have_them(ours, theirs, asked, confirmed):
    start = ours.index(asked)
    assert read_twice(ours, theirs).is_confirmed(start, start + len(asked)) is confirmed


@pytest.mark.parametrize(("theirs", "other"), [("Total -12.80 EUR", "-12.80"), ("Tota112.5OEUR", "12.5O"), ("", "")])
def test_the_other_reading_is_of_the_same_place(theirs, other):
    assert read_twice("Total 12.50 EUR", theirs).other_reading(6, 11) == other
