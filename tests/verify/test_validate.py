from datetime import UTC, date, datetime
from decimal import Decimal

import pandera.polars as pa
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.schema.compile import compile_view
from extraction.schema.frames import to_frame
from extraction.schema.keys import verdict_key
from extraction.schema.load import load_view
from extraction.verify.checks import pandera_schema
from extraction.verify.validate import needs_sign_off, validate

COLUMNS = {
    **dict.fromkeys(("net", "tax", "total"), "decimal"),
    **{"n": "integer", "issued": "date", "due": "date", "at": "datetime", "kind": "text", "paid": "boolean"},
    "tags": {"items": "text"},
    "address": {"fields": {"city": "text"}},
    "lines": {"items": {"quantity": "decimal", "price": "decimal", "amount": "decimal"}},
}


def view_of(columns=COLUMNS, checks=None, **rest):
    return compile_view(load_view({"columns": columns, **rest}).with_checks(checks or {})).view


def messages(view, row):
    return [failure.message for failure in validate(view, [row])[0]]


@pytest.mark.parametrize(
    ("rule", "good", "bad"),
    [
        ("net + tax = total", {"net": "0.1", "tax": "0.2", "total": "0.30"}, {"total": "0.300000000000000001"}),
        ("net * tax == total", {"net": "1.25", "tax": "0.15", "total": "0.1875"}, {"total": "0.19"}),
        ("round(net, 2) = total", {"net": "0.125", "total": "0.13"}, {"total": "0.12"}),
        ("net / n = total", {"net": "1", "n": 8, "total": "0.125"}, {"n": 0}),
        ("n = 0 or net / n > 1", {"net": "1", "n": 0}, {"n": 2}),
        ("-5 <= net <= 5", {"net": "-5"}, {"net": "5.01"}),
        ("n not between 1 and 3", {"n": 4}, {"n": 3}),
        ("days(issued, due) = 30", {"issued": "2026-01-01", "due": "2026-01-31"}, {"due": "2025-12-02"}),
        ("due - issued <= 30", {"issued": "2026-01-01", "due": "2026-01-31"}, {"due": "2026-02-01"}),
        ("due <= issued + 30", {"issued": "2026-01-01", "due": "2026-01-31"}, {"due": "2026-02-01"}),
        ("at <= due", {"at": "2026-01-01T23:00:00", "due": "2026-01-01"}, {"at": "2026-01-02T00:00:00"}),
        ("at < 2026-01-01T12:00", {"at": "2026-01-01T13:00:00+02:00"}, {"at": "2026-01-01T13:00:00"}),
        ("issued <= today() and issued > '1999-12-31'", {"issued": "2000-01-01"}, {"issued": "2999-01-01"}),
        ("kind in ('net', “b”)", {"kind": "net"}, {"kind": "c"}),
        ("kind not in ['a'] AND length(kind) < 3", {"kind": "éé"}, {"kind": "a"}),
        ("paid or due is not null", {"paid": False, "due": "2026-01-01"}, {"due": None}),
        ("net is null or net > total", {"net": None, "total": "1"}, {"net": "0"}),
        ("lines is not null", {"lines": [{}]}, {"lines": []}),
        ("sum(lines.amount) = net", {"lines": [{"amount": "1.005"}, {}], "net": "1.005"}, {"net": "1"}),
        ("count(lines) = n", {"lines": [{}], "n": 1}, {"lines": []}),
        ("kind in tags", {"kind": "a", "tags": ["a"]}, {"tags": ["b"]}),
        ("address.city != 'Ulm'", {"address": {"city": "Bonn"}}, {"address": {"city": "Ulm"}}),
        ({"check": "tax = 0", "when": "paid"}, {"tax": "1", "paid": False}, {"paid": True}),
    ],
)
def test_a_rule_tells_good_rows_from_bad(rule, good, bad):
    passed, failed = validate(view_of(rules=[rule]), [good, good | bad])
    assert (passed, [failure.code for failure in failed]) == ([], ["rule_failed"])


@pytest.mark.parametrize(
    "rule",
    ["net > 0 and tax > 0", "sum(lines.amount) = net", "not (tax in (1, 2))", {"check": "net > 0", "when": "paid"}],
)
def test_a_rule_with_an_empty_operand_is_skipped(rule):
    assert validate(view_of(rules=[rule]), [{"net": "-1"}, {"net": "-1", "lines": []}, {}]) == [[], [], []]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("abs(net + tax - total) <= 0.02", "net + tax is 120.00, not 119.00"),
        ("total = net + tax", "net + tax is 120.00, not 119.00"),
        ("total >= net + tax", "total is 119.00, but must be at least net + tax (120.00)"),
        ("net < 0 or paid", "net < 0 or paid does not hold: net is 100.00, paid is false"),
        ({"check": "net < 5", "message": "Too dear"}, "Too dear: net is 100.00, but must be less than 5"),
    ],
)
def test_a_message_quotes_the_numbers(rule, message):
    assert messages(view_of(rules=[rule]), {"net": "100", "tax": "20.0", "total": "119", "paid": False}) == [message]


