import json

import pytest
from polars.testing import assert_series_equal

from extraction.grid.decoding import decode
from extraction.schema.compile import compile_view
from extraction.schema.frames import to_frame
from extraction.schema.load import load_text

VIEW = """
columns:
  "^a$": {description: a, type: text}
  "*": {description: b, type: decimal}
  count: {description: c, type: integer}
  paid: {description: d, type: boolean}
  day: {description: e, type: date}
  moment: {description: The date and time, type: datetime}
  free: {description: f, type: json}
  lines: {description: g, items: {what: {description: h, type: text}, "^x$": {description: i, type: decimal}}}
  visits: {description: j, items: {day: {description: k, type: date}}}
  party: {description: l, fields: {name: {description: m, type: text}, share: {description: n, type: decimal}}}
"""
FULL = {
    "^a$": "Café",
    "*": "-12345678901234567890.125",
    "count": 2**62,
    "paid": False,
    "day": "2026-02-28",
    "moment": "2026-02-28T10:00:00+02:00",
    "free": {"a": [1]},
    "lines": [{"what": "x", "^x$": "0.00375"}, {"what": None, "^x$": "7"}],
    "visits": [{"day": "2026-01-01"}],
    "party": {"name": "Acme", "share": "0.5"},
}


@pytest.mark.parametrize(
    "rows",
    [
        [],
        [{}],
        [FULL, {}, dict.fromkeys(FULL), {"lines": [], "*": "1", "dropped": 1}],
        [FULL, {"*": "1" * 30, "day": "soon", "lines": [{"^x$": "0." + "1" * 30}]}],
        [FULL, {"count": 2**70, "lines": "none", "paid": "yes"}],
    ],
)
def test_grid_types_values_exactly_as_validation_does(rows):
    view = compile_view(load_text(VIEW, "view")).view
    quick = decode(view, [json.dumps(row) for row in rows])
    for got, wanted in zip(quick, to_frame(view, rows).get_columns(), strict=True):
        assert_series_equal(got, wanted, check_exact=True)
