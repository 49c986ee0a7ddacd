"""A local model is a witness only once it has passed its grading."""

import json
import random
import re
import tomllib

import pytest

from extraction.operations.grading.exam import SAMPLES
from tests.conftest import truthful
from tests.scripted import error

EXAM = tomllib.loads(SAMPLES)
CAPTIONS = {caption: name for name, groups in EXAM["captions"].items() for caption in groups["own"]}


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("METAVIEWS_CACHE", str(tmp_path / "cache"))


def able(request, captions=CAPTIONS):
    if caption := re.search(r"^Caption: (.*)", request.prompt, re.MULTILINE):
        return {"field": captions.get(caption[1], "other")}
    for document in EXAM["documents"]:
        if document["truth"]["policy"] in request.prompt:
            return {key: document["truth"].get(key) for key in request.keys}
    return truthful(request)


def at_random(seed):
    chance = random.Random(seed)
    return lambda request: {key: chance.choice(re.findall(r"\S*\d\S*", request.prompt)) for key in request.keys}


def verified(rows):
    return {(f, name) for f, row in rows.items() for name, cell in row["cells"].items() if cell["status"] == "verified"}


def local(desk):
    return {"model": "ollama/some-model", "base_url": desk.endpoint.url}


def test_model_that_answers_at_random_gets_nothing_verified_that_no_model_would_not(desk):
    desk.bills(4)
    desk.endpoint.handler = at_random(1)
    assert verified(desk.rows(workspace="one", **local(desk))) == verified(desk.rows(workspace="two", model="none"))


def test_model_that_failed_is_no_witness_even_where_it_is_right(desk, metaviews):
    desk.bills(1)  # it knows bills, and nothing of the samples
    ran = metaviews(
        "run", "view.yaml", "inbox", "--model", "ollama/m", "--base-url", desk.endpoint.url, "--out", "out.jsonl"
    )
    row = desk.exported()["000.txt"]
    assert "failed its grading" in ran.err
    assert (row["values"]["contact"], row["cells"]["number"]["status"]) == ("Accounts Desk", "review")


def test_able_model_is_graded_once_for_all_workspaces(desk):
    desk.bills(1)
    desk.endpoint.handler = able
    for workspace in ("one", "two"):
        assert desk.rows(workspace=workspace, **local(desk))["000.txt"]["cells"]["number"]["status"] == "verified"
    assert sum("HM-77310" in request.prompt for request in desk.endpoint.requests) == 1


def test_outage_is_not_remembered_as_a_grade(desk, metaviews):
    desk.bills(1)
    desk.endpoint.handler = lambda request: error(401)
    assert metaviews(
        "run", "view.yaml", "inbox", "--model", "ollama/some-model", "--base-url", desk.endpoint.url
    ).status
    desk.endpoint.handler = able
    assert desk.rows(**local(desk))["000.txt"]["cells"]["number"]["status"] == "verified"


@pytest.mark.parametrize(("captions", "level"), [(CAPTIONS, "ok"), (CAPTIONS | {"Quote no.": "policy"}, "warn")])
def test_doctor_grades_reading_and_captions_apart(desk, metaviews, captions, level):
    desk.endpoint.handler = lambda request: able(request, captions)
    ran = metaviews("doctor", "--model", "ollama/m", "--base-url", desk.endpoint.url, "--no-pictures", "--json")
    levels = {finding["check"]: finding["level"] for finding in json.loads(ran.out)}
    assert (levels["reading"], levels["captions"]) == ("ok", level)