@pytest.mark.parametrize(
    ("column", "good", "bad", "code"),
    [
        ({"type": "text", "required": True}, "a", " ", "required"),
        ({"type": "boolean", "required": True}, False, None, "required"),
        ({"items": "text", "required": True}, ["a"], [], "required"),
        ({"fields": {"a": "text"}, "required": True}, {"a": "b"}, {}, "required"),
        ({"type": "json", "required": True}, {"a": 1}, [], "required"),
        ({"type": "decimal", "min": "> 0"}, "0.01", "0", "out_of_range"),
        ({"type": "date", "max": "2026-01-01"}, "2026-01-01", "2026-01-02", "out_of_range"),
        ({"type": "integer", "required": True}, 2**63 - 1, 2**63, "out_of_range"),
        ({"pattern": r"\d+|x"}, "12", "12a", "pattern"),
        ({"pattern": r"(?!0)\d+"}, "10", "01", "pattern"),
        ({"choices": ["a", "b"]}, "a", "c", "not_a_choice"),
        ({"type": "decimal", "choices": [7, 19]}, "19.00", "16", "not_a_choice"),
        ({"format": "currency"}, "EUR", "EURO", "bad_format"),
        ({"format": "iban"}, "DE89 3704 0044 0532 0130 00", "DE88 3704 0044 0532 0130 00", "bad_format"),
        ({"format": "vat"}, "DE 136695976", "DE136695977", "bad_format"),
        ({"format": "email"}, "a@example.com", "a@b", "bad_format"),
        ({"type": "url"}, "https://example.com/a", "javascript:alert(1)", "bad_format"),
        ({"type": "decimal"}, "1", "NaN", "bad_format"),
    ],
)
def test_each_constraint_has_its_code(column, good, bad, code):
    passed, failed = validate(view_of({"x": column}), [{"x": good}, {"x": bad}])
    assert (passed, [(failure.code, failure.columns) for failure in failed]) == ([], [(code, ("x",))])


def test_a_failure_inside_a_list_names_its_record_and_field():
    lines = {
        "items": {"a": {"type": "integer", "min": 0}, "b": "integer"},
        "rules": [{"check": "a <= b", "level": "warn"}],
    }
    _, failures = validate(view_of({"lines": lines}), [{}, {"lines": [{"a": 1}, {"a": -1}, {"a": 2, "b": 1}]}])
    assert [(f.code, f.columns, f.record, f.field, f.level) for f in failures] == [
        ("out_of_range", ("lines",), 2, "a", "error"),
        ("rule_failed", ("lines",), 3, None, "warn"),
    ]


@pytest.mark.parametrize("name", ["check_output", "^a$", "*", "index", "Total (€)", "a`b", "in", "2024", "count", "0"])
def test_any_column_name_can_be_judged(name):
    column = {"type": "decimal", "max": 5}
    view = view_of({name: column, "l": {"items": {name: column}}}, rules=[f"`{name.replace('`', '``')}` < 5"])
    rows = [{name: "1"}, {name: "9", "l": [{name: "9"}]}]
    assert [len(failures) for failures in validate(view, rows)] == [0, 3]
    assert to_frame(view, rows).columns == [name, "l"]


NUMBERS = st.sampled_from(
    ["9" * 20, "-" + "9" * 20, "9" * 400, "1e-400", "0." + "1" * 18, "0", "1E+3", "Infinity", 1.5]
)
ODD = st.recursive(
    NUMBERS | st.text(max_size=3) | st.integers() | st.sampled_from([None, True, "\ud800", "9999-12-31", "0001-01-01"]),
    lambda inner: st.lists(inner, max_size=3) | st.fixed_dictionaries({"amount": inner}),
    max_leaves=4,
)
RULES = ["net * tax = total", "net / tax < net + total", "sum(lines.amount) = round(net)", "issued + net > due"]
STRICT = view_of(rules=RULES)


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.fixed_dictionaries(dict.fromkeys(COLUMNS, NUMBERS | ODD)))
def test_one_odd_row_never_throws_or_changes_another(odd):
    rows = [{"net": "2", "tax": "3", "total": "6"}, {"net": "2", "tax": "3", "total": "7"}]
    first, _, last = validate(STRICT, [rows[0], odd, rows[1]])
    assert (first, [failure.message for failure in last]) == ([], ["net * tax is 6.00, not 7.00"])
    assert to_frame(STRICT, [rows[0], odd])["net"][0] == 2


