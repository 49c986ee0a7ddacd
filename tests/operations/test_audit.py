import json
from fractions import Fraction
from math import comb

import pytest

from extraction.cli.measuring import auditing
from extraction.core.bounds import upper_bound
from extraction.operations.quality import audit
from extraction.operations.review import decide
from extraction.store import rows
from extraction.store.database import Store


@pytest.fixture
def store(desk):
    desk.bills(4)
    desk.run()
    with Store() as opened:
        yield opened


def cell_of(store, item):
    return rows.load(store, rows.head(store, item.row_id)).cells[item.column]


@pytest.mark.parametrize(("wrong", "size", "population"), [(0, 20, 60), (2, 30, 200), (5, 5, 9), (1, 7, 7), (0, 1, 3)])
def test_bound_is_the_exact_one(wrong, size, population):
    def chance(bad):
        ways = sum(comb(bad, n) * comb(population - bad, size - n) for n in range(wrong + 1))
        return Fraction(ways, comb(population, size))

    most = max(bad for bad in range(population + 1) if chance(bad) > Fraction(1, 20))
    assert audit.most_wrong_among_rest(wrong, size, population) == most - wrong


def test_bound_on_a_huge_grid_is_the_binomial_one():
    assert audit.most_wrong_among_rest(1, 300, 10**7) / 10**7 == pytest.approx(upper_bound(1, 300), rel=1e-3)


def test_command_draws_takes_verdicts_and_counts_the_unchecked_as_wrong(store, metaviews):
    def run(*flags):
        return json.loads(metaviews("audit", "--json", *flags).out)

    drawn = run("--size", 10, "--seed", 1)
    assert (drawn["population"], len(drawn["cells"]), drawn["bound"], run()) == (20, 10, 1.0, drawn)
    assert metaviews("audit", "--right", "1-3", "--wrong", "3").status == 2
    assert metaviews("audit", "--right", "11").status == 2
    half, whole = run("--right", "1-4,5"), run("--right", "6-10")
    assert (half["checked"], whole["checked"], whole["most_wrong"], whole["bound"]) == (5, 10, 3, 0.3)
    assert half["bound"] > 0.8
    assert "at most 3 of the other 10 are wrong (30%)" in metaviews("audit").out


def test_answers_at_the_prompt_approve_correct_and_reject(store, monkeypatch):
    sample = audit.draw(store, "Bills", 20, seed=1)
    items = [item for item in sample.items if item.column == "contact"]
    answers = iter(["what", "y", "n", "Sales", "n", "", "q"])
    monkeypatch.setattr("typer.prompt", lambda *_, **__: next(answers))
    auditing.interview(store, type(sample)("Bills", "", 1, 20, 4, 0, 0, items))
    cells = [cell_of(store, item) for item in items]
    assert [cell.status for cell in cells] == ["approved", "approved", "rejected", "verified"]
    assert cells[1].value == "Sales"
    latest = audit.report(store, "Bills")
    assert (latest.checked, latest.wrong) == (3, 2)


def test_verdict_does_not_overwrite_a_later_correction_and_outlives_its_file(store, metaviews):
    item = next(item for item in audit.draw(store, "Bills", 20, seed=1).items if item.column == "contact")
    decide.correct(store, rows.head(store, item.row_id), "contact", "Sales", "someone")
    audit.record(store, item, False, "auditor")
    assert (cell_of(store, item).value, cell_of(store, item).status) == ("Sales", "approved")
    assert metaviews("forget", item.file, "--yes").status == 0
    latest = audit.report(store, "Bills")
    assert (latest.size, latest.wrong, len(latest.items)) == (16, 1, 15)


@pytest.fixture
def item(store):
    return next(item for item in audit.draw(store, "Bills", 20, seed=1).items if item.column == "contact")


def test_right_does_not_erase_a_colleagues_wrong(store, item):
    audit.record(store, item, False, "ann")
    with pytest.raises(decide.StaleEdit, match="ann found contact wrong"):
        audit.record(store, item, True, "bob")
    assert (audit.report(store, "Bills").wrong, cell_of(store, item).status) == (1, "rejected")
    audit.record(store, item, True, "ann")
    assert (audit.report(store, "Bills").wrong, cell_of(store, item).status) == (0, "approved")


def test_wrong_takes_back_an_approval_given_since_the_draw(store, item):
    decide.approve(store, rows.head(store, item.row_id), None, "bob")
    audit.record(store, item, False, "ann")
    assert (rows.head(store, item.row_id).status, cell_of(store, item).status) == ("review", "rejected")


def test_undone_verdict_no_longer_counts(store, item):
    audit.record(store, item, True, "ann")
    audit.record(store, item, False, "bob")
    counts = []
    for _ in range(2):
        decide.undo(store, rows.head(store, item.row_id), "bob")
        latest = audit.report(store, "Bills")
        counts.append((latest.checked, latest.wrong))
    assert counts == [(1, 0), (0, 0)]
