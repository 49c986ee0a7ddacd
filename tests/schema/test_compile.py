import json
from decimal import Decimal
from pathlib import Path

import pytest

from extraction.core.errors import ViewError
from extraction.models.question import Fault, Reply, Traits
from extraction.schema.compile import compile_view
from extraction.schema.keys import reading_key, verdict_key
from extraction.schema.load import load_view
from extraction.schema.view import Bound

MODEL = Traits("scripted", 8000, small=False)


def compiled(columns, *args, **view):
    return compile_view(load_view({"columns": columns, **view}), *args)


def column(description):
    return compiled({"x": description}).view.columns[0]


def answering(kind, asked):
    def ask(questions):
        asked.extend(questions)
        return [Reply({"kind": kind}) if kind else Reply(None, fault=Fault.STOPPED) for _ in questions]

    return ask


def test_cues_alone_type_nine_descriptions_in_ten():
    lines = Path(__file__).with_name("descriptions.txt").read_text(encoding="utf-8").splitlines()[1:]
    cases = [[part.strip() for part in line.split("|")] for line in lines]
    right = sum(compiled({name: words}).view.columns[0].type == wanted for wanted, name, words in cases)
    assert right / len(cases) >= 0.9


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("The total, must be positive", {"minimum": Bound("0", exclusive=True)}),
        ("Discount, never negative", {"minimum": Bound("0")}),
        ("The total, negative on a credit note", {"minimum": None, "maximum": None}),
        ("The total, positive for invoices and negative for credits", {"minimum": None}),
        ("Tax rate between 0 and 100", {"minimum": Bound("0"), "maximum": Bound("100")}),
        ("Number of guests, at least 1 and at most 1,200", {"minimum": Bound("1"), "maximum": Bound("1200")}),
        ("Fee on orders of more than 50 units", {"minimum": None}),
        ("The fee charged if the weight is above 30", {"minimum": None}),
        ("The price, after 2 discounts", {"minimum": None}),
        ("Discount for orders between 100 and 500", {"minimum": None}),
        ("The foreign currency account", {"format": None}),
        ("If printed, the due date", {"type": "datetime"}),
        ("Price for each unit including tax and duty", {"type": "decimal"}),
        ("Number of children aged between 2 and 12", {"minimum": None}),
        ("Issue date, always present", {"required": True, "day_only": True}),
        ("The invoice number (required)", {"required": True}),
        ("The deposit required by the landlord", {"required": False}),
        ("The due date, not always present", {"required": False}),
        ("Date and time of arrival", {"day_only": False}),
        ("What was sold: one of goods, services", {"choices": ("goods", "services"), "mode": "judged"}),
        ("Priority: low, medium or high", {"choices": ("low", "medium", "high")}),
        ("Payment method, such as cash or card", {"choices": (), "mode": "copied"}),
        ("The name of one of the parties, as printed", {"choices": ()}),
        ("Currency of the amounts", {"format": "currency", "mode": "normalised"}),
        ("The total in the invoice's currency", {"format": None, "type": "decimal"}),
        ("The IBAN to pay into", {"format": "iban"}),
        ("IBAN or account number", {"format": None}),
        ("The contact's email address", {"format": "email"}),
        ("Subject of the email", {"format": None}),
        ("A one-sentence summary of the letter", {"mode": "written"}),
        ("Whether it is signed", {"mode": "judged"}),
        ("List of the parties to the agreement", {"shape": "list"}),
        ("The address split into street, city and postcode", {"shape": "record"}),
        ("Tax breakdown: the rate and amount for each rate", {"shape": "records"}),
        ("list", {"shape": "list"}),
    ],
)
def test_a_description_says_what_the_keys_can(words, expected):
    found = column(words)
    assert {key: getattr(found, key) for key in expected} == expected


def test_a_described_list_gets_typed_fields():
    parts = column("Each billed line with its description, unit price and delivery date").parts
    assert {part.name: part.type for part in parts} == {
        "description": "text",
        "unit_price": "decimal",
        "delivery_date": "datetime",
    }


def test_the_model_decides_only_what_cues_leave_open_and_the_pin_holds():
    columns, asked = {"total": "The total", "torque": "Torque"}, []
    first = compiled(columns, {}, answering("amount", asked), MODEL)
    assert [question.prompt for question in asked] == ["Column: torque\nDescription: Torque"]
    assert (first.view.column("torque").type, first.reasons["torque"]["type"]) == ("decimal", "the model chose it")
    pins = json.loads(json.dumps(first.pins))
    assert compiled(columns, pins) == first == compiled(columns, pins, answering("date", asked), MODEL)
    assert len(asked) == 1


