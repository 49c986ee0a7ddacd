from datetime import date
from decimal import Decimal

import pytest

from extraction.core.errors import UsageError
from extraction.documents.parse import parse
from extraction.verify.entered import enter
from tests.loop.harness import view_of

PAGE = parse("Summe   1.250,50 €\nDatum   05.03.2026\n".encode())


@pytest.mark.parametrize(
    ("column", "typed", "value", "quote"),
    [
        ("total", "1.250,50 €", "1250.50", "1.250,50 €"),
        ("total", "1250.5", "1250.5", "1.250,50 €"),
        ("total", Decimal("7.125"), "7.125", None),
        ("issue_date", date(2026, 3, 5), "2026-03-05", "05.03.2026"),
        ("currency", "eur", "EUR", "€"),
        ("seller", " ", None, None),
    ],
)
def test_what_a_person_enters_is_typed_and_found_on_the_page(column, typed, value, quote):
    entered, evidence = enter(view_of("invoices"), column, typed, PAGE)
    assert (entered, evidence and evidence.quote) == (value, quote)


@pytest.mark.parametrize(
    ("column", "typed", "message"),
    [
        ("total", "about 12", "takes a number"),
        ("total", "7.125", "could be 7.125 or 7125"),
        ("issue_date", "03/04/2026", "could be 2026-04-03 or 2026-03-04"),
        ("line_items", '[{"colour": "red"}]', "has the fields"),
    ],
)
def test_an_entry_that_is_not_of_the_type_is_refused(column, typed, message):
    with pytest.raises(UsageError, match=message):
        enter(view_of("invoices"), column, typed, PAGE)
