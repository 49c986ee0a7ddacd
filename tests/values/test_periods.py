import pytest

from extraction.values.periods import periods
from extraction.values.spelled import spelled_numbers


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Terms: Net 30", ["30 day"]),
        ("net 45 days", ["45 day"]),
        ("for two (2) years", ["2 year"]),
        ("a twenty-four month term", ["24 month"]),
        ("one hundred and eighty (180) calendar days", ["180 day"]),
        ("until the second anniversary", ["2 year"]),
        ("zahlbar in vierzehn Tagen", ["14 day"]),
        ("1,5 ans", ["1.5 year"]),
        ("thirty (60) days", []),
        ("10 business days", []),
        ("30 jours fin de mois", []),
        ("Net 30.00", []),
    ],
)
def test_a_span_of_time_has_a_count_and_a_unit_only_where_it_can_be_reckoned_with(text, found):
    assert [f"{period.count} {period.unit}" for period in periods(text)] == found


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Two Thousand Five Hundred and 50/100 Dollars", ["2500.50"]),
        ("twelve hundred dollars and five cents", ["1200.05"]),
        ("Three Lakh Twenty Thousand", ["320000"]),
        ("zweitausenddreihunderteinundzwanzig", ["2321"]),
        ("quatre-vingt-douze", ["92"]),
        ("nineteen eighty", []),
        ("someone often weighs", []),
    ],
)
def test_numbers_in_words(text, found):
    assert [mention.value for mention in spelled_numbers(text)] == found
