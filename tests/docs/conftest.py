import shutil

import pytest

from tests.docs.examples import ROOT
from tests.scripted import ScriptedEndpoint
from tests.truthful import Truthful


@pytest.fixture
def endpoint():
    with ScriptedEndpoint(Truthful.of_fixtures()) as made:
        yield made


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """The current folder, with what a reader of the docs has at hand."""
    for name in ("views", "fixtures", "examples", "notebooks"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns(".*", "resent", "may"))
    monkeypatch.chdir(tmp_path)
    return tmp_path