def test_a_guess_made_while_the_model_was_down_is_not_pinned():
    assert compiled({"torque": "Torque"}, {}, answering(None, []), MODEL).pins == {}


def test_rules_settle_an_open_type_without_the_model():
    asked = []
    result = compiled({"torque": "Torque"}, {}, answering("text", asked), MODEL, rules=["torque * 2 < 9"])
    assert (result.view.columns[0].type, asked) == ("decimal", [])


def test_a_rule_that_contradicts_a_pin_is_refused():
    pins = compiled({"torque": "Torque"}, {}, answering("text", []), MODEL).pins
    with pytest.raises(ViewError, match="torque is text"):
        compiled({"torque": "Torque"}, pins, rules=["torque > 0"])


BASE = {"net": "The net amount", "seller": "Who sent it"}


def test_rewording_a_column_changes_only_its_own_key_and_pin():
    before = compiled(BASE)
    after = compiled({**BASE, "seller": "The seller's name"}, before.pins)
    assert [reading_key(a) == reading_key(b) for a, b in zip(before.view.columns, after.view.columns, strict=True)] == [
        True,
        False,
    ]
    assert [before.pins[name] == after.pins[name] for name in BASE] == [True, False]


@pytest.mark.parametrize(
    "change",
    [
        {"rules": ["net > 0"]},
        {"locale": "de-DE"},
        {"columns": {**BASE, "net": {"description": BASE["net"], "min": 0, "required": True}}},
        {"columns": {**BASE, "seller": {"description": BASE["seller"], "pattern": ".+", "blocking": False}}},
    ],
)
def test_constraints_and_rules_change_only_the_verdict_key(change):
    before = compiled(BASE)
    after = compile_view(load_view({"columns": BASE, **change}), before.pins)
    assert list(map(reading_key, before.view.columns)) == list(map(reading_key, after.view.columns))
    assert after.pins == before.pins
    assert verdict_key(before.view) != verdict_key(after.view)


@pytest.mark.parametrize(
    ("rule", "terms", "tolerance"),
    [
        ("a + b = c", {"a": 1, "b": 1, "c": -1}, "0"),
        ("abs(a + b - c) <= 0.02", {"a": 1, "b": 1, "c": -1}, "0.02"),
        ("0.02 >= abs(c - (a - b))", {"a": -1, "b": 1, "c": 1}, "0.02"),
        ("abs(sum(l.n) - a) <= 0.05", {"l": 1, "a": -1}, "0.05"),
        ("round(a * 0.19, 2) == b", {"a": Decimal("0.19"), "b": -1}, "0.005"),
        ("a * b = c", None, None),
        ("a + 1 = c", None, None),
        ("a + b <= c", None, None),
        ("d = e", None, None),
        ({"check": "a = b", "when": "c > 0"}, None, None),
    ],
)
def test_linear_equations_are_recognised(rule, terms, tolerance):
    columns = {**dict.fromkeys("abc", "decimal"), "d": "date", "e": "date", "l": {"items": {"n": "decimal"}}}
    equation = compiled(columns, rules=[rule]).view.rules[0].equation
    found = equation and ({term.column: term.coefficient for term in equation.terms}, equation.tolerance)
    assert found == (terms and (terms, Decimal(tolerance)))


@pytest.mark.parametrize(("words", "kind", "shape"), [("Crew", "list", "list"), ("Allergens", "text", None)])
def test_a_column_has_a_shape_exactly_when_the_model_makes_it_a_list(words, kind, shape):
    first = compiled({"x": words}, {}, answering(kind, []), MODEL)
    assert (first.view.columns[0].shape, len(first.view.columns[0].parts)) == (shape, bool(shape))
    assert compiled({"x": words}, first.pins).view == first.view


def test_rules_that_no_type_can_satisfy_are_refused_before_the_model_is_asked():
    asked = []
    with pytest.raises(ViewError):
        compiled({"x": "Torque", "y": "Crew"}, {}, answering("text", asked), MODEL, rules=["x * 2 > 0", "x = 'a'"])
    assert asked == []


def test_a_small_model_that_says_text_does_not_overrule_a_guess():
    small = Traits("small", 8000, small=True)
    assert compiled({"x": "Allergens"}, {}, answering("text", []), small).view.columns[0].type == "json"
