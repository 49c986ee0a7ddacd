"""Rows that rest on another row: they keep what they had from it, and lose it when it is overruled."""

import re
import warnings

import pytest

from extraction.core.records import Status
from extraction.operations.addressing import row_of
from extraction.operations.review import decide
from extraction.operations.run import plan
from extraction.store import rows
from extraction.store.database import Store
from tests.loop import test_learning as notes
from tests.loop.test_precedents import NUMBERED, bill

COUNT = 9
"""Enough for three steps, so that some rows are in flight beside their teacher."""


@pytest.fixture
def taught(desk):
    def reply(request):
        return {"seller": "Alder Joinery Ltd", "number": "".join(re.findall(r"AJ-\d", request.prompt)[:1])}

    desk.put("view.yaml", f"name: Bills\n{NUMBERED}")
    desk.endpoint.handler = reply
    for n in range(1, COUNT + 1):
        desk.put(f"inbox/{n}.txt", bill(n, f"\nJob:           J-{n}0"))
        if n == 1:
            desk.run()
    desk.run()
    assert len(desk.endpoint.requests) == 1
    return desk


def cells(name, count=COUNT, workspace=None):
    with Store(workspace) as store:
        return [rows.load(store, row_of(store, f"{n}.txt")[1]).cells[name] for n in range(1, count + 1)]


@pytest.mark.parametrize("options", [{}, {"model": "none"}])
def test_rows_that_are_judged_again_stay_verified_with_no_call(taught, options):
    taught.edit_view("name: Bills", "name: Bills\nmin_confidence: 0.5")
    assert [row["status"] for row in taught.rows(**options).values()] == ["verified"] * COUNT
    assert len(taught.endpoint.requests) == 1


@pytest.mark.parametrize("corrected", [1, 5], ids=["the teacher", "a pupil"])
def test_correcting_a_verified_cell_puts_the_others_of_its_layout_in_doubt(taught, corrected):
    with Store() as store:
        decide.correct(store, row_of(store, f"{corrected}.txt")[1], "number", f"J-{corrected}0", "clerk")
    last = cells("number")[-1]
    assert (last.value, last.status, cells("seller")[-1].status) == ("J-90", Status.REVIEW, Status.VERIFIED)


def test_rejecting_the_only_teachers_cell_withdraws_it_and_undoing_that_restores_it(taught):
    with Store() as store:
        decide.reject(store, row_of(store, "1.txt")[1], "number", "clerk")
    assert {cell.status for cell in cells("number")[1:]} == {Status.REVIEW}
    with Store() as store:
        decide.undo(store, row_of(store, "1.txt")[1], "clerk")
    assert {cell.status for cell in cells("number")} == {Status.VERIFIED}


@pytest.mark.parametrize(("rejected", "status"), [(1, Status.REVIEW), (2, Status.VERIFIED)], ids=["teacher", "pupil"])
def test_rejecting_a_row_withdraws_what_rests_on_it(taught, rejected, status):
    with Store() as store:
        decide.reject(store, row_of(store, f"{rejected}.txt")[1], None, "clerk")
    assert {cell.status for cell in cells("number")[2:]} == {status}


@pytest.mark.parametrize("column", [None, "number"])
def test_teacher_that_was_approved_first_is_withdrawn_too(taught, column):
    with Store() as store:
        decide.approve(store, row_of(store, "1.txt")[1], None, "clerk")
        decide.reject(store, row_of(store, "1.txt")[1], column, "clerk")
    assert {cell.status for cell in cells("number")[1:]} == {Status.REVIEW}


@pytest.mark.parametrize("column", [None, "number"])
def test_next_run_has_the_model_read_rows_that_lost_their_precedent(taught, column):
    with Store() as store:
        decide.reject(store, row_of(store, "1.txt")[1], column, "clerk")
    taught.run()
    assert {cell.status for cell in cells("number")[1:]} == {Status.VERIFIED}
    assert 1 < len(taught.endpoint.requests) < COUNT


@pytest.mark.parametrize("budget", [800, 1600, 2400])
def test_run_that_its_budget_stops_ends_as_an_undisturbed_one(desk, budget):
    def ending(workspace):
        return len(desk.endpoint.requests), [cell.support for cell in cells("reference", 4, workspace)]

    desk.put("view.yaml", notes.VIEW)
    for n in range(1, 5):
        desk.put(f"inbox/{n}.txt", notes.note(n))
    desk.endpoint.handler = lambda request: notes.truth("".join(re.findall(r"[KT]-(\d)", request.prompt)[:1]))
    desk.run(workspace="calm")
    calm = ending("calm")
    desk.endpoint.requests.clear()
    with warnings.catch_warnings(action="ignore"):
        desk.run(workspace="stopped", budget_tokens=budget)
    desk.run(workspace="stopped")
    assert ending("stopped") == calm


def file_by_sender(desk, monkeypatch, rules=""):
    """Twelve bills from each of two senders, which use the same numbers. That makes six steps."""

    def reply(request):
        seller, number = (re.search(pattern, request.prompt)[0] for pattern in (r"\w+ Joinery Ltd", r"AJ-\d+"))
        return {"seller": seller, "number": number}

    monkeypatch.setattr(plan, "_OPENING_STEPS", 0)
    desk.put("view.yaml", f"name: Bills\n{rules}{NUMBERED}")
    desk.endpoint.handler = reply
    for n in range(1, 13):
        desk.put(f"inbox/alder-{n:02}.txt", bill(n))
        desk.put(f"inbox/birch-{n:02}.txt", bill(13 - n).replace("Alder", "Birch"))


def test_folder_that_is_sorted_by_sender_pays_one_call_for_each(desk, monkeypatch):
    file_by_sender(desk, monkeypatch)
    assert [row["status"] for row in desk.rows().values()] == ["verified"] * 24
    assert len(desk.endpoint.requests) == 2


def test_repeat_that_is_held_is_the_later_file_however_many_steps_lie_between(desk, monkeypatch):
    file_by_sender(desk, monkeypatch, "unique: [number]\n")
    assert [row["status"] for row in desk.rows().values()] == ["verified"] * 12 + ["review"] * 12
