from datetime import date

import pandera.polars as pa
import pytest

import extraction
from extraction.core.errors import UsageError, ViewError
from extraction.documents.parse import parse
from extraction.models.question import Reply, Traits
from extraction.page.claims import Checker, Claim
from extraction.page.locate import Locator
from extraction.page.sheet import Sheet
from extraction.schema.compile import compile_view
from extraction.schema.frames import to_frame
from extraction.schema.keys import reading_key
from extraction.schema.load import load_view
from extraction.values.mention import Kind
from extraction.values.scanner import Scanner
from extraction.verify.checks import pandera_schema
from extraction.verify.entered import enter


def view_of(spec, *args):
    return compile_view(load_view({"columns": {"x": spec}}), *args).view


def column(spec, *args):
    return view_of(spec, *args).columns[0]


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        ("The criminal charge", "text"),
        ("The lawyer's practice area", "text"),
        ("The paper's main contribution", "text"),
        ("The patient's blood pressure", "text"),
        ("Dimensions of the parcel in cm", "text"),
        ("The result, e.g. <0.5", "text"),
        ("The delivery charge", "decimal"),
        ("The area in square metres", "decimal"),
        ("Systolic blood pressure", "decimal"),
    ],
)
def test_a_word_with_two_senses_is_a_number_only_where_the_description_says_so(words, wanted):
    assert column(words).type == wanted


def test_a_word_with_two_senses_goes_to_the_model():
    def ask(questions):
        return [Reply({"kind": "amount"}) for _ in questions]

    assert column("The charge", {}, ask, Traits("scripted", 8000, small=False)).type == "decimal"


@pytest.mark.parametrize("words", ["The date payment is due, if one is printed", "The day notice was served"])
def test_a_date_that_a_clause_describes_is_no_statement(words):
    assert column(words).day_only


def test_examples_name_no_fields():
    assert not column("The dose as printed, e.g. 5 mg").parts
    listed = column("Each medicine with its name, dose (e.g. 5 mg) and route")
    assert [part.name for part in listed.parts] == ["name", "dose", "route"]


@pytest.mark.parametrize(
    ("words", "choices"),
    [
        ("The status, one of passed, failed, N/A", ("passed", "failed", "N/A")),
        ("The cover: fire/theft or comprehensive", ("fire/theft", "comprehensive")),
        ("The side, one of left/right", ("left", "right")),
    ],
)
def test_a_choice_may_hold_a_slash(words, choices):
    assert column(words).choices == choices


@pytest.mark.parametrize(
    ("spec", "wanted"),
    [
        ("The date payment is due, if one is printed", True),
        ("The due date if stated, otherwise work it out from the terms", False),
        ("The date payment is due", False),
        ({"description": "The date payment is due", "printed_only": True}, True),
    ],
)
def test_a_value_may_be_wanted_only_as_printed(spec, wanted):
    assert column(spec).printed_only is wanted


def test_a_column_is_read_again_only_if_a_new_key_changes_its_meaning():
    said = {"description": "The due date, if one is printed"}
    key = reading_key(column(said))
    assert key == reading_key(column(said | {"printed_only": True, "precision": "day"}))
    assert key != reading_key(column(said | {"printed_only": False}))
    assert key != reading_key(column(said | {"precision": "month"}))


def test_a_description_can_ask_for_a_month_or_a_year():
    assert column("The month and year in which the card expires").precision == "month"
    jobs = column("Each job with its employer, start date and end date")
    assert [part.precision for part in jobs.parts] == ["day", "year", "year"]
    with pytest.raises(ViewError, match='cannot have "precision"'):
        column({"type": "decimal", "precision": "month"})


@pytest.mark.parametrize(
    ("line", "months", "years"),
    [
        ("Sep 2018 – 02/2022", ["2018-09", "2022-02"], ["2018-09", "2022-02"]),
        ("2016-2019", [], ["2016", "2019"]),
        ("14 March 2022, 2026年9月", ["2022-03-14", "2026-09"], ["2022-03-14", "2026-09"]),
        ("INV-2022 $2020 2020.50", [], []),
    ],
)
def test_a_date_keeps_the_precision_with_which_it_is_printed(line, months, years):
    scanner = Scanner([line])
    assert [mention.value for mention in scanner.in_line(Kind.MONTH, 0)] == months
    assert [mention.value for mention in scanner.in_line(Kind.YEAR, 0)] == years


def test_a_month_is_extracted_judged_and_exported(tmp_path):
    (tmp_path / "card.txt").write_text("Member card\nJoined: 14 March 2022\nExpires: Mar 2022\nFounded: 1998\n")
    columns = {
        "joined": {"type": "date"},
        "expires": {"precision": "month"},
        "founded": {"precision": "year"},
    }
    view = {"name": "Cards", "columns": columns, "rules": ["expires >= joined"]}
    grid = extraction.run(view, tmp_path / "card.txt", model="none", workspace=tmp_path / "ws")
    row = grid.frame().row(0, named=True)
    assert (row["expires"], row["founded"]) == (date(2022, 3, 1), date(1998, 1, 1))
    grid.export(tmp_path / "grid.csv")
    assert "2022-03-14,2022-03,1998" in (tmp_path / "grid.csv").read_text()
    grid.export(tmp_path / "grid.jsonl")
    assert "rule_failed" not in (tmp_path / "grid.jsonl").read_text()


def test_a_person_can_enter_a_month_only_where_the_column_takes_one():
    assert enter(view_of({"precision": "month"}), "x", "March 2022")[0] == "2022-03"
    with pytest.raises(UsageError, match="precision: month"):
        enter(view_of({"type": "date"}), "x", "March 2022")
    with pytest.raises(UsageError, match="precision: year"):
        enter(view_of({"precision": "month"}), "x", "2022")


def test_a_pattern_that_backtracks_for_ever_fails_its_value_and_ends():
    view = view_of({"type": "text", "pattern": r"(?=.*\d)([A-Z0-9]+ ?)+"})
    rows = to_frame(view, [{"x": "AB 12"}, {"x": "A1" * 22 + "-"}])
    with pytest.raises(pa.errors.SchemaErrors) as failed:
        pandera_schema(view).validate(rows, lazy=True)
    assert failed.value.failure_cases["index"].to_list() == [1]


def test_a_period_that_has_not_ended_has_an_empty_end():
    found = Locator(Sheet(parse(b"Cook, Mar 2022 - Present"))).locate(column({"precision": "year"}), "Present")
    assert (found.value, found.flaw) == (None, None)


@pytest.mark.parametrize(
    ("printed", "value", "stands"),
    [
        ("2 years", "2", False),
        ("two (2) years", "2", False),
        ("two years", "2", False),
        ("2 years", "24", True),
        ("Six months", "6", True),
    ],
)
def test_a_count_of_years_is_no_count_of_months(printed, value, stands):
    checker = Checker(Locator(Sheet(parse(f"Clause 9. The term is {printed} from signing.".encode()))))
    found = checker.check(column("The lease term in months"), Claim(value, (printed,)))
    assert (found.flaw is None) is stands
