import json
import pickle
from datetime import date
from decimal import Decimal
from enum import Enum
from pathlib import Path
from typing import Literal

import pytest
from pydantic import BaseModel, Field, HttpUrl

from extraction.core.errors import ViewError
from extraction.schema.compile import compile_view
from extraction.schema.load import built_in_views, load_text, load_view
from extraction.schema.pydantic_models import row_model
from extraction.schema.spec import view_json_schema
from extraction.schema.view import Bound, Lookup, Shape

VIEW = """\
name: Bills
columns:
  issued:
    description: Émission
    type: datetime
  total:
    description: Grand total
    labels: [Total, Gesamtbetrag]
rules:
  - total > 0
"""


def view_of(text):
    return compile_view(load_text(text, "v.yaml")).view


@pytest.mark.parametrize(
    "data",
    [
        VIEW.encode("utf-8-sig"),
        VIEW.encode("utf-16"),
        VIEW.replace("\n", "\r\n").encode(),
        VIEW.replace("\n", "\r").encode(),
        VIEW.replace("  ", "\t").encode(),
        VIEW.replace(": ", ":\t").encode(),
        VIEW.replace("  ", "\u00a0\u00a0").encode(),
        VIEW.replace("type: datetime", "Type: Date & Time").replace("columns", "Columns").encode(),
        VIEW.replace("Grand total", "“Grand total”").replace("[Total", "[‘Total’").encode(),
        VIEW.replace("Grand total", "Grand total   # with tax").encode(),
        f"---\n{VIEW}...\n".encode(),
    ],
)
def test_a_view_means_the_same_however_it_was_saved(tmp_path, data):
    (tmp_path / "v.yaml").write_bytes(data)
    assert compile_view(load_view(tmp_path / "v.yaml")).view == view_of(VIEW)


@pytest.mark.parametrize(
    "words", ["Paid by: one of cash, card", "The order # on the form", "Invoice #", "Item #3", '"Bill to" name']
)
def test_an_unquoted_description_keeps_all_its_words(words):
    assert view_of(f"columns:\n  a: {words}\n  b: Other\n").columns[0].description == words


def test_a_hash_that_may_be_a_comment_is_noted():
    draft = load_text("columns:\n  a: The total # check this\n", "v.yaml")
    assert draft.spec.columns["a"].description == "The total"
    assert draft.notes[0].startswith('v.yaml:2: "# check this" is read as a comment')


def test_rules_need_no_yaml_quoting():
    view = view_of(
        "columns: {a: date, b: date, Total (€): decimal}\n"
        'rules:\n  - `Total (€)` > 0\n  - "Total (€)" > 1\n  - {check: days(a, b) < 9, level: warn}\n'
    )
    assert [rule.operands for rule in view.rules] == [("Total (€)",), ("Total (€)",), ("a", "b")]


def test_a_name_with_a_hash_and_a_pattern_with_brackets_need_no_quotes():
    (column,) = view_of("columns:\n  Invoice #:\n    pattern: [A-Z]{3}\n").columns
    assert (column.name, column.pattern) == ("Invoice #", "[A-Z]{3}")


def test_choices_and_limits_keep_their_spelling():
    view = view_of("columns:\n  a: {type: text, choices: [007, no, 1.10]}\n  b: {min: 0.10, max: '< 5'}\n")
    assert view.columns[0].choices == ("007", "no", "1.10")
    assert (view.columns[1].minimum, view.columns[1].maximum) == (Bound("0.10"), Bound("5", exclusive=True))


COLUMNS = "columns:\n  net: The net amount\n  seller: The seller's name\n"


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("", 1, "not a view"),
        ("name: x\n", 1, '"columns" is missing'),
        ("colums:\n  a: b\n", 1, 'Did you mean "columns"'),
        ("columns:\n  a:\n    type: decmal\n", 3, 'Did you mean "decimal"'),
        ("columns:\n  a:\n    requierd: true\n", 3, 'Did you mean "required"'),
        ("columns:\n  a:\n    required: maybe\n", 3, "true or false"),
        ("columns:\n  a: x\n  a: y\n", 3, "given twice"),
        ("columns:\n  a: x\n   b: y\n", 3, "indented"),
        ("columns:\n  a:\n    labels: [Invoice #, No]\n  b: c\n", 3, "starts a comment"),
        ("columns:\n  a:\n    pattern: '('\n", 3, "regular expression"),
        ('columns:\n  a:\n    pattern: "\\d+"\n', 3, "single quotes"),
        ("columns:\n  a: decimal\n  rules:\n    - a > 0\n", 3, "start of the line"),
        ("columns:\n  a:\n    type: text\n    min: 3\n", 4, 'cannot have "min"'),
        ("columns:\n  a:\n    min: 5\n    max: 1\n", 3, "above its max"),
        ("columns:\n  a:\n    max: 1,000\n", 3, "no comma"),
        ("columns:\n  a:\n    items:\n      b:\n        type: nope\n", 5, '"nope" is not a type'),
        ("columns:\n  a:\n    items:\n      type: integer\n      required: perhaps\n", 5, "true or false"),
        ("columns:\n  a:\n    items: {b: decimal}\n    rules:\n      - c > 0\n", 5, 'uses "c"'),
        (COLUMNS + "rules:\n  - net > 0\n  - nett > 0\n", 6, 'uses "nett", which is not a column. Did you mean "net"?'),
        (COLUMNS + "rules:\n  - seller + net > 0\n", 5, "needs a number, but seller is text"),
        (COLUMNS + "rules:\n  - net\n", 5, "Compare it"),
        (COLUMNS + "rules:\n  - net >\n", 5, "ends where"),
        (COLUMNS + "rules:\n  - net > 10,000\n", 5, "without commas"),
        (COLUMNS + "rules:\n  - open('x') = net\n", 5, "not a function"),
        (COLUMNS + "rules:\n  - check: net > 0\n    when: seler = 'x'\n", 6, 'Did you mean "seller"'),
        (COLUMNS + "rules:\n  - " + "(" * 140 + "net > 0" + ")" * 140, 5, "nested too deeply"),
        (COLUMNS + "locale: Klingon\n", 4, "not a locale"),
        (COLUMNS + "max_attempts: -1\n", 4, "greater than or equal to 0"),
        (COLUMNS + "unique: [[net, sellr]]\n", 4, 'Did you mean "seller"'),
        (COLUMNS + "watch: ../elsewhere\n", 4, "not inside the workspace"),
        (COLUMNS + "sign_off: gross > 5\n", 4, 'uses "gross"'),
        (COLUMNS + "lookups:\n  - columns: {seller: Name}\n", 5, '"file" is missing'),
    ],
)
def test_a_wrong_view_is_refused_with_its_line_and_cause(text, line, words):
    with pytest.raises(ViewError) as refusal:
        load_text(text, "v.yaml")
    assert str(refusal.value).startswith(f"v.yaml:{line}: ")
    assert words in str(refusal.value)


