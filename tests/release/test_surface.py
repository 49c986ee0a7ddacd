"""A program written against the last release keeps working."""

from pathlib import Path

import pytest

from tests.release.surface import REQUIRES, facts

RELEASED = set(Path(__file__).with_name("surface.txt").read_text(encoding="utf-8").splitlines())


@pytest.fixture(scope="module")
def today():
    return set(facts())


@pytest.mark.parametrize("kind", ["python", "command", "route", "tool", "view"])
def test_every_released_name_is_still_there(today, kind):
    promised = {fact for fact in RELEASED if fact.startswith(kind) and REQUIRES not in fact}
    assert promised
    assert sorted(promised - today) == []


def test_nothing_released_requires_more_than_it_did(today):
    demands = (fact for fact in today - RELEASED if REQUIRES in fact)
    assert sorted(fact for fact in demands if fact.partition(REQUIRES)[0] in RELEASED) == []