@pytest.mark.parametrize(
    ("rule", "row"),
    [
        ("net * net > 0", {"net": "9" * 20}),
        ("sum(lines.amount) < 0", {"lines": [{"amount": "9" * 20}] * 2}),
        ("issued + net < due", {"issued": "2026-01-01", "net": "9" * 20, "due": "2026-01-02"}),
    ],
)
def test_an_overflow_never_passes(rule, row):
    assert len(messages(view_of(rules=[rule]), row)) == 1


def test_frames_are_typed_and_exact():
    row = {"net": "12345678901234567.891", "issued": "2026-01-02", "at": "2026-01-02T03:00:00+02:00", "tags": ["a"]}
    found = to_frame(STRICT, [row, {}]).row(0, named=True)
    assert (found["net"], found["issued"]) == (Decimal(row["net"]), date(2026, 1, 2))
    assert (found["at"], found["tags"]) == (datetime(2026, 1, 2, 1, tzinfo=UTC), ["a"])
    assert to_frame(STRICT, []).schema == to_frame(STRICT, [{}]).schema


def test_the_pandera_schema_judges_a_frame_of_rows():
    columns = COLUMNS | {"lines": {"items": {"amount": {"min": 0}}}, "kind": {"required": True}}
    view = view_of(columns, rules=["net > 0"])
    rows = [
        {"kind": "a", "net": "1", "lines": []},
        {"kind": "a", "net": "0"},
        {"kind": "a", "lines": [{"amount": "-1"}]},
    ]
    pandera_schema(view).validate(to_frame(view, rows[:1]))
    with pytest.raises(pa.errors.SchemaErrors) as errors:
        pandera_schema(view).validate(to_frame(view, rows), lazy=True)
    assert sorted(errors.value.failure_cases["index"]) == [1, 2]


def test_checks_from_python_are_reported_like_rules():
    across = pa.Check(lambda data: data.lazyframe.select(pl.col("net") > pl.col("tax")), error="net above tax")
    even = pa.Check(lambda n: n % 2 == 0, element_wise=True, raise_warning=True)
    view = view_of(checks={"kind": pa.Check.str_startswith("A"), ("net", "tax"): across, "n": [even]})
    good, empty, bad = validate(
        view, [{"kind": "A", "net": "2", "tax": "1", "n": 2}, {}, {"kind": "B", "net": "1", "tax": "2", "n": 1}]
    )
    assert good == empty == []
    assert [(f.code, f.columns, f.level) for f in bad] == [
        ("check_failed", ("kind",), "error"),
        ("check_failed", ("net", "tax"), "error"),
        ("check_failed", ("n",), "warn"),
    ]
    assert bad[1].message == "net is 1 and tax is 2, which fails the check net above tax"


@pytest.mark.parametrize(
    "check",
    [
        pa.Check(lambda n: 1 / n > 0, element_wise=True),
        pa.Check(lambda data: data.lazyframe.select(pl.col("n").min() > 0)),
    ],
)
def test_a_check_that_throws_or_aggregates_blames_only_the_row_at_fault(check):
    failures = validate(view_of(checks={"n": check}), [{"n": 1}, {"n": 0}, {"n": 2}])
    assert [len(row) for row in failures] == [0, 1, 0]


def test_changing_a_python_check_changes_the_verdict_key():
    def key(limit):
        return verdict_key(view_of(checks={"n": pa.Check(lambda n: n < limit, element_wise=True)}))

    assert key(1) == key(1) != key(2)


def test_sign_off_is_needed_unless_its_rule_is_known_to_be_false():
    rows = [{"total": "10000.01"}, {"total": "10000"}, {}]
    assert needs_sign_off(view_of(sign_off="total > 10000"), rows) == [True, False, True]
    assert needs_sign_off(view_of(sign_off="always"), rows) == [True] * 3
    assert needs_sign_off(view_of(), rows) == [False] * 3


def test_failing_rows_whose_records_differ_in_what_is_empty_are_judged_together():
    view = compile_view(load_view("invoices")).view
    rows = [{"net": "9.00", "line_items": [{"unit_price": price, "amount": "1.00"}]} for price in (None, "1.00")]
    assert [[f.level for f in found if f.code == "rule_failed"] for found in validate(view, rows)] == [["warn"]] * 2