def test_anchors_and_merges_work():
    view = view_of("columns:\n  a: &money {type: decimal, min: 0}\n  b: *money\n  c: {<<: *money, min: 1}\n")
    assert [column.minimum.value for column in view.columns] == ["0", "0", "1"]


@pytest.mark.parametrize(
    "text",
    [
        "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)),
        "columns: &self {a: *self}\n",
    ],
)
def test_aliases_that_explode_are_refused(text):
    with pytest.raises(ViewError, match="aliases"):
        load_text(text, "v.yaml")


def test_items_and_fields_give_a_shape():
    view = view_of(
        "columns:\n  a: {items: {description: What, type: The kind}}\n  b: {items: date}\n"
        "  c: {items: {type: integer, min: 1}}\n  d: {fields: [city, zip]}\n  e: {type: json}\n"
    )
    assert [column.shape for column in view.columns] == ["records", "list", "list", "record", "free"]
    assert view.column("b").parts[0].day_only
    assert view.column("c").parts[0].minimum == Bound("1")


def test_rules_across_rows_are_parsed_for_the_workspace(tmp_path):
    (tmp_path / "v.yaml").write_text(
        "columns: {seller: text, no: {unique: true}}\nunique: [[seller, no]]\nsign_off: Always\nwatch: [in\\a]\n"
        "lookups:\n  - {file: data/s.csv, columns: {seller: Name}, level: warn}\n"
    )
    view = compile_view(load_view(tmp_path / "v.yaml")).view
    assert (view.name, view.sign_off, view.watch) == ("v", "always", ("in/a",))
    assert view.unique == (("no",), ("seller", "no"))
    assert view.lookups == (Lookup(tmp_path.resolve() / "data" / "s.csv", (("seller", "Name"),), "warn"),)
    assert pickle.loads(pickle.dumps(view)) == view


def test_built_in_views_are_found_by_stem_or_name():
    for stem in built_in_views():
        assert load_view(load_view(stem).name.upper()).source == load_view(stem).source
    with pytest.raises(ViewError, match="no such view file"):
        load_view("no/such.yaml")


def test_a_mapping_round_trips_through_its_source():
    draft = load_view({"name": "x", "columns": {"a: b": "No # 1: yes", "n": {"type": Decimal, "min": Decimal("0.10")}}})
    view = compile_view(draft).view
    assert view == view_of(draft.source)
    assert (view.column("a: b").description, view.column("n").minimum) == ("No # 1: yes", Bound("0.10"))


class Kind(Enum):
    GOODS = "goods"
    SERVICES = "services"


class Line(BaseModel):
    amount: Decimal


class Order(BaseModel):
    total: Decimal = Field(gt=0, description="What we pay", json_schema_extra={"labels": ["Sum"]})
    placed: date | None
    kind: Kind | None = None
    size: Literal["S", "M"] = "S"
    site: HttpUrl | None = None
    lines: list[Line] = []
    tags: list[str] = []


def test_a_pydantic_model_becomes_a_view():
    draft = load_view(Order)
    view = compile_view(draft).view
    total, placed, kind, size, site, lines, tags = view.columns
    assert (total.type, total.required, total.minimum, total.labels) == ("decimal", True, Bound("0", True), ("Sum",))
    assert (placed.day_only, placed.required, site.type) == (True, False, "url")
    assert (kind.choices, size.choices) == (("goods", "services"), ("S", "M"))
    assert (lines.shape, lines.parts[0].type, tags.shape) == (Shape.RECORDS, "decimal", Shape.LIST)
    assert view == view_of(draft.source)


def test_the_row_model_types_a_row_under_any_column_names():
    view = view_of("columns: {Total (€): decimal, total: date, json: {items: {n: integer}}, 金額: text, class: json}")
    row = row_model(view).model_validate({"Total (€)": "1.10", "total": "2026-01-02", "json": [{"n": 1}], "金額": "x"})
    assert row.model_dump(by_alias=True) == {
        "Total (€)": Decimal("1.10"),
        "total": date(2026, 1, 2),
        "json": [{"n": 1}],
        "金額": "x",
        "class": None,
    }


def test_the_published_json_schema_is_current():
    published = Path(__file__).parents[2] / "docs" / "view.schema.json"
    assert json.loads(published.read_text(encoding="utf-8")) == view_json_schema(), "python -m extraction.schema.spec"
